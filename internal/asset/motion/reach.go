package motion

import (
	"maps"
	"math"
	"slices"

	"github.com/packcook/packcook/internal/asset/model"
	"github.com/packcook/packcook/internal/codec/geometry"
)

// A Reach knows how far the nodes of a model can go, in any clip and any blend of clips. It takes every joint to turn
// freely, because games also play clips from other files and turn joints from code.
type Reach struct {
	*model.Model
	plays []play
	// ranks has the place of each node in an order that has parents before their children.
	ranks []int
}

// A play is all the transforms and weights that one node takes.
type play struct {
	translations, scales box
	turns                bool
	// weight is the largest that any of its morph targets gets, or 1.
	weight float64
}

// NewReach loads the keys of all the clips.
func NewReach(source *model.Model) (*Reach, error) {
	r := &Reach{Model: source, plays: make([]play, len(source.Nodes)), ranks: make([]int, len(source.Nodes))}
	for rank, index := range parentsFirst(source) {
		node := &r.Nodes[index]
		p := &r.plays[index]
		r.ranks[index] = rank
		p.translations.add(vectorOf(node.Transform.Translation))
		p.scales.add(vectorOf(node.Transform.Scale))
		p.weight = max(1, largest(node.Weights))
		if node.Mesh != model.None {
			p.weight = max(p.weight, largest(r.Meshes[node.Mesh].Weights))
		}
	}
	for _, skin := range r.Skins {
		for _, joint := range skin.Joints {
			r.plays[joint].turns = true
		}
	}
	for _, clip := range r.Clips {
		for i := range clip.Channels {
			if err := r.addChannel(&clip.Channels[i]); err != nil {
				return nil, err
			}
		}
	}
	return r, nil
}

func (r *Reach) addChannel(channel *model.Channel) error {
	if channel.Node == model.None {
		return nil
	}
	p := &r.plays[channel.Node]
	var within *box
	switch mesh := r.Nodes[channel.Node].Mesh; channel.Property {
	case model.Rotation:
		p.turns = true
		return nil
	case model.Weights:
		if mesh == model.None || r.Meshes[mesh].MorphCount() == 0 {
			return nil
		}
		weights, err := hullOf(channel, r.Meshes[mesh].MorphCount())
		p.weight = max(p.weight, largest(weights))
		return err
	case model.Translation:
		within = &p.translations
	case model.Scale:
		within = &p.scales
	default:
		return nil
	}
	values, err := hullOf(channel, 3)
	for value := range slices.Chunk(values, 3) {
		within.add(vectorOf(geometry.At(value, 0)))
	}
	return err
}

// hullOf returns values between which a channel stays. For a spline those are its Bézier control points.
func hullOf(channel *model.Channel, size int) ([]float32, error) {
	values, err := channel.Keys.LoadValues(size)
	if err != nil || channel.Interpolation != model.Cubic {
		return values, err
	}
	times, err := channel.Keys.LoadTimes()
	if err != nil {
		return nil, err
	}
	hull := slices.Clone(values)
	for key, time := range times {
		before := (time - times[max(key-1, 0)]) / 3
		after := (times[min(key+1, len(times)-1)] - time) / 3
		points := hull[key*vectorsPerCubicKey*size:]
		for i, value := range points[keyValue*size:][:size] {
			points[inTangent*size+i] = value - float32(before*points[inTangent*size+i])
			points[outTangent*size+i] = value + float32(after*points[outTangent*size+i])
		}
	}
	return hull, nil
}

// roomToRound is how much larger a box is made, so that it also holds vertices and keys that were rounded.
const roomToRound = 1 + 1.0/64

// Bounds returns the least x, y and z that a node's skinned mesh can reach in that node's own space, then the greatest.
// morphs are the numbers of the mesh's morph targets. It returns nil if there is no bound, as under a scale of 0.
func (r *Reach) Bounds(index int, morphs []int) ([]float32, error) {
	carried, err := r.onJoints(index, morphs)
	if err != nil || len(carried) == 0 {
		return nil, err
	}
	// The path leads from the world down to the node. What moves both the node and a joint does not count.
	var path []int
	for node := index; node != model.None; node = r.Nodes[node].Parent {
		path = append(path, node)
	}
	path = append(path, model.None)
	slices.Reverse(path)
	r.carryUp(carried, path)

	var whole *ball
	for _, node := range path {
		if whole != nil {
			*whole = r.fromParent(node, *whole)
		}
		if own, carries := carried[node]; carries && whole == nil {
			whole = &own
		} else if carries {
			*whole = whole.with(own)
		}
	}
	radius := float64(whole.radius * roomToRound)
	var bounds []float32
	for _, side := range []float64{-radius, radius} {
		corner := whole.centre.plus(vector{x: side, y: side, z: side})
		bounds = append(bounds, float32(corner.x), float32(corner.y), float32(corner.z))
	}
	if !(largest(bounds) <= math.MaxFloat32) {
		return nil, nil
	}
	return bounds, nil
}

// A load has, for some nodes, a ball in the node's own space. model.None stands for the world.
type load map[int]ball

func (l load) add(node int, b ball) {
	if earlier, carries := l[node]; carries {
		b = earlier.with(b)
	}
	l[node] = b
}

// onJoints returns the vertices that each joint moves. A vertex is a weighted mean of where its joints put it, so a
// ball that holds all of those places holds the vertex too.
func (r *Reach) onJoints(index int, morphs []int) (load, error) {
	node := &r.Nodes[index]
	skin := &r.Skins[node.Skin]
	if len(r.Meshes[node.Mesh].Drawn()) == 0 {
		return nil, nil
	}
	s, err := loadShape(r.Model, &r.Meshes[node.Mesh], morphs)
	if err != nil {
		return nil, err
	}
	matrices, err := skin.LoadInverseBinds()
	if err != nil {
		return nil, err
	}
	// These are in the mesh's space.
	ofJoints := load{}
	weighted := make([]bool, len(s.vertices))
	add := func(joint, vertex int) {
		around := s.vertices[vertex]
		around.radius = float64(around.radius * r.plays[index].weight)
		ofJoints.add(joint, around)
		weighted[vertex] = true
	}
	for _, each := range s.influences {
		add(int(each.joint), each.vertex)
	}
	for vertex := range weighted {
		if !weighted[vertex] {
			add(0, vertex)
		}
	}
	carried := load{}
	for joint, jointNode := range skin.Joints {
		if around, moves := ofJoints[joint]; moves {
			carried.add(jointNode, around.under(new(affineOfMatrix(matrices[16*joint:]))))
		}
	}
	return carried, nil
}

// carryUp passes what each node carries on to its parent, until it reaches a node of the path.
func (r *Reach) carryUp(carried load, path []int) {
	seen := map[int]bool{}
	for _, node := range path {
		seen[node] = true
	}
	var below []int
	for _, joint := range slices.Sorted(maps.Keys(carried)) {
		for node := joint; !seen[node]; node = r.Nodes[node].Parent {
			seen[node] = true
			below = append(below, node)
		}
	}
	slices.SortFunc(below, func(a, b int) int { return r.ranks[b] - r.ranks[a] })
	for _, node := range below {
		carried.add(r.Nodes[node].Parent, r.toParent(node, carried[node]))
	}
}

// toParent returns a ball that holds one of a node's space wherever the node goes, in the space of its parent.
func (r *Reach) toParent(node int, b ball) ball {
	p := &r.plays[node]
	if p.turns || p.scales.extent() > 0 {
		_, most := p.scales.magnitudes()
		b = ball{radius: float64((b.centre.length() + b.radius) * most)}
	} else {
		atRest := affineOf(&r.Nodes[node].Transform)
		atRest.origin = vector{}
		b = b.under(&atRest)
	}
	moves := p.translations.ball()
	return ball{centre: b.centre.plus(moves.centre), radius: b.radius + moves.radius}
}

// fromParent is the reverse of toParent.
func (r *Reach) fromParent(node int, b ball) ball {
	p := &r.plays[node]
	moves := p.translations.ball()
	b = ball{centre: b.centre.minus(moves.centre), radius: b.radius + moves.radius}
	least, _ := p.scales.magnitudes()
	if p.turns || p.scales.extent() > 0 {
		return ball{radius: (b.centre.length() + b.radius) / least}
	}
	// The axes are at right angles, so each coordinate is a projection onto one of them.
	axes := affineOf(&r.Nodes[node].Transform)
	along := func(axis vector) float64 { return b.centre.dot(axis) / axis.dot(axis) }
	return ball{centre: vector{x: along(axes.x), y: along(axes.y), z: along(axes.z)}, radius: b.radius / least}
}

// ball returns the smallest that holds the box.
func (b *box) ball() ball {
	return ball{centre: b.least.plus(b.greatest).times(0.5), radius: float64(b.greatest.minus(b.least).length() / 2)}
}

// magnitudes returns the least and the greatest that any coordinate of a point in the box has.
func (b *box) magnitudes() (least, most float64) {
	nearest := func(low, high float64) float64 { return max(low, -high, 0) }
	least = min(nearest(b.least.x, b.greatest.x), nearest(b.least.y, b.greatest.y), nearest(b.least.z, b.greatest.z))
	most = max(-b.least.x, -b.least.y, -b.least.z, b.greatest.x, b.greatest.y, b.greatest.z)
	return least, most
}
