package lower

import (
	"context"
	"fmt"
	"math"

	"github.com/packcook/packcook/internal/asset/mesh"
	"github.com/packcook/packcook/internal/asset/model"
)

// planMorphs chooses the morph targets that each mesh ships with. A mesh that has too many keeps those that the model
// itself animates or weights.
func (l *lowering) planMorphs(ctx context.Context) error {
	l.morphs = make([][]int, len(l.Meshes))
	log := l.NewLog()
	// peaks has the largest weight that each target of such a mesh ever gets.
	peaks := map[int][]float64{}
	for index := range l.Meshes {
		switch count := l.Meshes[index].MorphCount(); {
		case count == 0:
		case l.studio:
			log.Drop(l.Meshes[index].Label(), "no morph targets",
				"morph targets, which studio-0.3 lacks, so it keeps its base shape")
		case count <= mesh.MaxMorphTargets:
			l.morphs[index] = firstNumbers(count)
		default:
			peaks[index] = make([]float64, count)
		}
	}
	if err := l.findPeaks(peaks); err != nil {
		return err
	}
	for index := range l.Meshes {
		if peaks[index] != nil {
			l.morphs[index] = l.chooseMorphs(&l.Meshes[index], peaks[index], log)
		}
	}
	l.report(log.Warnings...)
	return context.Cause(ctx)
}

// findPeaks goes through every weight that the listed meshes get, at rest and from clips.
func (l *lowering) findPeaks(peaks map[int][]float64) error {
	raise := func(peaks []float64, weights []float32) {
		for i, weight := range weights {
			target := i % len(peaks)
			peaks[target] = max(peaks[target], math.Abs(float64(weight)))
		}
	}
	atRest := func(index int, weights []float32) {
		raise(peaks[index], weights[:min(len(weights), len(peaks[index]))])
	}
	for index := range peaks {
		atRest(index, l.Meshes[index].Weights)
	}
	for i := range l.Nodes {
		atRest(l.Nodes[i].Mesh, l.Nodes[i].Weights)
	}
	for _, clip := range l.Clips {
		for _, channel := range clip.Channels {
			if channel.Property != model.Weights || channel.Node == model.None {
				continue
			}
			ofMesh := peaks[l.Nodes[channel.Node].Mesh]
			if ofMesh == nil {
				continue
			}
			// The tangents of a spline count too, since they move a weight between two keys of 0.
			weights, err := channel.Keys.LoadValues(len(ofMesh))
			if err != nil {
				return err
			}
			raise(ofMesh, weights)
		}
	}
	return nil
}

func (l *lowering) chooseMorphs(source *model.Mesh, peaks []float64, log *model.Log) []int {
	expected := fmt.Sprintf("at most %d on one mesh", mesh.MaxMorphTargets)
	used := nonZero(peaks)
	switch {
	case len(used) > mesh.MaxMorphTargets:
		actual := fmt.Sprintf("%d morph targets that are animated or weighted", len(used))
		l.exceed(l.settings.extraMorphTargets, source.Label(), expected, actual,
			"those with the largest weights are then kept")
		return heaviest(used, peaks, mesh.MaxMorphTargets)
	case len(used) == 0:
		// Only the game can move these, and it can reach the first ones by their own numbers.
		used = firstNumbers(mesh.MaxMorphTargets)
	}
	log.Drop(source.Label(), expected,
		fmt.Sprintf("%d morph targets; numbers %v are kept, and nothing in the model uses the others", len(peaks), used))
	return used
}

// restWeights returns the weights of the morph targets of a node's mesh while no clip plays.
func (p *plan) restWeights(node *model.Node) []float32 {
	if node.Weights != nil {
		return node.Weights
	}
	return p.Meshes[node.Mesh].Weights
}

// pickWeights returns the weights of the kept morph targets, or nil if none is kept.
func pickWeights(weights []float32, kept []int) []float32 {
	var picked []float32
	for _, target := range kept {
		if target < len(weights) {
			picked = append(picked, weights[target])
		} else {
			picked = append(picked, 0)
		}
	}
	return picked
}
