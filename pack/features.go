package pack

import (
	"fmt"
	"slices"
	"strings"

	"github.com/packcook/packcook/internal/format/wording"
)

// LoaderFeatures is a set of formats that only the later loaders of the Current target read. A project asks for those
// that its own release of the engine has. The zero set loads in all of them.
type LoaderFeatures int

// The loader features.
const (
	// IndexTables writes each publication once, in a table of the index, and not in every row.
	IndexTables LoaderFeatures = 1 << iota
	// Zstd wraps the artifacts that ask for it.
	Zstd
	// ClipSamples puts the keys of an animation clip into a binary artifact.
	ClipSamples
)

// featureNames are in the order of the bits.
var featureNames = []string{"index-tables", "zstd", "clip-samples"}

// ParseLoaderFeatures reads the names of some features.
func ParseLoaderFeatures(names ...string) (LoaderFeatures, error) {
	var features LoaderFeatures
	for _, name := range names {
		bit := slices.Index(featureNames, name)
		if bit < 0 {
			return 0, fmt.Errorf("unknown loader feature %q: use %s", name, wording.Alternatives(featureNames))
		}
		features |= 1 << bit
	}
	return features, nil
}

// Has reports whether the set holds all of some features.
func (f LoaderFeatures) Has(features LoaderFeatures) bool { return f&features == features }

// Names returns the name of each feature in the set.
func (f LoaderFeatures) Names() []string {
	var names []string
	for bit, name := range featureNames {
		if f.Has(1 << bit) {
			names = append(names, name)
		}
	}
	return names
}

// String returns the names with commas between them, or "none".
func (f LoaderFeatures) String() string {
	if f == 0 {
		return "none"
	}
	return strings.Join(f.Names(), ",")
}

// UnwrapsZstd reports whether the target's loader removes a zstd wrapper, given the features that it has.
func (t Target) UnwrapsZstd(features LoaderFeatures) bool { return t == Studio || features.Has(Zstd) }
