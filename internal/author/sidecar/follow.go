package sidecar

import (
	"maps"
	"path"
	"slices"
)

// findRenamedPairs finds the sidecars that were renamed along with their files, and whose old source name another file
// has since taken. Their text looks like that of a sidecar which was pointed at the other file on purpose, so it
// takes evidence: that the sidecar itself had the old name, or that each of the two files has the content that a
// different sidecar knows.
func (r *run) findRenamedPairs() {
	for _, f := range r.files {
		if f.lost != nil || f.isBesideSource() {
			continue
		}
		namesake, exists := f.namesake(r.project)
		if !exists {
			continue
		}
		hadOldName := f.noted.Sidecar != "" && sameFileName(stemOf(f.noted.Sidecar), f.source)
		if hadOldName && f.noted.Sidecar != f.path || r.contentsDisagree(f, namesake) {
			f.adoptNamesake(r.project)
		}
	}
}

// contentsDisagree reports whether a sidecar knows the content of its namesake, and another that of its source.
func (r *run) contentsDisagree(f *file, namesake string) bool {
	signatureAt := func(name string) signature {
		content, _ := r.project.Load(name) // a file that cannot be read has no signature
		return signatureOf(content.Digest)
	}
	known := r.history.sourcePast(f)
	named := signatureAt(f.source)
	if !known.has(signatureAt(namesake)) || known.has(named) {
		return false
	}
	return slices.ContainsFunc(r.files, func(other *file) bool { return r.history.sourcePast(other).has(named) })
}

// A follower finds the files that were renamed or moved without their sidecars.
//
// A sidecar is adrift if its source is gone, or holds nothing that it is known to have held. A stranger is a source
// that has no sidecar, or whose sidecar is adrift. Most of both are only art that was edited, and stay as they are.
type follower struct {
	*run
	adrift    []*file
	strangers []*item
	// moves gives a sidecar that is adrift the stranger that it belongs to.
	moves map[*file]*item
	taken map[*item]bool
}

// follow hands each sidecar to the item that its source has become, and returns the sidecars that stay lost.
func (r *run) follow() (lost []*file) {
	f := &follower{run: r, moves: map[*file]*item{}, taken: map[*item]bool{}}
	f.gather()
	f.pair(f.byLetterCase())
	f.pair(f.byContent())
	f.pair(f.byObjects)
	f.dropHalfMoves()

	for _, sidecar := range r.files {
		if it := f.moves[sidecar]; it != nil {
			it.takeOver(sidecar)
		} else if sidecar.lost != nil {
			lost = append(lost, sidecar)
		}
	}
	return lost
}

func (f *follower) gather() {
	for _, sidecar := range f.files {
		if sidecar.lost != nil && f.copies.doubts[sidecar] == nil {
			f.adrift = append(f.adrift, sidecar)
		}
	}
	for _, it := range f.items {
		switch {
		case it.diagnostics.Blocked() || it.copied != nil:
		case it.existing == nil:
			f.strangers = append(f.strangers, it)
		case it.existing.isBesideSource() && !f.history.sourcePast(it.existing).has(it.signatures.Source):
			f.adrift = append(f.adrift, it.existing)
			f.strangers = append(f.strangers, it)
		}
	}
}

// pair moves each sidecar that has exactly one candidate, if no other sidecar has a like claim to that candidate.
// Where content alone leaves a choice, as between equal files in two folders, their names may settle it.
func (f *follower) pair(candidatesOf func(*file) []*item) {
	claims := map[*item][]*file{}
	var claimed []*item
	for _, sidecar := range f.adrift {
		if f.moves[sidecar] != nil {
			continue
		}
		open := slices.DeleteFunc(candidatesOf(sidecar), func(it *item) bool {
			return f.taken[it] || it.importer.Name() != sidecar.importer
		})
		sameName := func(it *item) bool { return sameFileName(it.source, sidecar.source) }
		sameFolder := func(it *item) bool { return path.Dir(it.source) == path.Dir(sidecar.source) }
		if best := narrow(open, sameName, sameFolder); len(best) == 1 {
			claims[best[0]] = append(claims[best[0]], sidecar)
			claimed = append(claimed, best[0])
		}
	}
	for _, it := range claimed {
		sameName := func(sidecar *file) bool { return sameFileName(it.source, sidecar.source) }
		sameFolder := func(sidecar *file) bool { return path.Dir(it.source) == path.Dir(sidecar.source) }
		if best := narrow(claims[it], sameName, sameFolder); len(best) == 1 {
			f.moves[best[0]] = it
			f.taken[it] = true
		}
	}
}

func sameFileName(a, b string) bool { return fold(path.Base(a)) == fold(path.Base(b)) }

// byLetterCase needs no content, since on many disks the two names are one.
func (f *follower) byLetterCase() func(*file) []*item {
	newcomers := map[string]*item{}
	for _, it := range f.strangers {
		if it.existing == nil {
			newcomers[fold(it.source)] = it
		}
	}
	return func(sidecar *file) []*item {
		it := newcomers[fold(sidecar.source)]
		if it == nil || it.source == sidecar.source {
			return nil
		}
		return []*item{it}
	}
}

func (f *follower) byContent() func(*file) []*item {
	holding := map[signature][]*item{}
	for _, it := range f.strangers {
		holding[it.signatures.Source] = append(holding[it.signatures.Source], it)
	}
	return func(sidecar *file) []*item {
		for _, known := range f.history.sourcePast(sidecar) {
			if len(holding[known]) > 0 {
				return slices.Clone(holding[known])
			}
		}
		return nil
	}
}

// byObjects finds a model that was exported again. Under another name it must have all the same objects, because
// the models of one kit often share most of theirs.
func (f *follower) byObjects(sidecar *file) (found []*item) {
	if sidecar.lost == nil {
		return nil
	}
	for _, it := range f.strangers {
		if it.existing != nil {
			continue
		}
		shared := sharedObjects(sidecar, it)
		if shared == 1 || shared > mostObjects && sameFileName(it.source, sidecar.source) {
			found = append(found, it)
		}
	}
	return found
}

// mostObjects is the share of its objects that a model must have kept to be likely the same.
const mostObjects = 0.5

// sharedObjects returns the share of their signed objects that a sidecar and a source have in common, from 0 to 1.
func sharedObjects(sidecar *file, it *item) float64 {
	if len(it.signatures.Objects) == 0 {
		return 0
	}
	now := slices.Collect(maps.Values(it.signatures.Objects))
	signed, shared := 0, 0
	for _, s := range sidecar.subAssets {
		known := sidecar.objectPast(s.SourceKey)
		if len(known) > 0 {
			signed++
		}
		if slices.ContainsFunc(now, known.has) {
			shared++
		}
	}
	return float64(shared) / float64(max(signed, len(now)))
}

// dropHalfMoves lets a name hold, unless content contradicts it on both sides. A sidecar leaves a file that is still
// there only if another comes to that file, and comes to a file only if the sidecar of that file leaves. So a backup
// that is made before an edit does not take the GUID along, while files that swap names, or move up a series, do.
func (f *follower) dropHalfMoves() {
	itemOf := map[*file]*item{}
	for _, it := range f.strangers {
		itemOf[it.existing] = it
	}
	for dropped := true; dropped; {
		dropped = false
		for sidecar, to := range f.moves {
			abandons := sidecar.lost == nil && !f.taken[itemOf[sidecar]]
			evicts := to.existing != nil && f.moves[to.existing] == nil
			if abandons || evicts {
				delete(f.moves, sidecar)
				delete(f.taken, to)
				dropped = true
			}
		}
	}
}
