package sidecar

import (
	"fmt"
	"maps"
	"path"
	"slices"

	"github.com/packcook/packcook/internal/engine/art"
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/pack"
)

// A twin is a source that was passed over, and the one that was taken in its place.
type twin struct{ source, taken string }

// passOverTwins drops each new source whose art is to be had in a better format, or has a sidecar already in another.
// It keeps those that the user named, and those that spared holds for.
func (r *run) passOverTwins(spared func(*item) bool) {
	type choice struct {
		source string
		rank   int
	}
	const describedRank = -1
	described := map[string]bool{}
	for _, f := range r.files {
		described[f.source] = true
	}
	best := map[art.Work]choice{}
	for _, name := range slices.Sorted(maps.Keys(r.wanted)) {
		work, rank, hasRivals := art.WorkOf(name)
		if described[name] {
			rank = describedRank
		}
		isUsable := hasRivals && (described[name] || r.importers.Of(name) != nil)
		if held, isHeld := best[work]; isUsable && (!isHeld || rank < held.rank) {
			best[work] = choice{source: name, rank: rank}
		}
	}
	r.items = slices.DeleteFunc(r.items, func(it *item) bool {
		work, rank, _ := art.WorkOf(it.source)
		if rank == 0 || rank <= best[work].rank || it.existing != nil || r.isNamed(it.source) || spared(it) {
			return false
		}
		r.twins = append(r.twins, twin{source: it.source, taken: best[work].source})
		return true
	})
}

// mayHaveLostSidecar reports whether a source must be inspected, because it may turn out to have a sidecar after all.
func (r *run) mayHaveLostSidecar(it *item) bool {
	return slices.ContainsFunc(r.files, func(f *file) bool { return f.lost != nil && f.importer == it.importer.Name() })
}

// reportTwins names the sources that were passed over. A kit has whole folders of them, which every import meets again,
// so a folder with more than a few gets one line.
func (r *run) reportTwins() {
	const mostNamed = 3
	byFolder := map[string][]twin{}
	for _, each := range r.twins {
		folder := path.Dir(each.source)
		byFolder[folder] = append(byFolder[folder], each)
	}
	for _, folder := range slices.Sorted(maps.Keys(byFolder)) {
		twins := byFolder[folder]
		if len(twins) > mostNamed {
			first := passedOver(twins[0].source, twins[0].taken)
			first.Message += fmt.Sprintf("; so were %d more files of its folder", len(twins)-1)
			r.report(first)
			continue
		}
		for _, each := range twins {
			r.report(passedOver(each.source, each.taken))
		}
	}
}

func passedOver(source, taken string) *pack.Diagnostic {
	fault := pack.Fault(diag.ArtPassedOver, "the file", "one format", taken, "name this file to import it as well")
	fault.Severity = pack.Info
	return fault.Saying("passed over, since %s is the same art in another format", taken).At(source, pack.Position{})
}
