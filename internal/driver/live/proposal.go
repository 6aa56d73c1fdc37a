package live

import (
	"errors"
	"slices"

	"github.com/packcook/packcook/catalog"
	"github.com/packcook/packcook/cook/config"
	"github.com/packcook/packcook/ddc"
	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/internal/engine/link"
	"github.com/packcook/packcook/internal/engine/pass"
	"github.com/packcook/packcook/pack"
)

// A Proposal is a generation that nobody may see until its Commit succeeds. The next pass discards it.
//
// A sidecar whose import fails has rows that say so, and leaves the others authoritative. Any other fault degrades it.
type Proposal struct {
	link.Generation
	pass.Summary
	// Partial says that it is the accepted generation with only some declarations replaced.
	Partial bool

	// torn says that its declarations have read different contents of one file.
	torn bool

	live      *Live
	options   config.Options
	published []published
}

// A published declaration is one part of a generation.
type published struct {
	link.Declaration
	// entry is the key under which the scope holds its files.
	entry ddc.Key
	// failure says why its import failed. Its manifest is then that of the inventory.
	failure pack.Diagnostics
}

func (l *Live) propose(run *pass.Pass[placement], options config.Options, scanned pack.Diagnostics) *Proposal {
	summary, diagnostics := run.Summarise()
	proposal := &Proposal{Summary: summary, live: l, options: options, published: make([]published, len(run.Steps))}
	proposal.torn = run.Torn()
	for i, s := range run.Steps {
		part := published{Declaration: s.ToLink(), entry: s.Record.Placement.entry}
		subject := s.Subject
		if subject.Imported() && subject.Cookable() && s.Diagnostics.Blocked() {
			part.failure = s.Diagnostics
			part.Manifest = &cooked.Manifest{Declaration: subject.Manifest.Declaration, Inputs: subject.Inputs}
		} else if len(s.Bodies) > 0 {
			// Another cook may have read it. And an asset that moves must not be deferred again, since a page imports
			// no row that has had a publication.
			for _, asset := range s.Assets {
				l.wanted[asset.GUID] = true
			}
		}
		proposal.published[i] = part
	}
	proposal.link(slices.Concat(scanned, diagnostics))
	return proposal
}

// link makes the catalog of the published declarations, and adds the diagnostics of their pass.
func (p *Proposal) link(diagnostics pack.Diagnostics) {
	declarations := make([]link.Declaration, len(p.published))
	lives := make([]link.Live, len(p.published))
	for i, part := range p.published {
		lives[i] = link.Live{Failure: part.failure.In(part.Path), Open: p.live.scope.opener(part.entry)}
		declarations[i] = part.Declaration
		declarations[i].Live = &lives[i]
	}
	options := pass.LinkOptions(p.options)
	options.KeepApart = p.live.OnDemand
	p.Generation = link.Finalize(declarations, options, nil)
	p.Result = catalog.NewResult(p.Entries, slices.Concat(diagnostics, p.Diagnostics))
}

// Only returns the accepted generation with just the declarations of some assets as p has them, or nil if that does
// not work. It lets one asset through while another is broken, or is still cooking.
func (p *Proposal) Only(guids []pack.GUID) *Proposal {
	only := &Proposal{Summary: p.Summary, Partial: true, live: p.live, options: p.options}
	only.published = slices.Clone(p.live.accepted)
	for i, before := range only.published {
		if !declaresAny(before.Manifest, guids) {
			continue
		}
		now := slices.IndexFunc(p.published, func(part published) bool { return part.Path == before.Path })
		if now < 0 {
			return nil
		}
		only.published[i] = p.published[now]
	}
	only.link(nil)
	if len(only.published) == 0 || only.Authority == catalog.Degraded {
		return nil
	}
	return only
}

// Commit makes the entries of an authoritative proposal current, all or none. After an error, cook again.
func (p *Proposal) Commit() error {
	if p.Authority != catalog.Authoritative {
		return errors.New("a degraded generation cannot be committed")
	}
	// The pass may have placed more than a partial generation has, and that must not become current with it.
	if p.Partial {
		if err := p.live.scope.reset(); err != nil {
			return err
		}
	}
	if err := p.live.scope.commit(p.published); err != nil {
		return err
	}
	p.live.accepted = p.published
	return nil
}

// Discard releases the proposal's leases. What it cooked is kept for the next pass.
func (p *Proposal) Discard() {
	_ = p.live.scope.reset() // The next pass meets any error again.
}

// Tidy deletes superseded entries once they are worth it. Call it after a commit, when nobody waits.
func (p *Proposal) Tidy() {
	if !p.Partial {
		p.live.scope.collect(p.published)
	}
}
