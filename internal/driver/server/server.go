// Package server is the dev transport. It keeps a project cooked, and serves its Catalog and its Packs to the engine.
//
// A session is the life of one binding. Its loop looks at the files, supervises passes and commits their generations.
// It then replaces a state that never changes, which is all that a request sees. A request that must see every earlier
// write puts a question to the loop. It waits only for the cooks that its answer depends on.
package server

import (
	"cmp"
	"context"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/net/netutil"

	"github.com/packcook/packcook/cook/config"
	"github.com/packcook/packcook/internal/engine/pass"
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/internal/js"
	"github.com/packcook/packcook/pack"
)

// The limits on clients.
const (
	maxConnections  = 1024
	maxHeaderBytes  = 64 << 10
	maxBodyBytes    = 4 << 10
	defaultPatience = 30 * time.Second
)

// closingGrace is how long Close waits for work in flight before it ends it.
const closingGrace = 5 * time.Second

// Options describe a Server.
type Options struct {
	// Settings returns the project's settings, with the roots replaced unless those are nil.
	// It is called again whenever they may have changed.
	Settings func(roots []string) (config.Config, pack.Diagnostics)
	// Inline is a program that has importers and cookers of its own, such as the Vite plugin. It may be nil.
	Inline *js.Host
	// OnDemand leaves each import until it is first asked for.
	OnDemand bool
	// Unwatched looks at the files only when the host orders a rebuild.
	Unwatched bool
	// Base is a path that requests may start with.
	Base string
	// Hosts and Origins are allowed besides this machine's own.
	Hosts, Origins []string
	// Patience is how long a client may stall.
	Patience time.Duration
	// Log gets each new diagnostic, with its host paths.
	Log func(pack.Diagnostics)
	// Cooked gets the declarations that each pass has cooked, if any. It may be nil.
	Cooked func([]pass.Explanation)
	// Events gets what the pages get, and each change of the binding's status. It may be nil.
	Events func(name string, data []byte)
	// TellsStages adds an event for each stage of a pass.
	TellsStages bool
}

// A Server answers for at most one binding at a time.
type Server struct {
	Options
	http *http.Server

	binding sync.Mutex // It is held for a whole Bind or Close.
	session atomic.Pointer[session]
	closed  atomic.Bool
}

// Start serves on a listener until Close. Until the first Bind there is no Catalog.
func Start(listener net.Listener, options Options) *Server {
	options.Patience = cmp.Or(options.Patience, defaultPatience)
	s := &Server{Options: options}
	s.http = &http.Server{
		Handler: s.guard(s.route), ErrorLog: log.New(io.Discard, "", 0),
		ReadTimeout: options.Patience, IdleTimeout: 2 * options.Patience, MaxHeaderBytes: maxHeaderBytes,
	}
	go func() { _ = s.http.Serve(netutil.LimitListener(listener, maxConnections)) }() // It ends with Close.
	return s
}

// Bind expires any earlier binding, and starts to cook for this one. Requests wait for that, as a drain does.
// Nil roots are the project's own, and an empty DDC root is the earlier binding's.
// After an error the earlier binding stands.
func (s *Server) Bind(binding Binding, roots []string, projectDDCRoot string) error {
	s.binding.Lock()
	defer s.binding.Unlock()
	earlier := s.session.Load()
	if s.closed.Load() {
		return errClosed
	}
	if earlier != nil {
		projectDDCRoot = cmp.Or(projectDDCRoot, earlier.ddcRoot)
	}
	next, err := newSession(&s.Options, binding, roots, projectDDCRoot)
	if err != nil {
		return err
	}
	s.session.Store(next)
	if earlier != nil {
		earlier.close(0)
	}
	binding.Status = "transitioning"
	next.tellHost("status", marshal(binding))
	go next.run()
	return nil
}

var errClosed = errors.New("the server or the binding has closed")

// drain waits for the answer to a question about the whole catalog, and returns the binding with its status.
// s may be nil.
func (s *session) drain(ctx context.Context, q *question) (Binding, error) {
	if s == nil {
		fault := pack.Fault(diag.ConfigInvalid, "the server", "a runtime binding", "none",
			"give pluginPack a runtimeBinding, or call rebind")
		return Binding{}, fault.Saying("the server has no runtime binding yet")
	}
	st, err := s.put(ctx, q)
	if err != nil {
		return Binding{}, err
	}
	return s.bindingIn(st), nil
}

// Close awaits the requests and the cook in flight, and releases the leases.
func (s *Server) Close() {
	s.binding.Lock()
	defer s.binding.Unlock()
	if s.closed.Swap(true) {
		return
	}
	current := s.session.Load()
	deadline := time.Now().Add(closingGrace)
	if current != nil {
		current.feed.close()
	}
	ctx, cancel := context.WithDeadline(context.Background(), deadline)
	defer cancel()
	if s.http.Shutdown(ctx) != nil {
		_ = s.http.Close() // It only cuts connections.
	}
	if current != nil {
		current.close(time.Until(deadline))
	}
}
