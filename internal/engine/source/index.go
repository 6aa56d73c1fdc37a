package source

import (
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/packcook/packcook/internal/codec/wire"
	"github.com/packcook/packcook/internal/sys/stamp"
	"github.com/packcook/packcook/pack"
)

// An Index remembers the digests of files by their stamps, so that an unchanged
// file is not read again. The zero Index is empty. Look-ups and reads through a
// Project may be concurrent; the other methods may not.
type Index struct {
	earlier []indexed
	byPath  map[string]int
	used    []atomic.Bool // which of earlier still hold

	mu    sync.Mutex
	added map[string]indexed
}

type indexed struct {
	path   string
	stamp  stamp.Stamp
	digest pack.Digest
}

func (x *Index) lookup(path, name string) (pack.Digest, bool) {
	i, ok := x.byPath[path]
	if !ok || !x.earlier[i].stamp.Matches(name) {
		return pack.Digest{}, false
	}
	x.used[i].Store(true)
	return x.earlier[i].digest, true
}

func (x *Index) record(path string, before stamp.Stamp, digest pack.Digest) {
	file := indexed{path, before, digest}
	if i, ok := x.byPath[path]; ok {
		same := x.earlier[i] == file
		if x.used[i].Store(same); same {
			return
		}
	}
	if before == (stamp.Stamp{}) {
		return
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.added == nil {
		x.added = map[string]indexed{}
	}
	x.added[path] = file
}

// Grown reports whether the index has learnt something since it was decoded.
func (x *Index) Grown() bool { return len(x.added) > 0 }

// current returns the files that were looked up or read since the index was decoded or renewed.
func (x *Index) current() []indexed {
	files := make([]indexed, 0, len(x.earlier)+len(x.added))
	for i, file := range x.earlier {
		if x.used[i].Load() {
			files = append(files, file)
		}
	}
	return slices.AppendSeq(files, maps.Values(x.added))
}

func (x *Index) reset(files []indexed) {
	x.earlier, x.used, x.byPath, x.added = files, make([]atomic.Bool, len(files)), make(map[string]int, len(files)), nil
	for i := range files {
		x.byPath[files[i].path] = i
	}
}

// Renew readies the index for another build in this process.
func (x *Index) Renew() { x.reset(x.current()) }

// AppendBinary encodes the files that are in use.
func (x *Index) AppendBinary(dst []byte) ([]byte, error) {
	return wire.Append(dst, new(x.current()), describeIndexed), nil
}

// UnmarshalBinary reads what AppendBinary wrote.
func (x *Index) UnmarshalBinary(data []byte) error {
	var files []indexed
	if err := wire.Decode(data, &files, describeIndexed); err != nil {
		return err
	}
	x.reset(files)
	return nil
}

func describeIndexed(c *wire.Codec, files *[]indexed) {
	wire.Slice(c, files, func(c *wire.Codec, file *indexed) {
		wire.String(c, &file.path)
		stamp.Describe(c, &file.stamp)
		wire.Fixed(c, file.digest[:])
	})
}
