package cache

import (
	"slices"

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
	description := Description{
		Key:              key,
		InputFingerprint: manifest.Fingerprint.String(),
		Ingredients:      ingredientsOf(&manifest.Inputs),
	}
	for _, asset := range manifest.Assets {
		description.Assets = append(description.Assets, asset.GUID.String())
	}
	for _, file := range stored.Files {
		description.Bytes += file.Size
	}
	return description, true
}

func ingredientsOf(inputs *cooked.Inputs) []Ingredient {
	ingredients := []Ingredient{
		{Name: "target", Value: inputs.Name()},
		{Name: "producer", Value: inputs.ProducerVersion},
		{Name: "declaration", Value: inputs.Declaration.String()},
	}
	if inputs.ProducerIdentity != "" {
		ingredients = append(ingredients, Ingredient{Name: "producer's code", Value: inputs.ProducerIdentity})
	}
	for _, read := range slices.Concat(inputs.Closure, inputs.Reads) {
		value := "absent"
		if !read.Absent() {
			value = read.Digest.String()
		}
		ingredients = append(ingredients, Ingredient{Name: read.String(), Value: value})
	}
	return ingredients
}
