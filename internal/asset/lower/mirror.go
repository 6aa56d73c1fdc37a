package lower

import (
	"context"

	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/asset/model"
	"github.com/packcook/packcook/internal/codec/geometry"
)

// A node whose world transform mirrors would show the backs of its mesh. The renderer of studio-0.3 takes the front
// face from the material alone, whereas later ones reverse it under such a transform, so no winding suits both.
//
// So the mirror moves out of the transform and into the mesh. With M as the reflection in X, the node's world
// transform W becomes W·M, which does not mirror, and its mesh becomes M·mesh. Every vertex stays where it was, and so
// does every other node, because the node's children start with M again.

// planMirrors finds the nodes that have a mesh and a mirroring world transform at rest.
func (l *lowering) planMirrors() {
	l.mirrored = make([]bool, len(l.Nodes))
	inMirror := make([]bool, len(l.Nodes))
	var queue []int
	for index := range l.Nodes {
		if l.Nodes[index].Parent == model.None {
			queue = append(queue, index)
		}
	}
	// Parents come before their children, since the queue grows while it is walked.
	for i := 0; i < len(queue); i++ {
		index := queue[i]
		node := &l.Nodes[index]
		inherited := node.Parent != model.None && inMirror[node.Parent]
		inMirror[index] = inherited != node.Transform.Mirrors()
		l.mirrored[index] = inMirror[index] && node.Mesh != model.None
		queue = append(queue, node.Children...)
	}
}

// A reflection turns a local transform L into M·L, L·M, both or neither. The result is still a translation, a rotation
// and a scale, and each of those only changes signs, so the keys of a clip can follow.
type reflection struct {
	// outer is for M·L, which undoes the parent's inner one.
	outer bool
	// inner is for L·M.
	inner bool
}

func (l *lowering) reflectionOf(node int) reflection {
	parent := l.Nodes[node].Parent
	return reflection{outer: parent != model.None && l.mirrored[parent], inner: l.mirrored[node]}
}

// apply returns the reflected form of a list of values of one property.
func (r reflection) apply(property model.Property, values []float32) []float32 {
	const x, y, z = 0, 1, 2
	switch {
	case property == model.Translation && r.outer:
		return geometry.Negated(values, 3, x)
	case property == model.Rotation && r.outer:
		return geometry.Negated(values, 4, y, z)
	case property == model.Scale && r.outer != r.inner:
		return geometry.Negated(values, 3, x)
	}
	return values
}

func (r reflection) transform(local geometry.Transform) geometry.Transform {
	return geometry.Transform{
		Translation: geometry.At(r.apply(model.Translation, local.Translation.Slice()), 0),
		Rotation:    [4]float32(r.apply(model.Rotation, local.Rotation[:])),
		Scale:       geometry.At(r.apply(model.Scale, local.Scale.Slice()), 0),
	}
}

// inverseBind returns the reflected form of a joint's column-major matrix. outer is then that the joint's node is
// mirrored, and inner that the mesh is.
func (r reflection) inverseBind(matrix []float32) []float32 {
	if r.outer {
		matrix = geometry.Negated(matrix, 4, 0)
	}
	if r.inner {
		matrix = geometry.Negated(matrix, 16, 0, 1, 2, 3)
	}
	return matrix
}

// A placement is what one entity draws of a node.
type placement struct {
	mesh object
	// skeleton is nil for a static mesh.
	skeleton *object
	// instances are those of a node that has them. None of them mirrors.
	instances []geometry.Transform
}

// placementsOf returns none for a node with no mesh, and two for one whose instances are partly mirrored.
func (l *lowering) placementsOf(index int) ([]placement, error) {
	node := &l.Nodes[index]
	if node.Mesh == model.None {
		return nil, nil
	}
	own := l.placement(node, l.mirrored[index])
	if node.LoadInstances == nil {
		return []placement{own}, nil
	}
	instances, err := node.LoadInstances()
	if err != nil {
		return nil, err
	}
	other := l.placement(node, !l.mirrored[index])
	for _, instance := range instances {
		placed := &own
		if instance.Mirrors() {
			placed = &other
		}
		between := reflection{outer: l.mirrored[index], inner: placed.mesh.mirrored}
		placed.instances = append(placed.instances, between.transform(instance))
	}
	switch {
	case len(other.instances) == 0:
		return []placement{own}, nil
	case len(own.instances) == 0:
		return []placement{other}, nil
	}
	return []placement{own, other}, nil
}

func (l *lowering) placement(node *model.Node, mirrored bool) placement {
	placed := placement{mesh: object{kind: kind.Mesh, index: node.Mesh, mirrored: mirrored}}
	if l.isSkinned(node) {
		placed.skeleton = new(l.skeletonFor(node, mirrored))
	}
	return placed
}

// planPlacements derives the meshes, skeletons and skins that the nodes need besides the declared ones.
func (l *lowering) planPlacements(ctx context.Context) error {
	l.wearers = map[object][]int{}
	for index := range l.Nodes {
		placements, err := l.placementsOf(index)
		if err != nil {
			return err
		}
		for _, placed := range placements {
			l.deriveForm(placed.mesh)
			for _, next := range l.levels[placed.mesh.index] {
				l.deriveForm(object{kind: kind.Mesh, index: next.Mesh, mirrored: placed.mesh.mirrored})
			}
			if placed.skeleton != nil {
				l.wearers[*placed.skeleton] = append(l.wearers[*placed.skeleton], index)
				l.deriveForm(*placed.skeleton)
				l.deriveForm(placed.skeleton.as(kind.Skin))
			}
		}
	}
	return context.Cause(ctx)
}

// deriveForm derives a mesh, a skeleton or a skin from the declared one.
func (l *lowering) deriveForm(o object) {
	label := "partial"
	if o.mirrored {
		label = "mirrored"
	}
	l.derive(o, object{kind: o.kind, index: o.index}, label)
}
