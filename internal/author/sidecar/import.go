// Package sidecar writes and refreshes the .meta.json files of source files. It
// is the only part of packcook that writes among a project's sources.
package sidecar

import (
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/packcook/packcook/cook"
	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/engine/source"
	"github.com/packcook/packcook/internal/sys/parallel"
	"github.com/packcook/packcook/pack"
)

// Options describe one Import.
type Options struct {
	// Project gives the folder, roots, aliases and producers.
	Project cook.Options
	// Paths are absolute: source files, sidecars, and folders of them.
	Paths []string
	// Check reports what would change as faults, and writes nothing.
	Check bool
	// Compress sets compressionMode to auto wherever it applies and is not set.
	Compress bool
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
	Source  string   `json:"source"`
	Sidecar string   `json:"sidecar"`
	Status  Status   `json:"status"`
	Added   []string `json:"added,omitempty"` // source keys
	Renamed []Rename `json:"renamed,omitempty"`
	Removed []string `json:"removed,omitempty"`
}

// A Rename is an object that kept its GUID under a new source key.
type Rename struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// An item is one source, with its sidecar if it has one.
type item struct {
	source, sidecar string
	existing        *file
	importer        producer.Importer
	named           bool // the user gave this very file

	change      Change
	text        []byte
	files       []string // the other files that belong to the source
	diagnostics pack.Diagnostics
}

// Import brings the sidecars of the paths up to date. A source that fails leaves its sidecar alone and stops no other.
func Import(ctx context.Context, options Options) ([]Change, pack.Diagnostics, error) {
	project, err := source.Open(options.Project.Project, options.Paths, options.Project.Aliases, new(source.Index))
	if fault, ok := errors.AsType[*pack.Diagnostic](err); ok {
		fault.Hint = "correct the path"
		return nil, nil, fault
	}
	items, diagnostics := find(project, options.Project)
	if err := parallel.Each(ctx, runtime.GOMAXPROCS(0), len(items), func(i int) error {
		items[i].plan(project, options.Compress)
		return nil
	}); err != nil {
		return nil, nil, err
	}
	// An image that a model refers to ships inside that model; its own sidecar would ship it twice.
	owned := map[string]bool{}
	for _, it := range items {
		for _, name := range it.files {
			owned[name] = true
		}
	}
	var changes []Change
	for _, it := range items {
		if it.existing == nil && !it.named && owned[it.source] {
			continue
		}
		if !it.diagnostics.Blocked() {
			it.apply(project, options.Check)
			changes = append(changes, it.change)
		}
		diagnostics = append(diagnostics, it.diagnostics...)
	}
	return changes, diagnostics.Sorted(), nil
}

func (it *item) plan(project *source.Project, compress bool) {
	name := path.Base(it.source)
	content, err := project.Load(it.source)
	var outline producer.Outline
	if err == nil {
		outline, err = it.importer.Outline(name, content.Data)
	}
	if err != nil {
		it.diagnostics = append(it.diagnostics, pack.Diagnose(err).At(it.source, pack.Position{}))
		return
	}
	for _, ref := range outline.Files {
		if owned, err := project.Resolve(it.source, ref); err == nil {
			it.files = append(it.files, owned)
		}
	}
	it.change = Change{Source: it.source, Sidecar: it.sidecar, Status: Created}
	compress = compress && outline.Compressible
	if it.existing == nil {
		if compress {
			outline.Settings[modeSetting] = "auto"
		}
		entries, _ := match(nil, outline.SubAssets, &it.change)
		it.text = newText(it.importer.Name(), name, outline.Settings, entries)
		return
	}
	entries, dropped := match(it.existing.entries, outline.SubAssets, &it.change)
	for _, gone := range dropped {
		it.diagnostics = append(it.diagnostics, pack.Fault(pack.CodeGUIDDropped, "GUID "+gone.GUID, "its "+gone.Kind+" "+gone.SourceKey+" in "+name, "none, so it is dropped",
			"if the object was only renamed, give its new entry this GUID").AsWarning().At(it.sidecar, pack.Position{}))
	}
	var edits []edit
	if it.existing.newSource != "" || !sameEntries(entries, it.existing.entries) {
		edits = it.existing.refresh(entries, it.change.Renamed)
	}
	if compress {
		edits = append(edits, it.existing.compress()...)
	}
	if it.change.Status = Unchanged; len(edits) > 0 {
		it.change.Status, it.text = Updated, it.existing.rewrite(edits)
	}
}

func (it *item) apply(project *source.Project, check bool) {
	switch {
	case it.change.Status == Unchanged:
	case check:
		actual := map[Status]string{Created: "none", Updated: "an outdated one"}[it.change.Status]
		it.diagnostics = pack.Diagnostics{pack.Fault(pack.CodeSidecarOutdated, path.Base(it.sidecar), "a sidecar that fits its source", actual, "run packcook import").At(it.source, pack.Position{})}
	default:
		if err := replace(project.Name(it.sidecar), it.text); err != nil {
			it.diagnostics = append(it.diagnostics, pack.Fault(pack.CodeSidecarWrite, "the sidecar", "a writable file", err.Error(),
				"free some space or correct the permissions; the old sidecar is intact").At(it.sidecar, pack.Position{}))
		}
	}
}

// replace writes a file in one step, with the mode and the line ends of the one that it replaces.
// Old GUIDs cannot be made again, so a replacement is synced first.
func replace(name string, text []byte) error {
	name = source.Real(name)
	if old, err := os.ReadFile(name); err == nil && slices.Contains(old, '\r') {
		text = []byte(strings.ReplaceAll(string(text), "\n", "\r\n"))
	}
	temporary := filepath.Join(filepath.Dir(name), ".packcook-"+newGUID())
	out, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	defer os.Remove(temporary)
	_, err = out.Write(text)
	if info, absent := os.Stat(name); absent == nil {
		err = errors.Join(err, out.Chmod(info.Mode()), out.Sync())
	}
	if err = errors.Join(err, out.Close()); err != nil {
		return err
	}
	return os.Rename(temporary, name)
}
