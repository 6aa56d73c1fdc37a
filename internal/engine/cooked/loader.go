package cooked

import (
	"strings"

	"github.com/packcook/packcook/pack"
)

// A Loader is what a cook writes for: an era of the engine, and the later formats that the game's release of it reads.
type Loader struct {
	Target   pack.Target
	Features pack.LoaderFeatures
}

// NewLoader keeps only the features that can change a cook, so that asking for any other cooks nothing again.
func NewLoader(target pack.Target, features pack.LoaderFeatures) Loader {
	if target != pack.Current {
		return Loader{Target: target}
	}
	return Loader{Target: target, Features: features &^ pack.IndexTables}
}

// Name is the target, with "+" and the name of each feature.
func (l Loader) Name() string {
	if l.Features == 0 {
		return string(l.Target)
	}
	return strings.Join(append([]string{string(l.Target)}, l.Features.Names()...), "+")
}

// ParseLoader reads what Name gives. It passes over any feature that it does not know.
func ParseLoader(name string) Loader {
	target, features, hasFeatures := strings.Cut(name, "+")
	loader := Loader{Target: pack.Target(target)}
	if !hasFeatures {
		return loader
	}
	for part := range strings.SplitSeq(features, "+") {
		feature, _ := pack.ParseLoaderFeatures(part) // An unknown name gives the empty set.
		loader.Features |= feature
	}
	return loader
}
