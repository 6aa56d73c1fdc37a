package action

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
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/internal/format/wording"
	"github.com/packcook/packcook/internal/sys/parallel"
	"github.com/packcook/packcook/pack"
)

// keptTextBytes bounds the declarations that stay parsed between the inventory and their cooks.
// The rest are parsed again, so that memory does not grow with the project.
const keptTextBytes = 8 << 20

var startOfFile = pack.Position{Line: 1, Column: 1}

// A Subject is a declaration that is yet to be cooked, as the inventory found it.
// Its manifest has the declared assets, the names of its closure, and any faults found so far.
type Subject struct {
	link.Declaration
	// Stored is the declaration's path as the file system spells it.
	Stored string

	// document is the parsed file, for as long as it is worth keeping. A cook takes it, because its checks edit it.
	document  atomic.Pointer[pack.Document]
	textBytes int
}

// Cookable reports whether there is a producer to run.
func (s *Subject) Cookable() bool { return s.Producer != "" && !s.Diagnostics.Blocked() }

// Forget frees the parsed file of a subject that needs no cook.
func (s *Subject) Forget() { s.document.Store(nil) }

// Failed returns the declaration with one more fault, for a cook that ended with no result.
func (s *Subject) Failed(err error) link.Declaration {
	manifest := *s.Manifest
	manifest.Diagnostics = append(slices.Clip(manifest.Diagnostics), placed(err, startOfFile))
	failed := s.Declaration
	failed.Manifest = &manifest
	return failed
}

// Inventory declares each of the paths. recall returns the manifest of an earlier cook of paths[i], or nil.
func (p *Pipeline) Inventory(
	ctx context.Context, paths []string, recall func(i int) *cooked.Manifest,
) ([]*Subject, error) {
	subjects := make([]*Subject, len(paths))
	var kept atomic.Int64
	err := parallel.Do(ctx, p.Jobs(), len(paths), func(i int) {
		subjects[i] = p.Declare(paths[i], recall(i))
		if kept.Add(int64(subjects[i].textBytes)) > keptTextBytes {
			subjects[i].Forget()
		}
	})
	return subjects, err
}

// Declare is the inventory of one declaration. Given the manifest of an earlier cook, which may be nil, it does not
// read a file that is unchanged.
func (p *Pipeline) Declare(stored string, earlier *cooked.Manifest) *Subject {
	at := norm.NFC.String(stored)
	s := &Subject{Declaration: link.Declaration{Path: at, SourcePath: at}, Stored: stored}
	s.Manifest = new(cooked.Manifest)
	s.Inputs.Loader = p.settings.Loader
	if digest, ok := p.sources.Known(stored); ok && earlier != nil && digest == earlier.Inputs.Declaration {
		s.recall(earlier)
	} else {
		p.parse(s)
	}
	if s.Scripted() {
		p.witness.saw(stored, s.Inputs.Declaration) // Its instances read it too.
	}
	if s.Producer != "" {
		p.findProducer(s)
	}
	if s.Imported() {
		p.findSource(s)
		p.applyRules(s)
	}
	return s
}

// recall takes from an earlier cook what parsing the same file would give.
func (s *Subject) recall(earlier *cooked.Manifest) {
	s.Manifest.Declaration = earlier.Declaration
	s.OwnSettings = earlier.OwnSettings
	s.Inputs.Declaration = earlier.Inputs.Declaration
	// What a script made last time says nothing about this time, since its helpers may have changed.
	if s.Scripted() {
		s.Assets = nil
	}
	if pack.SuffixOf(s.Stored) == pack.SuffixScript {
		s.Facts.PackageID = ""
	}
}

func (p *Pipeline) parse(s *Subject) {
	file, err := p.sources.Load(s.Stored)
	if err != nil {
		s.report(err, startOfFile)
		return
	}
	document := pack.ParseDeclaration(path.Base(s.Path), file.Data)
	s.document.Store(document)
	s.textBytes = len(file.Data)
	s.Manifest.Declaration = document.Declaration
	if own := document.Root.Get("importSettings"); own.Exists() {
		s.OwnSettings = own.JSON()
	}
	s.Inputs.Declaration = file.Digest
	s.Diagnostics = document.Diagnostics
}

func (s *Subject) report(err error, at pack.Position) {
	s.Diagnostics = append(s.Diagnostics, placed(err, at))
}

// placed words an error, and gives it a position unless it has one.
func placed(err error, at pack.Position) *pack.Diagnostic {
	fault := pack.Diagnose(err)
	return fault.At(fault.File, cmp.Or(fault.Position, at))
}

// isImporter tells the name of an importer from those of the producers of Packs and scripts.
func isImporter(name string) bool { return pack.SuffixOf(name) == "" }

func (p *Pipeline) findProducer(s *Subject) {
	found, ok := p.producers[s.Producer]
	if !ok || s.Imported() != isImporter(s.Producer) {
		s.report(p.noSuchImporter(s.Producer), s.ProducerAt)
		return
	}
	s.Inputs.ProducerVersion = found.Version()
	if identified, ok := found.(producer.Identified); ok {
		s.Inputs.ProducerIdentity = identified.Identity()
	}
}

func (p *Pipeline) noSuchImporter(name string) *pack.Diagnostic {
	names := slices.Sorted(maps.Keys(p.producers))
	importers := wording.Alternatives(slices.DeleteFunc(names, func(name string) bool { return !isImporter(name) }))
	fault := pack.Fault(diag.ImporterMissing, "importer", "one of the registered importers, "+importers,
		strconv.Quote(name), "correct the name, add its plugin to packcook.json, or move the sidecar out of the roots")
	return fault.Saying("there is no importer named %q; it must be %s", name, importers)
}

func (p *Pipeline) findSource(s *Subject) {
	s.Inputs.Closure = []cooked.Read{{Ref: s.Source}}
	stored, err := p.sources.Resolve(s.Stored, s.Source)
	if err == nil {
		s.SourcePath = norm.NFC.String(stored)
		return
	}
	if missing, ok := errors.AsType[source.MissingError](err); ok && missing.Code == diag.SourceUnreadable {
		missing.Code = diag.OrphanMeta
	}
	s.report(err, s.SourceAt)
}
