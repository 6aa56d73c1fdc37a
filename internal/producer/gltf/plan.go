package gltf

import (
	"github.com/packcook/packcook/internal/producer/gltf/model"
)

// maxJoints is the most that the engine skins a mesh with.
const maxJoints = 256

// A plan is how a model's objects use each other, which its JSON alone tells.
//
// The engine draws a skinned mesh only with a skinning material, and any other
// only without. So besides the file's n materials there may be glTF's default
// material, with the index n, and at n+1+i a second material i for the static
// meshes that share it with skinned ones.
type plan struct {
	*model.Model
	joints    []int  // by mesh: the fewest joints of a skin that moves it, or 0 if it is static
	onSkinned []bool // by material, the default included
	onStatic  []bool
	animated  []bool // by node
	// Images by their use in materials, and those that are only an unreadable alternative to another.
	colour, data, alternative []bool
}

func newPlan(m *model.Model) *plan {
	p := &plan{Model: m, joints: make([]int, len(m.Meshes)), animated: make([]bool, len(m.Nodes))}
	for i := range m.Nodes {
		if node := &m.Nodes[i]; p.skins(node) {
			if count := len(m.Skins[*node.Skin].Joints); p.joints[*node.Mesh] == 0 || count < p.joints[*node.Mesh] {
				p.joints[*node.Mesh] = count
			}
		}
	}
	for _, animation := range m.Animations {
		for _, channel := range animation.Channels {
			if channel.Target.Node != nil {
				p.animated[*channel.Target.Node] = true
			}
		}
	}
	p.planMaterials()
	p.planImages()
	return p
}

// skins reports whether a node's mesh is moved by its skin.
func (p *plan) skins(node *model.Node) bool {
	if node.Mesh == nil || node.Skin == nil || len(p.Skins[*node.Skin].Joints) > maxJoints {
		return false
	}
	for _, primitive := range p.Meshes[*node.Mesh].Primitives {
		if _, ok := primitive.Attributes["JOINTS_0"]; ok {
			return true
		}
	}
	return false
}

// drawn returns the positions of a mesh's primitives that have something to draw.
func (p *plan) drawn(mesh int) (positions []int) {
	for i, primitive := range p.Meshes[mesh].Primitives {
		accessor, ok := primitive.Attributes["POSITION"]
		if ok && int(p.Accessors[model.Or(primitive.Indices, accessor)].Count) >= cornersOfOne[model.Or(primitive.Mode, modeTriangles)] {
			positions = append(positions, i)
		}
	}
	return positions
}

func (p *plan) defaultMaterial() int { return len(p.Materials) }

func (p *plan) materialOf(mesh, primitive int) int {
	return int(model.Or(p.Meshes[mesh].Primitives[primitive].Material, model.Int(p.defaultMaterial())))
}

// bare reports whether a mesh needs no material at all: the engine has a default for a static one.
func (p *plan) bare(mesh int) bool {
	for _, primitive := range p.Meshes[mesh].Primitives {
		if primitive.Material != nil {
			return false
		}
	}
	return p.joints[mesh] == 0
}

func (p *plan) planMaterials() {
	p.onSkinned, p.onStatic = make([]bool, len(p.Materials)+1), make([]bool, len(p.Materials)+1)
	for mesh := range p.Meshes {
		uses := p.onStatic
		if p.bare(mesh) {
			continue
		} else if p.joints[mesh] > 0 {
			uses = p.onSkinned
		}
		for _, primitive := range p.drawn(mesh) {
			uses[p.materialOf(mesh, primitive)] = true
		}
	}
}

// staticTwin returns the index of a material's second form, if it needs one.
func (p *plan) staticTwin(material int) (int, bool) {
	return len(p.onStatic) + material, p.onSkinned[material] && p.onStatic[material]
}

func (p *plan) planImages() {
	count := len(p.Images)
	p.colour, p.data, p.alternative = make([]bool, count), make([]bool, count), make([]bool, count)
	for _, texture := range p.Textures {
		for _, offer := range texture.Extensions {
			if offer.Source != nil && int(*offer.Source) < count {
				p.alternative[*offer.Source] = true
			}
		}
	}
	for _, texture := range p.Textures {
		if image := texture.Image(); image != nil {
			p.alternative[*image] = false
		}
	}
	for i := range p.Materials {
		for _, slot := range p.Materials[i].Slots() {
			if image := p.Textures[*slot.Index].Image(); image != nil && (slot.Name == "baseColorTexture" || slot.Name == "emissiveTexture") {
				p.colour[*image] = true
			} else if image != nil {
				p.data[*image] = true
			}
		}
	}
}
