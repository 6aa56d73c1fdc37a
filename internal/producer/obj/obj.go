// Package obj is the `obj` importer. It parses Wavefront OBJ, with its MTL files, into the neutral model.
//
// Keys and materials follow the engine's own importer, so a sidecar that it wrote keeps its GUIDs. Each `o` or `g` is a
// mesh, and has a primitive for each of its materials.
package obj

import (
	"cmp"
	"net/url"
	"strconv"
	"strings"
	"sync"

	"github.com/packcook/packcook/internal/asset/model"
	"github.com/packcook/packcook/internal/asset/modelfile"
)

// Producer handles sidecars whose importer is "obj".
type Producer = modelfile.Importer[reader]

type reader struct{}

func (reader) Name() string         { return "obj" }
func (reader) Version() string      { return "obj/1" }
func (reader) Extensions() []string { return []string{".obj"} }

func (reader) Parse(file *modelfile.File) (*model.Model, error) {
	file.Format.ByKey = true
	shapes, err := parseShapes(file)
	if err != nil {
		return nil, err
	}
	parsed := new(model.Model)
	if err := addMaterials(file, parsed, shapes); err != nil {
		return nil, err
	}
	completeNormals := sync.OnceFunc(shapes.completeNormals)
	for i, group := range shapes.groups {
		name := cmp.Or(group.name, "Mesh_"+strconv.Itoa(i))
		mesh := model.Mesh{Object: model.Object{Name: name, Key: "mesh:" + escape(name), List: "objects", Index: i}}
		for _, part := range group.parts {
			mesh.Primitives = append(mesh.Primitives, model.Primitive{
				Label:          mesh.Label(),
				Topology:       model.Triangles,
				Material:       part.material,
				VertexCount:    3 * part.triangles,
				CornerCount:    3 * part.triangles,
				AttributeCount: 3,
				Indexed:        true,
				Colored:        part.isColored,
				Load: func(want model.Selection, _ *model.Log) (*model.Geometry, error) {
					completeNormals()
					return shapes.load(part, want), nil
				},
			})
		}
		parsed.Meshes = append(parsed.Meshes, mesh)
	}
	modelfile.ShowMeshes(parsed)
	return parsed, nil
}

// asJavaScript holds the differences between Go's escapes and those of encodeURIComponent.
var asJavaScript = strings.NewReplacer("+", "%20", "%21", "!", "%27", "'", "%28", "(", "%29", ")", "%2A", "*")

// escape writes a name as the engine's keys have it.
func escape(name string) string { return asJavaScript.Replace(url.QueryEscape(name)) }
