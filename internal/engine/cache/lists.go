package cache

import (
	"bytes"
	"slices"

	"github.com/packcook/packcook/ddc"
	"github.com/packcook/packcook/internal/codec/wire"
	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/pack"
)

// maxReadLists bounds the lists of one key. A miss tries them all, at one round trip each in a remote cache.
const maxReadLists = 8

// readLists are what the cooks of one static key have read, the most recent first. There may be several, because
// which files a cook reads can depend on their content, as a script's imports do. Each list is in its encoded form.
type readLists [][]byte

func describeLists(c *wire.Codec, lists *readLists) { wire.Slice(c, (*[][]byte)(lists), wire.Bytes) }

// decodeLists takes a malformed entry for an empty one, which the next cook replaces.
func decodeLists(manifest []byte) (lists readLists) {
	if wire.Decode(manifest, &lists, describeLists) != nil {
		return nil
	}
	return lists[:min(len(lists), maxReadLists)]
}

// listOf returns the list of a cook's reads. It has no digests, so that it outlasts an edit.
func listOf(reads []cooked.Read) []byte {
	reads = slices.Clone(reads)
	for i := range reads {
		reads[i].Digest = pack.Digest{}
	}
	return cooked.EncodeReads(reads)
}

// leadWith returns the entry in which a list comes first, or false if it does already.
func (lists readLists) leadWith(key ddc.Key, list []byte) (ddc.Entry, bool) {
	if len(lists) > 0 && bytes.Equal(lists[0], list) {
		return ddc.Entry{}, false
	}
	reordered := readLists{list}
	for _, other := range lists {
		if len(reordered) < maxReadLists && !bytes.Equal(other, list) {
			reordered = append(reordered, other)
		}
	}
	return ddc.Entry{Key: key, Manifest: wire.Append(nil, &reordered, describeLists), Replaces: true}, true
}

// listsKey returns the key of the lists for the inputs that are known before a cook.
func (c *Cache) listsKey(inputs cooked.Inputs) ddc.Key {
	inputs.Reads = nil
	return c.key(readsEntry, inputs.Identity())
}
