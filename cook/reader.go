package cook

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/internal/engine/source"
	"github.com/packcook/packcook/pack"
)

// A reader is all that one cook sees of the project. It fetches each thing at
// most once and records the digest of those very bytes, so a key always
// describes what was cooked, whatever is edited meanwhile.
type reader struct {
	*Pipeline
	of *Declaration

	mu      sync.Mutex
	answers map[cooked.Read]*answer // by reads with no digest
	// waiting are the reads that the library could not answer yet, with the digests that they once had.
	waiting []cooked.Read
	// unidentified marks a cook that no key can describe, as after a failed read other than of something absent.
	unidentified bool
	private      bool // as in Product

	// cores is set where many more readers than cores wait for the network. They then
	// take turns to digest files, and do not keep the large ones.
	cores        chan struct{}
	droppedLarge bool
}

// An answer is what a read found. One that is not a file has a digest and a path, but no data.
type answer struct {
	source.File
	path     string
	err      error
	once     sync.Once
	recorded bool
}

// fetch answers a read without recording it.
func (r *reader) fetch(read cooked.Read) *answer {
	earlier := read
	read.Digest = pack.Digest{}
	r.mu.Lock()
	found, ok := r.answers[read]
	if !ok {
		if r.answers == nil {
			r.answers = map[cooked.Read]*answer{}
		}
		found = new(answer)
		r.answers[read] = found
	}
	r.mu.Unlock()
	found.once.Do(func() {
		var isFile bool
		if found.path, isFile, found.err = r.locate(read); found.err == nil && read.Kind == cooked.ReadInstalled {
			found.File, found.err = r.sources.Installed(found.path)
		} else if found.err == nil && isFile {
			found.File, found.err = r.sources.Load(found.path)
		} else if found.err == nil {
			found.Digest = r.digestOf(read, found.path)
		}
		if errors.Is(found.err, ErrPending) {
			r.mu.Lock()
			defer r.mu.Unlock()
			r.waiting = append(r.waiting, earlier)
		}
	})
	return found
}

// locate returns the path of the file that a read is of, or else a text that identifies what it is of.
func (r *reader) locate(read cooked.Read) (found string, isFile bool, err error) {
	from := r.of.stored
	if read.Package != (pack.GUID{}) {
		if from, err = r.Library.declaration(read.Package); err != nil {
			return "", false, err
		}
	}
	switch read.Kind {
	case cooked.ReadFile:
		found, err = r.sources.Resolve(from, read.Ref)
		return found, true, err
	case cooked.ReadPackage:
		found, err = r.Library.declaration(pack.MustGUID(read.Ref))
		return found, true, err
	case cooked.ReadShader:
		found, err = r.sources.Shader(read.Ref)
		return found, true, err
	case cooked.ReadInstalled:
		return read.Ref, true, nil
	case cooked.ReadAsset:
		_, err = r.Library.asset(pack.MustGUID(read.Ref))
	case cooked.ReadName:
		found = path.Base(r.of.Path)
	case cooked.ReadLocation:
		found = r.of.Path + "\n" + r.Base
	case cooked.ReadNearbyModule, cooked.ReadModule:
		folder, name, _ := strings.Cut(read.Ref, "\n")
		if read.Kind == cooked.ReadNearbyModule {
			folder = path.Join(path.Dir(from), folder)
		}
		if found, _ = r.sources.Module(folder, name); found == "" {
			err = fs.ErrNotExist
		}
	case cooked.ReadCooker:
		if cooker, ok := r.producers.cookers[read.Ref]; ok {
			return cooker.Identity(), false, nil
		}
		err = fs.ErrNotExist
	}
	return found, false, err
}

func (r *reader) digestOf(read cooked.Read, identity string) pack.Digest {
	if read.Kind == cooked.ReadAsset {
		asset, _ := r.Library.asset(pack.MustGUID(read.Ref))
		return pack.Digest(asset.Outputs[asset.position].Digest)
	}
	return pack.DigestOf([]byte(identity))
}

// read answers a read and makes it part of the key.
func (r *reader) read(read cooked.Read) *answer {
	read.Ref = strings.Clone(read.Ref)
	found := r.fetch(read)
	r.mu.Lock()
	defer r.mu.Unlock()
	found.recorded = true
	r.unidentified = r.unidentified || found.err != nil && !errors.Is(found.err, fs.ErrNotExist)
	return found
}

// reads returns what was recorded, in an order that does not depend on timing.
func (r *reader) reads() (reads []cooked.Read) {
	for read, found := range r.answers {
		if read.Digest = found.Digest; found.recorded {
			reads = append(reads, read)
		}
	}
	slices.SortFunc(reads, cooked.Read.Compare)
	return reads
}

// present returns the digests that some reads have now, reading only the files
// that the stat index cannot vouch for. It fails if one cannot be answered.
func (r *reader) present(earlier []cooked.Read) ([]cooked.Read, bool) {
	now := slices.Clone(earlier)
	for i, read := range earlier {
		if found, isFile, err := r.locate(read); err == nil && isFile {
			if digest, ok := r.sources.Known(found); ok {
				now[i].Digest = digest
				continue
			}
		}
		found := r.digest(read)
		if now[i].Digest = found.Digest; found.err != nil && !errors.Is(found.err, fs.ErrNotExist) {
			return nil, false
		}
	}
	return now, true
}

// digest is fetch for a caller that needs no data.
func (r *reader) digest(read cooked.Read) *answer {
	const largeBytes = 16 << 20
	if r.cores == nil {
		return r.fetch(read)
	}
	r.cores <- struct{}{}
	defer func() { <-r.cores }()
	found := r.fetch(read)
	if read.Digest = (pack.Digest{}); len(found.Data) > largeBytes {
		delete(r.answers, read)
		r.droppedLarge = true
	}
	return found
}
