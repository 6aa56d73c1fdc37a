package motion

import (
	"context"
	"slices"

	"github.com/packcook/packcook/internal/asset/model"
	"github.com/packcook/packcook/internal/codec/geometry"
)

// A shape is the vertices of one mesh, as far as a rig needs them.
type shape struct {
	// vertices has a ball for each, which holds it under all the morph targets at once.
	vertices []ball
	// influences has those of the vertices that have weight, in the order of the vertices.
	influences []influence
	// morphMoves has how far each morph target moves any vertex.
	morphMoves []float64
	// whole holds all the vertices, and outermost has those with the least and the greatest of each coordinate.
	whole     ball
	outermost []vector
}

// An influence is one joint's share of a vertex.
type influence struct {
	vertex int
	joint  uint16
	weight float32
}

// hangMeshes gives each node the vertices that it moves. It holds one mesh at a time.
func (r *Rig) hangMeshes(ctx context.Context, morphs [][]int) error {
	nodesOf := make([][]int, len(r.Meshes))
	for index := range r.Nodes {
		if mesh := r.Nodes[index].Mesh; mesh != model.None {
			nodesOf[mesh] = append(nodesOf[mesh], index)
		}
	}
	for mesh, nodes := range nodesOf {
		if len(nodes) == 0 || len(r.Meshes[mesh].Drawn()) == 0 {
			continue
		}
		s, err := loadShape(r.Model, &r.Meshes[mesh], morphs[mesh])
		if err != nil {
			return err
		}
		for _, node := range nodes {
			if err := r.hang(ctx, s, node); err != nil {
				return err
			}
		}
	}
	return nil
}

func loadShape(source *model.Model, mesh *model.Mesh, morphs []int) (*shape, error) {
	s := &shape{morphMoves: make([]float64, len(morphs))}
	for _, primitive := range mesh.Drawn() {
		// The mesh's own lowering reports its harmless faults.
		loaded, err := primitive.Load(model.Selection{Skin: primitive.Skinned, Morphs: morphs}, source.NewLog())
		if err != nil {
			return nil, err
		}
		s.add(loaded)
	}
	s.enclose()
	return s, nil
}

// add appends the vertices of a primitive that are drawn.
func (s *shape) add(g *model.Geometry) {
	drawn := geometry.Sequence(g.Count)
	if g.Indices != nil {
		_, drawn = geometry.OrderForFetch(g.Indices, g.Count)
	}
	influenceCount := len(g.Joints) / g.Count
	for _, vertex := range drawn {
		around := ball{centre: vectorOf(geometry.At(g.Positions, vertex))}
		for target, morph := range g.Morphs {
			if morph.Positions != nil {
				move := geometry.At(morph.Positions, vertex).Length()
				around.radius += move
				s.morphMoves[target] = max(s.morphMoves[target], move)
			}
		}
		first := int(vertex) * influenceCount
		for i := first; i < first+influenceCount; i++ {
			if g.Weights[i] > 0 {
				s.influences = append(s.influences, influence{vertex: len(s.vertices), joint: g.Joints[i], weight: g.Weights[i]})
			}
		}
		s.vertices = append(s.vertices, around)
	}
}

func (s *shape) enclose() {
	s.whole = s.vertices[0]
	for _, vertex := range s.vertices {
		s.whole = s.whole.with(vertex)
	}
	for _, axis := range []vector{{x: 1}, {y: 1}, {z: 1}, {x: -1}, {y: -1}, {z: -1}} {
		furthest := s.vertices[0].centre
		for _, vertex := range s.vertices {
			if vertex.centre.dot(axis) > furthest.dot(axis) {
				furthest = vertex.centre
			}
		}
		s.outermost = append(s.outermost, furthest)
	}
}

// hang gives a shape to the node that shows it, or to the joints of that node's skin.
func (r *Rig) hang(ctx context.Context, s *shape, index int) error {
	node := &r.Nodes[index]
	attach := r.hangRigidly
	if node.Skin != model.None && len(s.influences) > 0 {
		attach = r.hangOnJoints
	}
	stretch, err := attach(s, index)
	if err != nil {
		return err
	}
	r.meshStretches[node.Mesh] = max(r.meshStretches[node.Mesh], stretch)
	for _, move := range s.morphMoves {
		r.limbs[index].morphMoves = append(r.limbs[index].morphMoves, move*stretch)
	}
	return context.Cause(ctx)
}

// hangRigidly returns the most that the shape is ever enlarged. The box of its outermost vertices may be smaller than
// that of all, which only makes the tolerance stricter.
func (r *Rig) hangRigidly(s *shape, index int) (stretch float64, err error) {
	instances, err := instancesOf(&r.Nodes[index])
	if err != nil {
		return 0, err
	}
	l := &r.limbs[index]
	for i := range instances {
		instance := affineOf(&instances[i])
		l.own = l.own.with(s.whole.under(&instance))
		for _, vertex := range s.outermost {
			l.vertices.add(l.world.point(instance.point(vertex)))
		}
		stretch = max(stretch, l.stretch*instance.stretch())
	}
	return stretch, nil
}

// hangOnJoints returns the most that the shape is ever enlarged. A skinned vertex is a weighted mean of where its
// joints put it, so it strays no further than it would on one of them alone.
func (r *Rig) hangOnJoints(s *shape, index int) (stretch float64, err error) {
	skin := &r.Skins[r.Nodes[index].Skin]
	matrices, err := skin.LoadInverseBinds()
	if err != nil {
		return 0, err
	}
	sums := make([]vector, len(s.vertices))
	totals := make([]float64, len(s.vertices))
	// The mesh's own lowering refuses a joint that is out of range.
	isUnknown := func(each influence) bool { return int(each.joint) >= len(skin.Joints) }
	for _, each := range slices.DeleteFunc(slices.Clone(s.influences), isUnknown) {
		joint := &r.limbs[skin.Joints[each.joint]]
		inverseBind := affineOfMatrix(matrices[16*int(each.joint):])
		bound := s.vertices[each.vertex].under(&inverseBind)
		joint.own = joint.own.with(bound)
		stretch = max(stretch, joint.stretch*inverseBind.stretch())
		sums[each.vertex] = sums[each.vertex].plus(joint.world.point(bound.centre).times(float64(each.weight)))
		totals[each.vertex] += float64(each.weight)
	}
	var atRest box
	for vertex, sum := range sums {
		if totals[vertex] > 0 {
			atRest.add(sum.times(1 / totals[vertex]))
		}
	}
	r.limbs[index].vertices.addBox(atRest)
	for _, joint := range skin.Joints {
		r.limbs[joint].vertices.addBox(atRest)
	}
	return stretch, nil
}
