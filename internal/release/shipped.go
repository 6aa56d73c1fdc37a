package release

import (
	"context"
	"errors"
	"fmt"

	"github.com/packcook/packcook/cook/config"
	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/format/packfile"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// Lookup returns the asset with a GUID, loaded if its body can be, or nil. It is safe for concurrent use.
func (r *Release) Lookup(guid pack.GUID) *Asset {
	a := r.byGUID[guid]
	if a != nil {
		_ = r.load(a.body) // Shipped and Verify report a body that does not load.
	}
	return a
}

// LoadIntact reads every body that it can, and leaves the assets of the others as their rows have them.
func (r *Release) LoadIntact(ctx context.Context) error { return r.tryLoading(ctx, r.bodies) }

// IsImported reports whether the asset comes from an art file with a sidecar, rather than from a Pack or a script.
func (a *Asset) IsImported() bool { return pack.SuffixOf(a.SourcePath) == "" }

// Payload is that of a loaded asset. Other goroutines may be reading it, so it must not be changed.
func (a *Asset) Payload() jsondoc.Value { return a.content.Get("payload") }

// Codec returns the format of a loaded asset's main artifact, and its media type.
func (a *Asset) Codec() (codec pack.Codec, mediaType string) {
	artifact, _ := packfile.ReadArtifact("", a.mainArtifact(), nil) // Only the bytes can fail, and none are wanted.
	return artifact.Codec, artifact.MediaType
}

// Shipped returns an asset as a loader gets it, with the bytes of its artifacts. It fails unless the asset passes the
// checks of its kind, so the result is fit for kind.Raise. It is safe for concurrent use.
func (r *Release) Shipped(a *Asset) (*pack.Asset, error) {
	if err := r.load(a.body); err != nil {
		return nil, fmt.Errorf("the body of %s cannot be read: %w", a.subject(), err)
	}
	// The checks of the kinds edit a payload, so they get a copy.
	payload, err := jsondoc.Generated(a.Payload().AppendTo(nil))
	if err != nil {
		return nil, fmt.Errorf("%s has no payload", a.subject())
	}
	shipped := &pack.Asset{GUID: a.GUID, Payload: payload}
	for _, ref := range a.Refs {
		shipped.Refs = append(shipped.Refs, pack.Ref{GUID: ref})
	}
	for key, descriptor := range a.content.Get("artifacts").Members() {
		stored, err := r.files.read(a.body.artifactName(descriptor), nil, maxArtifactBytes)
		if err != nil {
			return nil, fmt.Errorf("a file of %s cannot be read: %s", a.subject(), cause(err))
		}
		artifact, err := packfile.ReadArtifact(key, descriptor, stored)
		if err != nil {
			return nil, fmt.Errorf("a file of %s is damaged: %w", a.subject(), err)
		}
		shipped.Artifacts = append(shipped.Artifacts, artifact)
	}
	checker := new(pack.Checker)
	kind.Lower(checker, r.Target, &pack.Declared{GUID: a.GUID, Kind: a.Kind}, shipped)
	if checker.Diagnostics.Blocked() {
		return nil, errors.New(checker.Diagnostics.FirstBlocking().Message)
	}
	return shipped, nil
}

// IndexBytes is the size of the index.
func (r *Release) IndexBytes() int64 { return int64(len(r.index)) }

// Profile is the one that the release was built with, or "".
func (r *Release) Profile() string { return r.comparable(config.Options{}).Profile }
