package fbx

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/asset/model"
)

// A form is a Geometry as some nodes show it, and becomes one mesh.
//
// In FBX the node has the materials and the geometric transform, and in the engine the mesh has them. So nodes that
// share a Geometry but not those need a form each.
type form struct {
	*surface
	nodes     []*node
	materials []*object
	// geometric is the nodes' geometric transform, and unit is theirs too.
	geometric matrix
	unit      float64
	// isExtra marks each form of a Geometry but the first.
	isExtra bool

	// mesh is its position in the model.
	mesh int
	// baked takes the file's points to those that ship.
	baked matrix
}

func (p *parser) readMeshes() error {
	forms, err := p.findForms()
	if err != nil {
		return err
	}
	materials, err := p.readMaterials(forms)
	if err != nil {
		return err
	}
	for _, each := range forms {
		if err := p.addMesh(each, materials); err != nil {
			return err
		}
	}
	for _, n := range p.nodes {
		p.show(n)
	}
	p.addSkins(forms)
	return nil
}

// findForms returns the first form of each Geometry, in the order of the file, and then the others.
func (p *parser) findForms() ([]*form, error) {
	var firsts, extras []*form
	for _, source := range p.byClass["Geometry"] {
		switch source.subclass {
		case "Mesh":
			read, err := p.readSurface(source)
			if err != nil {
				return nil, err
			}
			forms := p.formsOf(read)
			firsts = append(firsts, forms[0])
			extras = append(extras, forms[1:]...)
		case "Nurbs", "NurbsSurface", "TrimNurbsSurface", "Patch":
			p.Drop(source.Label(), "polygons", "a NURBS or patch surface, which is left out; convert it to polygons")
		}
	}
	return append(firsts, extras...), nil
}

// formsOf returns at least one.
func (p *parser) formsOf(shared *surface) []*form {
	type likeness struct {
		materials string
		geometric matrix
		unit      float64
	}
	var forms []*form
	known := map[likeness]*form{}
	for _, user := range shared.targets {
		n := p.nodeOf[user.object]
		if n == nil || n.form != nil {
			continue
		}
		materials := n.parts("Material", "")
		key := likeness{geometric: n.geometricTransform(), unit: n.unit}
		var indices []int
		for _, material := range materials {
			indices = append(indices, material.Index)
		}
		key.materials = fmt.Sprint(indices)
		if known[key] == nil {
			known[key] = &form{
				surface: shared, materials: materials, geometric: key.geometric, unit: n.unit, isExtra: len(forms) > 0,
			}
			forms = append(forms, known[key])
		}
		n.form = known[key]
		n.form.nodes = append(n.form.nodes, n)
	}
	if len(forms) == 0 {
		return []*form{{surface: shared, geometric: unmoved, unit: p.space.unit}}
	}
	return forms
}

func (f *form) describe() model.Object {
	described := f.Object
	if len(f.nodes) > 0 {
		described.Name = cmp.Or(f.Name, f.nodes[0].Name)
	}
	if f.isExtra && f.Name != "" {
		described.Name += " of " + f.nodes[0].Name
	}
	described.Extra = f.isExtra
	return keyed(kind.Mesh, described)
}

func (p *parser) addMesh(f *form, materials *materialList) error {
	f.baked = p.space.matrix(f.unit).after(f.geometric)
	f.mesh = len(p.model.Meshes)
	mesh := model.Mesh{Object: f.describe()}
	for _, channel := range f.shapes {
		mesh.Weights = channel.appendWeights(mesh.Weights, channel.percent)
	}
	if err := p.spend(max(len(f.corners), f.pointCount) * (1 + len(mesh.Weights))); err != nil {
		return err
	}
	for _, group := range f.groups() {
		material := materials.indexOf(group.material)
		// Packs put masks and data into the colours of textured meshes, and their authors do not see those.
		isTextured := p.model.Materials[material].Texture(model.BaseColor) != nil
		isColored := !isTextured && f.record.Child("LayerElementColor") != nil
		loader := &loader{form: f, file: p.File, group: group, isColored: isColored}
		mesh.Primitives = append(mesh.Primitives, model.Primitive{
			Label:          mesh.Label(),
			Topology:       model.Triangles,
			Material:       material,
			VertexCount:    group.cornerCount,
			CornerCount:    3 * (group.cornerCount - 2*len(group.polygons)),
			AttributeCount: 3 + len(f.uvNames) + f.skin.width()/2,
			MorphCount:     len(mesh.Weights),
			Indexed:        true,
			Colored:        isColored,
			Skinned:        f.skin != nil && len(f.nodes) > 0,
			Load:           loader.load,
		})
	}
	p.model.Meshes = append(p.model.Meshes, mesh)
	return nil
}

// show puts a node's mesh into the scene.
func (p *parser) show(n *node) {
	switch {
	case n.form == nil:
	case !n.hidden:
		p.model.Nodes[n.inner].Mesh = n.form.mesh
		n.shapes = n.form.shapes
	case !p.addAsLevel(n):
		p.Drop(n.Label(), "a mesh that is seen",
			"a mesh that is hidden or a lower level of detail, so the scene leaves it out; its asset is there to load")
	}
}

// addAsLevel makes the mesh of a later child of an LOD group a level of detail of the first child's. It reports false
// if the node is no such child, or if it does not lie where the first does.
func (p *parser) addAsLevel(n *node) bool {
	if !n.isLowerDetail() {
		return false
	}
	first := n.parent.children[0]
	if first.form == nil || first.form == n.form || first.rig != n.rig {
		return false
	}
	// A mesh may be in many groups.
	levels := &p.model.Meshes[first.form.mesh].Levels
	if level := (model.Level{Mesh: n.form.mesh}); !slices.Contains(*levels, level) {
		*levels = append(*levels, level)
	}
	return true
}

// A group is the polygons that have one material.
type group struct {
	// material is nil if the node has none.
	material    *object
	polygons    []uint32
	cornerCount int
}

// groups returns those that have something to draw, in the order of the node's materials.
func (f *form) groups() []*group {
	bySlot := make([]*group, max(len(f.materials), 1))
	var groups []*group
	byMaterial := map[*object]*group{}
	for slot := range bySlot {
		var material *object
		if slot < len(f.materials) {
			material = f.materials[slot]
		}
		if byMaterial[material] == nil {
			byMaterial[material] = &group{material: material}
			groups = append(groups, byMaterial[material])
		}
		bySlot[slot] = byMaterial[material]
	}
	for polygon := range len(f.starts) - 1 {
		size := int(f.starts[polygon+1] - f.starts[polygon])
		if size < 3 {
			continue
		}
		chosen := bySlot[0]
		if slot := f.slotOf(polygon); slot >= 0 && slot < len(bySlot) {
			chosen = bySlot[slot]
		}
		chosen.polygons = append(chosen.polygons, uint32(polygon))
		chosen.cornerCount += size
	}
	return slices.DeleteFunc(groups, func(each *group) bool { return each.cornerCount == 0 })
}
