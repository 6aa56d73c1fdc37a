package gltf

import (
	"github.com/packcook/packcook/internal/asset/model"
	"github.com/packcook/packcook/internal/producer/gltf/document"
)

// addLevels reads MSFT_lod. That gives levels to a node, whereas the engine gives them to a mesh, so each mesh takes
// those of the first node that has some.
func (p *parser) addLevels(meshes []model.Mesh) {
	for index := range p.Nodes {
		node := &p.Nodes[index]
		if len(node.Extensions.Levels.IDs) == 0 {
			continue
		}
		levels := p.levelsOf(index)
		if levels == nil {
			p.log.Drop(p.nodeObject(index).Label(), "levels of detail that are each one mesh",
				"levels of detail that are not each one mesh, so only the most detailed is shown")
		} else if meshes[*node.Mesh].Levels == nil {
			meshes[*node.Mesh].Levels = levels
		}
	}
}

// levelsOf returns nil unless the node and all of its levels have meshes.
func (p *parser) levelsOf(index int) []model.Level {
	node := &p.Nodes[index]
	var levels []model.Level
	for _, id := range node.Extensions.Levels.IDs {
		if node.Mesh == nil || p.Nodes[id].Mesh == nil {
			return nil
		}
		levels = append(levels, model.Level{Mesh: int(*p.Nodes[id].Mesh)})
	}
	for i, coverage := range p.coveragesOf(index, len(levels)) {
		levels[i].Coverage = coverage
	}
	return levels
}

// coveragesOf returns one for each of a node's levels, or none. A file may have one more, below which nothing is to be
// drawn. The engine has no use for that.
func (p *parser) coveragesOf(index, count int) []float64 {
	coverages := document.ReadExtras[struct {
		Coverages []float64 `json:"MSFT_screencoverage"`
	}](p.Nodes[index].Extras).Coverages
	if coverages == nil {
		coverages = p.Extensions.Coverage.Scales
	}
	if coverages == nil {
		return nil
	}
	previous := 1.0
	for i := range count {
		if i == len(coverages) || coverages[i] <= 0 || coverages[i] >= previous {
			p.log.Repair(p.nodeObject(index).Label(), "a falling screen coverage between 1 and 0 for each level of detail",
				"screen coverages that do not fall from below 1 for each level of detail, so the engine's own are used")
			return nil
		}
		previous = coverages[i]
	}
	return coverages[:count]
}
