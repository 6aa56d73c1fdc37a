package fbx_test

import (
	"math"
	"testing"

	"github.com/packcook/packcook/internal/asset/lower"
	"github.com/packcook/packcook/internal/producer/fbx"
	"github.com/packcook/packcook/internal/testkit/fbxfile"
	. "github.com/packcook/packcook/internal/testkit/fixture"
)

// terrain returns a square of quads, with a normal and coordinates at each corner.
func terrain(side int32) *fbxfile.Scene {
	var points, normals, uvs []float64
	var polygons [][]int32
	for i := range side * side {
		x, y := float64(i%side), float64(i/side)
		points = append(points, x, math.Sin(x*y/999), y)
		if i%side > 0 && i/side > 0 {
			polygons = append(polygons, []int32{i, i - side, i - side - 1, i - 1})
		}
	}
	for _, polygon := range polygons {
		for _, point := range polygon {
			normals = append(normals, points[3*point+1], 1, 0)
			uvs = append(uvs, points[3*point]/float64(side), points[3*point+2]/float64(side))
		}
	}
	s := fbxfile.NewScene()
	geometry := s.Geometry(points, polygons...).In(s.Node("Terrain"))
	geometry.Element("Normal", "ByPolygonVertex", "Direct").Add("Normals", normals)
	geometry.Element("UV", "ByPolygonVertex", "Direct").Add("UV", uvs)
	return s
}

// dance returns a skeleton whose every bone turns at every key.
func dance(bones, keys int) *fbxfile.Scene {
	s := fbxfile.NewScene()
	s.Settings.Set("TimeMode", 14).Set("CustomFrameRate", 1)
	_, layer := s.Stack("Dance", 0, keys-1)
	angles := make([]float32, keys)
	for range bones {
		for key := range angles {
			angles[key] += float32(key % 7)
		}
		s.Animate(layer, s.Node("Bone").Set(rotation, 0, 10, 20), rotation, "X", fbxfile.Linear, angles...)
	}
	return s
}

func BenchmarkRead(b *testing.B) {
	for name, data := range map[string]string{
		"binary mesh": binary(terrain(300)), "text mesh": terrain(300).Text(), "clip": binary(dance(60, 1000)),
	} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(data)))
			for b.Loop() {
				lower.Signatures(Must(fbx.Producer{}.Open("m.fbx", []byte(data), nil)))
			}
		})
	}
}
