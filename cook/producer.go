package cook

import (
	"context"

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

// A Lister is a Producer that can name the files it will Read without cooking.
// Bazel needs that, to give a cook its own files and no others.
type Lister interface {
	// List returns refs as Job.Read takes them. It skips whatever is malformed.
	List(document *pack.Document, source []byte) []string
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
}

// Read returns a file named relative to the declaration, and makes it part of
// the cache key. An absent file counts too; its error is an fs.ErrNotExist.
// Do not change the bytes.
func (j *Job) Read(ref string) ([]byte, error) { return j.reader.read(ref) }

// Reserve waits until the job may hold this many bytes in all, and keeps them
// for it until its files are written. Call it before a large allocation.
func (j *Job) Reserve(ctx context.Context, bytes int64) error { return j.memory.resize(ctx, bytes) }
