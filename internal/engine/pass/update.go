package pass

import (
	"context"
	"errors"
	"io"
	"slices"
	"sync"

	"github.com/packcook/packcook/ddc"
	"github.com/packcook/packcook/internal/engine/action"
	"github.com/packcook/packcook/internal/engine/cache"
	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/pack"
)

// update brings one declaration's output up to date in the cheapest way.
func (p *Pass[P]) update(ctx context.Context, step *Step[P], library action.Library) error {
	if !step.Subject.Cookable() {
		return nil
	}
	defer step.Subject.Forget()
	reader := p.pipeline.NewReader(step.Subject, library)
	reader.Crowded = p.Cache.Shares()
	inputs, readable := reader.Inputs(ctx)
	if step.Earlier.Manifest == nil {
		step.Earlier = p.driver.Discover(&inputs)
	}
	cause := p.changeSinceEarlier(ctx, step, reader, &inputs)
	if cause == "" && p.driver.Holds(step, &step.Earlier) {
		step.Manifest = step.Earlier.Manifest
		step.Record = step.Earlier
		p.uploadStored(ctx, step, reader)
		return nil
	}
	if cause == "" {
		cause = "its output changed, and the cache has no copy"
	}
	step.Changed = true

	present := func(reads []cooked.Read) ([]cooked.Read, bool) { return reader.Present(ctx, reads) }
	cacheable := readable && !step.Forced
	if cacheable {
		restored, err := p.restore(step, inputs, present)
		if restored {
			p.uploadStored(ctx, step, reader)
		}
		if restored || err != nil {
			return err
		}
	}
	attempt := Attempt{Subject: step.Subject, Inputs: inputs, Reader: reader, Library: library, Forced: step.Forced}
	shared := cacheable && p.Cache.Shares() && !reader.Quick(ctx)
	var hit *cache.Hit
	var product *action.Product
	var err error
	if shared {
		hit, product, err = p.fetchOrCook(ctx, attempt)
	} else {
		product, err = p.runCook(ctx, attempt)
	}
	if hit != nil {
		return p.keepFetched(step, hit)
	}
	step.cause = cause
	if err != nil {
		step.Declaration = step.Subject.Failed(err)
		return context.Cause(ctx)
	}
	return p.keepCooked(step, product, shared)
}

// uploadStored gives the remote cache a result that this machine had already, if that is asked for.
func (p *Pass[P]) uploadStored(ctx context.Context, step *Step[P], reader *action.Reader) {
	p.Cache.UploadStored(step.Record.Record, func() bool { return !reader.Quick(ctx) })
}

// changeSinceEarlier says why the driver's last result will not do, or returns "".
func (p *Pass[P]) changeSinceEarlier(
	ctx context.Context, step *Step[P], reader *action.Reader, inputs *cooked.Inputs,
) string {
	switch {
	case step.Forced:
		return "a rebuild was asked for"
	case step.Earlier.Manifest == nil:
		return p.Unrecalled
	case step.Earlier.Manifest.Scope != p.scope:
		return "its scope changed, and the cache has no copy"
	default:
		return reader.ChangeSince(ctx, &step.Earlier.Manifest.Inputs, inputs)
	}
}

// restore copies a result from the build cache to the output, if the cache has it whole.
func (p *Pass[P]) restore(step *Step[P], inputs cooked.Inputs, present cache.Present) (restored bool, err error) {
	stored, record := p.Cache.Find(inputs, present)
	if stored == nil {
		return false, nil
	}
	defer stored.Close()
	placed, placement, err := p.place(step, Placing{Manifest: record.Manifest, Keyed: true, Write: stored.CopyFile})
	if errors.Is(err, ddc.ErrInvalid) {
		p.Cache.Degrade(err)
		return false, nil
	}
	if err != nil {
		return false, err
	}
	step.settle(record, placed, placement)
	return true, nil
}

// keepFetched puts a result of the remote cache into the build cache and the output.
func (p *Pass[P]) keepFetched(step *Step[P], hit *cache.Hit) error {
	product := &action.Product{Declaration: step.Subject.Declaration, Files: hit.Files, Memory: hit.Memory}
	defer product.Release()
	product.Manifest = hit.Cook
	step.fetched = true
	return p.keep(step, product)
}

func (p *Pass[P]) runCook(ctx context.Context, attempt Attempt) (*action.Product, error) {
	if err := context.Cause(ctx); err != nil {
		return nil, err
	}
	return p.driver.Cook(ctx, attempt)
}

// keepCooked gives a step the outcome of its cook, and keeps that if it is good.
func (p *Pass[P]) keepCooked(step *Step[P], product *action.Product, shared bool) error {
	defer product.Release()
	step.Declaration = product.Declaration
	step.Keyed = product.Uncached == ""
	step.notices = product.Notices
	if step.Diagnostics.Blocked() {
		step.derived = product.Derived
		return nil
	}
	if !step.Keyed {
		step.cause = "its result is not cached, because " + product.Uncached
	}
	if err := p.keep(step, product); err != nil {
		return err
	}
	if shared && step.Keyed && !product.Private {
		p.Cache.Upload(product.Manifest, product.Files)
	}
	return nil
}

// keep puts a good product into the build cache and the output.
func (p *Pass[P]) keep(step *Step[P], product *action.Product) error {
	step.Declaration = product.Declaration
	keyed := product.Uncached == ""
	var record cache.Record
	var caching sync.WaitGroup
	add := func() { record = p.Cache.Add(product.Manifest, product.Files) }
	switch {
	case !keyed:
	case product.Private:
		record = cache.Record{Key: p.Cache.Key(&product.Inputs), Manifest: product.Manifest}
	case p.pipeline.Jobs() > 1 && slices.ContainsFunc(product.Files, isLarge):
		caching.Go(add) // One large asset is often the last to finish, with a core idle beside it.
	default:
		add()
	}
	placing := Placing{Manifest: product.Manifest, Keyed: keyed, Write: WriterOf(product.Files)}
	placed, placement, err := p.place(step, placing)
	caching.Wait()
	if err == nil {
		step.settle(record, placed, placement)
	}
	return err
}

func isLarge(file pack.File) bool { return file.Size > 1<<20 }

// WriterOf returns the Write of a Placing for files that are in memory.
func WriterOf(files []pack.File) func(int, io.Writer) error {
	return func(i int, w io.Writer) error {
		_, err := w.Write(files[i].Data)
		return err
	}
}
