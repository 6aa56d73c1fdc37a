package cook

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/packcook/packcook/ddc"
	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/pack"
)

// A step is one declaration's way through a Build.
type step struct {
	declaration *Declaration
	Package
	earlier record // from the last build into this output, or zero
	record  record // for the next; zero unless the result can be reused
	changed bool   // whether record differs from earlier
	cause   string // why it was cooked; "" if it was not
	fetched bool   // whether it came from the remote cache
	notices pack.Diagnostics
	forced  bool // whether it must be cooked, whatever a cache has

	waits    []cooked.Read // assets and parents that it asked for and did not get
	answered bool          // whether it was told that they are absent, and so has a result
	counted  bool          // whether progress has been reported
}

// update brings one declaration's output up to date in the cheapest way: it
// keeps the files that are there, restores them from the local or the remote cache, or cooks.
func (b *build) update(ctx context.Context, s *step) error {
	d := s.declaration
	if s.Package = d.Package; !d.Cookable() {
		return nil
	}
	files, inputs := b.pipeline.newReader(d), d.Inputs
	if b.remote != nil {
		files.cores = b.cores
	}
	var readable bool
	inputs.Closure, readable = files.present(inputs.Closure)
	if s.earlier.manifest == nil {
		s.earlier = b.out.recall(d, inputs)
	}
	cause := b.earlier.changeSince(s.earlier.manifest, inputs, files)
	if s.forced {
		cause, readable = "a rebuild was asked for", false
	}
	if cause == "" && b.out.holds(d.Folder, &s.earlier) {
		s.Manifest, s.record = s.earlier.manifest, s.earlier
		return nil
	}
	s.changed = true
	if readable && len(files.waiting) == 0 {
		if restored, err := b.restore(d, s, inputs, files); restored || err != nil {
			return err
		}
	}
	shared := readable && len(files.waiting) == 0 && b.shares(d, files)
	if shared {
		if product := b.fetch(d, inputs, files); product != nil {
			defer product.Release()
			s.fetched, d.document = true, nil
			return b.keep(s, product)
		}
	}
	if s.waits = files.waiting; len(s.waits) > 0 {
		return nil
	}
	if s.cause = cause; cause == "" {
		s.cause = "its output changed, and the cache has no copy"
	}
	return b.cook(ctx, d, s, files, shared)
}

func (b *build) restore(d *Declaration, s *step, inputs cooked.Inputs, files *reader) (restored bool, err error) {
	stored, r := b.cache.find(inputs, files)
	if stored == nil {
		return false, nil
	}
	defer stored.Close()
	r.placement, err = b.out.place(s, r.manifest, true, stored.CopyFile)
	if errors.Is(err, ddc.ErrInvalid) {
		b.cache.degrade(err)
		return false, nil
	}
	r.path = d.stored
	s.Manifest, s.record, d.document = r.manifest, r, nil
	return true, err
}

func (b *build) cook(ctx context.Context, d *Declaration, s *step, files *reader, shared bool) error {
	b.cores <- struct{}{}
	product, err := b.pipeline.cook(ctx, d, files, false)
	<-b.cores
	if s.waits = files.waiting; len(s.waits) > 0 {
		if product != nil {
			product.Release()
		}
		return context.Cause(ctx)
	} else if err != nil {
		d.report(err, pack.Position{Line: 1, Column: 1})
		return context.Cause(ctx)
	}
	defer product.Release()
	if s.Package, s.notices = product.Package, product.Notices; s.Diagnostics.Blocked() {
		// A plugin that fails does not say what it read.
		if b.remembersFailures && product.identified && d.Imported() && d.Inputs.ProducerIdentity == "" {
			s.record = record{path: d.stored, manifest: product.Manifest}
		}
		return nil
	}
	if err = b.keep(s, product); shared && product.identified && !product.private {
		b.upload(product)
	}
	return err
}

// keep puts a good product into the cache and the output.
func (b *build) keep(s *step, product *Product) error {
	d := s.declaration
	s.Package = product.Package
	var caching sync.WaitGroup
	store := func() { s.record = b.cache.add(product) }
	if product.identified && b.Jobs > 1 && slices.ContainsFunc(product.Files, isLarge) {
		caching.Go(store) // one large asset is often the last to finish, with a core idle beside it
	} else if product.identified {
		store()
	}
	placed, err := b.out.place(s, product.Manifest, product.identified, writerOf(product.Files))
	caching.Wait()
	s.record.path, s.record.placement = d.stored, placed
	return err
}

func isLarge(file pack.File) bool { return file.Size > segmentBytes }
