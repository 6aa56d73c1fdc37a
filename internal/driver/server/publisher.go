package server

import (
	"cmp"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/packcook/packcook/catalog"
	"github.com/packcook/packcook/internal/driver/live"
	"github.com/packcook/packcook/internal/engine/link"
	"github.com/packcook/packcook/internal/sys/paths"
	"github.com/packcook/packcook/pack"
)

// A publisher replaces a session's state, and tells the pages and the host what has changed. It is the loop's alone.
type publisher struct {
	*session
	// announced is the catalog as the deltas so far have it.
	announced *link.Snapshot
	// diagnostics are those of the last whole pass, with their host paths.
	diagnostics pack.Diagnostics
	logged      map[pack.Diagnostic]bool
	// batch has the files that have changed since the last change event, and failing says that they left a row failed.
	batch   map[string]bool
	failing bool
}

func newPublisher(s *session) *publisher {
	return &publisher{session: s, announced: new(link.Snapshot), batch: map[string]bool{}}
}

// isBad reports whether an outcome degrades the catalog, or fails or removes a row.
func (p *publisher) isBad(o *outcome) bool {
	accepted := p.state.Load().catalog
	if o.diagnostics.Blocked() || accepted == nil {
		return o.diagnostics.Blocked()
	}
	kept := 0
	for i := range o.proposal.Entries {
		entry := &o.proposal.Entries[i]
		before := accepted.Row(entry.GUID)
		if entry.Lifecycle == catalog.Failed && (before == nil || before.Lifecycle != catalog.Failed) {
			return true
		}
		if before != nil {
			kept++
		}
	}
	return kept < len(accepted.Rows)
}

// publishPart publishes a committed proposal that has only some declarations anew.
func (p *publisher) publishPart(accepted *live.Proposal) {
	p.publish(accepted, p.diagnostics, p.state.Load().target)
}

// publish makes the state of a pass current. accepted is its committed proposal, or nil if the rows are to stay.
// It reports whether anything has failed.
func (p *publisher) publish(accepted *live.Proposal, diagnostics pack.Diagnostics, target pack.Target) (failed bool) {
	p.diagnostics = diagnostics
	before := p.state.Load()
	next := &state{catalog: before.catalog, target: target, rebuilt: accepted != nil, body: before.body}
	for _, d := range diagnostics {
		if d.Severity != pack.Info {
			next.diagnostics = append(next.diagnostics, p.forBrowser(d))
		}
	}
	if accepted != nil {
		diagnostics = slices.Concat(diagnostics, p.scrubFailures(accepted.Generation.Declarations))
		next.catalog = cmp.Or(before.catalog, p.announced).Next(accepted.Generation, time.Now().UnixMilli())
	}
	// A degraded delta may have no rows, so they wait for the repair.
	var delta link.Delta
	if !next.degraded() {
		delta = next.catalog.Since(p.announced)
		p.announced = next.catalog
	}
	isSame := func(a, b *pack.Diagnostic) bool { return *a == *b }
	restated := !slices.EqualFunc(next.diagnostics, before.diagnostics, isSame)
	if restated || !delta.Empty() || before.body == nil || accepted != nil && next.degraded() {
		next.body = sync.OnceValue(func() []byte { return p.snapshotOf(next) })
	}
	p.state.Store(next)
	p.announce(before, next, delta, restated)
	p.log(diagnostics)
	return diagnostics.Blocked()
}

// snapshotOf returns the text of catalog.json.
func (s *session) snapshotOf(st *state) []byte {
	text := s.appendScope([]byte(`{"schemaVersion":"runtime-catalog-snapshot-v1"`), st, st.diagnosticsJSON())
	text = link.AppendRows(append(text, `,"entries":`...), st.catalog.Rows)
	return append(text, '}')
}

// scrubFailures takes the host paths out of the rows' diagnostics, and returns those as they were.
func (p *publisher) scrubFailures(declarations []*link.Declaration) (originals pack.Diagnostics) {
	for _, declaration := range declarations {
		if len(declaration.Assets) == 0 {
			continue
		}
		failure := declaration.Live.Failure
		originals = append(originals, failure...)
		for i, d := range failure {
			failure[i] = p.forBrowser(d)
		}
	}
	return originals
}

// announce tells the host of a new status, and everyone of a delta.
func (p *publisher) announce(before, next *state, delta link.Delta, restated bool) {
	isFirst := before.body == nil
	if isFirst || restated {
		p.tellHost("status", marshal(p.bindingIn(next)))
	}
	faultsChanged := before.degraded() != next.degraded() || restated && next.degraded()
	if isFirst || delta.Empty() && !faultsChanged {
		return
	}
	diagnostics := jsontext.Value("[]")
	if next.degraded() {
		diagnostics = next.diagnosticsJSON()
	}
	hasFailed := func(row link.Row) bool { return row.Lifecycle == catalog.Failed }
	p.failing = slices.ContainsFunc(delta.Added, hasFailed) || slices.ContainsFunc(delta.Changed, hasFailed)
	event := delta.AppendMembers(p.appendScope([]byte("{"), next, diagnostics))
	p.tell("delta", append(event, '}'))
}

// note adds files to the batch.
func (p *publisher) note(changed []string) {
	for _, name := range changed {
		p.batch[name] = true
	}
}

// endBatch tells the refresh policy of the files that have changed, whether or not any row has.
func (p *publisher) endBatch() {
	if len(p.batch) == 0 {
		return
	}
	var files []string
	for _, name := range slices.Sorted(maps.Keys(p.batch)) {
		files = append(files, paths.Rel(p.dir, name))
	}
	refresh := !p.state.Load().degraded() && !p.failing
	p.tell("change", marshal(object{"files": files, "refresh": refresh}))
	p.failing = false
	clear(p.batch)
}

// log passes on the diagnostics that the last state did not have.
func (p *publisher) log(diagnostics pack.Diagnostics) {
	earlier := p.logged
	p.logged = make(map[pack.Diagnostic]bool, len(diagnostics))
	var fresh pack.Diagnostics
	for _, d := range diagnostics {
		p.logged[*d] = true
		if !earlier[*d] {
			fresh = append(fresh, d)
		}
	}
	if len(fresh) > 0 {
		p.options.Log(fresh)
	}
}
