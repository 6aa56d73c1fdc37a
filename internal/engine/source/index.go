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

// An Index is the stat index: it remembers the digests of files by their stamps, so that an unchanged file is not
// read again. It keeps only the files that the last pass used, so it never outgrows the project.
//
// The zero Index is empty. Look-ups and reads through a Project may be concurrent; of the methods here, only Next may.
type Index struct {
	// earlier has the files of the last pass. It does not change during this one, so a look-up takes no lock.
	earlier []indexed
	// positions finds a path in earlier.
	positions map[string]int
	// used says which files of earlier this pass has found unchanged.
	used []atomic.Bool

	mu sync.Mutex
	// added has the files that this pass has read and that earlier lacks, by path.
	added map[string]indexed
}

// An indexed file had this digest while it had this stamp.
type indexed struct {
	path   string
	stamp  stamp.Stamp
	digest pack.Digest
}

// lookup returns the digest of a path, if the file with this absolute name still has its stamp.
func (x *Index) lookup(path, name string) (pack.Digest, bool) {
	i, ok := x.positions[path]
	if !ok || !x.earlier[i].stamp.Matches(name) {
		return pack.Digest{}, false
	}
	x.used[i].Store(true)
	return x.earlier[i].digest, true
}

// record files what a read has found. A stamp that is not trusted to change with the file only evicts the old entry.
func (x *Index) record(file indexed, trusted bool) {
	if i, ok := x.positions[file.path]; ok {
		same := trusted && x.earlier[i] == file
		x.used[i].Store(same)
		if same {
			return
		}
	}
	if !trusted {
		return
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.added == nil {
		x.added = map[string]indexed{}
	}
	x.added[file.path] = file
}

// Grown reports whether the index has learned something since it was made.
func (x *Index) Grown() bool { return len(x.added) > 0 }

// Next returns the index for another pass in this process. Cooks that outlast their pass may go on using x.
// After a pass that has seen the whole project, it leaves out the files that were not used.
func (x *Index) Next(sawWholeProject bool) *Index {
	x.mu.Lock()
	defer x.mu.Unlock()
	files := x.current()
	if !sawWholeProject {
		files = append(files, x.unused()...)
	}
	next := new(Index)
	next.reset(files)
	return next
}

// unused returns the files of the last pass that this one has neither confirmed nor read again.
func (x *Index) unused() []indexed {
	var files []indexed
	for i, file := range x.earlier {
		if _, replaced := x.added[file.path]; !replaced && !x.used[i].Load() {
			files = append(files, file)
		}
	}
	return files
}

// current returns the files that were looked up or read since the index was made.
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
	x.earlier = files
	x.used = make([]atomic.Bool, len(files))
	x.added = nil
	x.positions = make(map[string]int, len(files))
	for i := range files {
		x.positions[files[i].path] = i
	}
}

// AppendBinary encodes the files that are in use.
func (x *Index) AppendBinary(dst []byte) ([]byte, error) {
	files := x.current()
	return wire.Append(dst, &files, describeIndexed), nil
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
