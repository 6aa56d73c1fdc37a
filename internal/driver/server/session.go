package server

import (
	"context"
	"errors"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/packcook/packcook/ddc"
	"github.com/packcook/packcook/internal/driver/server/inspector"
	"github.com/packcook/packcook/internal/sys/paths"
	"github.com/packcook/packcook/pack"
)

// A session is the life of one binding. It is what the requests and the loop have in common.
type session struct {
	options *Options
	binding Binding
	roots   []string
	// dir is the project with its links followed, which is how the watcher names files.
	dir            string
	ddcRoot        string
	buildCacheRoot string

	state atomic.Pointer[state]
	feed  feed
	// inspector keeps what the pages have asked for, as long as that is true.
	inspector inspector.Inspector

	// asked has the questions that the loop has yet to take, and wake tells it of them.
	mu    sync.Mutex
	asked []*question
	wake  chan struct{}

	// Closing stop ends the loop after its present work, and abort ends that work too. The loop closes done.
	stop, done chan struct{}
	ctx        context.Context
	abort      context.CancelFunc
}

func newSession(options *Options, binding Binding, roots []string, ddcRoot string) (*session, error) {
	if err := binding.check(); err != nil {
		return nil, err
	}
	if _, err := ddc.ResolveLayout(ddcRoot, ddcRoot); err != nil {
		return nil, rootFailure(err)
	}
	settings, _ := options.Settings(roots) // The loop reports any fault.
	dir, err := filepath.Abs(settings.Project)
	if err != nil {
		return nil, err
	}
	s := &session{
		options:        options,
		binding:        binding,
		roots:          roots,
		dir:            paths.Real(dir),
		ddcRoot:        ddcRoot,
		buildCacheRoot: settings.BuildCacheRoot,
		wake:           make(chan struct{}, 1),
		stop:           make(chan struct{}),
		done:           make(chan struct{}),
	}
	s.ctx, s.abort = context.WithCancel(context.Background())
	s.state.Store(new(state))
	return s, nil
}

func rootFailure(err error) error {
	if fault, ok := errors.AsType[*ddc.Error](err); ok {
		return pack.Fault(pack.Code(fault.Code), "the dev server", fault.Expected, fault.Actual, fault.Hint)
	}
	return pack.Fault(pack.Code(ddc.ErrRootNotAbsolute), "the project's DDC root", "an absolute path", err.Error(),
		"resolve it against the game's folder")
}

// close waits for the work in flight, and ends it after a grace.
func (s *session) close(grace time.Duration) {
	s.feed.close()
	close(s.stop)
	deadline := time.AfterFunc(grace, s.abort)
	defer deadline.Stop()
	<-s.done
	s.abort()
}

// tell sends an event to the pages and to the host.
func (s *session) tell(name string, data []byte) {
	s.feed.send(name, data)
	s.tellHost(name, data)
}

func (s *session) tellHost(name string, data []byte) {
	if s.options.Events != nil {
		s.options.Events(name, data)
	}
}

// tellStage tells the host how far a pass has come, in the engine's words.
func (s *session) tellStage(stage string) {
	if s.options.TellsStages {
		s.tellHost("stage", marshal(stage))
	}
}
