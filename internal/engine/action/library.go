package action

import (
	"context"

	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/pack"
)

// A Library is the other declarations, as one declaration can read them. Its methods wait until the answer is known.
// What no declaration has is an fs.ErrNotExist; any other error is retryable. One call may be under way at a time.
type Library interface {
	// Asset returns an asset that another declaration has made.
	Asset(ctx context.Context, guid pack.GUID, purpose Purpose) (Shelved, error)
	// Package returns the path of the declaration that has a packageId.
	Package(ctx context.Context, packageID pack.GUID, purpose Purpose) (string, error)
}

// A Purpose says why a library is asked. Only a cook is sure to need the answer: the other purposes follow a list of
// what some earlier cook read, which may be out of date.
type Purpose int

// The purposes.
const (
	// Cooking is a read by a running producer.
	Cooking Purpose = iota
	// LookingUp completes a cache key.
	LookingUp
	// ExpectingPresent checks the declaration's last result, which is unchanged so far and which found the thing.
	ExpectingPresent
	// ExpectingAbsent is the same for a result that did not find it.
	ExpectingAbsent
)

// A Shelved asset is one that a finished cook has made.
type Shelved struct {
	Manifest *cooked.Manifest
	// Position is the asset's place in the manifest.
	Position int
	// Open returns one of the manifest's files.
	Open func(name string) ([]byte, error)
}

func (s Shelved) digest() pack.Digest { return pack.Digest(s.Manifest.Outputs[s.Position].Digest) }
