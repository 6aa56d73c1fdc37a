// Package sidecar writes and refreshes the .meta.json files of source files. It is the only part of packcook that
// writes among a project's sources.
//
// A GUID cannot be made again, so a sidecar is replaced in one step or not at all. Only the parts of its text that
// must change are edited, and a sidecar that fits its source is not touched.
package sidecar

import (
	"context"
	"errors"
	"runtime"
	"slices"

	"github.com/packcook/packcook/cook/config"
	"github.com/packcook/packcook/internal/author/usage"
	"github.com/packcook/packcook/internal/engine/source"
	"github.com/packcook/packcook/internal/sys/parallel"
	"github.com/packcook/packcook/pack"
)

// Options describe one Import.
type Options struct {
	// Project gives the folder, roots, aliases and producers.
	Project config.Options
	// Paths are absolute: source files, sidecars, and folders of them.
	Paths []string
	// Check reports what would change as faults, and writes nothing.
	Check bool
	// Compress sets compressionMode to auto wherever it applies and is not set.
	Compress bool
	// FindBindings, if set, tells how materials bind textures. It is called at most once, and only if it is needed.
	FindBindings func(context.Context) (map[pack.GUID][]usage.Binding, error)
}

// A Status says what a sidecar needed.
type Status string

// The statuses.
const (
	Created   Status = "created"
	Updated   Status = "updated"
	Unchanged Status = "unchanged"
)

// A Change is what Import did, or with Check would do, for one source.
type Change struct {
	Source  string `json:"source"`
	Sidecar string `json:"sidecar"`
	Status  Status `json:"status"`
	// Added and Removed are the source keys of the objects that got a new GUID, and of those whose GUID was dropped.
	Added   []string `json:"added,omitempty"`
	Renamed []Rename `json:"renamed,omitempty"`
	Removed []string `json:"removed,omitempty"`
	// Texture is the use that a loose image was given.
	Texture *usage.Decision `json:"texture,omitempty"`
}

// A Rename is an object that kept its GUID under a new source key.
type Rename struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// Import brings the sidecars of the paths up to date. A source that fails leaves its sidecar alone and stops no other.
func Import(ctx context.Context, options Options) ([]Change, pack.Diagnostics, error) {
	project, err := source.Open(options.Project.Project, options.Paths, options.Project.Aliases, new(source.Index))
	if fault, ok := errors.AsType[*pack.Diagnostic](err); ok {
		fault.Hint = "correct the path"
		return nil, nil, fault
	}
	items, diagnostics := find(project, options.Project)
	err = parallel.Do(ctx, runtime.GOMAXPROCS(0), len(items), func(i int) { items[i].inspect(project) })
	if err != nil {
		return nil, nil, err
	}
	items = withoutParts(items)
	if err := decideUses(ctx, project, items, options); err != nil {
		return nil, nil, err
	}
	var changes []Change
	for _, it := range items {
		if !it.diagnostics.Blocked() {
			it.plan(options.Compress)
			it.apply(project, options.Check)
			changes = append(changes, it.change)
		}
		diagnostics = append(diagnostics, it.diagnostics...)
	}
	return changes, diagnostics.Sorted(), nil
}

// withoutParts leaves out the new sources that are part of another, unless the user named them. An image that a model
// refers to ships inside that model, so a sidecar of its own would ship it twice.
func withoutParts(items []*item) []*item {
	isPart := map[string]bool{}
	for _, it := range items {
		for _, name := range it.parts {
			isPart[name] = true
		}
	}
	return slices.DeleteFunc(items, func(it *item) bool { return it.existing == nil && !it.named && isPart[it.source] })
}
