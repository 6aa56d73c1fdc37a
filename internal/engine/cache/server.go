package cache

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/packcook/packcook/ddc"
	"github.com/packcook/packcook/internal/engine/action"
	"github.com/packcook/packcook/internal/engine/cache/remote"
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/pack"
)

const (
	// toleratedFailures is how many entries in a row may fail after all their tries, before a direction stops.
	toleratedFailures = 8
	// A server that is out is probed after a pause, which doubles each time.
	firstProbePause = 250 * time.Millisecond
	lastProbePause  = 30 * time.Second
	// transferBytes bounds the entries that are being downloaded, and likewise those that are being uploaded. That much
	// fills any link. A larger entry travels alone.
	transferBytes = 64 << 20
)

// A server is a remote cache. When it fails as a whole, transfers stop until a probe finds that it works again.
type server struct {
	client *remote.Client
	// ctx ends when the Cache is closed, which then waits for background.
	ctx        context.Context
	cancel     context.CancelFunc
	background sync.WaitGroup

	patience    patience
	downloading *action.Budget
	// lacking has the keys that a look-up has found absent or damaged, so that an upload need not ask again.
	lacking sync.Map
	// abandoned counts the look-ups of cooks that failed, or that nobody waited for.
	abandoned atomic.Int64

	// resumed is called when a direction works again.
	resumed func()

	mu               sync.Mutex
	reading, writing direction
	// incident is the first failure of a single entry that has not been reported.
	incident error
}

// A direction is the downloads or the uploads. The server's lock guards it.
type direction struct {
	// ctx ends at an outage, and with it the transfers that are under way.
	ctx    context.Context
	stop   context.CancelFunc
	outage error
	// failures counts the entries that have failed since one last worked.
	failures int
	// probe makes a request of this direction, and hurry cuts short the pause before that. Both are nil for a
	// direction that is not used.
	probe func() error
	hurry chan struct{}
}

// openServer returns nil if there is to be none.
func openServer(ctx context.Context, options remote.Options, uploads bool) (*server, error) {
	if options.URL == "" {
		return nil, nil
	}
	s := &server{downloading: action.NewBudget(transferBytes), resumed: func() {}}
	s.patience.timeout = cmp.Or(options.Timeout, remote.DefaultTimeout)
	s.ctx, s.cancel = context.WithCancel(ctx)
	var err error
	if s.client, err = remote.Open(s.ctx, options); err != nil {
		s.cancel()
		return nil, err
	}
	s.reading = direction{probe: s.probeReading, hurry: make(chan struct{}, 1)}
	if uploads {
		s.writing = direction{probe: s.probeWriting, hurry: make(chan struct{}, 1)}
	}
	s.resume(&s.reading)
	s.resume(&s.writing)
	return s, nil
}

func (s *server) close() {
	s.cancel()
	s.client.Close()
	s.background.Wait()
}

func (s *server) resume(way *direction) {
	s.mu.Lock()
	defer s.mu.Unlock()
	way.ctx, way.stop = context.WithCancel(s.ctx)
	way.outage = nil
	way.failures = 0
}

// contextOf returns the context for transfers in a direction, which has ended if that is out.
func (s *server) contextOf(way *direction) context.Context {
	s.mu.Lock()
	defer s.mu.Unlock()
	return way.ctx
}

// note takes the outcome of one entry's transfer, and gives up on as much as that discredits. A server that takes no
// uploads may still be read.
func (s *server) note(ctx context.Context, way *direction, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case ctx.Err() != nil:
	case err == nil || errors.Is(err, ddc.ErrNotFound):
		way.failures = 0
	case errors.Is(err, remote.ErrUnreachable):
		s.suspend(&s.reading, err)
		s.suspend(&s.writing, err)
	case errors.Is(err, remote.ErrDenied):
		s.suspend(way, err)
	case errors.Is(err, remote.ErrBusy) && way.failures >= toleratedFailures:
		s.suspend(way, err)
	default:
		if errors.Is(err, remote.ErrBusy) {
			way.failures++
		}
		s.incident = cmp.Or(s.incident, err)
	}
}

// suspend stops a direction until a probe works. The caller holds the lock.
func (s *server) suspend(way *direction, outage error) {
	if way.outage != nil || way.probe == nil {
		return
	}
	way.outage = outage
	way.stop()
	s.background.Go(func() {
		for pause := firstProbePause; ; pause = min(2*pause, lastProbePause) {
			select {
			case <-time.After(pause):
			case <-way.hurry:
			case <-s.ctx.Done():
				return
			}
			if way.probe() == nil {
				s.resume(way)
				s.resumed()
				return
			}
		}
	})
}

// probeReading counts any answer about one entry as a sign of life.
func (s *server) probeReading() error {
	_, err := s.client.Find(s.ctx, ddc.NewKey("probe"))
	if errors.Is(err, ddc.ErrNotFound) || errors.Is(err, remote.ErrDamaged) {
		return nil
	}
	return err
}

func (s *server) probeWriting() error {
	s.client.Forget() // The server may have come back empty.
	return s.client.Put(s.ctx, ddc.Entry{Key: ddc.NewKey("probe")})
}

// beginPass forgets what the server had during the last pass, and probes it at once if it is out.
func (s *server) beginPass() {
	s.client.Forget()
	s.lacking.Clear()
	for _, way := range []*direction{&s.reading, &s.writing} {
		select {
		case way.hurry <- struct{}{}:
		default:
		}
	}
}

// diagnostics reports an outage for as long as it lasts, and the failure of a single entry once.
func (s *server) diagnostics() pack.Diagnostics {
	s.mu.Lock()
	problem := cmp.Or(s.reading.outage, s.writing.outage, s.incident, s.client.Doubt())
	s.incident = nil
	s.mu.Unlock()
	if problem == nil {
		return nil
	}
	subject := "the remote cache " + s.client.String()
	hint := "the output is right, and only time was lost; " + s.advice(problem)
	fault := pack.Fault(diag.RemoteDegraded, subject, "a working server", problem.Error(), hint)
	if errors.Is(problem, remote.ErrRefused) || errors.Is(problem, remote.ErrDamaged) {
		return pack.Diagnostics{fault.Saying("%s could not be used for every entry: %v", subject, problem).AsWarning()}
	}
	return pack.Diagnostics{fault.Saying("%s is not working: %v", subject, problem).AsWarning()}
}

func (s *server) advice(problem error) string {
	switch {
	case errors.Is(problem, remote.ErrDenied) && s.client.Withheld() != "":
		return "this machine's credentials were not sent, because " + s.client.Withheld()
	case errors.Is(problem, remote.ErrDenied):
		return "check the credentials, and what the server allows them"
	case errors.Is(problem, remote.ErrDamaged):
		return "a build with --remote-upload replaces a damaged entry"
	case errors.Is(problem, remote.ErrRefused):
		return "check the URL, and the server's limit on the size of an upload"
	default:
		return "check the URL, the certificates and the server"
	}
}
