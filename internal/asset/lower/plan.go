package lower

import "github.com/packcook/packcook/internal/asset/model"

// A plan is how a model's objects use each other. It follows from the structure alone, and is the same for all targets.
//
// The engine draws a skinned mesh only with a skinning material, and any other mesh only without. So besides the
// file's n materials there may be the default material, with the index n, and at n+1+i a static twin of material i for
// the static meshes that share it with skinned ones.
type plan struct {
	*model.Model
	// jointCounts has, for each mesh, the length of the shortest skin that moves it, or 0 if it is static.
	jointCounts []int
	// onSkinned and onStatic say what each material is drawn on. They include the default material.
	onSkinned, onStatic []bool
	// spareNormalMap says that a material which no mesh uses has a normal map.
	spareNormalMap bool
	// animated says of each node whether a channel targets it, or one of another file may.
	animated []bool
}

func newPlan(source *model.Model) *plan {
	p := &plan{Model: source}
	p.planSkins()
	p.planMaterials()
	p.spareNormalMap = p.hasSpareNormalMap()
	p.animated = make([]bool, len(p.Nodes))
	for i := range p.Nodes {
		p.animated[i] = p.Nodes[i].Posable
	}
	for _, clip := range p.Clips {
		for _, channel := range clip.Channels {
			if channel.Node != model.None {
				p.animated[channel.Node] = true
			}
		}
	}
	return p
}

func (p *plan) planSkins() {
	p.jointCounts = make([]int, len(p.Meshes))
	for i := range p.Nodes {
		node := &p.Nodes[i]
		if !p.isSkinned(node) {
			continue
		}
		count := len(p.Skins[node.Skin].Joints)
		if shortest := p.jointCounts[node.Mesh]; shortest == 0 || count < shortest {
			p.jointCounts[node.Mesh] = count
		}
	}
}

func (p *plan) planMaterials() {
	p.onSkinned = make([]bool, len(p.Materials)+1)
	p.onStatic = make([]bool, len(p.Materials)+1)
	for mesh := range p.Meshes {
		if p.isBare(mesh) {
			continue
		}
		uses := p.onStatic
		if p.jointCounts[mesh] > 0 {
			uses = p.onSkinned
		}
		for _, primitive := range p.Meshes[mesh].Drawn() {
			uses[p.materialOf(primitive)] = true
		}
	}
}

// isSkinned reports whether a node's mesh is moved by its skin.
func (p *plan) isSkinned(node *model.Node) bool {
	if node.Mesh == model.None || node.Skin == model.None {
		return false
	}
	for _, primitive := range p.Meshes[node.Mesh].Primitives {
		if primitive.Skinned {
			return true
		}
	}
	return false
}

// isBare reports whether a mesh needs no material at all. The engine has a default for a static mesh.
func (p *plan) isBare(mesh int) bool {
	for _, primitive := range p.Meshes[mesh].Primitives {
		if primitive.Material != model.None {
			return false
		}
	}
	return p.jointCounts[mesh] == 0
}

func (p *plan) defaultMaterial() int { return len(p.Materials) }

func (p *plan) materialOf(primitive *model.Primitive) int {
	if primitive.Material == model.None {
		return p.defaultMaterial()
	}
	return primitive.Material
}

// staticTwin returns the index of a material's static twin, and whether the model needs that.
func (p *plan) staticTwin(material int) (twin int, needed bool) {
	return p.defaultMaterial() + 1 + material, p.onSkinned[material] && p.onStatic[material]
}

// originalOf is the reverse of staticTwin. Any other material is its own original.
func (p *plan) originalOf(material int) int { return material % (p.defaultMaterial() + 1) }

// rootOf returns the top of a node's tree.
func (p *plan) rootOf(node int) int {
	for p.Nodes[node].Parent != model.None {
		node = p.Nodes[node].Parent
	}
	return node
}
