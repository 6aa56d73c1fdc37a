package fbx

import (
	"cmp"
	"slices"
	"sync"

	"github.com/packcook/packcook/internal/asset/model"
	"github.com/packcook/packcook/internal/codec/geometry"
)

// whole is all of something, in percent.
const whole = 100

// percentProperty is how far a blend shape is applied.
const percentProperty = "DeformPercent"

// A shapeChannel is a BlendShapeChannel: one slider, which goes through one or more shapes.
// Each shape is a morph target.
type shapeChannel struct {
	*object
	// percent is where the slider is at rest.
	percent float64
	// stages are in the order of their percents.
	stages []*stage
}

// A stage is a shape, and the percent at which the mesh has just that shape.
type stage struct {
	*object
	percent float64
	// loadMoves returns how far each control point moves.
	loadMoves func() ([]float32, error)
}

func (p *parser) readShapes(of *object) ([]*shapeChannel, error) {
	var channels []*shapeChannel
	pointCount := of.record.Child("Vertices").Len() / 3
	for _, deformer := range of.parts("Deformer", "BlendShape") {
		for _, source := range deformer.parts("Deformer", "BlendShapeChannel") {
			channel, err := p.readShapeChannel(source, pointCount)
			if err != nil {
				return nil, err
			}
			if len(channel.stages) > 0 {
				channels = append(channels, channel)
			}
		}
	}
	return channels, nil
}

func (p *parser) readShapeChannel(source *object, pointCount int) (*shapeChannel, error) {
	percent := numberOr(source.record.Child(percentProperty).Value(0), 0)
	if source.has(percentProperty) {
		percent = source.number(percentProperty, percent)
	}
	channel := &shapeChannel{object: source, percent: percent}
	percents, err := finiteNumbers[float64](p.File, source, "FullWeights")
	if err != nil {
		return nil, err
	}
	shapes := source.parts("Geometry", "Shape")
	for i, shape := range shapes {
		added := &stage{object: shape, percent: whole * float64(i+1) / float64(len(shapes))}
		var mask []float64
		if p.fromBlender && len(shapes) == 1 {
			// Blender uses them for how much the shape applies to each of its control points.
			mask = percents
		} else if len(percents) == len(shapes) {
			added.percent = percents[i]
		}
		added.loadMoves = sync.OnceValues(func() ([]float32, error) { return p.loadMoves(shape, pointCount, mask) })
		channel.stages = append(channel.stages, added)
	}
	slices.SortStableFunc(channel.stages, func(a, b *stage) int { return cmp.Compare(a.percent, b.percent) })
	return channel, p.spend(sizeOf(source) + len(shapes)*(objectWork+pointCount))
}

func (p *parser) loadMoves(shape *object, pointCount int, mask []float64) ([]float32, error) {
	points, err := numbers[int32](p.File, shape, shape.record.Child("Indexes"))
	if err != nil {
		return nil, err
	}
	sparse, err := finiteNumbers[float32](p.File, shape, "Vertices")
	if err != nil {
		return nil, err
	}
	if len(sparse) == 3*len(mask) {
		for i := range sparse {
			sparse[i] *= float32(mask[i/3] / whole)
		}
	}
	moves := make([]float32, 3*pointCount)
	for i, point := range points[:min(len(points), len(sparse)/3)] {
		if point >= 0 && int(point) < pointCount {
			copy(moves[3*int(point):], sparse[3*i:][:3])
		}
	}
	return moves, nil
}

// appendWeights appends that of each stage. The slider blends the two stages that it is between, with the plain mesh as
// one more stage at 0, and beyond the ends it goes on from the last two.
func (c *shapeChannel) appendWeights(list []float32, percent float64) []float32 {
	first := len(list)
	list = append(list, make([]float32, len(c.stages))...)

	type stop struct {
		stage   int
		percent float64
	}
	near := stop{stage: model.None}
	far := near
	for i := range c.stages {
		// The stages are walked outwards from 0, on the slider's side.
		if percent < 0 {
			i = len(c.stages) - 1 - i
		}
		next := stop{stage: i, percent: c.stages[i].percent}
		if times(next.percent-far.percent, percent) > 0 && times(percent-far.percent, percent) > 0 {
			near, far = far, next
		}
	}
	if far.stage == model.None {
		// No stage is on that side, so the nearest on the other is run backwards.
		far.stage = len(c.stages) - 1
		if percent < 0 {
			far.stage = 0
		}
		far.percent = c.stages[far.stage].percent
	}
	share := (percent - near.percent) / (far.percent - near.percent)
	if !isFinite(share) {
		return list
	}
	list[first+far.stage] = float32(share)
	if near.stage != model.None {
		list[first+near.stage] = float32(1 - share)
	}
	return list
}

// addMorphs adds the wanted morph targets to geometry that is otherwise complete.
func (l *loader) addMorphs(loaded *model.Geometry, pointOf []uint32, wanted []int) error {
	if len(wanted) == 0 {
		return nil
	}
	var stages []*stage
	for _, channel := range l.shapes {
		stages = append(stages, channel.stages...)
	}
	turns := matrix{axes: l.baked.axes}
	normals := newNormalTurner(loaded, pointOf)
	for _, number := range wanted {
		moves, err := stages[number].loadMoves()
		if err != nil {
			return err
		}
		morph := model.Morph{Positions: geometry.Gather(moves, 3, pointOf)}
		turns.move(morph.Positions, false)
		morph.Normals = normals.changes(morph.Positions)
		if !allFinite(morph.Positions) || !allFinite(morph.Normals) {
			return l.overflow()
		}
		loaded.Morphs = append(loaded.Morphs, morph)
	}
	return nil
}

// A normalTurner works out how a shape turns the normals. Most exporters write zeros there, or nothing.
type normalTurner struct {
	loaded *model.Geometry
	// smoothOf has, for each vertex, the first with its control point and its normal. So the seams of a texture do not
	// show, and hard edges stay hard. triangles are made of those vertices.
	smoothOf, triangles []uint32
	atRest              []geometry.Vector
}

func newNormalTurner(loaded *model.Geometry, pointOf []uint32) *normalTurner {
	t := &normalTurner{loaded: loaded}
	t.smoothOf = geometry.FirstEqual(loaded.Count, geometry.AsBytes(pointOf), geometry.AsBytes(loaded.Normals))
	t.triangles = geometry.Gather(t.smoothOf, 1, loaded.Indices)
	t.atRest = geometry.SmoothNormals(loaded.Positions, t.triangles)
	return t
}

// changes returns nil for geometry with no normals.
func (t *normalTurner) changes(moves []float32) []float32 {
	if t.loaded.Normals == nil {
		return nil
	}
	moved := slices.Clone(t.loaded.Positions)
	for i := range moved {
		moved[i] += moves[i]
	}
	changes := geometry.SmoothNormals(moved, t.triangles)
	for i := range changes {
		changes[i] = changes[i].Sub(t.atRest[i])
	}
	return geometry.Flatten(geometry.Gather(changes, 1, t.smoothOf))
}
