package gltf_test

import (
	"testing"

	"github.com/packcook/packcook/internal/format/diag"
	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
)

func (p *project) override(key string, fields Object) {
	p.editSidecar(func(sidecar Object) { sidecar["sourceOverrides"] = Object{key: fields} })
}

// column returns one field of each object of a list.
func column(list any, field string) (values []any) {
	for _, item := range list.([]any) {
		values = append(values, At(item, field))
	}
	return values
}

func door(materials ...string) *Model {
	m := NewModel()
	var primitives []Object
	for _, name := range materials {
		primitives = append(primitives, with(m.Quad(), "material", m.Add("materials", Object{"name": name})))
	}
	m.Show(primitives...)
	return m
}

func TestStoredSlotsKeepTheirPlaces(t *testing.T) {
	t.Parallel()
	p := newProject(t, Files{"m.glb": door("New", "Paint", "Trim", "Glass").GLB()})
	p.ExternalGUIDs = []pack.GUID{pack.MustGUID(GUID(1))}
	p.override("mesh", Object{
		"materialSlots": []Object{
			{"slotName": "Edge", "sourceKey": "material:Trim"},
			{"slotName": "Trim", "sourceKey": "material:Gone", "tombstone": true},
			{"slotName": "Glass"},
			{"slotName": "Paint", "sourceKey": "material:Paint"},
		},
		"materialSlotDefaultOverrides": Object{"material:Paint": GUID(1), "Glass": nil, "material:Gone": GUID(2)},
	})
	c := p.cook(pack.Current)
	c.warns()
	facts := c.mesh("mesh").facts
	c.near("names", column(facts["materialSlots"], "slotName"), []string{"Trim", "Trim_2", "Glass", "Paint", "New"})
	c.near("submeshes", column(facts["submeshes"], "materialSlot"), []int{4, 3, 0, 2})
	c.near("defaults", column(facts["materialSlots"], "defaultMaterialRef"), []any{0, nil, nil, 1, 2})
	c.near("refs", c.assets["mesh"].Entry["refs"], []any{c.guid("material:Trim"), GUID(1), c.guid("material:New")})
	p.cook(pack.Studio).warns("materialSlotDefaultOverrides reaches the rows")
}

func TestOverridesThatDoNotApplyAreReported(t *testing.T) {
	t.Parallel()
	p := newProject(t, Files{"m.glb": door("Paint").GLB()})
	p.override("mesh", Object{"tint": 1, "materialSlotDefaultOverrides": Object{"Pain": nil}})
	p.cook(pack.Current).warns("tint reaches the rows", "Pain names no slot")
	p.override("mesh", Object{"materialSlotDefaultOverrides": Object{"Paint": "red"}})
	p.refuses(diag.ImportSettings, "Paint", "GUID")
	p.override("mesh", Object{"materialSlots": []Object{{"sourceKey": "a"}}})
	p.refuses(diag.ImportSettings, "slotName")
}

func TestCollisionIsWeldedAndExact(t *testing.T) {
	t.Parallel()
	m := NewModel()
	negativeZero := float32(0)
	negativeZero = -negativeZero
	m.Show(m.Quad(), Object{"attributes": Object{"POSITION": m.Accessor("VEC3", []float32{
		5, 5, 5, 6, 6, 6, 7, 7, 7, // This triangle has no area.
		1, 0, negativeZero, 0.1, 2, 0, 1, 1, 0,
	})}})
	p := newProject(t, Files{"m.glb": m.GLB()})
	p.set("meshCollision", true)
	c := p.cook(pack.Current)
	collision := c.mesh("mesh").facts["collision"]
	c.near("indices", At(collision, "indices"), []int{0, 1, 2, 0, 2, 3, 1, 4, 2})
	// The loader compares each number with a float32 that it has widened.
	want := []float64{0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0, float64(float32(0.1)), 2, 0}
	if !Near(At(collision, "positions"), want, 0) {
		t.Errorf("got the positions %v, want %v", At(collision, "positions"), want)
	}
	p.cook(pack.Studio).warns("meshCollision, which studio-0.3 lacks")
}

func TestCollisionNeedsRigidTriangles(t *testing.T) {
	t.Parallel()
	skinned := NewModel()
	skin := chain(skinned, 2)
	skinned.Show(skinnedQuad(skinned))["skin"] = skin
	points := NewModel()
	points.Show(with(points.Quad(), "mode", 0))
	for found, m := range map[string]*Model{"a skin": skinned, "point-list": points} {
		p := newProject(t, Files{"m.glb": m.GLB()})
		p.set("meshCollision", true)
		p.refuses(diag.GLTFPastLimit, "meshes[0]", found, "meshCollision")
	}
}

// detailed returns a model whose mesh Tree has the materials Bark, Leaf and Bark, and the levels of detail given.
func detailed(levels ...[]int) (m *Model, root Object) {
	m = NewModel()
	m.Require("MSFT_lod")
	for _, name := range []string{"Bark", "Leaf", "Billboard"} {
		m.Add("materials", Object{"name": name})
	}
	addMesh := func(name string, materials []int, size float32) Object {
		var primitives []Object
		for _, material := range materials {
			corners := m.Accessor("VEC3", []float32{0, 0, 0, size, 0, 0, 0, 1, 0})
			primitives = append(primitives, Object{"attributes": Object{"POSITION": corners}, "material": material})
		}
		return Object{"mesh": m.Add("meshes", Object{"name": name, "primitives": primitives})}
	}
	root = addMesh("Tree", []int{0, 1, 0}, 1)
	m.Root(root)
	var ids []int
	for i, materials := range levels {
		ids = append(ids, m.Add("nodes", addMesh(string(rune('A'+i)), materials, 2)))
	}
	root["extensions"] = Object{"MSFT_lod": Object{"ids": ids}}
	return m, root
}

func TestLevelsOfDetailHaveTheSubmeshesOfTheirRoot(t *testing.T) {
	m, root := detailed([]int{1, 0, 0, 0}, []int{1}, []int{2})
	root["scale"] = []int{-1, 1, 1}
	results := both(t, m)
	results[1].warns("levels of detail, which studio-0.3 lacks")
	c := results[0]
	c.warns(`"C", which is not used because it has a material`)
	for prefix, box := range map[string][]int{"": {0, 0, 0, 2, 1, 0}, "mirrored-": {-2, 0, 0, 0, 1, 0}} {
		tree := prefix + "mesh:Tree"
		facts := c.mesh(tree).facts
		c.near("the engine's coverages", column(facts["lods"], "screenCoverage"), []float64{0.5, 0.2})
		c.near("the box holds all levels", facts["aabb"], box)
		for i, counts := range [][]int{{3, 3, 6}, {0, 3, 0}} {
			key := c.ref(tree, At(facts, "lods", i, "meshRef"))
			c.near("the level", key, prefix+"mesh:"+string(rune('A'+i)))
			level := c.mesh(key).facts
			c.near("its slots", level["materialSlots"], facts["materialSlots"])
			c.near("its submeshes' slots", column(level["submeshes"], "materialSlot"), []int{0, 1, 0})
			c.near("its submeshes' sizes", column(level["submeshes"], "indexCount"), counts)
		}
	}
}

func TestCoveragesOfLevels(t *testing.T) {
	t.Parallel()
	cook := func(extras any, override Object) *project {
		m, root := detailed([]int{0}, []int{0})
		root["extras"] = extras
		p := newProject(t, Files{"m.glb": m.GLB()})
		p.override("mesh:Tree", override)
		return p
	}
	expect := func(p *project, want []float64, warnings ...string) {
		t.Helper()
		c := p.cook(pack.Current)
		c.warns(warnings...)
		c.near("coverages", column(c.mesh("mesh:Tree").facts["lods"], "screenCoverage"), want)
	}
	authored := Object{"MSFT_screencoverage": []float64{0.6, 0.3, 0}}
	expect(cook(authored, Object{}), []float64{0.6, 0.3})
	expect(cook(authored, Object{"lods": []Object{{}, {"screenCoverage": 0.1}}}), []float64{0.6, 0.1})
	expect(cook("a note", Object{}), []float64{0.5, 0.2})
	expect(cook(Object{"MSFT_screencoverage": []float64{0.1, 0.3, 0}}, Object{}), []float64{0.5, 0.2}, "do not fall")
	cook(authored, Object{"lods": []Object{{"screenCoverage": 0.1}}}).refuses(diag.ImportSettings, "0.3 after 0.1")
}
