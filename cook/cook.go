package cook

import (
	"cmp"
	"context"
	"fmt"
	"runtime/debug"

	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/pack"
)

// A Product is the result of one cook. A fault of the content is in its
// manifest's diagnostics, and it then has no files.
type Product struct {
	Package
	Files []pack.File
	// Notices are warnings about this run, which are not cached.
	Notices pack.Diagnostics

	identified bool // whether its inputs are fully known, so that it may be cached
	private    bool // whether its key means nothing to another process
	memory     *reservation
}

// Release gives the product's memory back to the budget. Call it once Files are written.
func (p *Product) Release() {
	p.Files = nil
	p.memory.release()
}

// Cook runs the producer of one declaration. It returns an error only for what
// a second try might not repeat: a crash, a time-out, or the end of ctx.
func (p *Pipeline) Cook(ctx context.Context, d *Declaration) (*Product, error) {
	return p.cook(ctx, d, p.newReader(d), false)
}

func (p *Pipeline) newReader(d *Declaration) *reader {
	return &reader{Pipeline: p, of: d}
}

func (p *Pipeline) cook(ctx context.Context, d *Declaration, files *reader, exploring bool) (product *Product, err error) {
	if d.document == nil && d.Cookable() {
		d = p.Declare(d.stored, nil) // it may have changed since; the cook describes what it read
	}
	manifest, document := *d.Manifest, d.document
	d.document = nil // the checks edit it
	memory := &reservation{budget: p.producers.memory}
	product = &Product{Package: d.Package, memory: memory}
	product.Manifest = &manifest
	if !d.Cookable() {
		return product, nil
	}
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("a crash: %v\n%s", cause, debug.Stack())
		}
		if err = cmp.Or(err, context.Cause(ctx)); err != nil {
			product = nil
			memory.release()
		}
	}()

	checker := &pack.Checker{Code: pack.CodeSourceInvalid, Hint: "correct the declaration or its source", Anchor: cmp.Or(d.SourceAt, pack.Position{Line: 1, Column: 1})}
	env := &environment{reader: files, memory: memory, manifest: &manifest}
	job := &Job{Target: p.target, Document: document, Checker: checker, Exploring: exploring, Environment: env}
	assets, failure := p.produce(ctx, job, files, &manifest)
	switch {
	case producer.Retryable(failure):
		return nil, failure
	case exploring:
		return product, nil
	case failure != nil:
		checker.Add(pack.Diagnose(failure), checker.Anchor)
	}
	assets = p.lower(checker, &manifest, assets)
	manifest.Inputs.Reads, product.Notices = files.reads(), env.notices
	manifest.Fingerprint = manifest.Inputs.Fingerprint()
	product.identified, product.private = !files.unidentified, files.private
	if manifest.Diagnostics = checker.Diagnostics; !manifest.Diagnostics.Blocked() {
		product.Files = manifest.Write(assets, &env.seals, p.producers.Jobs)
	}
	return product, nil
}

func (p *Pipeline) produce(ctx context.Context, job *Job, files *reader, manifest *cooked.Manifest) ([]pack.Asset, error) {
	if manifest.Imported() {
		file := files.fetch(cooked.Read{Ref: manifest.Source})
		if file.err != nil {
			return nil, file.err
		}
		job.Source, manifest.Inputs.Closure = file.Data, []cooked.Read{{Ref: manifest.Source, Digest: file.Digest}}
	}
	return p.producers.byName[manifest.Producer].Produce(ctx, job)
}

// lower puts the produced assets in declared order and checks each for the target.
func (p *Pipeline) lower(checker *pack.Checker, manifest *cooked.Manifest, produced []pack.Asset) []pack.Asset {
	failed := checker.Diagnostics.Blocked()
	fault := func(code pack.Code, guid pack.GUID, at pack.Position, expected, actual string) {
		checker.Add(pack.Fault(code, "GUID "+guid.String(), expected, actual, "make the declared assets match the source; packcook import does that"), at)
	}
	positions := make(map[pack.GUID]int, len(produced))
	for i := range produced {
		positions[produced[i].GUID] = i
	}
	assets, claimed := make([]pack.Asset, len(manifest.Assets)), make(map[pack.GUID]bool, len(produced))
	manifest.Outputs = make([]cooked.Output, len(assets))
	for i := range assets {
		declared := &manifest.Assets[i]
		at, ok := positions[declared.GUID]
		if !ok && !failed {
			fault(pack.CodeImportIncomplete, declared.GUID, declared.At, "a "+declared.Kind+" from the source", "none")
		}
		if !ok || claimed[declared.GUID] { // a repeat is a collision, which the catalog reports
			continue
		}
		assets[i], claimed[declared.GUID] = produced[at], true
		for j := range assets[i].Refs {
			assets[i].Refs[j].At = cmp.Or(assets[i].Refs[j].At, declared.At)
		}
		found := len(checker.Diagnostics)
		kind.Lower(checker, p.target, declared, &assets[i])
		for _, d := range checker.Diagnostics[found:] {
			if assets[i].Payload.Position().Line == 0 { // no position says which asset is meant
				d.Message = cmp.Or(declared.SourceKey, declared.GUID.String()) + ": " + d.Message
			}
		}
		manifest.Outputs[i] = cooked.Output{Refs: assets[i].Refs, Lineage: assets[i].Lineage, Handles: assets[i].Handles}
	}
	for _, asset := range produced {
		if !claimed[asset.GUID] {
			fault(pack.CodeGUIDMismatch, asset.GUID, manifest.ProducerAt, "only declared GUIDs from the producer", "an undeclared one")
		}
	}
	return assets
}
