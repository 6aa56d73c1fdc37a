package sidecar

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/pack"
)

// copies says which sidecars hold GUIDs that are another's.
type copies struct {
	of map[*file]*copying
	// doubts has a fault for each sidecar that shares a GUID with another, where either may be the original.
	doubts map[*file]*pack.Diagnostic
}

// A copying is what one sidecar has taken from an original.
type copying struct {
	original *file
	// guids are spelled as the copy has them.
	guids []string
}

// findCopies decides, for each GUID that several sidecars hold, which of them keeps it.
func (r *run) findCopies() {
	r.copies = copies{of: map[*file]*copying{}, doubts: map[*file]*pack.Diagnostic{}}
	holders := map[pack.GUID][]*file{}
	for _, f := range r.files {
		for _, s := range f.subAssets {
			holders[s.guid()] = append(holders[s.guid()], f)
		}
	}
	// Every sidecar is judged as it was read, so the copies take up their own sources only afterwards.
	for _, f := range r.files {
		for _, s := range f.subAssets {
			if rivals := holders[s.guid()]; len(rivals) > 1 {
				r.judge(f, s, rivals)
			}
		}
	}
	for f, copied := range r.copies.of {
		// The text of a copy still names the source of the original.
		if f.source == copied.original.source && !f.isBesideSource() {
			f.adoptNamesake(r.project)
		}
	}
}

func (r *run) judge(f *file, shared subAsset, holders []*file) {
	// Beside a sidecar that has lost its source, a copy looks just like a move that left the old sidecar behind.
	if at := slices.IndexFunc(holders, func(holder *file) bool { return holder.lost != nil }); at >= 0 {
		doubt := unclearOriginal(f, shared, holders)
		doubt.Hint = "if " + holders[at].path + " was only left behind, delete it; otherwise " + doubt.Hint
		r.copies.doubts[f] = doubt
		return
	}
	claimants := r.likeliestOriginals(shared.guid(), holders)
	switch {
	case len(claimants) > 1:
		r.copies.doubts[f] = unclearOriginal(f, shared, holders)
	case claimants[0] != f:
		if r.copies.of[f] == nil {
			r.copies.of[f] = &copying{original: claimants[0]}
		}
		r.copies.of[f].guids = append(r.copies.of[f].guids, shared.GUID)
	}
}

// likeliestOriginals narrows the holders of a GUID by each kind of evidence in turn. Content is no evidence here,
// since the original is as likely to have been edited as its copy.
func (r *run) likeliestOriginals(guid pack.GUID, holders []*file) []*file {
	return narrow(holders,
		func(f *file) bool { return f.noted.Sidecar == f.path },
		func(f *file) bool { return f.isBesideSource() && !f.renamed },
		func(f *file) bool { return r.history.shipped()[guid].path == norm.NFC.String(f.source) },
	)
}

// narrow keeps the candidates that pass each test, until one is left. A test that none passes tells nothing.
func narrow[T any](candidates []T, tests ...func(T) bool) []T {
	for _, passes := range tests {
		if len(candidates) <= 1 {
			break
		}
		passing := slices.DeleteFunc(slices.Clone(candidates), func(candidate T) bool { return !passes(candidate) })
		if len(passing) > 0 {
			candidates = passing
		}
	}
	return candidates
}

func unclearOriginal(f *file, shared subAsset, holders []*file) *pack.Diagnostic {
	var others []string
	for _, holder := range holders {
		if holder != f {
			others = append(others, holder.path)
		}
	}
	where := strings.Join(others, " and ")
	hint := `write "subAssets": [] in the copy, which keeps its settings, and import again`
	return pack.Fault(diag.SidecarUnclear, "GUID "+shared.GUID, "one sidecar that has it", "also "+where, hint).
		Saying("this sidecar has the GUIDs of %s, and nothing tells which is the copy", where).
		At(f.path, pack.Position{})
}
