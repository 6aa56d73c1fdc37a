package cook

import (
	"context"
	"errors"
	"slices"

	"github.com/packcook/packcook/catalog"
	"github.com/packcook/packcook/ddc"
	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/internal/engine/link"
	"github.com/packcook/packcook/pack"
)

// A Live is the driver of a dev server. It cooks one project again and again, into a scope of the project's DDC.
// Its methods are for one goroutine; the Open of its packages is for any. Close it after use.
type Live struct {
	// OnDemand leaves sidecars and cooked Packs alone until they are asked for, or another cook reads them.
	OnDemand bool
	// Observe, if set, is told the name of each file that a result depends on. Calls may be concurrent.
	Observe func(name string)

	out      *scopeOutput
	cache    *cache
	remote   *remoteCache
	state    state
	wanted   map[pack.GUID]bool
	accepted []published
}

// A published package is one declaration's part of a generation.
type published struct {
	Package
	held    ddc.Key
	failure pack.Diagnostics
}

// OpenLive takes its caches from options. The context bounds its transfers.
func OpenLive(ctx context.Context, options Options, projectDDCRoot, scopeID string) (l *Live, err error) {
	l = &Live{wanted: map[pack.GUID]bool{}}
	if l.cache, err = openCache(options, true); err != nil {
		return nil, err
	}
	if l.remote, err = openRemote(ctx, options); err != nil {
		return nil, err
	}
	if l.out, err = openScope(l.cache, projectDDCRoot, scopeID); err != nil {
		l.remote.close()
		return nil, err
	}
	for _, r := range l.out.warm {
		l.wanted[r.manifest.Assets[0].GUID] = true
	}
	return l, nil
}

// Close discards what is not committed, and releases the leases.
func (l *Live) Close() error {
	l.remote.close()
	l.cache.close()
	return l.out.close()
}

// A Demand names assets whose declarations are to be cooked.
type Demand struct {
	// Import ends their deferral. Rebuild also runs their producers, whatever a cache has.
	Import, Rebuild []pack.GUID
}

// A Candidate is a generation that nobody may see until its Commit succeeds. The next Cook discards it.
//
// A sidecar whose import fails has rows that say so, and leaves the others authoritative. Any other fault degrades it.
type Candidate struct {
	Result
	Generation link.Generation

	live     *Live
	options  Options
	packages []published
	partial  bool
}

// Cook brings the project up to date. An error means that it could not run.
func (l *Live) Cook(ctx context.Context, options Options, demand Demand) (*Candidate, error) {
	options, err := options.WithDefaults()
	if err == nil {
		err = l.out.reset()
	}
	if err != nil {
		return nil, err
	}
	b, project, err := newBuild(options, &l.state)
	if err != nil {
		return nil, err
	}
	b.cache, b.remote, b.out, b.remembersFailures = l.cache, l.remote, l.out, true
	project.Observe(l.Observe)
	paths, diagnostics := project.Scan(b.Target)
	steps, err := b.declare(ctx, paths)
	if err != nil {
		return nil, err
	}
	imports := make([]bool, len(steps))
	for i, s := range steps {
		imports[i] = s.Imported() && s.declaration.Cookable()
	}
	err = b.updateAll(ctx, l.choose(b, steps, demand))
	if b.cache.flush(); err != nil {
		return nil, err
	}
	l.state.setRecords(l.state.next(steps).records)
	l.state.sources.Renew()

	result, _ := summarise(steps)
	c := &Candidate{Result: *result, live: l, options: options, packages: make([]published, len(steps))}
	for i, s := range steps {
		c.packages[i] = published{Package: s.Package, held: s.record.held}
		if imports[i] && s.Diagnostics.Blocked() {
			c.packages[i].Manifest, c.packages[i].failure = &cooked.Manifest{Declaration: s.declaration.Declaration, Inputs: s.declaration.Inputs}, s.Diagnostics
		} else if len(s.Bodies) > 0 {
			l.wanted[s.Assets[0].GUID] = true
		}
	}
	c.finalize(slices.Concat(diagnostics, result.Diagnostics, b.cache.diagnostics(), b.remote.diagnostics()))
	return c, nil
}

// choose returns the steps to run, and defers the others.
func (l *Live) choose(b *build, steps []*step, demand Demand) (chosen []*step) {
	for _, guid := range slices.Concat(demand.Import, demand.Rebuild) {
		l.wanted[guid] = true
	}
	b.deferred = map[string]*step{}
	for _, s := range steps {
		// What a script makes is known only from its last cook.
		s.forced = declaresAny(s.Manifest, demand.Rebuild) || s.earlier.manifest != nil && declaresAny(s.earlier.manifest, demand.Rebuild)
		if !l.OnDemand || s.Scripted() || !slices.ContainsFunc(s.Assets, func(asset pack.Declared) bool { return asset.Cooked }) ||
			slices.ContainsFunc(s.Assets, func(asset pack.Declared) bool { return l.wanted[asset.GUID] }) {
			chosen = append(chosen, s)
			continue
		}
		for _, asset := range s.Assets {
			b.deferred[asset.GUID.String()] = s
		}
	}
	return chosen
}

func declaresAny(manifest *cooked.Manifest, guids []pack.GUID) bool {
	return len(guids) > 0 && slices.ContainsFunc(manifest.Assets, func(asset pack.Declared) bool { return slices.Contains(guids, asset.GUID) })
}

func (c *Candidate) finalize(diagnostics pack.Diagnostics) {
	packages, lives := make([]Package, len(c.packages)), make([]link.Live, len(c.packages))
	for i, p := range c.packages {
		lives[i] = link.Live{Failure: p.failure.In(p.Path), Open: c.live.out.opener(p.held)}
		packages[i], packages[i].Live = p.Package, &lives[i]
	}
	generation := link.Finalize(packages, linkOptions(c.options), link.ContentCycles)
	c.Generation = generation
	c.Result.Result = catalog.NewResult(generation.Entries, slices.Concat(diagnostics, generation.Diagnostics))
}

// Only returns the accepted generation with just the declarations of some assets as c has them, or nil if there is none.
// That lets a rebuild of one asset through while another is broken.
func (c *Candidate) Only(guids []pack.GUID) *Candidate {
	only := &Candidate{live: c.live, options: c.options, packages: slices.Clone(c.live.accepted), partial: true}
	for i, before := range only.packages {
		if !declaresAny(before.Manifest, guids) {
			continue
		}
		now := slices.IndexFunc(c.packages, func(p published) bool { return p.Path == before.Path })
		if now < 0 {
			return nil
		}
		only.packages[i] = c.packages[now]
	}
	if only.finalize(nil); len(only.packages) == 0 || only.Authority == catalog.Degraded {
		return nil
	}
	return only
}

// Commit makes the entries of an authoritative candidate current, all or none. After an error, cook again.
func (c *Candidate) Commit() error {
	if c.Authority != catalog.Authoritative {
		return errors.New("a degraded generation cannot be committed")
	}
	if c.partial {
		if err := c.live.out.reset(); err != nil {
			return err
		}
	}
	if err := c.live.out.commit(c.packages); err != nil {
		return err
	}
	c.live.accepted = c.packages
	return nil
}

// Discard releases the candidate's leases. What it cooked is kept for the next Cook.
func (c *Candidate) Discard() { _ = c.live.out.reset() } // the next Cook meets any error again

// Tidy deletes superseded entries once they are worth it. Call it after a commit, when nobody waits.
func (c *Candidate) Tidy() {
	l := c.live
	if c.partial || !l.out.collect(c.packages) || l.cache.store == nil {
		return
	}
	inUse := make([]ddc.Key, len(l.state.records))
	for i := range inUse {
		inUse[i] = l.state.records[i].key
	}
	l.cache.write(func() error { return l.cache.store.Trim(c.options.BuildCacheSize, inUse...) })
}
