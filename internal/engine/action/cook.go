package action

import (
	"cmp"
	"context"
	"fmt"
	"runtime/debug"

	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/internal/engine/link"
	"github.com/packcook/packcook/internal/engine/policy"
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/pack"
)

// A Product is the result of one cook. A fault of the content is in its manifest's diagnostics, and it then has no
// files.
type Product struct {
	link.Declaration
	Files []pack.File
	// Notices are warnings about this run, which are not cached.
	Notices pack.Diagnostics
	// Uncached says why no key describes the product. It is "" if the product may be cached.
	Uncached string
	// Private says that its key means nothing to another process.
	Private bool
	// Derived has the packageId from which the producer derived each GUID, where it told the engine.
	Derived map[pack.GUID]pack.GUID
	// Memory is the product's share of the budget.
	Memory *Reservation
}

// Release gives the product's memory back to the budget. Call it once Files are written.
func (p *Product) Release() {
	p.Files = nil
	p.Memory.Release()
}

// Cook runs the producer of the reader's subject, once a core is free. It returns an error only for what a second try
// might not repeat: a crash, a time-out, a wait that was refused, or the end of ctx.
func (r *Reader) Cook(ctx context.Context) (*Product, error) { return r.run(ctx, false) }

func (r *Reader) run(ctx context.Context, exploring bool) (*Product, error) {
	pipeline, subject := r.pipeline, r.subject
	pipeline.cores.take()
	defer pipeline.cores.release()
	r.Unclaim()

	document := subject.document.Swap(nil)
	if document == nil && subject.Cookable() {
		// The file may have changed since the inventory. The product describes what is read now.
		subject = pipeline.Declare(subject.Stored, nil)
		document = subject.document.Load()
	}
	product := &Product{Declaration: subject.Declaration, Memory: pipeline.settings.Memory.NewReservation()}
	product.Manifest = new(*subject.Manifest)
	if !subject.Cookable() {
		return product, nil
	}
	r.others.pause = func() func(context.Context) error {
		held := product.Memory.Release()
		pipeline.cores.release()
		return func(ctx context.Context) error {
			// A cook that holds a core may be waiting for memory, so none may wait for a core while it holds memory.
			pipeline.cores.take()
			return product.Memory.Resize(ctx, held)
		}
	}
	defer func() { r.others.pause = nil }()

	err := r.fillProduct(ctx, product, document, exploring)
	if err = cmp.Or(err, context.Cause(ctx)); err != nil {
		product.Release()
		return nil, err
	}
	return product, nil
}

func (r *Reader) fillProduct(
	ctx context.Context, product *Product, document *pack.Document, exploring bool,
) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("a crash: %v\n%s", cause, debug.Stack())
		}
	}()
	settings, manifest := &r.pipeline.settings, product.Manifest
	checker := &pack.Checker{
		Code:   diag.SourceInvalid,
		Hint:   "correct the declaration or its source",
		Anchor: cmp.Or(manifest.SourceAt, startOfFile),
	}
	env := &environment{ctx: ctx, reader: r, product: product}
	job := &producer.Job{
		Target:         settings.Target,
		LoaderFeatures: settings.Features,
		Document:       document,
		Checker:        checker,
		Exploring:      exploring,
		Environment:    env,
	}
	assets, failure := r.produce(ctx, job, manifest)
	switch {
	case producer.Retryable(failure):
		return failure
	case exploring:
		return nil
	case failure != nil:
		checker.Add(pack.Diagnose(failure), checker.Anchor)
	}
	fold := folds(job)
	assets = lower(checker, manifest, assets)
	manifest.Inputs.Reads = r.Recorded()
	manifest.Fingerprint = manifest.Inputs.Fingerprint()
	manifest.Diagnostics = checker.Diagnostics
	policy.Blame(manifest.Diagnostics, manifest.Inputs.Settings)
	product.Uncached, product.Private = r.uncached, r.private
	if !manifest.Diagnostics.Blocked() {
		product.Files = manifest.Write(assets, cooked.WriteOptions{Seals: &env.seals, Jobs: settings.Jobs, Fold: fold})
	}
	return nil
}

// folds reports whether a job's textures and samplers take part in folding. Imported ones do, unless a setting says no.
func folds(job *producer.Job) bool {
	setting := job.Document.Root.Get("importSettings").Get("fold")
	return job.Document.Imported() && (!setting.Exists() || job.Checker.Bool(setting) && setting.True())
}

// produce gives the job its source, and runs its producer.
func (r *Reader) produce(ctx context.Context, job *producer.Job, manifest *cooked.Manifest) ([]pack.Asset, error) {
	if manifest.Imported() {
		file := r.fetch(ctx, cooked.Read{Ref: manifest.Source})
		if file.err != nil {
			return nil, file.err
		}
		job.Source = file.Data
		manifest.Inputs.Closure = []cooked.Read{{Ref: manifest.Source, Digest: file.Digest}}
	}
	return r.runProducer(ctx, manifest.Producer, job)
}
