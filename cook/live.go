package cook

import (
	"context"
	"io"
	"io/fs"
	"path"
	"slices"

	"github.com/packcook/packcook/internal/driver/live"
	"github.com/packcook/packcook/pack"
)

// A Live cooks one project again and again, into a scope of the project's DDC, as a dev server does.
// Its methods are for one goroutine at a time. Close it after use.
type Live struct {
	// OnDemand leaves sidecars and cooked Packs alone until they are asked for, or another cook reads them.
	OnDemand bool
	// Observe, if set, is told the name of each file that a result depends on. Calls may be concurrent.
	Observe func(name string)

	driver *live.Live
}

// OpenLive takes its caches and its memory budget from options. The context bounds its transfers.
func OpenLive(ctx context.Context, options Options, projectDDCRoot, scopeID string) (*Live, error) {
	driver, err := live.Open(ctx, options, projectDDCRoot, scopeID)
	if err != nil {
		return nil, err
	}
	return &Live{driver: driver}, nil
}

// Close stops the running cooks, discards what is not committed, and releases the leases.
func (l *Live) Close() error { return l.driver.Close() }

// A Demand names assets whose declarations are to be cooked.
type Demand struct {
	// Import ends their deferral. Rebuild also runs their producers, whatever a cache has.
	Import, Rebuild []pack.GUID
}

// Cook brings the project up to date. An error means that it could not run, or that ctx ended.
//
// To answer a change of the files sooner, end ctx and call Cook again. Running cooks go on meanwhile: the next call
// takes up each one whose inputs are still the same, and stops the others.
func (l *Live) Cook(ctx context.Context, options Options, demand Demand) (*Proposal, error) {
	l.driver.OnDemand = l.OnDemand
	l.driver.Observe = l.Observe
	return proposalOf(l.driver.Cook(ctx, options, live.Demand(demand)))
}

// A Proposal is a generation that nobody may see until its Commit succeeds. The next Cook discards it.
//
// A sidecar whose import fails has rows that say so, and leaves the others authoritative. Any other fault degrades it.
type Proposal struct {
	Result

	driver *live.Proposal
}

func proposalOf(driver *live.Proposal, err error) (*Proposal, error) {
	if driver == nil {
		return nil, err
	}
	return &Proposal{Result: newResult(driver.Result, driver.Summary), driver: driver}, nil
}

// Only returns the last committed generation with just the declarations of some assets as p has them, or nil if that
// does not work. It lets a rebuild of one asset through while another is broken.
func (p *Proposal) Only(guids []pack.GUID) *Proposal {
	only, _ := proposalOf(p.driver.Only(guids), nil)
	return only
}

// Commit makes the entries of an authoritative proposal current, all or none. After an error, cook again.
func (p *Proposal) Commit() error { return p.driver.Commit() }

// Discard releases the proposal's leases. What it cooked is kept for the next Cook.
func (p *Proposal) Discard() { p.driver.Discard() }

// Tidy deletes superseded entries once they are worth it. Call it after a commit, when nobody waits.
func (p *Proposal) Tidy() { p.driver.Tidy() }

// Open returns a file of a committed proposal, by the URL that a row or a body gives it.
// It may be called from any goroutine.
func (p *Proposal) Open(url string) (io.ReadSeekCloser, error) {
	isNamed := func(file pack.FileInfo) bool { return file.Name == path.Base(url) }
	for _, declaration := range p.driver.Generation.Declarations {
		if slices.ContainsFunc(declaration.Files, isNamed) {
			return declaration.Live.Open(path.Base(url))
		}
	}
	return nil, fs.ErrNotExist
}
