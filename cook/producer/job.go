package producer

import (
	"context"

	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/authored"
)

// A Job is one declaration being cooked.
type Job struct {
	Target pack.Target
	// LoaderFeatures are the later formats that the job may write. Only pack.Current has any.
	LoaderFeatures pack.LoaderFeatures
	Document       *pack.Document
	// Source is the content of the file that a sidecar describes.
	Source []byte
	// Checker collects the job's faults and warnings.
	Checker *pack.Checker
	// Exploring is set when only the reads matter. The producer should then read what a cook would, but may skip the
	// work and return no assets.
	Exploring bool

	Environment
}

// An Environment is all that a job can reach beyond its own declaration. packcook implements it, and may add methods.
//
// Whatever is read through it becomes part of the cache key, even if it is absent; the error is then an
// fs.ErrNotExist. Its methods are safe for concurrent use. Do not change the bytes that they return.
type Environment interface {
	// Read returns a file that is named relative to the declaration.
	Read(ref string) ([]byte, error)
	// ReadAsset returns another declaration's asset, in the form that a script writes. It waits for that cook.
	ReadAsset(guid pack.GUID) (*authored.Object, error)
	// Name returns the declaration's file name.
	Name() string

	// Share returns the result of a sub-action: from a cache, from another cook that is computing it, or by running it.
	Share(ctx context.Context, action SubAction) (Piece, error)
	// Reserve waits until the job may hold this many bytes in all, and keeps them for it until its files are written.
	// Call it before a large allocation.
	Reserve(ctx context.Context, bytes int64) error
	// Cores is how many cores the build may use. What a producer makes must not depend on it.
	Cores() int

	// DoNotCache marks a result that depends on something which no key describes. --explain gives the reason.
	DoNotCache(reason string)
	// Notice tells of something about this run rather than about the content, so it is not cached.
	Notice(d *pack.Diagnostic)
}

// A SubAction is a pure, costly piece of a cook, such as encoding one texture. It is named by its own content and
// settings, so declarations share it, and so do two exports of one model.
//
// A look-up hashes the inputs, and a miss also stores the result. Work that costs about as much as that is better
// done directly.
type SubAction struct {
	// Name tells this work from any other, and has a version, as "texture/1" does.
	Name string
	// Inputs are everything that the result depends on, besides the target and the loader features.
	Inputs [][]byte
	// Quick says that the work takes less time than fetching its result from a remote cache.
	Quick bool
	// Run does the work. It must not use the job, since other jobs wait for it and a cache may skip it: reserve its
	// memory first, and put any warning into the piece. An error is not shared; each job that asks then runs its own.
	Run func(ctx context.Context) (Piece, error)
}

// A Piece is the result of a sub-action. Jobs share its bytes, so none may change them.
type Piece struct {
	// Facts is whatever the producer needs to know besides the artifacts, in an encoding of its own choice.
	Facts []byte
	// Artifacts are hashed and stored once, however many assets ship them.
	Artifacts []pack.Artifact
}
