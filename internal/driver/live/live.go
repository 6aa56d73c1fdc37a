// Package live is the driver of a dev server. It makes one pass after another over a project, into a scope of the
// project's DDC. Each pass proposes a generation, which nobody may see until it is committed.
//
// A pass may be interrupted at any time, and little is lost by that. The declarations that it has finished are
// remembered, and its running cooks go on. The next pass takes up each of those whose inputs are still the same, and
// stops the others.
package live

import (
	"context"
	"slices"
	"time"

	"github.com/packcook/packcook/cook/config"
	"github.com/packcook/packcook/ddc"
	"github.com/packcook/packcook/internal/engine/action"
	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/internal/engine/pass"
	"github.com/packcook/packcook/internal/engine/source"
	"github.com/packcook/packcook/pack"
)

type (
	step   = pass.Step[placement]
	record = pass.Record[placement]
)

// A Live cooks one project again and again. Close it after use.
// Its methods are for one goroutine at a time, but for Backlog, which is for any.
type Live struct {
	// OnDemand leaves sidecars and cooked Packs alone until they are asked for, or another cook reads them.
	OnDemand bool
	// Observe, if set, is told the name of each file that a result depends on. Calls may be concurrent.
	Observe func(name string)

	resources pass.Resources
	scope     *scope
	cooks     cooks

	sources *source.Index
	// records has the last result of each declaration, by its path as stored.
	records map[string]record
	// wanted has the assets that are no longer deferred.
	wanted map[pack.GUID]bool
	// accepted is the generation that was committed last.
	accepted []published
}

// Open takes its caches and its memory budget from options. The context bounds its transfers.
func Open(ctx context.Context, options config.Options, projectDDCRoot, scopeID string) (*Live, error) {
	options, err := options.WithDefaults()
	if err != nil {
		return nil, err
	}
	l := &Live{sources: new(source.Index), wanted: map[pack.GUID]bool{}}
	if l.resources, err = pass.OpenResources(ctx, options, true); err != nil {
		return nil, err
	}
	if l.scope, err = openScope(l.resources.Cache, projectDDCRoot, scopeID); err != nil {
		l.resources.Cache.Close()
		return nil, err
	}
	// What an earlier server had cooked was asked for, and costs nothing to keep.
	for _, warm := range l.scope.warm {
		l.wanted[warm.Manifest.Assets[0].GUID] = true
	}
	return l, nil
}

// Close stops the running cooks, discards what is not committed, and releases the leases.
func (l *Live) Close() error {
	l.StopCooks()
	l.resources.Cache.Close()
	return l.scope.close()
}

// StopCooks ends the cooks that an interrupted pass has left running. Call it before their producers are closed.
func (l *Live) StopCooks() {
	l.cooks.stopUnless(func(string) bool { return false })
	l.cooks.goroutines.Wait()
}

// A Demand names assets whose declarations are to be cooked.
type Demand struct {
	// Import ends their deferral. Rebuild also runs their producers, whatever a cache has.
	Import, Rebuild []pack.GUID
}

// Cook brings the project up to date. An error means that it could not run, or that ctx ended.
//
// A save during a pass can leave two declarations with different contents of one file. The pass is then made again,
// so that no page sees such a mix. Only a file that never stops changing wears out the tries.
func (l *Live) Cook(ctx context.Context, options config.Options, demand Demand) (*Proposal, error) {
	const mostTries = 16
	var cooks []pass.Explanation
	for try := 1; ; try++ {
		proposal, err := l.evaluate(ctx, options, demand, l.isDeferred)
		l.sources = l.sources.Next(err == nil)
		if err != nil {
			return nil, err
		}
		l.cooks.stopUnless(func(string) bool { return false })
		cooks = append(cooks, proposal.Cooked...)
		if !proposal.torn || try == mostTries {
			proposal.Cooked = cooks
			return proposal, nil
		}
		demand.Rebuild = nil
	}
}

// CookOnly brings just the declarations of some assets up to date, and proposes them with the rest of the accepted
// generation. It waits for no other cook, unless they read its assets. The proposal is nil if that is not a working
// generation, so that only a whole pass can tell what became of the assets.
func (l *Live) CookOnly(
	ctx context.Context, options config.Options, demand Demand, guids []pack.GUID,
) (*Proposal, error) {
	isOther := func(s *step) bool { return !mayDeclare(s, guids) || l.isDeferred(s) }
	proposal, err := l.evaluate(ctx, options, demand, isOther)
	l.sources = l.sources.Next(false)
	if err != nil {
		return nil, err
	}
	return proposal.Only(guids), nil
}

func (l *Live) evaluate(
	ctx context.Context, options config.Options, demand Demand, isDeferred func(*step) bool,
) (*Proposal, error) {
	options, err := options.WithDefaults()
	if err != nil {
		return nil, err
	}
	options.Host.Scope = "" // A dev server binds each body as it sends it.
	if err := l.scope.reset(); err != nil {
		return nil, err
	}
	l.resources.Cache.BeginPass()
	defer l.resources.Cache.EndPass(options.BuildCacheSize, l.keysInUse)
	project, err := source.Open(options.Project, options.Roots, options.Aliases, l.sources)
	if err != nil {
		return nil, err
	}
	project.Ignore(options.Host.Ignores)
	project.Observe(l.Observe)
	paths, scanned := project.Scan(options.Target)
	run, err := pass.New(driver{scope: l.scope, cooks: &l.cooks, records: l.records}, project, options, l.resources)
	if err != nil {
		return nil, err
	}
	if err := run.Declare(ctx, paths); err != nil {
		return nil, err
	}
	l.plan(run.Steps, demand, isDeferred)
	err = run.Evaluate(ctx)
	l.remember(run.Steps)
	if err != nil {
		return nil, err
	}
	return l.propose(run, options, scanned), nil
}

// plan says which steps to run and how, and stops the running cooks of declarations that are gone.
func (l *Live) plan(steps []*step, demand Demand, isDeferred func(*step) bool) {
	for _, guid := range slices.Concat(demand.Import, demand.Rebuild) {
		l.wanted[guid] = true
	}
	running := l.cooks.paths()
	for _, s := range steps {
		s.Forced = mayDeclare(s, demand.Rebuild)
		s.Deferred = isDeferred(s)
		// A cook whose inputs have changed is stopped only when its step has run, so those steps go first.
		s.Urgent = running[s.Subject.Stored]
		delete(running, s.Subject.Stored)
	}
	l.cooks.stopUnless(func(path string) bool { return !running[path] })
}

// isDeferred reports whether a declaration is left until it is asked for.
func (l *Live) isDeferred(s *step) bool {
	isCooked := func(asset pack.Declared) bool { return asset.Cooked }
	isWanted := func(asset pack.Declared) bool { return l.wanted[asset.GUID] }
	canWait := l.OnDemand && !s.Scripted() && slices.ContainsFunc(s.Assets, isCooked)
	return canWait && !slices.ContainsFunc(s.Assets, isWanted)
}

// mayDeclare also looks at the step's last cook, which is all that tells what a script makes.
func mayDeclare(s *step, guids []pack.GUID) bool {
	return declaresAny(s.Subject.Manifest, guids) || declaresAny(s.Earlier.Manifest, guids)
}

func declaresAny(manifest *cooked.Manifest, guids []pack.GUID) bool {
	isNamed := func(asset pack.Declared) bool { return slices.Contains(guids, asset.GUID) }
	return manifest != nil && len(guids) > 0 && slices.ContainsFunc(manifest.Assets, isNamed)
}

// remember keeps each step's result for the next pass.
func (l *Live) remember(steps []*step) {
	l.records = make(map[string]record, len(steps))
	for _, s := range steps {
		latest := s.Latest()
		// A failed import is not tried again until its files change. A plugin that fails does not say what it read.
		if s.Keyed && s.Diagnostics.Blocked() && s.Imported() && s.Inputs.ProducerIdentity == "" {
			latest = record{}
			latest.Manifest = s.Manifest
		}
		if latest.Manifest != nil {
			l.records[s.Subject.Stored] = latest
		}
	}
}

// keysInUse returns the keys of the build cache's entries that the project has now.
func (l *Live) keysInUse() []ddc.Key {
	keys := make([]ddc.Key, 0, len(l.records))
	for _, r := range l.records {
		keys = append(keys, r.Key)
	}
	return keys
}

// A Backlog is the cooks that are under way, or that have ended while no pass was waiting for them.
type Backlog struct {
	Count int
	// Slow has the assets of those that started long ago, as far as they are known, and AnySlow says that there is one.
	Slow    map[pack.GUID]bool
	AnySlow bool
}

// Backlog tells what a pass is waiting for. A cook is slow if it started at least this long ago.
func (l *Live) Backlog(slowAfter time.Duration) Backlog { return l.cooks.backlog(slowAfter) }

// A driver implements pass.Driver for one pass.
type driver struct {
	*scope
	cooks   *cooks
	records map[string]record
}

func (d driver) Recall(path string) record { return d.records[path] }

func (d driver) Cook(ctx context.Context, attempt pass.Attempt) (*action.Product, error) {
	return d.cooks.cook(ctx, attempt, d.records[attempt.Subject.Stored].Manifest)
}

// Settled stops a running cook that the step turned out not to need, as when an edit is undone.
func (d driver) Settled(s *step) { d.cooks.stop(s.Subject.Stored) }
