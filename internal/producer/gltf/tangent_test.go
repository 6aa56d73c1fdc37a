package gltf_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/packcook/packcook/internal/codec/geometry"
	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
)

// terrain has curved, unevenly spaced quads, with a texture that is mirrored halfway across.
func terrain(side int) (s geometry.Surface) {
	for y := range side + 1 {
		for x := range side + 1 {
			u := float64(x) / float64(side)
			v := float64(y) / float64(side)
			normal := geometry.Vector{X: float32(-1.2 * math.Cos(6*u)), Z: 1}.Unit()
			s.Positions = append(s.Positions, float32(u+0.1*math.Sin(5*v)), float32(v*v+v), float32(0.2*math.Sin(6*u)))
			s.Normals = append(s.Normals, normal.Slice()...)
			s.UVs = append(s.UVs, float32(math.Abs(u-0.5)+0.2*v), float32(1-v))
			if x < side && y < side {
				here := uint32(y*(side+1) + x)
				above := here + uint32(side+1)
				s.Indices = append(s.Indices, here, here+1, above, here+1, above+1, above)
			}
		}
	}
	return s
}

// surfaceModel shows a surface with one material, which has a normal map or not.
func surfaceModel(s geometry.Surface, normalMapped bool) *Model {
	m := NewModel()
	material := Object{}
	if normalMapped {
		material["normalTexture"] = texture(m, "Bumps", Object{})
	}
	m.Show(Object{
		"material": m.Add("materials", material),
		"indices":  m.Accessor("SCALAR", s.Indices),
		"attributes": Object{
			"POSITION":   m.Accessor("VEC3", s.Positions),
			"NORMAL":     m.Accessor("VEC3", s.Normals),
			"TEXCOORD_0": m.Accessor("VEC2", s.UVs),
		},
	})
	return m
}

func cookedTangents(t *testing.T, s geometry.Surface, normalMapped bool) []float32 {
	p := newProject(t, Files{"m.glb": surfaceModel(s, normalMapped).GLB()})
	return p.cook(pack.Current).mesh("mesh").corners("tangent")
}

// referenceTangents asks the original MikkTSpace, whose V runs upwards.
func referenceTangents(t *testing.T, s geometry.Surface) []float32 {
	const script = `
		const tangents = require("mikktspace").generateTangents(...input.map(list => new Float32Array(list)));
		return [...tangents].map((x, i) => i % 4 === 3 ? -x : x);`
	return Node[[]float32](t, script, [][]float32{
		geometry.Gather(s.Positions, 3, s.Indices),
		geometry.Gather(s.Normals, 3, s.Indices),
		geometry.Gather(s.UVs, 2, s.Indices),
	})
}

func TestTangentsMatchMikkTSpace(t *testing.T) {
	s := terrain(8)
	// Two holes lie diagonally side by side, so that two fans meet at a vertex.
	s.Indices = slices.Delete(s.Indices, 60, 66)
	s.Indices = slices.Delete(s.Indices, 108, 114)
	// One triangle is collapsed, and some have no area in the texture.
	s.Indices = append(s.Indices, 0, 1, 1)
	copy(s.UVs[2*30:], s.UVs[2*29:2*30])
	// One vertex has a copy, which must be welded.
	s.Positions = append(s.Positions, s.Positions[3*20:3*21]...)
	s.Normals = append(s.Normals, s.Normals[3*20:3*21]...)
	s.UVs = append(s.UVs, s.UVs[2*20:2*21]...)
	s.Indices[slices.Index(s.Indices, 20)] = 81
	for _, c := range both(t, surfaceModel(s, true)) {
		c.near("tangents", c.mesh("mesh").corners("tangent"), referenceTangents(t, s))
	}
}

func TestTangentsWithNoNormalMapAreCloseEvenAtAMirrorSeam(t *testing.T) {
	s := terrain(40)
	if got := cookedTangents(t, s, false); !Near(got, referenceTangents(t, s), 0.05) {
		t.Error("some averaged tangent is far from that of MikkTSpace")
	}
}

func TestTangentsDoNotDependOnTheTriangleCount(t *testing.T) {
	t.Parallel()
	small := terrain(6)
	// The same patch comes first in a primitive that is past 65,535 vertices, and whose tangents are a sub-action.
	large := terrain(256)
	for i := range large.Indices {
		large.Indices[i] += uint32(len(small.Positions) / 3)
	}
	for i := 2; i < len(large.Positions); i += 3 {
		large.Positions[i] += 10
	}
	large.Positions = slices.Concat(small.Positions, large.Positions)
	large.Normals = slices.Concat(small.Normals, large.Normals)
	large.UVs = slices.Concat(small.UVs, large.UVs)
	large.Indices = slices.Concat(small.Indices, large.Indices)
	for _, normalMapped := range []bool{false, true} {
		alone := cookedTangents(t, small, normalMapped)
		if among := cookedTangents(t, large, normalMapped); !slices.Equal(alone, among[:len(alone)]) {
			t.Errorf("normal map %t: the patch has other tangents in the large primitive", normalMapped)
		}
	}
}

func TestTangentsFollowATurnedNormalMap(t *testing.T) {
	m := NewModel()
	m.Require("KHR_texture_transform")
	bumps := transformed(texture(m, "Bumps", Object{}), Object{"rotation": math.Pi / 2})
	m.Show(with(m.Quad(), "material", m.Add("materials", Object{"normalTexture": bumps})))
	// The map's U is now the quad's V, which runs down.
	c := both(t, m)[0]
	c.near("the tangent", c.mesh("mesh").attributes["tangent"][0], []int{0, -1, 0, 1})
}

func TestEveryNormalAndTangentIsUsable(t *testing.T) {
	m := NewModel()
	mapped := m.Add("materials", Object{"normalTexture": texture(m, "Bumps", Object{})})
	plain := m.Add("materials", Object{})
	damages := []struct {
		attribute, elements string
		value               []float32
	}{
		{attribute: "NORMAL", elements: "VEC3", value: []float32{0, 0, 0}},
		{attribute: "NORMAL", elements: "VEC3", value: []float32{1, 0, 0}}, // along U
		{attribute: "NORMAL", elements: "VEC3", value: []float32{3, 0, 0}},
		{attribute: "TANGENT", elements: "VEC4", value: []float32{0, 0, -1, 1}},
		{attribute: "TANGENT", elements: "VEC4", value: []float32{0, 0, 0, 0}},
		{attribute: "TANGENT", elements: "VEC4", value: []float32{1, 0, 0, 0}},
		{attribute: "TEXCOORD_0", elements: "VEC2", value: []float32{0, 0}},
	}
	var primitives []Object
	for _, damage := range damages {
		for _, material := range []int{mapped, plain} {
			quad := with(m.Quad(), "material", material)
			attributes(quad)[damage.attribute] = m.Accessor(damage.elements, slices.Repeat(damage.value, 4))
			primitives = append(primitives, quad)
		}
	}
	m.Show(primitives...)
	m.Show(Object{"attributes": Object{}})
	for _, c := range newProject(t, Files{"m.glb": m.GLB()}).cookBoth() {
		for _, key := range []string{"mesh", "mesh#2"} {
			got := c.mesh(key).attributes
			for vertex, tangent := range got["tangent"] {
				normal := geometry.At(got["normal"][vertex], 0).Unit()
				across := geometry.At(tangent, 0).Cross(normal).Length()
				c.near(fmt.Sprint(key, ", vertex ", vertex), []any{across, tangent[3] * tangent[3]}, []int{1, 1})
			}
		}
		got := c.mesh("mesh").attributes
		c.near("a zero normal", got["normal"][0], []int{0, 0, 1})
		c.near("a tangent that lay along the normal", got["tangent"][3*8], []int{1, 0, 0, 1})
	}
}
