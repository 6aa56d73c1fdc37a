package sidecar

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/pack"
)

// importers are those of a project's producers that can outline a source.
type importers struct {
	byName      map[string]producer.Importer
	byExtension map[string]producer.Importer
}

func importersAmong(producers []producer.Producer) importers {
	found := importers{byName: map[string]producer.Importer{}, byExtension: map[string]producer.Importer{}}
	for _, candidate := range producers {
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

func extensionOf(name string) string { return strings.ToLower(path.Ext(name)) }

// of returns the importer that takes a file, or nil.
func (i importers) of(name string) producer.Importer { return i.byExtension[extensionOf(name)] }

// refuse reports a file that no importer takes.
func (i importers) refuse(name string) *pack.Diagnostic {
	endings := pack.Alternatives(slices.Sorted(maps.Keys(i.byExtension)))
	hint := "convert it to one of these formats"
	return pack.Fault(pack.CodeImporterMissing, "the file", "one that ends in "+endings, path.Base(name), hint).
		Saying("no importer takes this file; its name must end in %s", endings).
		At(name, pack.Position{})
}
