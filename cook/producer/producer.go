// Package producer is the contract between packcook and the code that makes assets.
//
// A Producer cooks one kind of declaration, and a Cooker compiles one kind of authored payload. Both must be pure
// functions of their Job: whatever they read through it enters the cache key, and they may use no other file, clock,
// environment or network. That is what lets a cached result stand in for a cook on any machine.
package producer

import (
	"context"

	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// A Producer makes the assets of one kind of declaration. Produce is called from many goroutines at once.
type Producer interface {
	// Name is the `importer` of the sidecars that it handles, or pack.SuffixPack or pack.SuffixScript.
	Name() string
	// Version is part of every inputFingerprint. Change it whenever the output changes.
	Version() string
	// Produce returns one asset for each declared GUID, in any order. It fails by returning an error, best a
	// *pack.Diagnostic, or by reporting to the job's Checker, which lets it go on and find more.
	// It should return soon after ctx ends, because a dev server stops a cook whose inputs have changed.
	Produce(ctx context.Context, job *Job) ([]pack.Asset, error)
}

// An Identified producer has code that packcook's own identity does not cover, such as a plugin's.
type Identified interface {
	// Identity changes whenever that code does. It is part of the cache key, and is never shipped.
	Identity() string
}

// A Quick producer knows when a cook takes less time than asking a remote cache for it.
type Quick interface {
	// Quick is given a sidecar's importSettings and the size of its source, or else zeros.
	Quick(importSettings jsondoc.Value, sourceBytes int) bool
}
