package gltf_test

import (
	"encoding/base64"
	"math"
	"slices"
	"testing"

	"github.com/packcook/packcook/internal/codec/geometry"
	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
)

var square = []float32{0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 0, 0, 1, 1, 0, 0, 1, 0}

func TestAccessorForms(t *testing.T) {
	m := NewModel()
	m.Require("KHR_mesh_quantization")
	form := func(name string, accessor int) {
		quad := m.Quad()
		attributes(quad)[name] = accessor
		m.Show(quad)
	}
	strided := func(data any, stride int, accessor Object) int {
		accessor["bufferView"], accessor["count"] = m.View(data), 4
		m.Get("bufferViews", accessor["bufferView"].(int))["byteStride"] = stride
		return m.Add("accessors", accessor)
	}
	position := func(componentType int, high any) Object {
		return Object{"type": "VEC3", "componentType": componentType, "min": []int{0, 0, 0}, "max": []any{high, high, 0}}
	}
	sparse := Object{"count": 3, "indices": Object{"bufferView": m.View([]uint8{1, 2, 3}), "componentType": 5121}, "values": Object{"bufferView": m.View([]float32{1, 0, 0, 1, 1, 0, 0, 1, 0})}}
	form("POSITION", strided([]float32{9, 0, 0, 0, 9, 1, 0, 0, 9, 1, 1, 0, 9, 0, 1, 0}, 16, with(position(5126, 1), "byteOffset", 4)))
	form("POSITION", strided([]uint8{0, 0, 0, 9, 1, 0, 0, 9, 1, 1, 0, 9, 0, 1, 0, 9}, 4, position(5121, 1)))
	form("POSITION", strided([]int16{0, 0, 0, 9, 32767, 0, 0, 9, 32767, 32767, 0, 9, 0, 32767, 0, 9}, 8, with(position(5122, 32767), "normalized", true)))
	form("POSITION", m.Add("accessors", with(with(position(5126, 1), "count", 4), "sparse", sparse)))
	form("POSITION", m.Accessor("VEC3", []float32{0, 0, 0, 7, 7, 7, 7, 7, 7, 7, 7, 7}, Object{"sparse": sparse, "max": []int{1, 1, 0}}))
	form("NORMAL", strided(slices.Repeat([]int8{0, 0, -128, 0}, 4), 4, Object{"type": "VEC3", "componentType": 5120, "normalized": true}))
	m.Show(with(m.Quad(), "indices", m.Accessor("SCALAR", []uint8{0, 1, 2, 0, 2, 3})))
	m.Show(with(m.Quad(), "indices", m.Accessor("SCALAR", []uint32{0, 1, 2, 0, 2, 3})))
	for _, c := range both(t, m) {
		c.warns()
		for _, key := range []string{"mesh", "mesh#2", "mesh#3", "mesh#4", "mesh#5", "mesh#6", "mesh#7", "mesh#8"} {
			c.near(key, c.mesh(key).corners("position"), square)
			c.near(key, c.mesh(key).facts["aabb"], []int{0, 0, 0, 1, 1, 0})
		}
		c.near("a normal of -128", c.mesh("mesh#6").attributes["normal"][0], []int{0, 0, -1})
	}
}

func TestPrimitiveModes(t *testing.T) {
	m := NewModel()
	var primitives []Object
	for mode := range 7 {
		primitives = append(primitives, Object{"mode": mode, "attributes": m.Quad()["attributes"]})
	}
	primitives[4]["indices"] = m.Accessor("SCALAR", []uint16{2, 0, 1}) // leaves the last vertex unused
	m.Show(primitives...)
	for _, c := range both(t, m) {
		got := c.mesh("mesh")
		for mode, want := range [][]uint32{{0, 1, 2, 3}, {0, 1, 2, 3}, {0, 1, 1, 2, 2, 3, 3, 0}, {0, 1, 1, 2, 2, 3}, {2, 0, 1}, {0, 1, 2, 1, 3, 2}, {1, 2, 0, 2, 3, 0}} {
			submesh, topology := At(got.facts, "submeshes", mode), []string{"point-list", "line-list", "line-list", "line-list"}
			c.near("the submesh", submesh, Object{"indexCount": len(want), "topology": append(topology, "triangle-list")[min(mode, 4)]})
			drawn := got.corners("position")[3*int(At(submesh, "indexOffset").(float64)):][:3*len(want)]
			c.near("its corners", drawn, geometry.Gather([]float32{0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0}, 3, want))
		}
	}
}

func TestFlatNormals(t *testing.T) {
	m := NewModel()
	m.Show(Object{"indices": m.Accessor("SCALAR", []uint16{0, 1, 2, 0, 2, 3}), "attributes": Object{"POSITION": m.Accessor("VEC3", []float32{0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1})}})
	for _, c := range both(t, m) {
		c.near("normals", c.mesh("mesh").corners("normal"), slices.Concat(slices.Repeat([]int{0, 0, 1}, 3), slices.Repeat([]int{1, 0, 0}, 3)))
		c.near("tangents", c.mesh("mesh").corners("tangent"), slices.Concat(slices.Repeat([]int{1, 0, 0, 1}, 3), slices.Repeat([]int{0, 0, 1, 1}, 3)))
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

// terrain has curved, unevenly spaced quads, with a texture that is mirrored halfway across.
func terrain(side int) (s geometry.Surface) {
	for y := range side + 1 {
		for x := range side + 1 {
			u, v := float64(x)/float64(side), float64(y)/float64(side)
			s.Positions = append(s.Positions, float32(u+0.1*math.Sin(5*v)), float32(v*v+v), float32(0.2*math.Sin(6*u)))
			s.Normals = append(s.Normals, geometry.Vector{X: float32(-1.2 * math.Cos(6*u)), Z: 1}.Unit().Slice()...)
			s.UVs = append(s.UVs, float32(math.Abs(u-0.5)+0.2*v), float32(1-v))
			if i, row := uint32(y*(side+1)+x), uint32(side+1); x < side && y < side {
				s.Indices = append(s.Indices, i, i+1, i+row, i+1, i+row+1, i+row)
			}
		}
	}
	return s
}

func surfaceModel(s geometry.Surface) (*Model, Object) {
	m := NewModel()
	primitive := Object{"indices": m.Accessor("SCALAR", s.Indices), "attributes": Object{
		"POSITION": m.Accessor("VEC3", s.Positions), "NORMAL": m.Accessor("VEC3", s.Normals), "TEXCOORD_0": m.Accessor("VEC2", s.UVs),
	}}
	m.Show(primitive)
	return m, primitive
}

// referenceTangents asks the original MikkTSpace, whose V runs upwards.
func referenceTangents(t *testing.T, s geometry.Surface) []float32 {
	return Node[[]float32](t, `return [...require("mikktspace").generateTangents(...input.map(list => new Float32Array(list)))].map((x, i) => i % 4 === 3 ? -x : x);`,
		[][]float32{geometry.Gather(s.Positions, 3, s.Indices), geometry.Gather(s.Normals, 3, s.Indices), geometry.Gather(s.UVs, 2, s.Indices)})
}

func TestTangentsMatchMikkTSpace(t *testing.T) {
	s := terrain(8)
	s.Indices = slices.Delete(s.Indices, 60, 66)                  // a hole
	s.Indices = slices.Delete(s.Indices, 108, 114)                // and one diagonally beside it, so that two fans meet at a vertex
	s.Indices = append(s.Indices, 0, 1, 1)                        // a collapsed triangle
	copy(s.UVs[2*30:], s.UVs[2*29:2*30])                          // triangles with no area in the texture
	for _, list := range []*[]float32{&s.Positions, &s.Normals} { // a copy of a vertex, to be welded
		*list = append(*list, (*list)[3*20:3*21]...)
	}
	s.UVs, s.Indices[slices.Index(s.Indices, 20)] = append(s.UVs, s.UVs[2*20:2*21]...), 81
	m, _ := surfaceModel(s)
	for _, c := range both(t, m) {
		c.near("tangents", c.mesh("mesh").corners("tangent"), referenceTangents(t, s))
	}
}

func TestLargePrimitiveIsExactOnlyWithANormalMap(t *testing.T) {
	t.Parallel()
	s := terrain(256) // past 65,535 vertices too
	m, primitive := surfaceModel(s)
	want := referenceTangents(t, s)
	differing := func(tolerance float64) (count int) {
		for i, got := range newProject(t, Files{"m.glb": m.GLB()}).cook(pack.Current).mesh("mesh").corners("tangent") {
			if math.Abs(float64(got-want[i])) > tolerance {
				count++
			}
		}
		return count
	}
	if count := differing(0.02); count == 0 || count > len(want)/100 {
		t.Errorf("%d of %d averaged numbers differ; only the mirror seam should", count, len(want))
	}
	m.Add("textures", Object{"source": m.Add("images", Object{"uri": "data:image/png;base64," + base64.StdEncoding.EncodeToString([]byte(PNG(1, 1)))})})
	primitive["material"] = m.Add("materials", Object{"normalTexture": Object{"index": 0}})
	if count := differing(1e-3); count > 0 {
		t.Errorf("%d numbers differ under a normal map", count)
	}
}

func TestMorphTargets(t *testing.T) {
	m := NewModel()
	quad, lift := m.Quad(), []float32{0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 1}
	targets := slices.Repeat([]Object{{"POSITION": m.Accessor("VEC3", lift)}}, 9)
	node := m.Show(with(quad, "targets", targets))
	m.Get("meshes", 0)["weights"], node["weights"] = slices.Repeat([]float32{0.25}, 9), slices.Repeat([]float32{0.5}, 9)
	keys := Object{"input": m.Accessor("SCALAR", []float32{2}), "output": m.Accessor("SCALAR", []float32{1, 2, 3, 4, 5, 6, 7, 8, 9})}
	m.Add("animations", Object{"name": "Lift", "samplers": []Object{keys}, "channels": []Object{{"sampler": 0, "target": Object{"node": 0, "path": "weights"}}}})
	results := both(t, m)
	current, studio := results[0], results[1]
	current.warns("9 morph targets, of which the first 8")
	current.near("targets", current.mesh("mesh").facts, Object{"morphTargets": slices.Repeat([]Object{{"position": lift}}, 8), "morphWeights": slices.Repeat([]float32{0.25}, 8)})
	current.near("the node's weights", At(current.components("scene", 0), "MorphWeights", "weights"), slices.Repeat([]float32{0.5}, 8))
	current.near("the channel", At(current.payload("animation-clip:Lift"), "channels", 0, "sampler", "output"), []int{1, 2, 3, 4, 5, 6, 7, 8})

	studio.warns("meshes[0] has morph targets", `animations[0] "Lift", channel 0`)
	studio.near("the base shape", studio.mesh("mesh").corners("position"), square)
	studio.near("the clip", studio.payload("animation-clip:Lift"), Object{"duration": 2, "channels": []int{}})
}

func TestMorphTargetOfAFlatMeshTurnsItsNormals(t *testing.T) {
	m := NewModel()
	quad := m.Quad()
	delete(attributes(quad), "NORMAL")
	m.Show(with(quad, "targets", []Object{{"POSITION": m.Accessor("VEC3", []float32{0, 0, 0, 0, 0, 0, 0, -1, 1, 0, -1, 1})}}))
	c := both(t, m)[0]
	c.near("from +Z to -Y", At(c.mesh("mesh").facts, "morphTargets", 0, "normal"), slices.Repeat([]int{0, -1, -1}, 6))
}

func TestMeshopt(t *testing.T) {
	s := terrain(20)
	streams := Node[[][]byte](t, `
		const { MeshoptEncoder: encoder } = await import("meshoptimizer");
		await encoder.ready;
		const [positions, normals, indices] = input, count = positions.length / 3, bytes = list => new Uint8Array(list.buffer);
		const wide = Float32Array.from({ length: 4 * count }, (_, i) => i % 4 === 3 ? 0 : normals[i - (i >> 2)]);
		return [
			encoder.encodeGltfBuffer(encoder.encodeFilterExp(new Float32Array(positions), count, 12, 20), count, 12, "ATTRIBUTES", 0),
			encoder.encodeGltfBuffer(encoder.encodeFilterOct(wide, count, 8, 16), count, 8, "ATTRIBUTES", 0),
			encoder.encodeGltfBuffer(bytes(new Uint32Array(indices)), indices.length, 4, "INDICES"),
		].map(stream => Buffer.from(stream).toString("base64"));`, []any{s.Positions, s.Normals, s.Indices})
	m, size, count := NewModel(), 0, len(s.Positions)/3
	m.Require("EXT_meshopt_compression", "KHR_mesh_quantization")
	accessor := func(stream []byte, count, stride int, mode, filter string, fields Object) int {
		view := m.Get("bufferViews", m.View(stream))
		view["extensions"] = Object{"EXT_meshopt_compression": Object{
			"buffer": 0, "byteOffset": view["byteOffset"], "byteLength": len(stream), "byteStride": stride, "count": count, "mode": mode, "filter": filter,
		}}
		if view["buffer"], view["byteOffset"], view["byteLength"] = 1, size, count*stride; mode == "ATTRIBUTES" {
			view["byteStride"] = stride
		}
		size += count * stride
		return m.Add("accessors", with(with(fields, "count", count), "bufferView", len(m.JSON["bufferViews"].([]Object))-1))
	}
	m.Show(Object{
		"attributes": Object{
			"POSITION": accessor(streams[0], count, 12, "ATTRIBUTES", "EXPONENTIAL", Object{"type": "VEC3", "componentType": 5126, "min": []int{-1, -1, -1}, "max": []int{2, 2, 2}}),
			"NORMAL":   accessor(streams[1], count, 8, "ATTRIBUTES", "OCTAHEDRAL", Object{"type": "VEC3", "componentType": 5122, "normalized": true}),
		},
		"indices": accessor(streams[2], len(s.Indices), 4, "INDICES", "NONE", Object{"type": "SCALAR", "componentType": 5125}),
	})
	m.Add("buffers", Object{"byteLength": size, "extensions": Object{"EXT_meshopt_compression": Object{"fallback": true}}})
	for _, c := range both(t, m) {
		c.near("positions", c.mesh("mesh").corners("position"), geometry.Gather(s.Positions, 3, s.Indices))
		c.near("normals", c.mesh("mesh").corners("normal"), geometry.Gather(s.Normals, 3, s.Indices))
	}
}
