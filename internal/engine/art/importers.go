// Package art knows which files of a project are art, so that none is left out in silence.
//
// It judges by a file's name alone and reads none. A file is art if an importer takes it, or if it is in a well-known
// format that must be converted first.
package art

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/asset/extended"
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/internal/format/wording"
	"github.com/packcook/packcook/pack"
)

// Importers are those of a project's producers that can outline a source.
type Importers struct {
	byName      map[string]producer.Importer
	byExtension map[string]producer.Importer
}

// ImportersAmong picks the importers. Of two for one name or extension, the later holds.
func ImportersAmong(producers []producer.Producer) Importers {
	found := Importers{byName: map[string]producer.Importer{}, byExtension: map[string]producer.Importer{}}
	for _, candidate := range producers {
		if _, standsBy := candidate.(extended.Standby); !standsBy {
			found.dropSurveyor(candidate.Name())
		}
		importer, ok := candidate.(producer.Importer)
		if !ok {
			continue
		}
		found.byName[importer.Name()] = importer
		for _, extension := range importer.Extensions() {
			found.byExtension[extension] = importer
		}
	}
	return found
}

// dropSurveyor removes an importer of FBX, OBJ or the like that a later producer replaces. A plugin for such a format
// has sub-assets of its own choice, so the built-in outline must not rewrite its sidecars.
func (i Importers) dropSurveyor(name string) {
	if YieldsToPlugins(i.byName[name]) {
		delete(i.byName, name)
		maps.DeleteFunc(i.byExtension, func(_ string, each producer.Importer) bool { return each.Name() == name })
	}
}

// YieldsToPlugins reports whether an importer, which may be nil, leaves its files alone where a plugin has its name.
func YieldsToPlugins(importer producer.Importer) bool {
	_, isSurveyor := importer.(extended.Surveyor)
	return isSurveyor
}

func extensionOf(name string) string { return strings.ToLower(path.Ext(name)) }

// Stem returns a path without its extension. A working file and its export usually have the same.
func Stem(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

// Named returns the importer that a sidecar names, or nil.
func (i Importers) Named(name string) producer.Importer { return i.byName[name] }

// Of returns the importer that takes a file, or nil.
func (i Importers) Of(file string) producer.Importer {
	if importer := i.byExtension[extensionOf(file)]; importer != nil {
		return importer
	}
	// An ending may have two dots, as .ui.html does.
	stem := Stem(file)
	return i.byExtension[strings.ToLower(file[len(stem)-len(path.Ext(stem)):])]
}

// IsArt reports whether an importer takes a file, or would take it once it is converted.
func (i Importers) IsArt(file string) bool {
	return i.Of(file) != nil || conversions[extensionOf(file)] != ""
}

// Refuse reports a file that no importer takes, with a way to convert it if its format is a well-known one.
func (i Importers) Refuse(file string) *pack.Diagnostic {
	endings := wording.Alternatives(slices.Sorted(maps.Keys(i.byExtension)))
	name := path.Base(file)
	fault := pack.Fault(diag.ImporterMissing, "the file", "one that ends in "+endings, name, conversionOf(name)).
		At(file, pack.Position{})
	if fault.Hint == "" {
		fault.Hint = "convert it to one of these formats"
		return fault.Saying("no importer takes this file; its name must end in %s", endings)
	}
	return fault.Saying("%s files cannot be imported", extensionOf(name))
}
