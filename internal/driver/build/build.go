// Package build is the driver of `packcook build`. It makes one pass into an output folder, and publishes the
// generation all or nothing: after a failure, a kill or a full disk, the previous one still loads.
//
// What it knew last time is a note in the build cache, so no shipped file holds a time stamp, and a build with no
// change looks only at the stamps of its inputs and outputs.
package build

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"time"

	"github.com/packcook/packcook/catalog"
	"github.com/packcook/packcook/cook/config"
	"github.com/packcook/packcook/ddc"
	"github.com/packcook/packcook/internal/driver/outdir"
	"github.com/packcook/packcook/internal/engine/art"
	"github.com/packcook/packcook/internal/engine/link"
	"github.com/packcook/packcook/internal/engine/pass"
	"github.com/packcook/packcook/internal/engine/source"
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/internal/sys/disk"
	"github.com/packcook/packcook/pack"
)

// Run cooks a project into its output folder. Faults of the content are in the result.
// An error means that the build could not run or finish.
func Run(ctx context.Context, options config.Options) (*pass.Result, error) {
	return runBy(ctx, options, time.Now)
}

// runBy is Run with a clock of the caller's.
func runBy(ctx context.Context, options config.Options, now func() time.Time) (*pass.Result, error) {
	b, err := open(ctx, options)
	if err != nil {
		return nil, err
	}
	b.now = now
	defer b.resources.Cache.Close()
	if err := b.checkOut(); err != nil {
		return nil, err
	}
	dir, err := outdir.Open(ctx, b.options.Out)
	if err != nil {
		return nil, b.failure(ctx, err)
	}
	result, err := b.writeInto(ctx, dir)
	if err = errors.Join(err, dir.Close()); err != nil {
		return nil, b.failure(ctx, err)
	}
	return result, nil
}

// Survey returns what Run would, but leaves the output alone. It cooks only what no cache has.
func Survey(ctx context.Context, options config.Options) (*pass.Result, error) {
	b, err := open(ctx, options)
	if err != nil {
		return nil, err
	}
	defer b.resources.Cache.Close()
	err = b.declare(ctx, survey{driver: driver{earlier: b.earlier, out: b.options.Out}})
	if err == nil {
		err = b.pass.Evaluate(ctx)
	}
	if err != nil {
		return nil, b.failure(ctx, err)
	}
	b.resources.Cache.FinishUploads()
	return b.result(b.link()), nil
}

// A build is one run, from its options to its result.
type build struct {
	options   config.Options
	project   *source.Project
	resources pass.Resources
	// earlier is what the last build into this output knew.
	earlier *state
	// now is the clock by which the files of replaced indexes age.
	now func() time.Time

	pass *pass.Pass[stamps]
	// scanned has the faults of the scan.
	scanned pack.Diagnostics
	audit   *art.Audit
}

func open(ctx context.Context, options config.Options) (*build, error) {
	options, err := options.WithDefaults()
	if err != nil {
		return nil, err
	}
	b := &build{options: options, earlier: new(state)}
	if b.project, err = source.Open(options.Project, options.Roots, options.Aliases, &b.earlier.sources); err != nil {
		return nil, err
	}
	b.project.Ignore(options.Host.Ignores)
	b.project.Observe(options.Host.Observe)
	if b.resources, err = pass.OpenResources(ctx, options, false); err != nil {
		return nil, err
	}
	return b, nil
}

// checkOut refuses an output that the next scan would read as declarations.
func (b *build) checkOut() error {
	out := b.options.Out
	root, overlaps := b.project.Overlaps(filepath.Join(out, pack.AssetsDir), b.options.Target)
	if !overlaps {
		return nil
	}
	fault := pack.Fault(diag.OutputInRoot, "the output "+out, "a folder that no scan enters",
		"its "+pack.AssetsDir+" folder overlapping the root "+root, "choose an --out outside the roots, or one named dist")
	return fault.Saying("the output %s overlaps the root %s, so the next build would read it as declarations", out, root)
}

// failure words an error. Sources and caches never give one, so it is the output's or the context's.
func (b *build) failure(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		fault := pack.Fault(diag.Interrupted, "the build", "to finish", context.Cause(ctx).Error(),
			"run it again; the previous output is intact")
		return errors.Join(fault.Saying("the build was interrupted: %v", context.Cause(ctx)), ctx.Err())
	}
	if fault, worded := errors.AsType[*pack.Diagnostic](err); worded {
		return fault
	}
	expected, remedy := "a writable folder with free space", "free some space or correct the permissions"
	if errors.Is(err, disk.ErrInUse) {
		expected, remedy = "files that can be replaced", "close the file in that program"
	}
	fault := pack.Fault(diag.OutputFailed, "the output "+b.options.Out, expected, err.Error(),
		remedy+", and build again; the previous output is intact")
	return fault.Saying("the output %s could not be written: %v", b.options.Out, err)
}

func (b *build) stateKey() ddc.Key {
	return ddc.NewKey("build state", b.options.Project, b.options.Out)
}

// declare scans the roots while it reads the earlier state, and then takes the inventory.
func (b *build) declare(ctx context.Context, driver pass.Driver[stamps]) error {
	var err error
	if b.pass, err = pass.New(driver, b.project, b.options, b.resources); err != nil {
		return err
	}
	recalled := make(chan struct{})
	go func() {
		defer close(recalled)
		note, otherRelease := b.resources.Cache.ReadNote(b.stateKey())
		if otherRelease {
			b.pass.Unrecalled = "packcook changed"
		}
		if note != nil {
			b.resources.Cache.Degrade(b.earlier.decode(note))
		}
	}()
	var paths []string
	paths, b.scanned = b.project.Scan(b.options.Target)
	b.audit = art.NewAudit(b.project, b.options.Target, art.ImportersAmong(b.options.Producers), paths)
	<-recalled
	return b.pass.Declare(ctx, paths)
}

func (b *build) writeInto(ctx context.Context, dir *outdir.Dir) (*pass.Result, error) {
	out := &folder{driver: driver{earlier: b.earlier, out: b.options.Out}, dir: dir}
	if err := b.declare(ctx, out); err != nil {
		return nil, err
	}
	out.doomed.Store(b.inventoryFailed())
	if err := b.pass.Evaluate(ctx); err != nil {
		return nil, err
	}
	generation := b.link()
	next := b.earlier.next(b.pass.Steps)
	if generation.Authority == catalog.Authoritative && !out.doomed.Load() {
		if err := b.publish(ctx, dir, generation, next); err != nil {
			return nil, err
		}
	}
	b.resources.Cache.FinishUploads()
	b.remember(next)
	return b.result(generation), nil
}

// inventoryFailed reports whether the build is sure to fail before anything is cooked.
func (b *build) inventoryFailed() bool {
	declarations := b.pass.Declarations()
	isBroken := func(d link.Declaration) bool { return d.Diagnostics.Blocked() }
	return b.scanned.Blocked() ||
		slices.ContainsFunc(declarations, isBroken) ||
		link.Collisions(declarations, b.options.Target).Blocked()
}

func (b *build) link() link.Generation {
	return link.Finalize(b.pass.Declarations(), pass.LinkOptions(b.options), nil)
}

// remember saves the state and trims the cache, unless the build has changed nothing.
func (b *build) remember(next *nextState) {
	cache := b.resources.Cache
	if !cache.Keeps() || !next.worthSaving() {
		return
	}
	cache.WriteNote(b.stateKey(), next.size(), next.encode)
	cache.Trim(b.options.BuildCacheSize, next.keys())
}

func (b *build) result(generation link.Generation) *pass.Result {
	summary, diagnostics := b.pass.Summarise()
	diagnostics = slices.Concat(b.scanned, diagnostics, generation.Diagnostics)
	if !diagnostics.Blocked() {
		diagnostics = append(diagnostics, b.audit.Diagnostics()...)
	}
	return &pass.Result{Result: catalog.NewResult(generation.Entries, diagnostics), Summary: summary}
}
