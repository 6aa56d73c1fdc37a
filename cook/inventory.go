package cook

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"path"
	"slices"
	"strconv"
	"sync/atomic"

	"golang.org/x/text/unicode/norm"

	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/internal/engine/link"
	"github.com/packcook/packcook/internal/engine/source"
	"github.com/packcook/packcook/internal/sys/parallel"
	"github.com/packcook/packcook/pack"
)

// keptTextBytes bounds the declarations that stay parsed between the inventory
// and their cooks. The rest are parsed again, so memory does not follow the project.
const keptTextBytes = 8 << 20

// A Declaration is a declaration file as the inventory found it. Its manifest
// has the declared assets, the closure's names, and any faults found so far.
type Declaration struct {
	Package

	stored   string // the path as the file system spells it
	document *pack.Document
	size     int
}

// Cookable reports whether there is a producer to run.
func (d *Declaration) Cookable() bool { return d.Producer != "" && !d.Diagnostics.Blocked() }

// An Inventory is every declaration of a project, before any cook.
type Inventory struct {
	Declarations []*Declaration
	// Collisions are GUIDs and package ids that are declared twice.
	Collisions pack.Diagnostics
}

// Inventory reads the declarations at paths. recall may return the manifest of
// an earlier cook of paths[i]; an unchanged declaration is then not read.
func (p *Pipeline) Inventory(ctx context.Context, paths []string, jobs int, recall func(i int) *cooked.Manifest) (*Inventory, error) {
	inventory := &Inventory{Declarations: make([]*Declaration, len(paths))}
	packages := make([]Package, len(paths))
	var kept atomic.Int64
	err := parallel.Each(ctx, jobs, len(paths), func(i int) error {
		d := p.Declare(paths[i], recall(i))
		if kept.Add(int64(d.size)) > keptTextBytes {
			d.document = nil
		}
		inventory.Declarations[i], packages[i] = d, d.Package
		return nil
	})
	if err != nil {
		return nil, err
	}
	inventory.Collisions = link.Collisions(packages, p.target)
	return inventory, nil
}

// Declare is the inventory of one declaration. earlier may be nil.
func (p *Pipeline) Declare(stored string, earlier *cooked.Manifest) *Declaration {
	at := norm.NFC.String(stored)
	d := &Declaration{stored: stored, Package: Package{Path: at, SourcePath: at, Folder: cooked.Folder(stored), Manifest: new(cooked.Manifest)}}
	d.Inputs.Target = p.target
	if digest, ok := p.sources.Known(stored); ok && earlier != nil && digest == earlier.Inputs.Declaration {
		if d.Declaration, d.Inputs.Declaration = earlier.Declaration, digest; d.Scripted() {
			d.Assets = nil // what a script made last time says nothing about this time
		}
		if pack.SuffixOf(stored) == pack.SuffixScript {
			d.Facts.PackageID = ""
		}
	} else if file, err := p.sources.Load(stored); err != nil {
		d.report(err, pack.Position{Line: 1, Column: 1})
	} else {
		d.document, d.size = pack.ParseDeclaration(path.Base(at), file.Data), len(file.Data)
		d.Declaration, d.Inputs.Declaration, d.Diagnostics = d.document.Declaration, file.Digest, d.document.Diagnostics
	}
	if d.Producer != "" {
		p.findProducer(d)
	}
	if d.Imported() {
		p.findSource(d)
	}
	return d
}

func (d *Declaration) report(err error, at pack.Position) {
	fault := pack.Diagnose(err)
	d.Diagnostics = append(d.Diagnostics, fault.At(fault.File, cmp.Or(fault.Position, at)))
}

func isImporter(name string) bool { return pack.SuffixOf(name) == "" }

func (p *Pipeline) findProducer(d *Declaration) {
	if found, ok := p.producers.byName[d.Producer]; ok && d.Imported() == isImporter(d.Producer) {
		d.Inputs.ProducerVersion = found.Version()
		if identified, ok := found.(producer.Identified); ok {
			d.Inputs.ProducerIdentity = identified.Identity()
		}
		return
	}
	importers := slices.DeleteFunc(slices.Sorted(maps.Keys(p.producers.byName)), func(name string) bool { return !isImporter(name) })
	d.report(pack.Fault(pack.CodeImporterMissing, "importer", "one of the registered importers, "+pack.Alternatives(importers), strconv.Quote(d.Producer),
		"correct the name, add its plugin to packcook.json, or move the sidecar out of the roots"), d.ProducerAt)
}

func (p *Pipeline) findSource(d *Declaration) {
	d.Inputs.Closure = []cooked.Read{{Ref: d.Source}}
	stored, err := p.sources.Resolve(d.stored, d.Source)
	if err == nil {
		d.SourcePath = norm.NFC.String(stored)
		return
	}
	if missing, ok := errors.AsType[source.MissingError](err); ok && missing.Code == pack.CodeSourceUnreadable {
		missing.Code = pack.CodeOrphanMeta
	}
	d.report(err, d.SourceAt)
}
