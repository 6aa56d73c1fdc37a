package action

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/text/unicode/norm"

	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/internal/engine/source"
	"github.com/packcook/packcook/internal/sys/probe"
	"github.com/packcook/packcook/pack"
)

// A Reader is all that one declaration sees of the project. It serves the look-ups that come before a cook, and then
// the cook itself. It fetches each thing at most once, so both see the same bytes.
type Reader struct {
	// Crowded says that many more readers than cores are at work, because they wait for a remote cache.
	Crowded bool

	pipeline *Pipeline
	subject  *Subject
	// others answers the reads that concern other declarations.
	others neighbours
	// claimed says that the reader has a claim to an idle core.
	claimed atomic.Bool

	mu sync.Mutex
	// answers is keyed by reads that have no digest.
	answers map[cooked.Read]*answer
	// uncached says why no key can describe the cook, or is "".
	uncached string
	// private marks a cook whose key means nothing to another process.
	private bool
	// droppedLarge says that a crowded look-up has met a large file.
	droppedLarge bool
}

// An answer is what a read found. One that is not of a file has a digest and a path, but no data.
type answer struct {
	source.File
	path  string
	asset Shelved
	err   error

	once sync.Once
	// recorded is set, under the reader's lock, once the cook has been given the answer.
	recorded bool
}

// NewReader returns a reader for one subject.
func (p *Pipeline) NewReader(subject *Subject, library Library) *Reader {
	return &Reader{pipeline: p, subject: subject, others: neighbours{library: library}}
}

// ReadThrough replaces the library. Call it before the cook.
func (r *Reader) ReadThrough(library Library) { r.others.library = library }

// read answers a read of the cook, and makes it part of the key.
func (r *Reader) read(ctx context.Context, read cooked.Read) *answer {
	read.Ref = strings.Clone(read.Ref) // It may point into a script's large result.
	found := r.fetch(ctx, read)
	r.mu.Lock()
	defer r.mu.Unlock()
	found.recorded = true
	if found.failed() && r.uncached == "" {
		r.uncached = read.String() + " could not be read"
	}
	return found
}

// failed reports whether a read neither found its thing nor found it absent.
func (a *answer) failed() bool { return a.err != nil && !errors.Is(a.err, fs.ErrNotExist) }

// fetch answers a read without recording it.
func (r *Reader) fetch(ctx context.Context, read cooked.Read) *answer {
	read.Digest = pack.Digest{}
	r.mu.Lock()
	found := r.answers[read]
	if found == nil {
		if r.answers == nil {
			r.answers = map[cooked.Read]*answer{}
		}
		found = new(answer)
		r.answers[read] = found
	}
	r.mu.Unlock()
	found.once.Do(func() { r.fill(ctx, read, found) })
	return found
}

func (r *Reader) fill(ctx context.Context, read cooked.Read, found *answer) {
	switch read.Kind {
	case cooked.ReadAsset:
		found.asset, found.err = r.others.asset(ctx, pack.MustGUID(read.Ref), Cooking)
		if found.err == nil {
			found.Digest = found.asset.digest()
		}
	case cooked.ReadProbe:
		found.Digest, found.err = r.pipeline.answer(probe.ParseKey(read.Ref))
	case cooked.ReadMemory:
		found.Digest, found.err = r.pipeline.memoryDigest(ctx, read.Ref)
	default:
		r.fillFromPlace(ctx, read, found)
	}
}

func (r *Reader) fillFromPlace(ctx context.Context, read cooked.Read, found *answer) {
	place, err := r.locate(ctx, read)
	found.path = place.name
	switch {
	case err != nil:
		found.err = err
	case !place.isFile:
		found.Digest = pack.DigestOf([]byte(place.name))
	case read.Kind == cooked.ReadInstalled:
		found.File, found.err = r.pipeline.sources.Installed(place.name)
	default:
		found.File, found.err = r.pipeline.sources.Load(place.name)
		r.pipeline.witness.saw(place.name, found.Digest)
	}
}

// A place is the path of the file that a read is of, or else a text that identifies what it is of.
type place struct {
	name   string
	isFile bool
}

func fileAt(path string, err error) (place, error) { return place{name: path, isFile: true}, err }

// locate finds what a read is of. Assets, and what a plugin has read for itself, have no place.
func (r *Reader) locate(ctx context.Context, read cooked.Read) (place, error) {
	sources := r.pipeline.sources
	from := r.subject.Stored
	if read.Package != (pack.GUID{}) {
		var err error
		if from, err = r.others.declaration(ctx, read.Package, Cooking); err != nil {
			return place{}, err
		}
	}
	switch read.Kind {
	case cooked.ReadFile:
		return fileAt(sources.Resolve(from, read.Ref))
	case cooked.ReadPackage:
		return fileAt(r.others.declaration(ctx, pack.MustGUID(read.Ref), Cooking))
	case cooked.ReadShader:
		return fileAt(sources.Shader(read.Ref))
	case cooked.ReadSought:
		ref, written, _ := strings.Cut(read.Ref, "\n")
		naming, err := sources.Resolve(from, ref)
		if err != nil {
			return place{}, err
		}
		return fileAt(sources.Seek(naming, written))
	case cooked.ReadInstalled:
		return fileAt(read.Ref, nil)
	case cooked.ReadName:
		return place{name: path.Base(r.subject.Path)}, nil
	case cooked.ReadPath:
		return place{name: norm.NFC.String(from)}, nil
	case cooked.ReadLocation:
		return place{name: r.subject.Path + "\n" + r.pipeline.settings.Base}, nil
	case cooked.ReadNearbyModule, cooked.ReadModule:
		folder, name, _ := strings.Cut(read.Ref, "\n")
		if read.Kind == cooked.ReadNearbyModule {
			folder = path.Join(path.Dir(from), folder)
		}
		if found, ok := sources.Module(folder, name); ok {
			return place{name: found}, nil
		}
	case cooked.ReadNearest:
		folder, name, _ := strings.Cut(read.Ref, "\n")
		if found, ok := sources.Nearest(path.Join(path.Dir(from), folder), name); ok {
			return place{name: found}, nil
		}
	case cooked.ReadStandby:
		if standby, ok := r.pipeline.standbys[read.Ref]; ok {
			return place{name: standby.Version() + " " + standby.Identity()}, nil
		}
	case cooked.ReadCooker:
		if cooker, ok := r.pipeline.cookers[read.Ref]; ok {
			return place{name: cooker.Identity()}, nil
		}
	}
	return place{}, fs.ErrNotExist
}

// Recorded returns what the cook has read so far, in an order that does not depend on timing.
// It may be called while the cook runs.
func (r *Reader) Recorded() (reads []cooked.Read) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for read, found := range r.answers {
		if found.recorded {
			read.Digest = found.Digest
			reads = append(reads, read)
		}
	}
	slices.SortFunc(reads, cooked.Read.Compare)
	return reads
}

// doNotCache keeps the first reason that it is given.
func (r *Reader) doNotCache(reason string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.uncached == "" {
		r.uncached = reason
	}
}
