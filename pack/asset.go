package pack

import (
	"slices"

	"github.com/packcook/packcook/pack/jsondoc"
)

// An Asset is what a producer makes of one declared GUID.
type Asset struct {
	GUID GUID
	// Name goes into the body if the declaration gives the asset none.
	Name    string
	Payload jsondoc.Value
	// Refs keep their order, since a payload names them by position.
	Refs      []Ref
	Artifacts []Artifact

	// Handles names, as "Component.field", the fields of a scene that hold ref indices.
	Handles []string
	// Lineage is filled in by packcook, when it checks the payload.
	Lineage Lineage
}

// A Ref is an asset that must load before the one that lists it.
type Ref struct {
	GUID GUID
	At   Position
	// Kinds names what the payload takes the asset for, as "a" or "a|b". It is "" where that is not known.
	Kinds string
}

// An Artifact is a binary file that belongs to an asset.
type Artifact struct {
	// Key is the name by which the asset's loader asks for it.
	Key       string
	MediaType string
	Codec     Codec
	// Data is never wrapped in a content encoding.
	Data []byte
	// Compress asks for a zstd wrapper, where the target's loader can remove it.
	Compress bool
	// Stream has the loader hand over the artifact's URL in place of its bytes, as a video needs. Only the Current
	// target has that. Such an artifact is never wrapped.
	Stream bool
}

// A Codec names the format of an artifact's bytes. The zero Codec is left out of the body.
type Codec struct {
	Name, Profile, Version, Container string
}

// A Lineage is a material's part in inheritance. A child and its root may lie in different declarations,
// so they are compared only once all are cooked.
type Lineage struct {
	// Parent is zero for a root.
	Parent GUID
	// Closed marks a root whose descendants may set only its Fields.
	Closed bool
	// Fields are the parameters that a root declares, or the values that a child sets.
	Fields []Field
}

// A Field is a named parameter or value.
type Field struct {
	Name string
	// Shapes is the one shape that a value has, or those that a parameter takes, as "a|b".
	Shapes string
	At     Position
}

// Artifact returns the artifact with the first of the keys that the asset has, or nil.
func (a *Asset) Artifact(keys ...string) *Artifact {
	for _, key := range keys {
		for i := range a.Artifacts {
			if a.Artifacts[i].Key == key {
				return &a.Artifacts[i]
			}
		}
	}
	return nil
}

// AddRef appends a ref, unless the asset has one to that GUID.
func (a *Asset) AddRef(ref Ref) {
	if !slices.ContainsFunc(a.Refs, func(other Ref) bool { return other.GUID == ref.GUID }) {
		a.Refs = append(a.Refs, ref)
	}
}
