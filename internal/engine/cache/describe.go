package cache

import (
	"github.com/packcook/packcook/ddc"
	"github.com/packcook/packcook/internal/engine/cooked"
)

// A Description is an entry of the build cache, as a person wants to see it.
type Description struct {
	Key              ddc.Key      `json:"key"`
	InputFingerprint string       `json:"inputFingerprint"`
	Ingredients      []Ingredient `json:"ingredients"`
	Assets           []string     `json:"assets"`
	Bytes            int64        `json:"bytes"`
}

// An Ingredient is one part of a key.
type Ingredient struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Describe reads an entry that a build of this release stored. It returns false for any other.
func Describe(key ddc.Key, stored *ddc.Stored) (Description, bool) {
	var manifest cooked.Manifest
	if manifest.UnmarshalBinary(stored.Manifest) != nil {
		return Description{Key: key}, false
	}
	inputs := manifest.Inputs
	cached := Description{Key: key, InputFingerprint: manifest.Fingerprint.String(), Ingredients: []Ingredient{
		{"target", string(inputs.Target)}, {"producer", inputs.ProducerVersion}, {"declaration", inputs.Declaration.String()},
	}}
	if inputs.ProducerIdentity != "" {
		cached.Ingredients = append(cached.Ingredients, Ingredient{"producer's code", inputs.ProducerIdentity})
	}
	for _, reads := range [][]cooked.Read{inputs.Closure, inputs.Reads} {
		for _, read := range reads {
			value := "absent"
			if !read.Absent() {
				value = read.Digest.String()
			}
			cached.Ingredients = append(cached.Ingredients, Ingredient{read.String(), value})
		}
	}
	for _, asset := range manifest.Assets {
		cached.Assets = append(cached.Assets, asset.GUID.String())
	}
	for _, file := range stored.Files {
		cached.Bytes += file.Size
	}
	return cached, true
}
