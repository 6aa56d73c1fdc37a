package gltf

import (
	"fmt"
	"slices"

	"github.com/packcook/packcook/internal/asset/model"
	"github.com/packcook/packcook/internal/producer/gltf/document"
)

func (p *parser) mesh(index int, source *document.Mesh) model.Mesh {
	mesh := model.Mesh{Object: model.Object{Name: source.Name, List: "meshes", Index: index}, Weights: source.Weights}
	mesh.Primitives = convertAll(source.Primitives, func(i int, primitive *document.Primitive) model.Primitive {
		return p.primitive(fmt.Sprintf("meshes[%d].primitives[%d]", index, i), primitive)
	})
	if slices.ContainsFunc(source.Primitives, func(each document.Primitive) bool { return each.Has("COLOR_1") }) {
		p.log.Drop(mesh.Label(), "one set of vertex colours", "COLOR_1, which is left out")
	}
	return mesh
}

func (p *parser) primitive(label string, source *document.Primitive) model.Primitive {
	primitive := model.Primitive{
		Label:          label,
		Topology:       topologies[modeOf(source)],
		Material:       indexOf(source.Material),
		AttributeCount: len(source.Attributes),
		MorphCount:     len(source.Targets),
		Indexed:        source.Indices != nil,
		Colored:        source.Has("COLOR_0"),
		Skinned:        source.Has("JOINTS_0"),
		Load: func(want model.Selection, log *model.Log) (*model.Geometry, error) {
			loader := &geometryLoader{parser: p, source: source, label: label, log: log}
			return loader.load(want)
		},
	}
	if positions, corners, drawn := p.countingAccessors(source); drawn {
		primitive.VertexCount = int(p.Accessors[positions].Count)
		primitive.CornerCount = int(p.Accessors[corners].Count)
	}
	return primitive
}

// countingAccessors returns those that give a primitive's numbers of vertices and of corners, and whether it has
// enough of them to draw anything.
func (p *parser) countingAccessors(source *document.Primitive) (positions, corners document.Int, drawn bool) {
	positions, drawn = source.Attributes["POSITION"]
	corners = model.Or(source.Indices, positions)
	return positions, corners, drawn && int(p.Accessors[corners].Count) >= int(topologies[modeOf(source)])
}

// checkCounts tests that the data of each primitive bears out its counts.
func (p *parser) checkCounts() error {
	for _, mesh := range p.Meshes {
		for i := range mesh.Primitives {
			positions, corners, drawn := p.countingAccessors(&mesh.Primitives[i])
			// A Draco stream has counts of its own, which its decoder bounds.
			if !drawn || p.IsCompressed(&mesh.Primitives[i]) {
				continue
			}
			if err := p.CheckCount(positions); err != nil {
				return err
			}
			if err := p.CheckCount(corners); err != nil {
				return err
			}
		}
	}
	return nil
}
