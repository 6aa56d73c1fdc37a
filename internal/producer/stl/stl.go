// Package stl is the `stl` importer. It parses binary and text STL into the neutral model.
//
// A file is one mesh, whose key is the engine's own. STL has neither units nor an up axis, so positions stay as they
// are. Stored normals are often zero or stale, so each facet faces the way that its corners turn.
package stl

import (
	"bytes"

	"github.com/packcook/packcook/internal/asset/model"
	"github.com/packcook/packcook/internal/asset/modelfile"
	"github.com/packcook/packcook/internal/codec/geometry"
)

// Producer handles sidecars whose importer is "stl".
type Producer = modelfile.Importer[reader]

type reader struct{}

func (reader) Name() string         { return "stl" }
func (reader) Version() string      { return "stl/1" }
func (reader) Extensions() []string { return []string{".stl"} }

// facets have three numbers of position for each corner, and four of colour unless the file has none.
type facets struct{ positions, colors []float32 }

func (reader) Parse(file *modelfile.File) (*model.Model, error) {
	file.Format.ByKey = true
	parse := parseText
	// A binary file may start with "solid" too. But its count has a zero byte, unless it is too long for a mesh.
	if bytes.IndexByte(file.Data, 0) >= 0 {
		parse = parseBinary
	}
	found, err := parse(file)
	if err != nil {
		return nil, err
	}
	corners := len(found.positions) / 3
	if corners == 0 {
		return nil, file.Invalid("the file", "at least one", "no facets")
	}
	parsed := &model.Model{Meshes: []model.Mesh{{
		Object: model.Object{Name: "Mesh", List: "solids"},
		Primitives: []model.Primitive{{
			Label:          "the solid",
			Topology:       model.Triangles,
			Material:       model.None,
			VertexCount:    corners,
			CornerCount:    corners,
			AttributeCount: 2,
			Indexed:        true,
			Colored:        found.colors != nil,
			Load:           found.load,
		}},
	}}}
	modelfile.ShowMeshes(parsed)
	return parsed, nil
}

// load joins equal corners, so that the facets of one plane share their vertices.
func (f facets) load(want model.Selection, _ *model.Log) (*model.Geometry, error) {
	loaded := &model.Geometry{Count: len(f.positions) / 3, Positions: f.positions}
	loaded.UVs = make([][]float32, len(want.UVSets))
	if want.Colors {
		loaded.Colors = f.colors
	}
	loaded.Indices = geometry.FirstEqual(loaded.Count, geometry.AsBytes(f.positions), geometry.AsBytes(loaded.Colors))
	return loaded, nil
}
