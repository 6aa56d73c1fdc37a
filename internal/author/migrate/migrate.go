// Package migrate rewrites the declarations of older engine releases into the forms that a target reads.
//
// It edits text, and only the parts that must change, so order, indentation, comments, line ends and a byte order mark
// stay as they were. No GUID changes. A file is replaced in one step or not at all, and a second run finds nothing to
// do. What cannot be rewritten without a guess is reported and left as it is.
package migrate

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"runtime"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/packcook/packcook/cook/config"
	"github.com/packcook/packcook/internal/engine/art"
	"github.com/packcook/packcook/internal/engine/source"
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/internal/sys/disk"
	"github.com/packcook/packcook/internal/sys/parallel"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// Options describe one Run.
type Options struct {
	// Project gives the folder, roots, target and importers.
	Project config.Options
	// Check reports each file that would change as a fault, and writes nothing.
	Check bool
}

// A Change is what Run did, or with Check would do, to one file.
type Change struct {
	File string `json:"file"`
	// Forms counts the old forms that were rewritten, by their names.
	Forms map[string]int `json:"forms"`
}

// A run is one Run.
type run struct {
	Options
	project   *source.Project
	importers art.Importers
}

// A file is one declaration on its way through a run.
type file struct {
	path string
	// root is the declaration as it was read. It is absent for a file that is no JSON.
	root  jsondoc.Value
	forms map[string]int
	// Checker has the faults of this file, without its path.
	pack.Checker
}

// Run migrates the declarations under the roots. A file that fails stops no other.
func Run(ctx context.Context, options Options) ([]Change, pack.Diagnostics, error) {
	settings, err := options.Project.WithDefaults()
	if err != nil {
		return nil, nil, err
	}
	options.Project = settings
	r := &run{Options: options, importers: art.ImportersAmong(settings.Producers)}
	r.project, err = source.Open(settings.Project, settings.Roots, settings.Aliases, new(source.Index))
	if err != nil {
		return nil, nil, err
	}
	paths, diagnostics := r.project.Scan(settings.Target)
	files := make([]*file, len(paths))
	err = parallel.Do(ctx, runtime.GOMAXPROCS(0), len(paths), func(i int) { files[i] = r.migrate(paths[i]) })
	if err != nil {
		return nil, nil, err
	}

	var changes []Change
	for _, f := range files {
		diagnostics = append(diagnostics, f.Diagnostics.In(f.path)...)
		if len(f.forms) > 0 {
			changes = append(changes, Change{File: f.path, Forms: f.forms})
		}
	}
	return changes, slices.Concat(diagnostics.Sorted(), r.advise(files)), nil
}

func (r *run) migrate(path string) *file {
	f := &file{path: path, Checker: pack.Checker{Code: pack.CodeMalformedPack, Hint: "repair it, and migrate again"}}
	suffix := pack.SuffixOf(path)
	if suffix == pack.SuffixScript {
		return f
	}
	if suffix == pack.SuffixSidecar {
		f.Code = pack.CodeMalformedMeta
	}
	mark, text, err := r.read(path)
	if err != nil {
		f.Add(pack.Diagnose(err), pack.Position{})
		return f
	}
	root, ok := f.Parse(text)
	if !ok {
		return f
	}
	f.root = root

	e := newEditor(text)
	if suffix == pack.SuffixSidecar {
		r.migrateSidecar(e, f)
	} else {
		migratePack(e, &f.Checker, r.Project.Target, root)
	}
	if len(e.forms) > 0 && r.save(f, slices.Concat(mark, e.result())) {
		f.forms = e.forms
	}
	return f
}

// migratePack rewrites the assets of a Pack, whether they are listed or keyed.
func migratePack(e *editor, c *pack.Checker, target pack.Target, root jsondoc.Value) {
	migrateAsset := func(asset jsondoc.Value) {
		switch asset.Get("kind").Text() {
		case "material":
			migrateMaterial(e, target, asset.Get("payload"))
		case "scene":
			migrateScene(e, c, target, asset.Get("payload"))
		}
	}
	for _, asset := range root.Get("assets").Items() {
		migrateAsset(asset)
	}
	for _, asset := range root.Get("assets").Members() {
		migrateAsset(asset)
	}
}

var utf8Mark = []byte("\uFEFF")

// read returns a file's byte order mark, and its text with the line ends that it has.
func (r *run) read(path string) (mark, text []byte, err error) {
	// This refuses what a build would, such as a file past the limit of size.
	if _, err := r.project.Load(path); err != nil {
		return nil, nil, err
	}
	stored, err := disk.ReadFile(r.project.Name(path))
	if err != nil {
		return nil, nil, err
	}
	if bytes.HasPrefix(stored, utf8Mark) {
		mark = utf8Mark
	}
	text, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), stored)
	return mark, text, err
}

// save reports whether the file was written or, under Check, would have been.
func (r *run) save(f *file, text []byte) bool {
	if r.Check {
		hint := "run packcook migrate --target " + string(r.Project.Target)
		fault := pack.Fault(diag.MigrationNeeded, "the file", "the forms of this engine", "older ones", hint)
		f.Add(fault.Saying("this declaration has forms of an older engine"), pack.Position{})
		return true
	}
	err := disk.SaveBytes(r.project.Name(f.path), text)
	if err != nil {
		const hint = "free some space or correct the permissions, and migrate again; the file is as it was"
		fault := pack.Fault(diag.MigrationFailed, "the file", "a writable file", err.Error(), hint)
		f.Add(fault.Saying("the file could not be written: %v", cmp.Or(errors.Unwrap(err), err)), pack.Position{})
	}
	return err == nil
}
