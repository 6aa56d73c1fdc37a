package motion

import (
	"context"
	"math"
	"slices"

	"github.com/packcook/packcook/internal/asset/model"
	"github.com/packcook/packcook/internal/codec/geometry"
)

// The tolerance is shared out between all that moves an animated vertex. The rest is for the times between samples.
const (
	// shareOfKeys is for translations, rotations and scales.
	shareOfKeys = 0.85
	// shareOfMorphs is for the weights of morph targets. A clip that has any takes it from shareOfKeys.
	shareOfMorphs = 0.15
	// shareOfVertices is for the rounding of the mesh itself.
	shareOfVertices = 0.1
)

// A Rig is what the nodes of a model carry. It does not change once it is made, so clips may be reduced at once.
type Rig struct {
	*model.Model
	// Binary says that keys ship as float32 and not as text, so that they are rounded to powers of two.
	Binary bool
	// tolerance is a share of a size.
	tolerance float64
	limbs     []limb
	// size is the longest side of the box of all the vertices at rest.
	size float64
	// meshStretches has, for each mesh, the most that a node or a joint ever enlarges it.
	meshStretches []float64
}

// A limb is what a rig knows of one node.
type limb struct {
	// world is the node's transform at rest.
	world affine
	// stretch is the most that the node ever enlarges what it carries, in any clip.
	stretch float64
	// own holds the node's origin and the vertices that it moves itself, in its own space and under any morph.
	// whole holds those of the nodes below it too, at rest.
	own, whole ball
	// vertices and origins hold, in the world at rest, those of the node and of all below it. A joint counts the whole
	// of each mesh that its skin moves.
	vertices, origins box
	// morphMoves has how far each morph target can move a vertex of the node's mesh in the world.
	morphMoves []float64
	// aims says that the node carries a camera or a light, which shows the least turn far away.
	aims bool
}

// size returns that of the thing which a node moves. A door in a large level is measured by the door, and a skeleton
// whose meshes are in another file by its joints.
func (l *limb) size() float64 {
	if l.vertices.filled {
		return l.vertices.extent()
	}
	return l.origins.extent()
}

// NewRig loads the vertices of a model. morphs has the numbers of the morph targets that each mesh ships with, and the
// tolerance is how far a vertex may stray, as a share of the model's size.
func NewRig(ctx context.Context, source *model.Model, morphs [][]int, tolerance float64) (*Rig, error) {
	r := &Rig{
		Model:         source,
		tolerance:     tolerance,
		limbs:         make([]limb, len(source.Nodes)),
		meshStretches: make([]float64, len(source.Meshes)),
	}
	order := parentsFirst(source)
	if err := r.place(order); err != nil {
		return nil, err
	}
	if err := r.hangMeshes(ctx, morphs); err != nil {
		return nil, err
	}
	r.gather(order)
	return r, nil
}

// MeshTolerance returns how far a mesh's vertices may be rounded, in its own units. It is small for a mesh that a clip
// enlarges, and infinite for one that no node shows.
func (r *Rig) MeshTolerance(mesh int) float64 {
	if r.meshStretches[mesh] == 0 {
		return math.Inf(1)
	}
	return shareOfVertices * r.tolerance * r.size / r.meshStretches[mesh]
}

func parentsFirst(source *model.Model) []int {
	var order []int
	for node := range source.Nodes {
		if source.Nodes[node].Parent == model.None {
			order = append(order, node)
		}
	}
	// The list grows while it is walked.
	for i := 0; i < len(order); i++ {
		order = append(order, source.Nodes[order[i]].Children...)
	}
	return order
}

// above returns the limb of a node's parent, or one that changes nothing.
func (r *Rig) above(node int) *limb {
	if parent := r.Nodes[node].Parent; parent != model.None {
		return &r.limbs[parent]
	}
	return &limb{world: identity, stretch: 1}
}

// place finds where each node is at rest, and how large it ever gets.
func (r *Rig) place(order []int) error {
	scales, err := r.largestScales()
	if err != nil {
		return err
	}
	for _, index := range order {
		node := &r.Nodes[index]
		l := &r.limbs[index]
		above := r.above(index)
		l.world = above.world.after(new(affineOf(&node.Transform)))
		l.stretch = above.stretch * scales[index]
		l.origins.add(l.world.origin)
		l.aims = node.Camera != nil || node.Light != nil
	}
	return nil
}

// largestScales returns that of each node, at rest or at a key of any clip.
func (r *Rig) largestScales() ([]float64, error) {
	scales := make([]float64, len(r.Nodes))
	for index := range r.Nodes {
		scales[index] = largest(r.Nodes[index].Transform.Scale.Slice())
	}
	for _, clip := range r.Clips {
		for _, channel := range clip.Channels {
			if channel.Property != model.Scale || channel.Node == model.None {
				continue
			}
			values, err := channel.Keys.LoadValues(3)
			if err != nil {
				return nil, err
			}
			scales[channel.Node] = max(scales[channel.Node], largest(values))
		}
	}
	return scales, nil
}

// largest returns the greatest magnitude in a list.
func largest(values []float32) float64 {
	var most float64
	for _, value := range values {
		most = max(most, math.Abs(float64(value)))
	}
	return most
}

// gather passes what each node carries on to its parent.
func (r *Rig) gather(order []int) {
	var all box
	for _, index := range slices.Backward(order) {
		l := &r.limbs[index]
		l.whole = l.own
		for _, child := range r.Nodes[index].Children {
			below := &r.limbs[child]
			l.whole = l.whole.with(r.wholeAtRest(child))
			l.vertices.addBox(below.vertices)
			l.origins.addBox(below.origins)
			l.aims = l.aims || below.aims
		}
		all.addBox(l.vertices)
	}
	r.size = all.extent()
}

// wholeAtRest returns a ball around all that hangs from a node, in the space of its parent.
func (r *Rig) wholeAtRest(node int) ball {
	return r.limbs[node].whole.under(new(affineOf(&r.Nodes[node].Transform)))
}

// instancesOf returns where a node draws its mesh.
func instancesOf(node *model.Node) ([]geometry.Transform, error) {
	if node.LoadInstances == nil {
		return []geometry.Transform{geometry.Identity}, nil
	}
	return node.LoadInstances()
}
