package modelfile

// This file is for formats that have meshes and colours, but no hierarchy.

import (
	"github.com/packcook/packcook/internal/asset/model"
	"github.com/packcook/packcook/internal/codec/geometry"
)

// ShowMeshes gives a model its one scene, with a node for each mesh.
func ShowMeshes(parsed *model.Model) {
	scene := model.Scene{Object: model.Object{List: "scenes"}}
	for i, mesh := range parsed.Meshes {
		scene.Roots = append(scene.Roots, i)
		parsed.Nodes = append(parsed.Nodes, model.Node{
			Object:    model.Object{Name: mesh.Name, List: mesh.List, Index: i},
			Parent:    model.None,
			Transform: geometry.Identity,
			Mesh:      i,
			Skin:      model.None,
		})
	}
	parsed.Scenes = []model.Scene{scene}
}

// Linear returns the light of an sRGB value, which may be above 1. It is the same on every processor.
func Linear(encoded float32) float32 {
	if encoded <= 0.04045 {
		return max(encoded, 0) / 12.92
	}
	// The power 2.4 is the square times its own fifth root. Newton's steps fall towards that root from above.
	const brightest = 1000
	base := (float64(min(encoded, brightest)) + 0.055) / 1.055
	square := float64(base * base)
	root := max(base, 1)
	for {
		next := (float64(4*root) + square/float64(root*root*root*root)) / 5
		if next >= root {
			return float32(square * root)
		}
		root = next
	}
}
