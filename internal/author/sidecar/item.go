package sidecar

import (
	"bytes"
	"os"
	"path"

	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/author/usage"
	"github.com/packcook/packcook/internal/engine/source"
	"github.com/packcook/packcook/internal/sys/disk"
	"github.com/packcook/packcook/pack"
)

// An item is one source on its way through an import. It is inspected, then planned, then applied.
type item struct {
	// source and sidecar are paths. There is a file at sidecar only if existing is not nil.
	source, sidecar string
	existing        *file
	importer        producer.Importer
	// named says that the user gave this very file, and not a folder that holds it.
	named bool

	outline producer.Outline
	// parts are the paths of the other files that belong to the source.
	parts []string
	// use is set for a loose image whose sidecar is to name another use than it does.
	use *usage.Decision

	change Change
	// text is what the sidecar is to hold, unless it is unchanged.
	text        []byte
	diagnostics pack.Diagnostics
}

func (it *item) report(file string, d *pack.Diagnostic) {
	it.diagnostics = append(it.diagnostics, d.At(file, pack.Position{}))
}

// inspect asks the importer what the source holds.
func (it *item) inspect(project *source.Project) {
	content, err := project.Load(it.source)
	if err == nil {
		it.outline, err = it.importer.Outline(path.Base(it.source), content.Data)
	}
	if err != nil {
		it.report(it.source, pack.Diagnose(err))
		return
	}
	for _, ref := range it.outline.Files {
		if part, err := project.Resolve(it.source, ref); err == nil {
			it.parts = append(it.parts, part)
		}
	}
}

// plan works out the sidecar's text, and writes nothing.
func (it *item) plan(compress bool) {
	it.change = Change{Source: it.source, Sidecar: it.sidecar, Texture: it.use}
	compress = compress && it.outline.Compressible
	if it.existing == nil {
		it.planNew(compress)
	} else {
		it.planRefresh(compress)
	}
}

func (it *item) planNew(compress bool) {
	if compress {
		it.outline.Settings[modeSetting] = "auto"
	}
	subAssets, _ := match(nil, it.outline.SubAssets, &it.change)
	it.change.Status = Created
	it.text = newText(it.importer.Name(), path.Base(it.source), it.outline.Settings, subAssets)
}

func (it *item) planRefresh(compress bool) {
	subAssets, dropped := match(it.existing.subAssets, it.outline.SubAssets, &it.change)
	for _, gone := range dropped {
		it.report(it.sidecar, droppedWarning(gone, path.Base(it.source)))
	}
	var edits []edit
	if it.existing.newSource != "" || !sameSubAssets(subAssets, it.existing.subAssets) {
		edits = it.existing.refresh(subAssets, it.change.Renamed)
	}
	if compress {
		edits = append(edits, it.existing.compress()...)
	}
	edits = append(edits, it.useEdits()...)
	if len(edits) == 0 {
		it.change.Status = Unchanged
		return
	}
	it.change.Status = Updated
	it.text = it.existing.rewrite(edits)
}

func droppedWarning(gone subAsset, sourceName string) *pack.Diagnostic {
	object := gone.Kind + " " + gone.SourceKey
	hint := "if the object was only renamed, give its new sub-asset this GUID"
	return pack.Fault(pack.CodeGUIDDropped, "GUID "+gone.GUID, "its "+object+" in "+sourceName, "none", hint).
		Saying("%s no longer has the %s, so its GUID %s is dropped", sourceName, object, gone.GUID).
		AsWarning()
}

// apply writes the sidecar, or with check reports that it would.
func (it *item) apply(project *source.Project, check bool) {
	if it.change.Status == Unchanged {
		return
	}
	if check {
		it.diagnostics = nil // warnings of what a write would drop are for the run that writes
		it.report(it.source, it.outdated())
		return
	}
	if err := save(project.Name(it.sidecar), it.text); err != nil {
		hint := "free some space or correct the permissions; the old sidecar is intact"
		it.report(it.sidecar, pack.Fault(pack.CodeSidecarWrite, "the sidecar", "a writable file", err.Error(), hint).
			Saying("the sidecar could not be written: %v", err))
	}
}

func (it *item) outdated() *pack.Diagnostic {
	const expected, hint = "a sidecar that fits its source", "run packcook import"
	name := path.Base(it.sidecar)
	if it.change.Status == Created {
		return pack.Fault(pack.CodeSidecarOutdated, name, expected, "none", hint).Saying("this source has no sidecar")
	}
	return pack.Fault(pack.CodeSidecarOutdated, name, expected, "an outdated one", hint).Saying("%s is outdated", name)
}

// save writes a sidecar with the line ends of the one that it replaces.
func save(name string, text []byte) error {
	if old, err := os.ReadFile(name); err == nil && bytes.ContainsRune(old, '\r') {
		text = bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))
	}
	return disk.SaveBytes(name, text)
}
