package cook

import (
	"errors"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"github.com/packcook/packcook/cook/source"
	"github.com/packcook/packcook/pack"
)

// A reader is all that one cook sees of the project. It reads each file at most
// once and records the digest of those very bytes, so a key always describes
// what was cooked, whatever is edited meanwhile.
type reader struct {
	sources *source.Tree
	from    string // the declaration's path

	mu       sync.Mutex
	loaded   map[string]*loaded
	recorded []pack.Read
	// unidentified marks a failed read other than of an absent file. No digest describes it.
	unidentified bool
}

type loaded struct {
	source.File
	once     sync.Once
	err      error
	recorded bool
}

// load reads a file without recording it.
func (r *reader) load(ref string) *loaded {
	r.mu.Lock()
	file, ok := r.loaded[ref]
	if !ok {
		if r.loaded == nil {
			r.loaded = map[string]*loaded{}
		}
		file = new(loaded)
		r.loaded[ref] = file
	}
	r.mu.Unlock()
	file.once.Do(func() {
		var path string
		if path, file.err = r.sources.Resolve(r.from, ref); file.err == nil {
			file.File, file.err = r.sources.Load(path)
		}
	})
	return file
}

func (r *reader) read(ref string) ([]byte, error) {
	file := r.load(ref)
	r.mu.Lock()
	defer r.mu.Unlock()
	if !file.recorded {
		file.recorded = true
		r.recorded = append(r.recorded, pack.Read{Ref: strings.Clone(ref), Digest: file.Digest})
		r.unidentified = r.unidentified || file.err != nil && !errors.Is(file.err, fs.ErrNotExist)
	}
	return file.Data, file.err
}

// reads returns what was recorded, in an order that does not depend on timing.
func (r *reader) reads() []pack.Read {
	slices.SortFunc(r.recorded, func(a, b pack.Read) int { return strings.Compare(a.Ref, b.Ref) })
	return r.recorded
}

// present returns the digests that some refs have now, reading only the files
// that the stat index cannot vouch for. It fails if one is unreadable.
func (r *reader) present(earlier []pack.Read) ([]pack.Read, bool) {
	now := slices.Clone(earlier)
	for i := range now {
		if path, err := r.sources.Resolve(r.from, now[i].Ref); err == nil {
			if digest, ok := r.sources.Known(path); ok {
				now[i].Digest = digest
				continue
			}
		}
		file := r.load(now[i].Ref)
		if now[i].Digest = file.Digest; file.err != nil && !errors.Is(file.err, fs.ErrNotExist) {
			return nil, false
		}
	}
	return now, true
}
