package registry

import (
	"context"

	"github.com/packcook/packcook/ddc"
	"github.com/packcook/packcook/internal/engine/cache"
	"github.com/packcook/packcook/internal/producer/plugin"
)

// OpenNotes returns the plugins' notes in a build cache, or nil, and the function that closes them.
// It reports no fault of that cache, since the build that follows does.
func OpenNotes(ctx context.Context, root string) (plugin.Notes, func()) {
	opened, err := cache.Open(ctx, cache.Options{Root: root})
	if err != nil {
		return nil, func() {}
	}
	return notes{cache: opened}, opened.Close
}

type notes struct{ cache *cache.Cache }

func noteKey(name string) ddc.Key { return ddc.NewKey("plugin", name) }

func (n notes) Read(name string) []byte {
	note, _ := n.cache.ReadNote(noteKey(name))
	return note
}

func (n notes) Write(name string, note []byte) {
	n.cache.WriteNote(noteKey(name), len(note), func(dst []byte) []byte { return append(dst, note...) })
}
