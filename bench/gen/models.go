package main

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"path/filepath"
)

// models writes one GLB of 1M triangles, four of 100k, and small textured .gltf files.
func models(dir string, n, seed int) {
	for i := range n {
		side := 50
		if i == 0 {
			side = 708
		} else if i < 5 {
			side = 224
		}
		model(fmt.Sprintf("%s/m%02d", dir, i), side, seed+i, i >= 5)
	}
}

// model writes an n x n terrain grid (2n^2 triangles); as .gltf+.bin+.png when external, else as .glb.
func model(p string, n, seed int, external bool) {
	var pos, nor, uv []float32
	var idx []uint32
	lo, hi := float32(9), float32(-9)
	for y := 0; y <= n; y++ {
		for x := 0; x <= n; x++ {
			a, b := float64(x)/float64(n), float64(y)/float64(n)
			s, t := 19*a+float64(seed), 23*b+3*a
			h := float32(.05 * math.Sin(s) * math.Cos(t))
			dx, dz := .05*(19*math.Cos(s)*math.Cos(t)-3*math.Sin(s)*math.Sin(t)), -.05*23*math.Sin(s)*math.Sin(t)
			k := 1 / math.Sqrt(1+dx*dx+dz*dz)
			lo, hi = min(lo, h), max(hi, h)
			pos, nor, uv = append(pos, float32(a), h, float32(b)), append(nor, float32(-dx*k), float32(k), float32(-dz*k)), append(uv, float32(a), float32(b))
			if i, w := uint32(y*(n+1)+x), uint32(n+1); x < n && y < n {
				idx = append(idx, i, i+w, i+1, i+1, i+w, i+w+1)
			}
		}
	}
	var bin bytes.Buffer
	var views list
	for _, d := range []any{pos, nor, uv, idx} {
		o := bin.Len()
		must(binary.Write(&bin, binary.LittleEndian, d))
		views = append(views, object{"buffer": 0, "byteOffset": o, "byteLength": bin.Len() - o})
	}
	nv, name := len(pos)/3, filepath.Base(p)
	acc := func(v, ct, c int, t string) object {
		return object{"bufferView": v, "componentType": ct, "count": c, "type": t}
	}
	a0 := acc(0, 5126, nv, "VEC3")
	a0["min"], a0["max"] = list{0, float64(lo), 0}, list{1, float64(hi), 1}
	pbr, buf := object{"metallicFactor": 0}, object{"byteLength": bin.Len()}
	g := object{"asset": object{"version": "2.0"}, "scene": 0, "scenes": list{object{"nodes": list{0}}}, "nodes": list{object{"mesh": 0, "name": name}},
		"meshes":    list{object{"name": name, "primitives": list{object{"attributes": object{"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2}, "indices": 3, "material": 0}}}},
		"materials": list{object{"name": "ground", "pbrMetallicRoughness": pbr}}, "buffers": list{buf}, "bufferViews": views,
		"accessors": list{a0, acc(1, 5126, nv, "VEC3"), acc(2, 5126, nv, "VEC2"), acc(3, 5125, len(idx), "SCALAR")}}
	if external {
		buf["uri"], pbr["baseColorTexture"], g["textures"], g["images"] = name+".bin", object{"index": 0}, list{object{"source": 0}}, list{object{"uri": name + ".png"}}
		writeFile(p+".bin", bin.Bytes())
		writeFile(p+".png", encodeImage(photo(512, int64(seed)), "png"))
		writeFile(p+".gltf", indented(g))
		sidecar(p+".gltf", "gltf", object{}, "mesh", "material", "scene", "texture")
		return
	}
	j := indented(g)
	for len(j)%4 != 0 {
		j = append(j, ' ')
	}
	var o bytes.Buffer
	for _, d := range []any{[]uint32{0x46546c67, 2, uint32(28 + len(j) + bin.Len()), uint32(len(j)), 0x4e4f534a}, j, []uint32{uint32(bin.Len()), 0x004e4942}, bin.Bytes()} {
		must(binary.Write(&o, binary.LittleEndian, d))
	}
	writeFile(p+".glb", o.Bytes())
	sidecar(p+".glb", "gltf", object{}, "mesh", "material", "scene")
}
