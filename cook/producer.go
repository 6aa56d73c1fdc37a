package cook

import (
	"context"
	"errors"

	"github.com/packcook/packcook/pack"
)

// A Producer makes the assets of one kind of declaration. It must be a pure
// function of its Job: it may use no other file, clock, environment or network.
// Produce is called from many goroutines at once.
type Producer interface {
	// Name is the `importer` of the sidecars that it handles, or pack.SuffixPack or pack.SuffixScript.
	Name() string
	// Version is part of every inputFingerprint. Change it whenever the output changes.
	Version() string
	// Produce returns one asset for each declared GUID, in any order. It fails
	// by returning an error, best a *pack.Diagnostic, or by reporting to the
	// job's Checker, which lets it go on and find more.
	Produce(ctx context.Context, job *Job) ([]pack.Asset, error)
}

// An Identified producer has code that packcook's own identity does not cover, such as a plugin's.
type Identified interface {
	// Identity changes whenever that code does. It is part of the cache key, and is never shipped.
	Identity() string
}

// A Transient error is one that a second try might not repeat, such as a time-out. Under Bazel it fails its own action.
type Transient struct{ error }

// Transiently marks an error as Transient.
func Transiently(err error) error { return Transient{err} }

func (t Transient) Unwrap() error { return t.error }

// Retryable reports whether an error says nothing about the content. A producer must return such an error as it is.
func Retryable(err error) bool {
	_, transient := errors.AsType[Transient](err)
	return transient || errors.Is(err, ErrPending) || errors.Is(err, context.Canceled)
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
	// Compressible says that the setting compressionMode applies to it. Settings is then not nil.
	Compressible bool
	// Files are the refs that a cook of it may Read.
	Files []string
	// Explore says that its settings may name more, which a job that is Exploring reads.
	Explore bool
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
