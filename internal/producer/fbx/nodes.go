package fbx

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/packcook/packcook/internal/asset/model"
	"github.com/packcook/packcook/internal/codec/geometry"
)

// maxDepth bounds the hierarchy. Each joint and each channel is named by its whole path.
const maxDepth = 1024

// A node is a Model object.
type node struct {
	*object
	parent   *node
	children []*node
	rig
	// isUneven remembers hasUnevenScale, which reads keys, and which few nodes are asked.
	isUneven func() bool
	// unit is the metres that a length of 1 stands for in the node's own space.
	unit float64
	// hidden says that the author does not see the node's mesh, and hidesChildren that this passes down.
	hidden, hidesChildren bool

	// outer and inner are positions in the model's Nodes. They are the same, unless the node is split; see transform.go.
	// The outer one then has the translation and the rotation, and the inner one the scale and the mesh.
	outer, inner int
	// form is that of the node's first Geometry, or nil.
	form *form
	// shapes are those of the node's mesh, if that is shown.
	shapes []*shapeChannel
}

func (n *node) isSplit() bool { return n.outer != n.inner }

func (n *node) isBone() bool {
	return slices.Contains([]string{"LimbNode", "Limb", "Root"}, n.subclass)
}

func (n *node) isLowerDetail() bool {
	return n.parent != nil && n.parent.subclass == "LodGroup" && n != n.parent.children[0]
}

func (p *parser) readNodes() error {
	p.nodeOf = map[*object]*node{}
	objects := p.byClass["Model"]
	for _, each := range objects {
		p.nodeOf[each] = &node{object: each, rig: readRig(each), outer: model.None}
	}
	// Exporters list the parents of a node that is in several places, and programs that read them keep the last.
	for _, each := range objects {
		for _, target := range each.targets {
			if parent := p.nodeOf[target.object]; parent != nil && target.property == "" {
				p.nodeOf[each].parent = parent
			}
		}
	}
	for _, each := range objects {
		parent := p.nodeOf[each]
		for _, part := range each.parts("Model", "") {
			if child := p.nodeOf[part]; child.parent == parent {
				parent.children = append(parent.children, child)
			}
		}
	}

	var roots []int
	for _, each := range objects {
		if root := p.nodeOf[each]; root.parent == nil {
			if err := p.addTree(root, 1); err != nil {
				return err
			}
			roots = append(roots, root.outer)
		}
	}
	for _, each := range objects {
		if p.nodeOf[each].outer == model.None {
			return p.Invalid(each.Label(), "a chain of parents that ends", "a ring of parents")
		}
	}
	p.model.Scenes = []model.Scene{sceneOf(roots)}
	p.warnOfCamerasAndLights()
	return nil
}

// warnOfCamerasAndLights tells that those are left out. They are mostly the author's tools, which would take over the
// game's view, and the engine's importer leaves them out too.
func (p *parser) warnOfCamerasAndLights() {
	for _, n := range p.nodes {
		// Autodesk's exporters add the cameras of their own viewports.
		if n.subclass == "Light" || n.subclass == "Camera" && !strings.HasPrefix(n.Name, "Producer ") {
			p.Drop("the scene", "no cameras and no lights", "cameras or lights, which become empty nodes")
			return
		}
	}
}

// addTree adds a node to the model, and then those below it.
func (p *parser) addTree(n *node, depth int) error {
	if n.outer != model.None {
		// The file connects it to its parent twice.
		return nil
	}
	if depth > maxDepth {
		return p.TooLarge(n.Label(), fmt.Sprintf("%d levels of nodes", maxDepth), "more levels above it")
	}
	p.nodes = append(p.nodes, n)
	above := model.None
	n.unit = p.space.unitBelow(n.scaling)
	if n.parent != nil {
		n.unit = n.parent.unit
		above = n.parent.outer
		if n.inherit == inheritAll {
			above = n.parent.inner
		}
	}
	n.findVisibility()
	n.isUneven = sync.OnceValue(n.hasUnevenScale)
	n.outer = p.addNode(n.Object, above)
	n.inner = n.outer
	if slices.ContainsFunc(n.children, func(child *node) bool { return child.inherit != inheritAll }) && n.isUneven() {
		scaled := n.Object
		scaled.Name += ".scale"
		n.inner = p.addNode(scaled, n.outer)
	}
	if err := p.placeAtRest(n); err != nil {
		return err
	}
	for _, child := range n.children {
		if err := p.addTree(child, depth+1); err != nil {
			return err
		}
	}
	return nil
}

func (p *parser) addNode(described model.Object, parent int) int {
	index := len(p.model.Nodes)
	p.model.Nodes = append(p.model.Nodes, model.Node{
		Object:    described,
		Parent:    parent,
		Transform: geometry.Identity,
		Mesh:      model.None,
		Skin:      model.None,
	})
	if parent != model.None {
		p.model.Nodes[parent].Children = append(p.model.Nodes[parent].Children, index)
	}
	return index
}

func (p *parser) placeAtRest(n *node) error {
	atRest := newPoser(&p.space, nil).of(n)
	translation := atRest.translation(0).narrowed()
	scale := atRest.scale(0).narrowed()
	if !allFinite(translation[:]) || !allFinite(scale[:]) {
		return p.Invalid(n.Label(), "a transform that float32 can hold", "a larger one")
	}
	outer := &p.model.Nodes[n.outer].Transform
	outer.Translation = geometry.At(translation[:], 0)
	outer.Rotation = atRest.rotation(0).narrowed()
	if n.isSplit() {
		even := atRest.outerScale().narrowed()
		outer.Scale = geometry.At(even[:], 0)
	}
	p.model.Nodes[n.inner].Transform.Scale = geometry.At(scale[:], 0)
	return nil
}

func allFinite(list []float32) bool {
	return !slices.ContainsFunc(list, func(number float32) bool { return !isFinite(float64(number)) })
}

// findVisibility needs that of the parent. The engine cannot animate visibility, so a node that a clip shows is shown.
func (n *node) findVisibility() {
	animates := func(source link) bool { return source.property == "Visibility" && varies(source.object) }
	n.hidden = n.number("Visibility", 1) == 0 && !slices.ContainsFunc(n.sources, animates)
	// Bones are often hidden only to clear the view, and what hangs from them is still meant to be seen.
	n.hidesChildren = n.hidden && !n.isBone()
	if n.parent == nil {
		return
	}
	if n.isLowerDetail() || n.parent.hidesChildren && n.integer("Visibility Inheritance", 1) != 0 {
		n.hidden = true
		n.hidesChildren = true
	}
}

// markPosable marks the bones, the nodes with blend shapes, and all above them. FBX characters mostly come with their
// clips in other files, so the file itself cannot tell which of those will move.
func (p *parser) markPosable() {
	climb := func(index int) {
		for ; index != model.None && !p.model.Nodes[index].Posable; index = p.model.Nodes[index].Parent {
			p.model.Nodes[index].Posable = true
		}
	}
	for _, n := range p.nodes {
		if n.isBone() || len(n.shapes) > 0 {
			climb(n.inner)
		}
	}
	for _, skin := range p.model.Skins {
		for _, joint := range skin.Joints {
			climb(joint)
		}
	}
}
