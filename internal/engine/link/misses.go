package link

import (
	"slices"
	"strings"

	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/pack"
)

// A Miss is an asset that a cook asked for and did not find, though another declaration makes it or failed to.
type Miss struct {
	Reader, Owner *Declaration
	GUID          string
}

func (t *assetTable) misses(declarations []Declaration) []Miss {
	var misses []Miss
	for i := range declarations {
		reader := &declarations[i]
		for _, read := range reader.Inputs.Reads {
			if read.Kind != cooked.ReadAsset || !read.Absent() {
				continue
			}
			if owner := t.ownerOf(pack.MustGUID(read.Ref)); owner != nil {
				misses = append(misses, Miss{Reader: reader, Owner: owner, GUID: read.Ref})
			}
		}
	}
	return misses
}

func (t *assetTable) ownerOf(guid pack.GUID) *Declaration {
	if declared := t.find(guid); declared != nil {
		return declared.owner
	}
	return t.mentioned[guid]
}

// ContentCycles explains misses in a build that let every cook read every other.
// A miss of an asset whose own cook failed for another reason needs no more words.
func ContentCycles(misses []Miss) (diagnostics pack.Diagnostics) {
	next := map[*Declaration]*Declaration{}
	for _, miss := range slices.Backward(misses) {
		next[miss.Reader] = miss.Owner
	}
	for _, miss := range misses {
		chain, at := []string{miss.Reader.Path}, miss.Owner
		for ; at != nil && at != miss.Reader && len(chain) <= len(next); at = next[at] {
			chain = append(chain, at.Path)
		}
		if at == miss.Reader || len(miss.Owner.Bodies) > 0 {
			diagnostics = append(diagnostics, pack.Fault(pack.CodeContentCycle, "readByGuid("+miss.GUID+")",
				"content that does not depend on this script's own",
				"the cycle "+strings.Join(append(chain, miss.Reader.Path), " → "),
				"refer to one of the assets by its GUID without reading it").At(miss.Reader.Path, pack.Position{Line: 1, Column: 1}))
		}
	}
	return diagnostics
}
