package gltf_test

import (
	"image"
	"slices"
	"testing"

	"github.com/packcook/packcook/internal/codec/ktx2"
	"github.com/packcook/packcook/internal/codec/uastc"
	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
)

func TestDraco(t *testing.T) {
	positions := []float32{0, 0, 0, 1, 0, 0, 0, 2, 0}
	stream := Draco(t, DracoCase{Speed: 10, Mesh: DracoMesh{Indices: []uint32{0, 1, 2}, Attributes: []DracoAttribute{
		{Purpose: "COLOR", Type: "UInt8", Size: 3, Values: slices.Repeat([]float32{255, 51, 0}, 3)},
		{Purpose: "POSITION", Type: "Float", Size: 3, Values: positions},
	}}})[0].Stream

	m := NewModel()
	m.Require("KHR_draco_mesh_compression")
	// Encoders leave stale counts, and may leave an attribute out of the stream.
	uvs := []float32{0, 0, 1, 0, 0, 1}
	m.Show(Object{
		"indices": m.Add("accessors", Object{"type": "SCALAR", "componentType": 5123, "count": 6}),
		"attributes": Object{
			"POSITION":   m.Add("accessors", Object{"type": "VEC3", "componentType": 5126, "count": 4}),
			"COLOR_0":    m.Add("accessors", Object{"type": "VEC3", "componentType": 5121, "count": 4, "normalized": true}),
			"TEXCOORD_0": m.Accessor("VEC2", uvs),
		},
		"extensions": Object{"KHR_draco_mesh_compression": Object{
			"bufferView": m.View(stream), "attributes": Object{"POSITION": 1, "COLOR_0": 0},
		}},
	})
	c := newProject(t, Files{"m.vrm": m.GLB()}).cook(pack.Current)
	c.near("positions", c.mesh("mesh").corners("position"), positions)
	c.near("colours", c.mesh("mesh").corners("color"), slices.Repeat([]float32{1, 0.2, 0, 1}, 3))
	c.near("coordinates", c.mesh("mesh").corners("uv"), uvs)
	c.warns()
}

func TestABasisTextureShipsInTheColorSpaceOfItsSlot(t *testing.T) {
	blocks := make([]byte, uastc.Size(4, 4))
	uastc.Encode(blocks, image.NewNRGBA(image.Rect(0, 0, 4, 4)))
	file := func(srgb bool) []byte {
		return ktx2.Write(ktx2.Header{Model: ktx2.UASTC, Width: 4, Height: 4, SRGB: srgb}, nil, [][]byte{blocks})
	}
	m := NewModel()
	m.Require("KHR_texture_basisu")
	source := m.Add("images", Object{"name": "a", "mimeType": "image/ktx2", "bufferView": m.View(file(true))})
	use := Object{"index": m.Add("textures", Object{"extensions": Object{"KHR_texture_basisu": Object{"source": source}}})}
	material := Object{"pbrMetallicRoughness": Object{"baseColorTexture": use, "metallicRoughnessTexture": use}}
	m.Show(with(m.Quad(), "material", m.Add("materials", material)))
	for _, c := range newProject(t, Files{"m.glb": m.GLB()}).cookBoth() {
		c.near("the colour", c.assets["texture:a"].Artifacts["body"], file(true))
		c.near("the data", c.assets["data-texture:a"].Artifacts["body"], file(false))
		c.warns()
	}
}
