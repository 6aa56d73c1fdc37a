package lower

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/asset/mesh"
	"github.com/packcook/packcook/internal/asset/model"
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/pack"
)

// The engine draws a level of detail through the submeshes of its root: it takes the range of indices from the level,
// and all else from the root's submesh of the same number. So a level ships with its root's slots and submeshes, of
// which those that it has no primitive for are empty.

// maxLevels is the most that the engine accepts below one mesh.
const maxLevels = 7

// A level is the engine's form of a model.Level.
type level struct {
	Ref      int     `json:"meshRef"`
	Coverage float64 `json:"screenCoverage"`
}

// A section is what a submesh of a level must have in common with that of its root.
type section struct {
	material int
	topology model.Topology
}

func sectionOf(primitive *model.Primitive) section {
	return section{material: primitive.Material, topology: primitive.Topology}
}

func (p *plan) sectionsOf(index int) []section {
	var sections []section
	for _, primitive := range p.Meshes[index].Drawn() {
		sections = append(sections, sectionOf(primitive))
	}
	return sections
}

// planLevels keeps the levels of detail that the engine can draw. Without one, a mesh only stays more detailed.
func (l *lowering) planLevels(context.Context) error {
	l.levels = map[int][]model.Level{}
	l.levelRoots = map[int]int{}
	log := l.NewLog()
	for index := range l.Meshes {
		root := &l.Meshes[index]
		if l.studio && len(root.Levels) > 0 {
			log.Drop(root.Label(), "no levels of detail", "levels of detail, which studio-0.3 lacks, so they are not used")
			continue
		}
		if len(root.Levels) > maxLevels {
			log.Drop(root.Label(), fmt.Sprintf("at most %d levels of detail", maxLevels),
				fmt.Sprintf("%d levels of detail, of which the engine uses the first %d", len(root.Levels), maxLevels))
		}
		for _, next := range l.withCoverages(index) {
			if obstacle := l.obstacleTo(next.Mesh, index); obstacle != "" {
				log.Drop(root.Label(), "levels of detail that the engine can draw in its place",
					fmt.Sprintf("the level of detail %s, which is not used because %s", l.Meshes[next.Mesh].Label(), obstacle))
				continue
			}
			l.levels[index] = append(l.levels[index], next)
			if _, taken := l.levelRoots[next.Mesh]; !taken {
				l.levelRoots[next.Mesh] = index
			}
		}
	}
	l.report(log.Warnings...)
	return nil
}

// withCoverages returns a mesh's levels, each with the coverage that the sidecar gives it, or else the model, or else
// the engine.
func (l *lowering) withCoverages(index int) []model.Level {
	levels := slices.Clone(l.Meshes[index].Levels)
	levels = levels[:min(len(levels), maxLevels)]
	usual := 0.5
	for i := range levels {
		if levels[i].Coverage == 0 {
			levels[i].Coverage = math.Round(usual*1e6) / 1e6
		}
		usual *= 0.4
	}
	stored := l.overrides[index].levels
	for i, item := range stored.Items() {
		if coverage, given := item.Get("screenCoverage").Float(); given && i < len(levels) {
			levels[i].Coverage = coverage
		}
	}
	previous := 1.0
	for _, next := range levels {
		if next.Coverage <= 0 || next.Coverage >= previous {
			fault := pack.Fault(diag.ImportSettings, stored.Path(), "screen coverages that fall from below 1 to above 0",
				fmt.Sprintf("%g after %g", next.Coverage, previous), "correct the override, or remove it")
			l.job.Checker.Add(fault, stored.Position())
			return nil
		}
		previous = next.Coverage
	}
	return levels
}

// obstacleTo says why a mesh cannot be the next level of a root, or returns "".
func (l *lowering) obstacleTo(candidate, root int) string {
	sections := l.sectionsOf(root)
	other, isTaken := l.levelRoots[candidate]
	isForeign := func(s section) bool { return !slices.Contains(sections, s) }
	switch {
	case len(l.Meshes[candidate].Levels) > 0:
		return "it has levels of its own"
	case slices.ContainsFunc(l.levels[root], func(earlier model.Level) bool { return earlier.Mesh == candidate }):
		return "it is an earlier level too"
	case len(l.Meshes[candidate].Drawn()) == 0:
		return "it has nothing to draw"
	case slices.ContainsFunc(l.sectionsOf(candidate), isForeign):
		return "it has a material or a topology that this mesh lacks"
	case isTaken && !slices.Equal(l.sectionsOf(other), sections):
		return "it is also a level of a mesh with other materials"
	case l.jointCounts[candidate] != l.jointCounts[root] || l.palettes[root] != nil:
		return "it does not move with the same joints"
	case !slices.Equal(l.morphs[candidate], l.morphs[root]):
		return "it has other morph targets"
	}
	return ""
}

// inRootOrder returns a level with its primitives in the order of its root's submeshes, and the submesh of each.
func (l *lowering) inRootOrder(index, root int) (ordered *model.Mesh, places []int) {
	waiting := map[section][]model.Primitive{}
	for _, primitive := range l.Meshes[index].Drawn() {
		waiting[sectionOf(primitive)] = append(waiting[sectionOf(primitive)], *primitive)
	}
	ordered = &model.Mesh{Object: l.Meshes[index].Object}
	sections := l.sectionsOf(root)
	for place, s := range sections {
		// The last submesh of its sort takes all the primitives that are left.
		count := len(waiting[s])
		if slices.Contains(sections[place+1:], s) {
			count = min(count, 1)
		}
		ordered.Primitives = append(ordered.Primitives, waiting[s][:count]...)
		places = append(places, slices.Repeat([]int{place}, count)...)
		waiting[s] = waiting[s][count:]
	}
	return ordered, places
}

// asSections joins the submeshes of a level into those of its root.
func asSections(submeshes []mesh.Submesh, places []int, sections []section) []mesh.Submesh {
	joined := make([]mesh.Submesh, len(sections))
	for place, s := range sections {
		joined[place].Topology = mesh.TopologyName(s.topology)
	}
	for i, submesh := range submeshes {
		into := &joined[places[i]]
		if into.IndexCount == 0 {
			into.IndexOffset = submesh.IndexOffset
		}
		into.IndexCount += submesh.IndexCount
		into.VertexCount += submesh.VertexCount
	}
	return joined
}

// addLevels gives a mesh its levels of detail. The engine culls them all by the root's box, so that grows to hold them.
func (t *task) addLevels(facts *meshFacts, o object) error {
	for _, next := range t.levels[o.index] {
		entry := t.entries[object{kind: kind.Mesh, index: next.Mesh, mirrored: o.mirrored}]
		facts.Levels = append(facts.Levels, level{Ref: t.addRef(entry.GUID), Coverage: next.Coverage})
		for _, primitive := range t.Meshes[next.Mesh].Drawn() {
			// The level's own lowering reports its harmless faults.
			loaded, err := primitive.Load(model.Selection{}, t.NewLog())
			if err != nil {
				return err
			}
			enclose(facts.Bounds, loaded, o.mirrored)
		}
	}
	return nil
}

// enclose widens a box to hold the vertices that a geometry draws.
func enclose(box []float32, g *model.Geometry, mirrored bool) {
	add := func(vertex int) {
		for axis, value := range g.Positions[3*vertex:][:3] {
			if mirrored && axis == 0 {
				value = 0 - value
			}
			box[axis] = min(box[axis], value)
			box[3+axis] = max(box[3+axis], value)
		}
	}
	for _, vertex := range g.Indices {
		add(int(vertex))
	}
	for vertex := 0; g.Indices == nil && vertex < g.Count; vertex++ {
		add(vertex)
	}
}
