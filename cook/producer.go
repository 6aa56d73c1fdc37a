package cook

import (
	"context"

	"github.com/packcook/packcook/internal/parallel"
	"github.com/packcook/packcook/pack"
)

// A Producer makes the assets of one kind of declaration. It must be a pure
// function of its Job: it may use no other file, clock, environment or network.
// Produce is called from many goroutines at once.
type Producer interface {
	// Name is the `importer` of the sidecars that it handles, or pack.SuffixPack.
	Name() string
	// Version is part of every inputFingerprint. Change it whenever the output changes.
	Version() string
	// Produce returns one asset for each declared GUID, in any order. It fails
	// by returning an error, best a *pack.Diagnostic, or by reporting to the
	// job's Checker, which lets it go on and find more.
	Produce(ctx context.Context, job *Job) ([]pack.Asset, error)
}

// An Importer is a Producer that can say what a source file holds without
// cooking it. That lets `packcook import` write its sidecars, and Bazel give its
// cooks their own files and no others.
type Importer interface {
	Producer
	// Extensions are the lowercase endings of the files that it takes, with their dots.
	Extensions() []string
	// Outline describes a source, which its sidecar refers to as name.
	Outline(name string, source []byte) (Outline, error)
}

// An Outline is what a source file holds.
type Outline struct {
	SubAssets []SubAsset
	// Settings are the importSettings of a new sidecar.
	Settings map[string]any
	// Files are the refs that a cook of it may Read.
	Files []string
}

// A SubAsset is one object of a source.
type SubAsset struct {
	Kind  string
	Index int // among the objects of its kind
	// Key identifies it from one export to the next. A source's only object needs none.
	Key string
	// OtherKeys are keys that it may have had in an earlier export, best first.
	OtherKeys []string
}

// A Job is one declaration being cooked. Read and Reserve are safe for concurrent use.
type Job struct {
	Target   pack.Target
	Document *pack.Document
	// Source is the content of the file that a sidecar describes. Do not change it.
	Source []byte
	// Checker collects the job's faults and warnings.
	Checker *pack.Checker

	reader *reader
	memory *reservation
	jobs   int
}

// Read returns a file named relative to the declaration, and makes it part of
// the cache key. An absent file counts too; its error is an fs.ErrNotExist.
// Do not change the bytes.
func (j *Job) Read(ref string) ([]byte, error) { return j.reader.read(ref) }

// Reserve waits until the job may hold this many bytes in all, and keeps them
// for it until its files are written. Call it before a large allocation.
func (j *Job) Reserve(ctx context.Context, bytes int64) error { return j.memory.resize(ctx, bytes) }

// Each calls work for 0 to count-1, on as many cores as the build may use. It stops early only if ctx ends.
func (j *Job) Each(ctx context.Context, count int, work func(i int)) error {
	return parallel.Each(ctx, j.jobs, count, func(i int) error {
		work(i)
		return nil
	})
}
