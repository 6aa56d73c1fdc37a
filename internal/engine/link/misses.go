package link

import (
	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/pack"
)

// A Miss is an asset that a cook asked for and did not find, though another declaration makes it or failed to.
// Under Bazel that means a read which the rule does not declare. It never proves a cycle: the graph finds those.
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
