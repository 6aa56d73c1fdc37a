package cook

import (
	"context"
	"errors"
	"io"
	"slices"
	"sync/atomic"

	"github.com/packcook/packcook/catalog"
	"github.com/packcook/packcook/ddc"
	"github.com/packcook/packcook/internal/driver/outdir"
	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/internal/engine/link"
	"github.com/packcook/packcook/internal/engine/source"
	"github.com/packcook/packcook/pack"
)

// A Result is what one Build found and did. If its Authority is degraded, the
// output directory is as it was before.
type Result struct {
	catalog.Result
	// Declarations counts all but the sidecars of the shader plugin.
	Declarations int
	// Cached counts those that this machine had already, and Remote those that the remote cache had.
	Cached, Remote int
	// Cooked says why each of the others was cooked, if its producer ran.
	Cooked []Explanation
}

// Build cooks a project into its output directory. Faults of the content are in
// the result. An error means that the build could not run or finish; the
// previous generation then still loads.
func Build(ctx context.Context, options Options) (*Result, error) { return run(ctx, options, true) }

// Survey returns what Build would, but leaves the output alone. It cooks only what no cache has.
func Survey(ctx context.Context, options Options) (*Result, error) { return run(ctx, options, false) }

func run(ctx context.Context, options Options, writes bool) (*Result, error) {
	options, err := options.WithDefaults()
	if err != nil {
		return nil, err
	}
	b, project, err := newBuild(options, new(state))
	if err != nil {
		return nil, err
	}
	if err := checkOut(options, project); err != nil && writes {
		return nil, err
	}
	if b.cache, err = openCache(options, options.RemoteCache != ""); err != nil {
		return nil, err
	}
	defer b.cache.close()
	if b.remote, err = openRemote(ctx, options); err != nil {
		return nil, err
	}
	defer b.remote.close()
	var dir *outdir.Dir
	if writes {
		if dir, err = outdir.Open(ctx, b.Out); err != nil {
			return nil, b.failure(ctx, err)
		}
	}
	result, err := b.run(ctx, project, dir)
	if writes {
		err = errors.Join(err, dir.Close())
	}
	if err != nil {
		return nil, b.failure(ctx, err)
	}
	return result, nil
}

// failure words an error. Sources and the cache never give one, so it is the output's or the context's.
func (b *build) failure(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return errors.Join(pack.Fault(pack.CodeInterrupted, "the build", "to finish", context.Cause(ctx).Error(),
			"run it again; the previous output is intact"), ctx.Err())
	}
	return pack.Fault(pack.CodeOutputFailed, "the output "+b.Out, "a writable folder with free space", err.Error(),
		"free some space or correct the permissions, and build again; the previous output is intact")
}

type build struct {
	Options
	pipeline *Pipeline
	cache    *cache
	remote   *remoteCache  // nil if there is none
	cores    chan struct{} // one for each running cook
	out      output
	earlier  *state
	// deferred are the declarations that are cooked only if another reads them, by the GUIDs of their assets.
	deferred map[string]*step
	// remembersFailures keeps a failed import from being tried again until its files change.
	remembersFailures bool
	// doomed is set once the build is sure to fail, and in a survey. It goes on, to report every fault, but writes no more output.
	doomed atomic.Bool
	done   atomic.Int64
	total  int
}

func newBuild(options Options, earlier *state) (*build, *source.Project, error) {
	project, err := source.Open(options.Project, options.Roots, options.Aliases, &earlier.sources)
	if err != nil {
		return nil, nil, err
	}
	b := &build{Options: options, cores: make(chan struct{}, options.Jobs), earlier: earlier, pipeline: NewPipeline(project.Tree, options.Target, NewProducers(options))}
	b.pipeline.Base = b.Base
	return b, project, nil
}

// declare is the inventory step.
func (b *build) declare(ctx context.Context, paths []string) ([]*step, error) {
	steps, pointers := make([]step, len(paths)), make([]*step, len(paths))
	inventory, err := b.pipeline.Inventory(ctx, paths, b.Jobs, func(i int) *cooked.Manifest {
		steps[i].earlier = b.earlier.recall(paths[i])
		return steps[i].earlier.manifest
	})
	if err != nil {
		return nil, err
	}
	if inventory.Collisions.Blocked() || slices.ContainsFunc(inventory.Declarations, func(d *Declaration) bool { return d.Diagnostics.Blocked() }) {
		b.doomed.Store(true)
	}
	for i, d := range inventory.Declarations {
		steps[i].declaration, steps[i].Package, pointers[i] = d, d.Package, &steps[i]
	}
	b.total = len(steps)
	return pointers, nil
}

// run builds into dir, which is nil in a survey.
func (b *build) run(ctx context.Context, project *source.Project, dir *outdir.Dir) (*Result, error) {
	b.out = directory{dir, b.Out, &b.doomed}
	stateKey := ddc.NewKey("build state", b.Project, b.Out)
	recalled := make(chan struct{})
	go func() {
		b.cache.readState(stateKey, b.earlier)
		close(recalled)
	}()
	paths, diagnostics := project.Scan(b.Target)
	<-recalled

	b.doomed.Store(dir == nil || diagnostics.Blocked())
	steps, err := b.declare(ctx, paths)
	if err == nil {
		err = b.updateAll(ctx, steps)
	}
	b.cache.flush() // even after an interrupt, finished cooks are worth keeping
	if err != nil {
		return nil, err
	}

	result, packages := summarise(steps)
	generation := link.Finalize(packages, linkOptions(b.Options), link.ContentCycles)
	next := b.earlier.next(steps)
	if generation.Authority == catalog.Authoritative && !b.doomed.Load() {
		if next.index, err = b.publish(ctx, dir, generation, steps); err != nil {
			return nil, err
		}
	}
	if dir != nil {
		b.cache.finish(stateKey, next, b.BuildCacheSize)
	}
	result.Result = catalog.NewResult(generation.Entries, slices.Concat(diagnostics, result.Diagnostics, generation.Diagnostics, b.cache.diagnostics(), b.remote.diagnostics()))
	return result, nil
}

func summarise(steps []*step) (*Result, []Package) {
	result, packages := new(Result), make([]Package, len(steps))
	for i, s := range steps {
		packages[i], result.Diagnostics = s.Package, append(result.Diagnostics, s.notices.In(s.Path)...)
		if s.Producer != "" || len(s.Diagnostics) > 0 {
			result.Declarations++
		}
		switch {
		case s.cause != "":
			result.Cooked = append(result.Cooked, Explanation{s.Path, s.cause})
		case s.fetched:
			result.Remote++
		case s.record.manifest != nil:
			result.Cached++
		}
	}
	return result, packages
}

// publish makes a generation live: its files are in place, so the index goes last.
func (b *build) publish(ctx context.Context, dir *outdir.Dir, generation link.Generation, steps []*step) (indexRecord, error) {
	builtins := make([]pack.FileInfo, len(generation.Builtins))
	for i, file := range generation.Builtins {
		builtins[i] = file.FileInfo
	}
	if _, err := dir.Place(link.BuiltinsFolder, builtins, nil, writerOf(generation.Builtins)); err != nil {
		return indexRecord{}, err
	}
	live, ingredients := make([]string, 0, len(steps)), append(make([]string, 0, 1+3*len(steps)), b.Base)
	for _, file := range generation.Builtins {
		live = append(live, link.BuiltinsFolder+"/"+file.Name)
	}
	identified := true
	for _, s := range steps {
		for _, file := range s.Files {
			live = append(live, s.Folder+"/"+file.Name)
		}
		ingredients = append(ingredients, s.record.path, s.SourcePath, string(s.record.key[:]))
		identified = identified && (s.record.manifest != nil || len(s.Assets) == 0)
	}
	index := indexRecord{stamp: b.earlier.index.stamp}
	if identified {
		index.key = ddc.NewKey(ingredients...)
	}
	if err := context.Cause(ctx); err != nil {
		return index, err
	}
	if !identified || index.key != b.earlier.index.key || !dir.IndexIntact(index.stamp) {
		var err error
		if index.stamp, err = dir.ReplaceIndex(func(w io.Writer) error { return catalog.WriteIndex(w, generation.Entries) }); err != nil {
			return index, err
		}
	}
	return index, dir.Prune(live)
}

// A Package is one declaration at its place in a project.
type Package = link.Declaration

func linkOptions(o Options) link.Options {
	return link.Options{Target: o.Target, Base: o.Base, ExternalGUIDs: o.ExternalGUIDs}
}
