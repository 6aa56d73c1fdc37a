package catalog

import (
	"slices"
	"strings"

	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/pack"
)

// A Miss is an asset that a cook did not find, though another package makes it, or failed to.
type Miss struct {
	Reader, Owner *Package
	GUID          string
}

// Misses returns the reads of other packages' assets that found nothing.
func (g *Graph) Misses(packages []Package) (misses []Miss) {
	for i := range packages {
		for _, read := range packages[i].Inputs.Reads {
			if read.Kind != cooked.ReadAsset || !read.Absent() {
				continue
			}
			owner := g.mentioned[pack.MustGUID(read.Ref)]
			if at, declared := g.byGUID[pack.MustGUID(read.Ref)]; declared {
				owner = g.nodes[at].owner
			}
			if owner != nil {
				misses = append(misses, Miss{&packages[i], owner, read.Ref})
			}
		}
	}
	return misses
}

// ContentCycles explains misses in a build that let every cook read every other.
// A miss of an asset whose own cook failed for another reason needs no more words.
func ContentCycles(misses []Miss) (diagnostics pack.Diagnostics) {
	next := map[*Package]*Package{}
	for _, miss := range slices.Backward(misses) {
		next[miss.Reader] = miss.Owner
	}
	for _, miss := range misses {
		chain, at := []string{miss.Reader.Path}, miss.Owner
		for ; at != nil && at != miss.Reader && len(chain) <= len(next); at = next[at] {
			chain = append(chain, at.Path)
		}
		if at == miss.Reader || len(miss.Owner.Bodies) > 0 {
			diagnostics = append(diagnostics, pack.Fault(pack.CodeContentCycle, "readByGuid("+miss.GUID+")", "content that does not depend on this script's own",
				"the cycle "+strings.Join(append(chain, miss.Reader.Path), " → "), "refer to one of the assets by its GUID without reading it").At(miss.Reader.Path, pack.Position{Line: 1, Column: 1}))
		}
	}
	return diagnostics
}
