package gltf_test

import (
	"slices"
	"testing"

	"github.com/packcook/packcook/internal/codec/geometry"
	. "github.com/packcook/packcook/internal/testkit/fixture"
)

var square = []float32{0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 0, 0, 1, 1, 0, 0, 1, 0}

func TestPrimitiveModes(t *testing.T) {
	m := NewModel()
	var primitives []Object
	for mode := range 7 {
		primitives = append(primitives, Object{"mode": mode, "attributes": m.Quad()["attributes"]})
	}
	primitives[4]["indices"] = m.Accessor("SCALAR", []uint16{2, 0, 1}) // leaves the last vertex unused
	m.Show(primitives...)
	lists := []struct {
		topology string
		corners  []uint32
	}{
		{topology: "point-list", corners: []uint32{0, 1, 2, 3}},
		{topology: "line-list", corners: []uint32{0, 1, 2, 3}},
		{topology: "line-list", corners: []uint32{0, 1, 1, 2, 2, 3, 3, 0}},
		{topology: "line-list", corners: []uint32{0, 1, 1, 2, 2, 3}},
		{topology: "triangle-list", corners: []uint32{2, 0, 1}},
		{topology: "triangle-list", corners: []uint32{0, 1, 2, 1, 3, 2}},
		{topology: "triangle-list", corners: []uint32{1, 2, 0, 2, 3, 0}},
	}
	for _, c := range both(t, m) {
		got := c.mesh("mesh")
		for mode, want := range lists {
			submesh := At(got.facts, "submeshes", mode)
			c.near("the submesh", submesh, Object{"indexCount": len(want.corners), "topology": want.topology})
			first := int(At(submesh, "indexOffset").(float64))
			drawn := got.corners("position")[3*first:][:3*len(want.corners)]
			c.near("its corners", drawn, geometry.Gather([]float32{0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0}, 3, want.corners))
		}
	}
}

func TestFlatNormals(t *testing.T) {
	m := NewModel()
	fold := Object{"POSITION": m.Accessor("VEC3", []float32{0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1})}
	m.Show(Object{"indices": m.Accessor("SCALAR", []uint16{0, 1, 2, 0, 2, 3}), "attributes": fold})
	byTriangle := func(first, second []int) []int { return slices.Concat(first, first, first, second, second, second) }
	for _, c := range both(t, m) {
		c.near("normals", c.mesh("mesh").corners("normal"), byTriangle([]int{0, 0, 1}, []int{1, 0, 0}))
		c.near("tangents", c.mesh("mesh").corners("tangent"), byTriangle([]int{1, 0, 0, 1}, []int{0, 0, 1, 1}))
	}
}

func TestColoursAndUVSets(t *testing.T) {
	m := NewModel()
	first, second := m.Quad(), m.Quad()
	attributes(first)["COLOR_0"] = m.Accessor("VEC3", slices.Repeat([]float32{1, 0.5, 0}, 4))
	attributes(second)["TEXCOORD_1"] = m.Accessor("VEC2", slices.Repeat([]uint16{0, 65535}, 4), Object{"normalized": true})
	attributes(second)["TANGENT"] = m.Accessor("VEC4", slices.Repeat([]float32{0, 1, 0, -1}, 4))
	m.Show(first, second)
	results := both(t, m)
	for _, c := range results {
		got := c.mesh("mesh").attributes
		c.near("the second UV set", [][]float32{got["uv1"][0], got["uv1"][4]}, [][]int{{0, 0}, {0, 1}})
		c.near("tangents", [][]float32{got["tangent"][0], got["tangent"][4]}, [][]int{{1, 0, 0, 1}, {0, 1, 0, -1}})
	}
	colours := results[0].mesh("mesh").attributes["color"]
	results[0].near("colours", [][]float32{colours[0], colours[4]}, [][]float32{{1, 0.5, 0, 1}, {1, 1, 1, 1}})
	results[0].warns()
	results[1].warns("meshes[0] has vertex colours")
}
