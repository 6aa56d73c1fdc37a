// Package sidecar writes and refreshes the .meta.json files of source files. It is the only part of packcook that
// writes among a project's sources.
//
// A GUID stays with its object and never passes to another. Files and objects are followed by their content as well
// as by their names: copies.go tells a copied sidecar from its original, follow.go finds the files that left their
// sidecars behind, and match.go finds the objects within one file. Where the evidence allows two answers, the
// sidecars concerned are reported and left as they are.
//
// A GUID cannot be made again, so a sidecar is replaced in one step or not at all, and none is ever deleted. Only the
// parts of its text that must change are edited, and an edit of the art alone changes none.
package sidecar

import (
	"context"
	"errors"
	"maps"
	"runtime"
	"slices"
	"strings"

	"github.com/packcook/packcook/cook/config"
	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/author/usage"
	"github.com/packcook/packcook/internal/engine/art"
	"github.com/packcook/packcook/internal/engine/source"
	"github.com/packcook/packcook/internal/sys/parallel"
	"github.com/packcook/packcook/pack"
)

// Options describe one Import.
type Options struct {
	// Project gives the folder, roots, aliases and producers. Its build cache and its output tell of the past.
	Project config.Options
	// Paths are absolute: source files, sidecars, and folders of them.
	Paths []string
	// Check reports what would change as faults, and writes nothing.
	Check bool
	// Compress sets compressionMode to auto wherever it applies and is not set.
	Compress bool
	// ByPosition takes an object that neither its name nor its content identifies for the one that was in its place.
	ByPosition bool
	// FindBindings, if set, tells how materials bind textures. It is called at most once, and only if it is needed.
	FindBindings func(context.Context) (map[pack.GUID][]usage.Binding, error)
	// WithPlugins, if set, returns the producers together with those of the project's plugins. It is called at most
	// once, and only if a file is in a format that a plugin may have taken over.
	WithPlugins func(context.Context) ([]producer.Producer, error)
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
	// MovedFrom is where a sidecar was before it followed its source.
	MovedFrom string `json:"movedFrom,omitempty"`
	// CopiedFrom is the sidecar whose GUIDs this one had, before it got its own.
	CopiedFrom string `json:"copiedFrom,omitempty"`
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

// A run is one Import.
type run struct {
	Options
	// project has the paths that were asked for among its roots.
	project   *source.Project
	importers art.Importers
	history   *history

	// wanted holds each file of art and each sidecar that was named, or that lies in a folder that was.
	wanted map[string]bool
	// files are the sidecars that could be read, wanted or not. sidecarAt has the paths of all, by their folded paths.
	files     []*file
	sidecarAt map[string]string
	copies    copies

	items       []*item
	twins       []twin
	diagnostics pack.Diagnostics
}

// Import brings the sidecars of the paths up to date, and returns a Change for each that now is.
// A source that fails keeps its sidecar as it was, and stops no other.
func Import(ctx context.Context, options Options) ([]Change, pack.Diagnostics, error) {
	r, err := open(ctx, options)
	if err != nil {
		return nil, nil, err
	}
	defer r.history.close()

	r.scan()
	if err := r.yieldToPlugins(ctx); err != nil {
		return nil, nil, err
	}
	r.findRenamedPairs()
	r.findCopies()
	untaken := r.collect()
	r.passOverTwins(r.mayHaveLostSidecar)
	err = parallel.Do(ctx, runtime.GOMAXPROCS(0), len(r.items), func(i int) { r.items[i].inspect(r.project) })
	if err != nil {
		return nil, nil, err
	}
	lost := r.follow()
	r.passOverTwins(func(*item) bool { return false })
	r.reportTwins()
	r.reportUntaken(untaken, r.leaveOutParts())
	r.holdBack(lost)
	if err := decideUses(ctx, r.project, r.items, options); err != nil {
		return nil, nil, err
	}
	r.plan()
	if options.Check {
		r.check()
	} else {
		r.write()
		r.history.save(r.files, r.items)
	}
	return r.changes(), r.diagnostics.Sorted(), nil
}

func open(ctx context.Context, options Options) (_ *run, err error) {
	if options.Project, err = options.Project.WithDefaults(); err != nil {
		return nil, err
	}
	r := &run{
		Options:   options,
		importers: art.ImportersAmong(options.Project.Producers),
		wanted:    map[string]bool{},
		sidecarAt: map[string]string{},
	}
	r.project, err = source.Open(options.Project.Project, options.Paths, options.Project.Aliases, new(source.Index))
	if fault, ok := errors.AsType[*pack.Diagnostic](err); ok {
		fault.Hint = "correct the path"
		return nil, fault
	}
	r.history, err = openHistory(ctx, options.Project)
	return r, err
}

// yieldToPlugins leaves a format to a plugin that replaces its importer, whose sidecars would otherwise be rewritten.
func (r *run) yieldToPlugins(ctx context.Context) error {
	isOfFormat := func(name string) bool { return art.YieldsToPlugins(r.importers.Of(name)) }
	namesFormat := func(f *file) bool { return r.isWanted(f) && art.YieldsToPlugins(r.importers.Named(f.importer)) }
	matters := slices.ContainsFunc(slices.Collect(maps.Keys(r.wanted)), isOfFormat) ||
		slices.ContainsFunc(r.files, namesFormat)
	if r.WithPlugins == nil || !matters {
		return nil
	}
	producers, err := r.WithPlugins(ctx)
	if err != nil {
		return err
	}
	r.importers = art.ImportersAmong(producers)
	maps.DeleteFunc(r.wanted, func(name string, _ bool) bool {
		return !isSidecar(name) && !r.importers.IsArt(name) && !r.isNamed(name)
	})
	return nil
}

func (r *run) report(diagnostics ...*pack.Diagnostic) {
	r.diagnostics = append(r.diagnostics, diagnostics...)
}

// dropFailed reports the items that have failed, and goes on without them.
func (r *run) dropFailed() {
	r.items = slices.DeleteFunc(r.items, func(it *item) bool {
		r.report(it.diagnostics...)
		failed := it.diagnostics.Blocked()
		it.diagnostics = nil
		return failed
	})
}

func (r *run) plan() {
	r.dropFailed()
	isRecorded := map[signature]bool{}
	for _, f := range r.files {
		isRecorded[f.recorded.Source] = true
	}
	for _, it := range r.items {
		now := it.signatures.Source
		misleading := it.existing != nil && it.existing.recorded.Source != now && isRecorded[now]
		it.plan(r.Options, misleading)
	}
	r.dropFailed()
	r.refuseOccupied()
}

func (r *run) changes() (changes []Change) {
	for _, it := range r.items {
		changes = append(changes, it.change)
	}
	slices.SortFunc(changes, func(a, b Change) int { return strings.Compare(a.Sidecar, b.Sidecar) })
	return changes
}
