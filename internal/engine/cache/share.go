package cache

import (
	"context"

	"github.com/packcook/packcook/ddc"
	"github.com/packcook/packcook/internal/engine/action"
	"github.com/packcook/packcook/internal/engine/cache/remote"
	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/pack"
)

// transferWeight is what a download reserves for each of its bytes. It holds only two, but a few large downloads fill
// any link, and the buffers of more would only fall out of the processor's caches.
const transferWeight = 16

// Shares reports whether there is a remote cache to ask.
func (c *Cache) Shares() bool { return c.remote != nil && c.identity != "" }

// Transfers returns how many look-ups are worth having under way besides the cooks, since they wait for the network.
func (c *Cache) Transfers() int {
	if !c.Shares() {
		return 0
	}
	return remote.Transfers
}

// Fetch returns the remote cache's cook for the inputs that are known before one, or a nil manifest.
// It grows memory to hold the files.
func (c *Cache) Fetch(
	ctx context.Context, inputs cooked.Inputs, present Present, memory *action.Reservation,
) (*cooked.Manifest, []pack.File) {
	var found *remote.Found
	record, hit := c.lookUp(inputs, present, func(key ddc.Key) ([]byte, bool) {
		found = c.remote.find(key)
		if found == nil {
			return nil, false
		}
		return found.Manifest, true
	})
	if !hit {
		return nil, nil
	}
	if err := memory.Resize(ctx, transferWeight*found.Size()); err != nil {
		return nil, nil
	}
	if !c.remote.download(found, c.readBlob) {
		return nil, nil
	}
	return record.Manifest, found.Files
}

// Upload sends a cook to the remote cache, if uploads are on. The list of its reads follows it, so that no list leads
// to an entry that is not there yet.
func (c *Cache) Upload(manifest *cooked.Manifest, files []pack.File) {
	if !c.remote.uploads || !c.remote.put(c.entryOf(manifest, files)) || len(manifest.Inputs.Reads) == 0 {
		return
	}
	key := c.listsKey(manifest.Inputs)
	var lists readLists
	if found := c.remote.find(key); found != nil {
		lists = decodeLists(found.Manifest)
	}
	if entry, changed := lists.leadWith(key, listOf(manifest.Inputs.Reads)); changed {
		c.remote.put(entry)
	}
}
