package pack

import (
	"fmt"
	"slices"
	"strings"

	"github.com/packcook/packcook/pack/jsondoc"
)

// An Asset is what a producer makes of one declared GUID.
type Asset struct {
	GUID      GUID
	Name      string // for the body, if the declaration gives none
	Payload   jsondoc.Value
	Refs      []Ref // in order, since payloads index them
	Artifacts []Artifact
	// Handles names, as "Component.field", the fields of a scene that hold ref indices.
	Handles []string
	// Lineage is filled in by the check of the asset's kind.
	Lineage Lineage
}

// A Lineage is an asset's part in inheritance, which only finalize can check,
// because a child and its root may lie in different declarations.
type Lineage struct {
	Parent GUID // zero for a root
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

// Among reports whether a list of the form "a|b" has the given item.
func Among(list, item string) bool {
	for choice := range strings.SplitSeq(list, "|") {
		if choice == item {
			return true
		}
	}
	return false
}

// A Ref is an asset that must load before the one that lists it.
type Ref struct {
	GUID GUID
	At   Position
	// Kinds names what the payload takes the asset for, as "a" or "a|b". It is
	// "" where that is not known.
	Kinds string
}

// An Artifact is a binary file that belongs to an asset.
type Artifact struct {
	Key       string
	MediaType string
	Codec     Codec
	Data      []byte // never wrapped in a content encoding
	// Compress asks for a zstd wrapper, where the target's loader can remove it.
	Compress bool
}

// A Codec names the format of an artifact's bytes. The zero Codec is left out.
type Codec struct {
	Name, Profile, Version, Container string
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

// CheckArtifacts tests the keys and media types of artifacts that a plugin made.
func CheckArtifacts(artifacts []Artifact) error {
	for _, artifact := range artifacts {
		if key := artifact.Key; key == "" || key[0] == '/' || strings.Contains(key, "..") || strings.Contains(key, `\`) {
			return fmt.Errorf("the artifact key %q, which is empty, absolute, or has .. or a backslash", key)
		} else if strings.TrimSpace(artifact.MediaType) == "" {
			return fmt.Errorf("the artifact %q with no mediaType", key)
		}
	}
	return nil
}

// AddRef appends a ref, unless the asset has it.
func (a *Asset) AddRef(ref Ref) {
	if !slices.ContainsFunc(a.Refs, func(other Ref) bool { return other.GUID == ref.GUID }) {
		a.Refs = append(a.Refs, ref)
	}
}
