package sidecar

import (
	"slices"
	"strings"

	"github.com/packcook/packcook/internal/engine/art"
	"github.com/packcook/packcook/pack"
)

// holdBack reports the sidecars that stay lost, and gives no new sidecar to a file that may be one of their sources.
// New GUIDs would hide that the old ones are still owed to it.
func (r *run) holdBack(lost []*file) {
	held := map[*item]bool{}
	for _, sidecar := range lost {
		var suspects []string
		for _, it := range r.items {
			if it.existing == nil && r.mayBeSourceOf(sidecar, it) {
				held[it] = true
				suspects = append(suspects, it.source)
			}
		}
		switch {
		case r.copies.doubts[sidecar] != nil && (len(suspects) > 0 || r.isWanted(sidecar)):
			r.report(r.copies.doubts[sidecar])
		case len(suspects) > 0:
			r.report(unclearSource(sidecar, suspects))
		case r.isWanted(sidecar):
			sidecar.lost.Hint = "if it was moved, import its new folder too; if it was also edited, move this " +
				"sidecar over its new one; if it was deleted, delete this sidecar"
			r.report(sidecar.lost.Saying("its source %s is gone, and no new file has its content", sidecar.source))
		}
	}
	r.items = slices.DeleteFunc(r.items, func(it *item) bool { return held[it] })
}

// mayBeSourceOf is false for a file whose name and content both differ from those of the lost one. If that content
// is not known, any file of the same importer may be it, unless the user asked for the file and not for the sidecar.
func (r *run) mayBeSourceOf(sidecar *file, it *item) bool {
	if it.importer.Name() != sidecar.importer {
		return false
	}
	known := r.history.sourcePast(sidecar)
	return sameFileName(art.Stem(it.source), art.Stem(sidecar.source)) ||
		known.has(it.signatures.Source) ||
		sharedObjects(sidecar, it) > mostObjects ||
		len(known) == 0 && r.isWanted(sidecar)
}

// maxListed is how many names a message lists.
const maxListed = 5

func listed(names []string) string {
	if len(names) > maxListed {
		return strings.Join(names[:maxListed], ", ") + " or another"
	}
	return strings.Join(names, " or ")
}

func unclearSource(sidecar *file, suspects []string) *pack.Diagnostic {
	hint := "if so, rename this sidecar after that file, as in " + suspects[0] + pack.SuffixSidecar +
		"; if not, delete this sidecar; then import again"
	return pack.Fault(pack.CodeSidecarUnclear, "source", "a file at "+sidecar.source, "perhaps "+listed(suspects), hint).
		Saying("its source %s is gone, and nothing tells whether that is now %s", sidecar.source, listed(suspects)).
		At(sidecar.path, pack.Position{})
}
