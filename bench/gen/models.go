package main

import (
	"encoding/binary"
	"fmt"
	"math"
	"path/filepath"
	"slices"
)

// models writes one GLB of 1M triangles, four of 100k, and small textured .gltf files.
func models(dir string, n, seed int) {
	for i := range n {
		path := fmt.Sprintf("%s/m%02d", dir, i)
		switch {
		case i == 0:
			newTerrain(708, seed+i).writeGLB(path)
		case i < 5:
			newTerrain(224, seed+i).writeGLB(path)
		default:
			newTerrain(50, seed+i).writeGLTF(path, seed+i)
		}
	}
}

// A terrain is a rolling grid over the unit square.
type terrain struct {
	positions, normals, uvs []float32
	indices                 []uint32
	lowest, highest         float32
}

// newTerrain returns one of 2n² triangles.
func newTerrain(n, seed int) *terrain {
	t := &terrain{lowest: 9, highest: -9}
	width := uint32(n + 1)
	for y := 0; y <= n; y++ {
		for x := 0; x <= n; x++ {
			t.addVertex(float64(x)/float64(n), float64(y)/float64(n), seed)
			if x < n && y < n {
				i := uint32(y*(n+1) + x)
				t.indices = append(t.indices, i, i+width, i+1, i+1, i+width, i+width+1)
			}
		}
	}
	return t
}

func (t *terrain) addVertex(x, z float64, seed int) {
	a := 19*x + float64(seed)
	b := 23*z + 3*x
	height := float32(.05 * math.Sin(a) * math.Cos(b))
	slopeX := .05 * (19*math.Cos(a)*math.Cos(b) - 3*math.Sin(a)*math.Sin(b))
	slopeZ := -.05 * 23 * math.Sin(a) * math.Sin(b)
	up := 1 / math.Sqrt(1+slopeX*slopeX+slopeZ*slopeZ)
	t.lowest = min(t.lowest, height)
	t.highest = max(t.highest, height)
	t.positions = append(t.positions, float32(x), height, float32(z))
	t.normals = append(t.normals, float32(-slopeX*up), float32(up), float32(-slopeZ*up))
	t.uvs = append(t.uvs, float32(x), float32(z))
}

// document returns the terrain's glTF and its buffer. A textured one names its buffer and its image as files.
func (t *terrain) document(name string, textured bool) (document object, bin []byte) {
	var views list
	for _, data := range []any{t.positions, t.normals, t.uvs, t.indices} {
		start := len(bin)
		bin = appendBinary(bin, data)
		views = append(views, object{"buffer": 0, "byteOffset": start, "byteLength": len(bin) - start})
	}
	attributes := object{"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2}
	primitive := object{"attributes": attributes, "indices": 3, "material": 0}
	pbr := object{"metallicFactor": 0}
	buffer := object{"byteLength": len(bin)}
	document = object{
		"asset":       object{"version": "2.0"},
		"scene":       0,
		"scenes":      list{object{"nodes": list{0}}},
		"nodes":       list{object{"mesh": 0, "name": name}},
		"meshes":      list{object{"name": name, "primitives": list{primitive}}},
		"materials":   list{object{"name": "ground", "pbrMetallicRoughness": pbr}},
		"buffers":     list{buffer},
		"bufferViews": views,
		"accessors":   t.accessors(),
	}
	if textured {
		buffer["uri"] = name + ".bin"
		pbr["baseColorTexture"] = object{"index": 0}
		document["textures"] = list{object{"source": 0}}
		document["images"] = list{object{"uri": name + ".png"}}
	}
	return document, bin
}

func (t *terrain) accessors() list {
	const (
		unsignedInt = 5125
		float       = 5126
	)
	accessor := func(view, componentType, count int, elements string) object {
		return object{"bufferView": view, "componentType": componentType, "count": count, "type": elements}
	}
	vertices := len(t.positions) / 3
	positions := accessor(0, float, vertices, "VEC3")
	positions["min"] = list{0, float64(t.lowest), 0}
	positions["max"] = list{1, float64(t.highest), 1}
	return list{
		positions,
		accessor(1, float, vertices, "VEC3"),
		accessor(2, float, vertices, "VEC2"),
		accessor(3, unsignedInt, len(t.indices), "SCALAR"),
	}
}

// writeGLTF writes a .gltf, a .bin and a .png, whose names start with path.
func (t *terrain) writeGLTF(path string, seed int) {
	document, bin := t.document(filepath.Base(path), true)
	writeFile(path+".bin", bin)
	writeFile(path+".png", encodeImage(photo(512, int64(seed)), "png"))
	writeFile(path+".gltf", indented(document))
	sidecar(path+".gltf", "gltf", object{}, "mesh", "material", "scene", "texture")
}

func (t *terrain) writeGLB(path string) {
	document, bin := t.document(filepath.Base(path), false)
	text := indented(document)
	for len(text)%4 != 0 {
		text = append(text, ' ')
	}
	const headerBytes = 12 + 8 + 8 // The file has a header, and so does each of its two chunks.
	header := []any{[]byte("glTF"), uint32(2), uint32(headerBytes + len(text) + len(bin))}
	textChunk := []any{uint32(len(text)), []byte("JSON"), text}
	binChunk := []any{uint32(len(bin)), []byte("BIN\x00"), bin}
	var file []byte
	for _, part := range slices.Concat(header, textChunk, binChunk) {
		file = appendBinary(file, part)
	}
	writeFile(path+".glb", file)
	sidecar(path+".glb", "gltf", object{}, "mesh", "material", "scene")
}

func appendBinary(dst []byte, data any) []byte {
	dst, err := binary.Append(dst, binary.LittleEndian, data)
	must(err)
	return dst
}
