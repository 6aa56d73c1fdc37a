package stage

import (
	"image"
	"iter"
	"math"
	"slices"

	"github.com/packcook/packcook/internal/asset/meshbin"
	"github.com/packcook/packcook/internal/codec/geometry"
	"github.com/packcook/packcook/internal/release/raster"
	"github.com/packcook/packcook/pack/authored"
)

const noParent = -1

// A node is the place of one entity.
type node struct {
	parent int
	pose   pose
	// targetID is how a clip names it, or "".
	targetID string
}

// A pose is all that a clip can change of a node.
type pose struct {
	translation, scale [3]float32
	rotation           [4]float32
	morphWeights       []float32
}

func poseOf(components map[string]*authored.Object) pose {
	p := pose{scale: [3]float32{1, 1, 1}, rotation: [4]float32{3: 1}}
	transform := components["Transform"]
	copy(p.translation[:], authored.Numbers[float32](transform.Get("pos")))
	copy(p.rotation[:], authored.Numbers[float32](transform.Get("quat")))
	copy(p.scale[:], authored.Numbers[float32](transform.Get("scale")))
	p.morphWeights = authored.Numbers[float32](components["MorphWeights"].Get("weights"))
	return p
}

func (p pose) matrix() matrix {
	geometry.NormalizeRotation(p.rotation[:])
	transform := geometry.Transform{
		Translation: geometry.At(p.translation[:], 0),
		Rotation:    p.rotation,
		Scale:       geometry.At(p.scale[:], 0),
	}
	return matrix(transform.AppendMatrix(make([]float32, 0, len(identity))))
}

// A Shot is one picture of a stage.
type Shot struct {
	Size  image.Point
	Orbit raster.Orbit
	// Clip is nil for the stage at rest.
	Clip    *Clip
	Seconds float64
}

// Draw returns the picture of a shot.
func (s *Stage) Draw(shot Shot) *image.NRGBA {
	camera := raster.Camera{Subject: s.Bounds, Orbit: shot.Orbit}
	return raster.Draw(shot.Size, camera, s.posed(shot.Clip, float32(shot.Seconds)))
}

// posed gives each prop as it stands in the world at some time of a clip, which may be nil.
func (s *Stage) posed(clip *Clip, seconds float32) iter.Seq[*raster.Batch] {
	worlds := make([]matrix, len(s.nodes))
	morphWeights := make([][]float32, len(s.nodes))
	for i := range s.nodes {
		p := clip.apply(&s.nodes[i], seconds)
		morphWeights[i] = p.morphWeights
		worlds[i] = p.matrix()
		if parent := s.nodes[i].parent; parent != noParent {
			worlds[i] = worlds[parent].times(&worlds[i])
		}
	}
	return func(yield func(*raster.Batch) bool) {
		for i := range s.props {
			if p := &s.props[i]; !yield(p.batch(worlds, morphWeights[p.node])) {
				return
			}
		}
	}
}

func (p *prop) batch(worlds []matrix, morphWeights []float32) *raster.Batch {
	lists := &p.mesh.Floats
	batch := &raster.Batch{
		Positions: slices.Clone(lists[meshbin.PositionAt]),
		Normals:   slices.Clone(lists[meshbin.NormalAt]),
		Colors:    lists[meshbin.ColorAt],
		Parts:     p.parts,
	}
	if slices.ContainsFunc(p.parts, func(part raster.Part) bool { return part.Material.NormalMap != nil }) {
		batch.Tangents = slices.Clone(lists[meshbin.TangentAt])
	}
	for target, weight := range morphWeights[:min(len(morphWeights), len(p.mesh.morphs))] {
		addScaled(batch.Positions, p.mesh.morphs[target], weight)
	}
	if p.rig != nil {
		p.skin(batch, worlds)
		return batch
	}
	world := worlds[p.node].times(&p.instance)
	forNormals := world.forNormals()
	batch.Mirrored = world.mirrors()
	for vertex := range p.mesh.Count {
		move(batch, vertex, &world, &forNormals)
	}
	return batch
}

// skin moves each vertex by its joints. The mesh's own node plays no part in that.
func (p *prop) skin(batch *raster.Batch, worlds []matrix) {
	const influences = 4
	palette := make([]matrix, len(p.rig.joints))
	for i, joint := range p.rig.joints {
		palette[i] = worlds[joint].times((*matrix)(p.rig.inverseBinds[i*len(identity):]))
	}
	weights := p.mesh.Floats[meshbin.WeightsAt]
	for vertex := range p.mesh.Count {
		var blend matrix
		for i := influences * vertex; i < influences*(vertex+1); i++ {
			if joint := int(p.mesh.Joints[i]); weights[i] != 0 && joint < len(palette) {
				addScaled(blend[:], palette[joint][:], weights[i])
			}
		}
		move(batch, vertex, &blend, &blend)
	}
}

func move(batch *raster.Batch, vertex int, world, forNormals *matrix) {
	world.movePoint(batch.Positions[3*vertex:])
	forNormals.turn(batch.Normals[3*vertex:])
	if batch.Tangents != nil {
		world.turn(batch.Tangents[4*vertex:])
		if batch.Mirrored {
			batch.Tangents[4*vertex+3] *= -1
		}
	}
}

// measure finds the bounds of the stage at rest.
func (s *Stage) measure() {
	s.Bounds.Radius = 1
	if len(s.props) == 0 {
		return
	}
	var corners []float32
	for batch := range s.posed(nil, 0) {
		corners = append(corners, meshbin.Bounds(positionsOnly(batch.Positions))...)
	}
	box := meshbin.Bounds(positionsOnly(corners))
	least, most := geometry.At(box, 0), geometry.At(box, 1)
	center := least.Add(most).Scale(0.5)
	var farthest float32
	for batch := range s.posed(nil, 0) {
		for vertex := range uint32(len(batch.Positions) / 3) {
			offset := geometry.At(batch.Positions, vertex).Sub(center)
			farthest = max(farthest, offset.Dot(offset))
		}
	}
	// Transforms that overflow leave nothing to frame.
	if farthest > 0 && farthest < math.MaxFloat32 {
		s.Bounds = raster.Sphere{Center: center, Radius: float32(math.Sqrt(float64(farthest)))}
		s.Size = [3]float32(most.Sub(least).Slice())
	}
}

func positionsOnly(positions []float32) meshbin.Part {
	part := meshbin.Part{Count: len(positions) / 3}
	part.Floats[meshbin.PositionAt] = positions
	return part
}
