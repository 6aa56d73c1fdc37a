package server

import (
	"context"
	"errors"
	"path/filepath"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/packcook/packcook/catalog"
	"github.com/packcook/packcook/cook"
	"github.com/packcook/packcook/ddc"
	"github.com/packcook/packcook/internal/engine/link"
	"github.com/packcook/packcook/internal/engine/source"
	"github.com/packcook/packcook/internal/format/jsonout"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// A session is the life of one binding.
type session struct {
	options *Options
	binding Binding
	roots   []string
	// dir is the project, with links followed, as the watcher names files.
	dir, ddcRoot, buildCacheRoot string

	state atomic.Pointer[state]
	feed  feed
	// inspecting lets one request at a time hold a texture or all the bodies.
	inspecting sync.Mutex

	mu   sync.Mutex
	asks []*question
	wake chan struct{}

	// stop ends the loop after its present work, and abort ends that work too.
	stop, done chan struct{}
	ctx        context.Context
	abort      context.CancelFunc
}

func newSession(options *Options, binding Binding, roots []string, ddcRoot string) (*session, error) {
	if err := binding.check(); err != nil {
		return nil, err
	}
	if _, err := ddc.ResolveScopeLayout(ddcRoot, binding.ScopeID); err != nil {
		return nil, rootFailure(err)
	}
	settings, _ := options.Settings(roots) // the loop reports any fault
	dir, err := filepath.Abs(settings.Project)
	s := &session{
		options: options, binding: binding, roots: roots, dir: source.Real(dir), ddcRoot: ddcRoot, buildCacheRoot: settings.BuildCacheRoot,
		wake: make(chan struct{}, 1), stop: make(chan struct{}), done: make(chan struct{}),
	}
	s.ctx, s.abort = context.WithCancel(context.Background())
	s.state.Store(new(state))
	return s, err
}

func rootFailure(err error) error {
	if fault, ok := errors.AsType[*ddc.Error](err); ok {
		return pack.Fault(pack.Code(fault.Code), "the dev server", fault.Expected, fault.Actual, fault.Hint)
	}
	return pack.Fault(pack.Code(ddc.ErrRootNotAbsolute), "the project's DDC root", "an absolute path", err.Error(), "resolve it against the game's folder")
}

// close waits for the work in flight, and ends it after a grace.
func (s *session) close(grace time.Duration) {
	s.feed.close()
	close(s.stop)
	defer time.AfterFunc(grace, s.abort).Stop()
	<-s.done
	s.abort()
}

// A state is what the session has accepted.
type state struct {
	// catalog is nil until a generation has been.
	catalog *link.Snapshot
	// diagnostics have no host path. If one blocks, the catalog is an earlier generation's.
	diagnostics pack.Diagnostics
	target      pack.Target
	// rebuilt says that the last cook's rebuilds were published, even if the rest of it was not.
	rebuilt bool
	// body returns the text of catalog.json.
	body func() []byte
}

func (st *state) degraded() bool { return st.diagnostics.Blocked() }

func (st *state) authority() catalog.Authority {
	if st.degraded() {
		return catalog.Degraded
	}
	return catalog.Authoritative
}

func (st *state) diagnosticsJSON() jsontext.Value {
	return jsonout.Diagnostics(st.diagnostics, "catalog")
}

func (s *session) bindingIn(st *state) Binding {
	b := s.binding
	if b.Status, b.Authority, b.Diagnostics = "ready", string(st.authority()), st.diagnosticsJSON(); st.degraded() {
		b.Status = "degraded"
	}
	return b
}

// appendScope opens a snapshot or a delta.
func (s *session) appendScope(text []byte, st *state, diagnostics jsontext.Value) []byte {
	text = jsondoc.AppendMember(text, `"scopeId":`, s.binding.ScopeID)
	text = strconv.AppendInt(append(text, `,"generation":`...), s.binding.Generation, 10)
	return append(append(jsondoc.AppendMember(text, `,"authority":`, string(st.authority())), `,"diagnostics":`...), diagnostics...)
}

type demand = cook.Demand

// A question waits for the loop to look at the files, and to meet a demand.
type question struct {
	demand
	// again asks for a cook though no file has changed.
	again  bool
	answer chan *state
}

// ask is the freshness barrier: its state follows a look at the files that began after the call.
func (s *session) ask(ctx context.Context, wants demand) (*state, error) {
	return s.put(ctx, &question{demand: wants, again: len(wants.Import)+len(wants.Rebuild) > 0})
}

// heal is ask for a request that has found the DDC damaged.
func (s *session) heal(ctx context.Context) (*state, error) {
	return s.put(ctx, &question{again: true})
}

func (s *session) put(ctx context.Context, q *question) (*state, error) {
	q.answer = make(chan *state, 1)
	s.mu.Lock()
	s.asks = append(s.asks, q)
	s.mu.Unlock()
	select {
	case s.wake <- struct{}{}:
	default:
	}
	select {
	case st := <-q.answer:
		return st, nil
	case <-s.done:
		return nil, errClosed
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (s *session) takeQuestions() (asks []*question) {
	s.mu.Lock()
	defer s.mu.Unlock()
	asks, s.asks = s.asks, nil
	return asks
}

func (s *session) tell(name string, data []byte) {
	s.feed.send(name, data)
	s.tellHost(name, data)
}

func (s *session) tellHost(name string, data []byte) {
	if s.options.Events != nil {
		s.options.Events(name, data)
	}
}
