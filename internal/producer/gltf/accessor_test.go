package gltf_test

import (
	"encoding/base64"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/packcook/packcook/internal/codec/geometry"
	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
)

func TestAccessorForms(t *testing.T) {
	m := NewModel()
	m.Require("KHR_mesh_quantization")
	show := func(name string, accessor int) {
		quad := m.Quad()
		attributes(quad)[name] = accessor
		m.Show(quad)
	}
	strided := func(data any, stride int, accessor Object) int {
		view := m.View(data)
		m.Get("bufferViews", view)["byteStride"] = stride
		return m.Add("accessors", with(accessor, "bufferView", view))
	}
	vectors := func(componentType int) Object {
		return Object{"type": "VEC3", "componentType": componentType, "count": 4}
	}
	positions := func(componentType, high int) Object {
		return with(with(vectors(componentType), "min", []int{0, 0, 0}), "max", []int{high, high, 0})
	}
	sparse := Object{
		"count":   3,
		"indices": Object{"bufferView": m.View([]uint8{1, 2, 3}), "componentType": 5121},
		"values":  Object{"bufferView": m.View([]float32{1, 0, 0, 1, 1, 0, 0, 1, 0})},
	}
	const one = math.MaxInt16
	offset := with(positions(5126, 1), "byteOffset", 4)
	normalized := with(positions(5122, one), "normalized", true)
	overwritten := []float32{0, 0, 0, 7, 7, 7, 7, 7, 7, 7, 7, 7}
	show("POSITION", strided([]float32{9, 0, 0, 0, 9, 1, 0, 0, 9, 1, 1, 0, 9, 0, 1, 0}, 16, offset))
	show("POSITION", strided([]uint8{0, 0, 0, 9, 1, 0, 0, 9, 1, 1, 0, 9, 0, 1, 0, 9}, 4, positions(5121, 1)))
	show("POSITION", strided([]int16{0, 0, 0, 9, one, 0, 0, 9, one, one, 0, 9, 0, one, 0, 9}, 8, normalized))
	show("POSITION", m.Add("accessors", with(positions(5126, 1), "sparse", sparse)))
	show("POSITION", m.Accessor("VEC3", overwritten, Object{"sparse": sparse, "max": []int{1, 1, 0}}))
	show("NORMAL", strided(slices.Repeat([]int8{0, 0, -128, 0}, 4), 4, with(vectors(5120), "normalized", true)))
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

// meshoptScript encodes positions, normals and indices with the reference library.
const meshoptScript = `
	const { MeshoptEncoder: encoder } = await import("meshoptimizer");
	await encoder.ready;
	const [positions, normals, indices] = input;
	const count = positions.length / 3;
	const wide = Float32Array.from({ length: 4 * count }, (_, i) => i % 4 === 3 ? 0 : normals[i - (i >> 2)]);
	const exponential = encoder.encodeFilterExp(new Float32Array(positions), count, 12, 20);
	return [
		encoder.encodeGltfBuffer(exponential, count, 12, "ATTRIBUTES", 0),
		encoder.encodeGltfBuffer(encoder.encodeFilterOct(wide, count, 8, 16), count, 8, "ATTRIBUTES", 0),
		encoder.encodeGltfBuffer(new Uint8Array(new Uint32Array(indices).buffer), indices.length, 4, "INDICES"),
	].map(stream => Buffer.from(stream).toString("base64"));`

func TestMeshopt(t *testing.T) {
	s := terrain(20)
	streams := Node[[][]byte](t, meshoptScript, []any{s.Positions, s.Normals, s.Indices})
	m := NewModel()
	m.Require("EXT_meshopt_compression", "KHR_mesh_quantization")
	// Each view lies in a second buffer, which has no data, and has its stream in the first.
	decodedBytes := 0
	compressed := func(stream []byte, count, stride int, mode, filter string, accessor Object) int {
		index := m.View(stream)
		view := m.Get("bufferViews", index)
		extension := maps.Clone(view)
		maps.Copy(extension, Object{"byteStride": stride, "count": count, "mode": mode, "filter": filter})
		maps.Copy(view, Object{"buffer": 1, "byteOffset": decodedBytes, "byteLength": count * stride})
		view["extensions"] = Object{"EXT_meshopt_compression": extension}
		if mode == "ATTRIBUTES" {
			view["byteStride"] = stride
		}
		decodedBytes += count * stride
		return m.Add("accessors", with(with(accessor, "count", count), "bufferView", index))
	}
	count := len(s.Positions) / 3
	positions := Object{"type": "VEC3", "componentType": 5126, "min": []int{-1, -1, -1}, "max": []int{2, 2, 2}}
	normals := Object{"type": "VEC3", "componentType": 5122, "normalized": true}
	indices := Object{"type": "SCALAR", "componentType": 5125}
	m.Show(Object{
		"attributes": Object{
			"POSITION": compressed(streams[0], count, 12, "ATTRIBUTES", "EXPONENTIAL", positions),
			"NORMAL":   compressed(streams[1], count, 8, "ATTRIBUTES", "OCTAHEDRAL", normals),
		},
		"indices": compressed(streams[2], len(s.Indices), 4, "INDICES", "NONE", indices),
	})
	fallback := Object{"EXT_meshopt_compression": Object{"fallback": true}}
	m.Add("buffers", Object{"byteLength": decodedBytes, "extensions": fallback})
	for _, c := range both(t, m) {
		c.near("positions", c.mesh("mesh").corners("position"), geometry.Gather(s.Positions, 3, s.Indices))
		c.near("normals", c.mesh("mesh").corners("normal"), geometry.Gather(s.Normals, 3, s.Indices))
	}
}

func TestWhereDataLies(t *testing.T) {
	m := NewModel()
	m.Add("textures", Object{"source": m.Add("images", Object{"uri": "../maps/a%20b%2520%23+.png"})})
	m.Show(with(m.Quad(), "material", m.Add("materials", Object{"emissiveTexture": Object{"index": 0}})))
	embedded := "data:application/octet-stream;base64," + base64.StdEncoding.EncodeToString(m.Bin)
	for name, content := range map[string]string{
		"external.gltf": m.GLTF("caf%C3%A9.bin"),
		"embedded.gltf": m.GLTF(embedded),
		"binary.glb":    m.GLB(),
	} {
		p := newProject(t, Files{"models/" + name: content, "models/café.bin": string(m.Bin), "maps/a b%20#+.png": PNG(2, 1)})
		valid(t, p.Project, "assets/models/"+name)
		p.BuildCacheRoot = t.TempDir()
		c := p.cook(pack.Current)
		c.near(name, c.mesh("mesh").corners("position"), square)
		c.near(name, c.assets["texture"].Artifacts["body"], Noise(2, 1).Pix)
		c.near(name, len(c.assets), 4)

		Files{"assets/maps/a b%20#+.png": PNG(2, 2)}.Write(p.Project)
		if cooks := p.build(pack.Current).Cooked; len(cooks) != 1 || !strings.Contains(cooks[0].Cause, ".png changed") {
			t.Errorf("%s: an edit to the image cooked %v", name, cooks)
		}
	}
}

func TestLastOfDuplicateMembersHolds(t *testing.T) {
	m := NewModel()
	m.Require("KHR_xmp_json_ld")
	m.Show(with(m.Quad(), "material", m.Add("materials", Object{"pbrMetallicRoughness": Object{"roughnessFactor": 0.5}})))
	const member = `"pbrMetallicRoughness":`
	text := strings.Replace(m.GLTF("m.bin"), member, member+`{"metallicFactor": 0, "roughnessFactor": 0},`+member, 1)
	c := newProject(t, Files{"m.gltf": text, "m.bin": string(m.Bin)}).cook(pack.Current)
	c.warns()
	c.near("the second object alone", At(c.payload("material"), "values"), Object{"metallic": 1, "roughness": 0.5})
}
