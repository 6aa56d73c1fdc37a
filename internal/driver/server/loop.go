package server

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime/debug"
	"runtime/metrics"
	"slices"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/packcook/packcook/catalog"
	"github.com/packcook/packcook/cook"
	"github.com/packcook/packcook/internal/driver/server/watch"
	"github.com/packcook/packcook/internal/engine/link"
	"github.com/packcook/packcook/pack"
)

// quiet ends a batch of writes. Editors save in steps, so until then a missing or broken file may be only half saved.
const quiet = 150 * time.Millisecond

// A loop is the goroutine of a session. Good news is published at once; bad news waits until the files are quiet, or someone asks.
type loop struct {
	project
	// held is bad news, and batch the files that changed since the last change event.
	held      *outcome
	batch     map[string]bool
	announced *link.Snapshot // as the deltas have it
	logged    map[pack.Diagnostic]bool
	// failing says that the batch has left a row failed.
	failing bool
}

// An outcome is one cook of the project.
type outcome struct {
	candidate   *cook.Candidate // nil if it could not run
	diagnostics pack.Diagnostics
	wants       demand
}

func (s *session) run() {
	defer close(s.done)
	l := &loop{project: project{session: s, watcher: watch.New()}, batch: map[string]bool{}, announced: new(link.Snapshot)}
	defer l.close()
	l.publish(l.attempt(nil, demand{}))
	for settled := (<-chan time.Time)(nil); ; {
		urgent := false
		select {
		case <-s.stop:
			return
		case <-s.wake:
		case <-l.watcher.Hints:
		case <-time.After(l.watcher.Probe):
		case <-settled:
			urgent = true
		}
		asks := s.takeQuestions()
		changed, again := l.watcher.Scan()
		var wants demand
		for _, q := range asks {
			wants.Import, wants.Rebuild, again = append(wants.Import, q.Import...), append(wants.Rebuild, q.Rebuild...), again || q.again
		}
		if len(changed) > 0 || again {
			l.held = l.attempt(changed, wants)
		}
		if len(changed) > 0 {
			settled, urgent = time.After(quiet), false
		}
		l.note(changed)
		if urgent = urgent || len(asks) > 0; l.held != nil && (urgent || !l.isBad(l.held)) {
			l.publish(l.held)
		}
		if urgent {
			l.endBatch()
		}
		for _, q := range asks {
			if s.ctx.Err() == nil {
				q.answer <- s.state.Load()
			}
		}
		freeIdleMemory()
	}
}

// freeIdleMemory gives back what a large cook has left. Nothing else would start a collection before the next had taken as much again.
func freeIdleMemory() {
	const worthBytes = 96 << 20
	heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/gc/scan/heap:bytes"}}
	// What has no pointers is mostly texels and vertices.
	if metrics.Read(heap); heap[0].Value.Uint64() > worthBytes+4*heap[1].Value.Uint64() {
		debug.FreeOSMemory()
	}
}

func (l *loop) attempt(changed []string, wants demand) *outcome {
	o := &outcome{wants: wants}
	if o.candidate, o.diagnostics = l.cook(l.ctx, changed, wants); o.candidate == nil {
		return o
	}
	if o.diagnostics = o.candidate.Diagnostics; l.options.Cooked != nil && len(o.candidate.Cooked) > 0 {
		l.options.Cooked(o.candidate.Cooked)
	}
	// A declaration that came and went during the pass is in no snapshot, so no change would ever clear its fault.
	for _, d := range o.diagnostics {
		if d.Code != pack.CodeSourceUnreadable || pack.SuffixOf(d.File) == "" {
			continue
		} else if _, err := os.Lstat(l.name(d.File)); errors.Is(err, fs.ErrNotExist) {
			l.watcher.Doubt()
		}
	}
	return o
}

// isBad reports whether an outcome degrades the Catalog, or fails or removes a row.
func (l *loop) isBad(o *outcome) bool {
	accepted, kept := l.state.Load().catalog, 0
	if o.diagnostics.Blocked() || accepted == nil {
		return o.diagnostics.Blocked()
	}
	for i := range o.candidate.Entries {
		entry := &o.candidate.Entries[i]
		before := accepted.Row(entry.GUID)
		if entry.Lifecycle == catalog.Failed && (before == nil || before.Lifecycle != catalog.Failed) {
			return true
		} else if before != nil {
			kept++
		}
	}
	return kept < len(accepted.Rows)
}

// commit returns the candidate that is now current, or nil.
func (l *loop) commit(o *outcome) *cook.Candidate {
	// A commit that fails has started a repair, or met another server of the scope, so the next often succeeds.
	for retries := 2; o.candidate != nil && !o.diagnostics.Blocked(); retries-- {
		err := o.candidate.Commit()
		if err == nil {
			return o.candidate
		} else if o.diagnostics = commitFailure(err); retries > 0 {
			*o = *l.attempt(nil, o.wants)
		}
	}
	if o.candidate == nil {
		return nil
	}
	o.candidate.Discard()
	if len(o.wants.Rebuild) > 0 {
		if only := o.candidate.Only(o.wants.Rebuild); only != nil && only.Commit() == nil {
			return only
		}
	}
	return nil
}

func (l *loop) publish(o *outcome) {
	before, accepted := l.state.Load(), l.commit(o)
	if l.held = nil; l.ctx.Err() != nil {
		return
	}
	next, all := &state{catalog: before.catalog, target: l.settings.Target, rebuilt: accepted != nil}, slices.Clone(o.diagnostics)
	for _, d := range o.diagnostics {
		if d.Severity != pack.Info {
			next.diagnostics = append(next.diagnostics, l.forBrowser(d))
		}
	}
	if accepted != nil {
		all = append(all, l.scrubFailures(accepted.Generation.Declarations)...)
		next.catalog = cmp.Or(before.catalog, l.announced).Next(accepted.Generation, time.Now().UnixMilli())
	}
	var delta link.Delta
	if !next.degraded() { // a degraded delta may have no rows
		delta, l.announced = next.catalog.Since(l.announced), next.catalog
	}
	restated := !slices.EqualFunc(next.diagnostics, before.diagnostics, func(a, b *pack.Diagnostic) bool { return *a == *b })
	if next.body = before.body; restated || !delta.Empty() || before.body == nil || accepted != nil && next.degraded() {
		next.body = sync.OnceValue(func() []byte {
			text := l.appendScope([]byte(`{"schemaVersion":"runtime-catalog-snapshot-v1",`), next, next.diagnosticsJSON())
			return append(link.AppendRows(append(text, `,"entries":`...), next.catalog.Rows), '}')
		})
	}
	l.state.Store(next)
	l.announce(before, next, delta, restated)
	if l.log(all); accepted != nil {
		if !all.Blocked() {
			l.watcher.Prune() // a cook that fails may not have got as far as its files
		}
		accepted.Tidy()
	}
}

// scrubFailures takes the host paths out of the rows' diagnostics, and returns those as they were.
func (l *loop) scrubFailures(declarations []*link.Declaration) (originals pack.Diagnostics) {
	for _, declaration := range declarations {
		if len(declaration.Assets) == 0 {
			continue
		}
		failure := declaration.Live.Failure
		originals = append(originals, failure...)
		for j, d := range failure {
			failure[j] = l.forBrowser(d)
		}
	}
	return originals
}

func (l *loop) announce(before, next *state, delta link.Delta, restated bool) {
	first := before.body == nil
	if first || restated {
		l.tellHost("status", marshal(l.bindingIn(next)))
	}
	if first || delta.Empty() && before.degraded() == next.degraded() && (!restated || !next.degraded()) {
		return
	}
	diagnostics := jsontext.Value("[]")
	if next.degraded() {
		diagnostics = next.diagnosticsJSON()
	}
	l.failing = slices.ContainsFunc(slices.Concat(delta.Added, delta.Changed), func(row link.Row) bool { return row.Lifecycle == catalog.Failed })
	l.tell("delta", append(delta.AppendMembers(l.appendScope([]byte("{"), next, diagnostics)), '}'))
}

func (l *loop) note(changed []string) {
	for _, name := range changed {
		l.batch[name] = true
	}
}

// endBatch tells the refresh policy of the files that have changed, whether or not any row has.
func (l *loop) endBatch() {
	if len(l.batch) == 0 {
		return
	}
	var files []string
	for _, name := range slices.Sorted(maps.Keys(l.batch)) {
		path, _ := filepath.Rel(l.dir, name)
		files = append(files, filepath.ToSlash(path))
	}
	l.tell("change", marshal(object{"files": files, "refresh": !l.state.Load().degraded() && !l.failing}))
	l.failing = false
	clear(l.batch)
}

// log passes on the diagnostics that the last cook did not have.
func (l *loop) log(diagnostics pack.Diagnostics) {
	earlier := l.logged
	l.logged = make(map[pack.Diagnostic]bool, len(diagnostics))
	if fresh := slices.DeleteFunc(slices.Clone(diagnostics), func(d *pack.Diagnostic) bool {
		l.logged[*d] = true
		return earlier[*d]
	}); len(fresh) > 0 {
		l.options.Log(fresh)
	}
}

type object = map[string]any

func marshal(value any) []byte {
	text, _ := json.Marshal(value, json.Deterministic(true), jsontext.AllowInvalidUTF8(true)) // plain data always marshals
	return text
}
