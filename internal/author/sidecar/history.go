package sidecar

import (
	"cmp"
	"context"
	"encoding/hex"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/go-json-experiment/json"

	"github.com/packcook/packcook/cook/config"
	"github.com/packcook/packcook/ddc"
	"github.com/packcook/packcook/internal/engine/cache"
	"github.com/packcook/packcook/internal/sys/disk"
	"github.com/packcook/packcook/internal/sys/paths"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// A history is what this machine knows of a project's past, besides what its sidecars record.
//
// A sidecar is not rewritten when its art is edited or its folder is moved, so it cannot know where its source was
// last, or what that held. The last import noted both in the build cache, and the last build shipped both in its
// index. Either may be missing or damaged, which only leaves more that an import cannot tell.
type history struct {
	cache *cache.Cache
	key   ddc.Key
	// noted is by the noteName of each sidecar.
	noted map[string]sighting
	// shipped reads the index the first time that it is needed, since that is rare and an index may be large.
	shipped func() map[pack.GUID]shippedSource
}

// A sighting is where an import found a sidecar, and what its source then held.
type sighting struct {
	Sidecar string `json:"sidecar"`
	signatures
}

// A shippedSource is the source of an asset, as a build found it.
type shippedSource struct {
	path      string
	signature signature
}

// openHistory takes options that have their defaults. Close the history after use.
func openHistory(ctx context.Context, options config.Options) (*history, error) {
	opened, err := cache.Open(ctx, cache.Options{Root: options.BuildCacheRoot})
	if err != nil {
		return nil, err
	}
	h := &history{
		cache:   opened,
		key:     ddc.NewKey("import sightings", options.Project),
		shipped: sync.OnceValue(func() map[pack.GUID]shippedSource { return readShipped(options.Out) }),
	}
	if note, _ := opened.ReadNote(h.key); json.Unmarshal(note, &h.noted) != nil {
		h.noted = nil
	}
	return h, nil
}

func (h *history) close() { h.cache.Close() }

func readShipped(out string) map[pack.GUID]shippedSource {
	name := filepath.Join(out, pack.IndexFile)
	if info, err := os.Stat(name); err != nil || !paths.IsFile(info) || info.Size() > jsondoc.MaxBytes {
		return nil
	}
	text, _ := disk.ReadFile(name)
	rows, _ := jsondoc.Generated(text)
	if entries := rows.Get("entries"); entries.Exists() { // The index has tables.
		rows = entries
	}
	shipped := map[pack.GUID]shippedSource{}
	for _, row := range rows.Items() {
		guid, _ := pack.ParseGUID(row.Get("guid").Text())
		shipped[guid] = shippedSource{
			path:      row.Get("sourcePath").Text(),
			signature: signature(row.Get("inputDigests").Get("source").Text()),
		}
	}
	return shipped
}

// noteName names a sighting by the GUIDs and keys of a sidecar. So the sighting follows a sidecar that is moved, and
// no longer applies to one whose sub-assets were changed by hand or by a checkout.
func noteName(subAssets []subAsset) string {
	var text []byte
	for _, s := range sortedByGUID(subAssets) {
		text = append(text, s.GUID+s.SourceKey+"\n"...)
	}
	digest := pack.DigestOf(text)
	return hex.EncodeToString(digest[:16])
}

// lastShipped returns what the last build made of a sidecar's source, or zero.
func (h *history) lastShipped(f *file) shippedSource {
	if len(f.subAssets) == 0 {
		return shippedSource{}
	}
	return h.shipped()[f.subAssets[0].guid()]
}

// sourcePast returns what a sidecar's source is known to have held. The index is asked only about one that is lost.
func (h *history) sourcePast(f *file) past {
	if f.lost == nil {
		return pastOf(f.noted.Source, f.recorded.Source)
	}
	return pastOf(f.noted.Source, h.lastShipped(f).signature, f.recorded.Source)
}

// save notes what an import has seen of its items, and keeps what was known of the other sidecars that it read.
func (h *history) save(files []*file, items []*item) {
	noted := map[string]sighting{}
	for _, f := range files {
		if f.noted.Sidecar != "" {
			noted[noteName(f.subAssets)] = f.noted
		}
	}
	for _, it := range items {
		noted[noteName(it.subAssets)] = sighting{Sidecar: it.sidecar, signatures: it.signatures}
	}
	if note, err := json.Marshal(noted); err == nil {
		h.cache.WriteNote(h.key, len(note), func(heading []byte) []byte { return append(heading, note...) })
	}
}

func sortedByGUID(subAssets []subAsset) []subAsset {
	return slices.SortedFunc(slices.Values(subAssets), func(a, b subAsset) int { return cmp.Compare(a.GUID, b.GUID) })
}
