package sidecar

import (
	"path"
	"slices"
	"strings"

	"github.com/packcook/packcook/internal/engine/art"
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/pack"
)

// holdBack reports the sidecars that stay lost, and gives no new sidecar to a file that may be one of their sources.
// New GUIDs would hide that the old ones are still owed to it.
func (r *run) holdBack(lost []*file) {
	var newcomers []newcomer
	for _, it := range r.items {
		if it.existing == nil {
			newcomers = append(newcomers, newcomer{item: it, stem: fileStem(it.source)})
		}
	}
	held := map[string]bool{}
	for _, sidecar := range lost {
		suspects := r.suspects(sidecar, newcomers)
		for _, name := range suspects {
			held[name] = true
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
	r.items = slices.DeleteFunc(r.items, func(it *item) bool { return held[it.source] })
}

// A newcomer is a source that has no sidecar, with its stem worked out once, since every lost sidecar asks for it.
type newcomer struct {
	*item
	stem string
}

// fileStem is the same for files of one name in any folder, letter case and format.
func fileStem(name string) string { return fold(art.Stem(path.Base(name))) }

// suspects leaves out the files whose name and content both differ from those of the lost one. If that content is
// not known, any file of the same importer may be it, unless the user asked for the file and not for the sidecar.
func (r *run) suspects(sidecar *file, newcomers []newcomer) (paths []string) {
	known := r.history.sourcePast(sidecar)
	mayBeAny := len(known) == 0 && r.isWanted(sidecar)
	stem := fileStem(sidecar.source)
	for _, n := range newcomers {
		resembles := n.stem == stem || known.has(n.signatures.Source) || sharedObjects(sidecar, n.item) > mostObjects
		if (mayBeAny || resembles) && n.importer.Name() == sidecar.importer {
			paths = append(paths, n.source)
		}
	}
	return paths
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
	return pack.Fault(diag.SidecarUnclear, "source", "a file at "+sidecar.source, "perhaps "+listed(suspects), hint).
		Saying("its source %s is gone, and nothing tells whether that is now %s", sidecar.source, listed(suspects)).
		At(sidecar.path, pack.Position{})
}
