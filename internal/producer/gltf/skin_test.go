package gltf_test

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"testing"

	"github.com/packcook/packcook/internal/codec/geometry"
	"github.com/packcook/packcook/internal/format/diag"
	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
)

func skinnedQuad(m *Model) Object { return quadOn(m, 0, 1) }

// quadOn returns a quad that follows two joints, the second more.
func quadOn(m *Model, first, second uint16) Object {
	quad := m.Quad()
	attributes(quad)["JOINTS_0"] = m.Accessor("VEC4", slices.Repeat([]uint16{first, second, 0, 0}, 4))
	weights := slices.Repeat([]uint8{51, 204, 0, 0}, 4)
	attributes(quad)["WEIGHTS_0"] = m.Accessor("VEC4", weights, Object{"normalized": true})
	return quad
}

func TestSkinsAndTheirNames(t *testing.T) {
	m := NewModel()
	cloth := m.Add("materials", Object{"name": "Cloth"})
	for _, rootName := range []string{"Root", ""} {
		hip := m.Add("nodes", Object{"name": "Hip"})
		root := m.Root(Object{"name": rootName, "children": []int{hip}})
		m.Show(with(skinnedQuad(m), "material", cloth))["skin"] = m.Add("skins", Object{"joints": []int{root, hip}})
		animate(m, hip, "translation", "STEP", []float32{0, 1}, []float32{0, 0, 0, 1, 1, 1})
	}
	m.Show(with(m.Quad(), "material", cloth))["name"] = "Hip"
	for _, c := range both(t, m) {
		c.warns()
		c.near("paths", At(c.payload("skin@Root"), "jointPaths"), []string{"Root", "Root/Hip"})
		c.near("made-up paths", At(c.payload("skin"), "jointPaths"), []string{"Node_1", "Node_1/Hip_2"})
		var names []any
		for id := range 7 {
			names = append(names, At(c.components("scene", id), "Name", "value"))
		}
		c.near("names", names, []any{"Root", "Hip", nil, "Node_1", "Hip_2", nil, "Hip_3"})

		targetID := func(id int) string { return At(c.components("scene", id), "AnimationTargetId", "value").(string) }
		c.near("the engine's own id", targetID(1), "a95da0ec669189f98273e8f86d8ad9f2")
		c.near("ids agree", At(c.payload("animation-clip#2"), "channels", 0, "targetId"), targetID(4))

		c.near("the skin", c.components("scene", 5), Object{"Skin": Object{"skeleton": c.guid("skeleton")}})
		identities := slices.Repeat(geometry.Identity.AppendMatrix(nil), 2)
		c.near("identities", c.payload("skeleton"), Object{"jointCount": 2, "inverseBindMatrices": identities})
		got := c.mesh("mesh").attributes
		c.near("joints", got["skinIndex"][3], []int{0, 1, 0, 0})
		c.near("weights", got["skinWeight"][3], []float32{0.2, 0.8, 0, 0})

		c.near("the skinned form", c.module("material:Cloth"), "forgeax::pbr-skin")
		c.near("the static form", c.module("static-material:Cloth"), "forgeax::default-standard-pbr")
		var used string
		if c.studio {
			used = c.ref("scene", At(c.components("scene", 6), "MeshRenderer", "materials", 0))
		} else {
			used = c.keyOf(At(c.assets["mesh@Hip"].Entry, "refs", 0))
		}
		c.near("the static mesh's material", used, "static-material:Cloth")
	}
}

func TestStudioSkinsWithOneShader(t *testing.T) {
	m := NewModel()
	m.Require("KHR_materials_unlit")
	skin := chain(m, 2)
	hair := m.Add("materials", unlit(Object{"name": "Hair", "alphaMode": "MASK"}))
	eyes := m.Add("materials", Object{"name": "Eyes", "emissiveFactor": []int{1, 0, 0}})
	m.Show(with(skinnedQuad(m), "material", hair), with(skinnedQuad(m), "material", eyes))["skin"] = skin
	results := both(t, m)
	results[0].warns()
	results[0].near("current", results[0].module("material:Hair"), "forgeax_material::unlit")
	results[1].warns(`"Hair" has unlit shading`, `"Hair" has an alpha cut-off`, `"Eyes" has emission`)
	results[1].near("studio-0.3", results[1].module("material:Hair"), "forgeax::pbr-skin")
}

func (c *cooked) module(material string) any {
	return At(c.payload(material), "passes", 0, "program", "module")
}

// chain adds a skin of joints named Bone0, Bone1 and so on, each below the last. Joint i has i in its bind matrix.
func chain(m *Model, count int) int {
	var joints []int
	var matrices []float32
	for i := range count {
		node := Object{"name": fmt.Sprint("Bone", i)}
		if i == 0 {
			joints = append(joints, m.Root(node))
		} else {
			joints = append(joints, m.Add("nodes", node))
			m.Get("nodes", joints[i-1])["children"] = []int{joints[i]}
		}
		bind := geometry.Identity
		bind.Translation.X = float32(i)
		matrices = bind.AppendMatrix(matrices)
	}
	return m.Add("skins", Object{"joints": joints, "inverseBindMatrices": m.Accessor("MAT4", matrices)})
}

// bonesOf returns the bones of a chain that move one vertex of an entity, as the engine would find them.
func (c *cooked) bonesOf(entity, vertex int) (bones []any) {
	components := c.components("scene", entity)
	skeleton := c.keyOf(At(components, "Skin", "skeleton"))
	paths := c.jointPaths(skeleton)
	got := c.mesh(c.ref("scene", At(components, "MeshFilter", "assetHandle"))).attributes
	for i, joint := range got["skinIndex"][vertex] {
		if got["skinWeight"][vertex][i] == 0 {
			continue
		}
		bone := At(c.payload(skeleton), "inverseBindMatrices", 16*int(joint)+12)
		c.near("the joint of a matrix", path.Base(paths[int(joint)].(string)), fmt.Sprint("Bone", bone))
		bones = append(bones, bone)
	}
	return bones
}

// jointPaths returns those of the skin that the scene lists for a skeleton.
func (c *cooked) jointPaths(skeleton string) []any {
	for _, guid := range At(c.payload("scene"), "skinGuids").([]any) {
		if skin := c.payload(c.keyOf(guid)); At(skin, "skeletonGuid") == c.guid(skeleton) {
			return At(skin, "jointPaths").([]any)
		}
	}
	c.t.Fatalf("the scene lists no skin for %s", skeleton)
	return nil
}

// quadsOn returns one quad for each two joints of a range.
func quadsOn(m *Model, first, end uint16) (quads []Object) {
	for joint := first; joint < end; joint += 2 {
		quads = append(quads, quadOn(m, joint, joint+1))
	}
	return quads
}

func TestLongSkinIsCutToEachMesh(t *testing.T) {
	m := NewModel()
	skin := chain(m, 300)
	m.Show(quadsOn(m, 0, 200)...)["skin"] = skin
	m.Show(quadsOn(m, 44, 300)...)["skin"] = skin
	for _, c := range both(t, m) {
		c.warns()
		c.near("the first mesh", c.bonesOf(300, 4*99), []int{198, 199})
		c.near("the second, at the limit", c.bonesOf(301, 4*127), []int{298, 299})
		c.near("the declared skeleton", At(c.payload("skeleton"), "jointCount"), 200)
		c.near("the default material", c.module("default-material"), "forgeax::pbr-skin")
	}
}

func TestMeshOnTooManyJoints(t *testing.T) {
	m := NewModel()
	skin := chain(m, 258)
	m.Show(quadsOn(m, 0, 258)...)["skin"] = skin
	p := newProject(t, Files{"m.glb": m.GLB()})
	p.refuses(diag.GLTFPastLimit, "meshes[0] has weights on 258 joints", "dropExtraJoints")
	p.set("dropExtraJoints", true)
	c := p.cook(pack.Current)
	c.near("kept joints", c.bonesOf(258, 0), []int{0, 1})
	c.near("a light joint gives way to its parent", c.bonesOf(258, 4*128), []int{255, 257})
}

func TestMoreThanFourInfluences(t *testing.T) {
	withWeights := func(weights ...float32) *project {
		m := NewModel()
		skin := chain(m, 8)
		quad := m.Quad()
		maps.Copy(attributes(quad), Object{
			"JOINTS_0":  m.Accessor("VEC4", slices.Repeat([]uint8{0, 1, 2, 3}, 4)),
			"JOINTS_1":  m.Accessor("VEC4", slices.Repeat([]uint8{4, 5, 6, 7}, 4)),
			"WEIGHTS_0": m.Accessor("VEC4", slices.Repeat(weights[:4], 4)),
			"WEIGHTS_1": m.Accessor("VEC4", slices.Repeat(weights[4:], 4)),
		})
		m.Show(quad)["skin"] = skin
		return newProject(t, Files{"m.glb": m.GLB()})
	}
	c := withWeights(0.1, 0.2, 0.2, 0.2, 0.3, 0, 0, 0).cook(pack.Current)
	c.warns("the four strongest")
	c.near("joints", c.bonesOf(8, 0), []int{4, 1, 2, 3})
	c.near("weights", c.mesh("mesh").attributes["skinWeight"][0], []float32{3. / 9, 2. / 9, 2. / 9, 2. / 9})

	p := withWeights(slices.Repeat([]float32{0.125}, 8)...)
	p.refuses(diag.GLTFPastLimit, "50% of its weight", "dropExtraInfluences")
	p.set("dropExtraInfluences", true)
	p.cook(pack.Current).warns()
}
