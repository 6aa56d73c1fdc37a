package remote

import (
	"context"
	"errors"
	"math/rand/v2"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/packcook/packcook/internal/engine/cache/remote/access"
)

// A request is tried again as Bazel does it: five times, after a pause that doubles each time.
const (
	retries    = 5
	firstPause = 100 * time.Millisecond
)

// A link is what both protocols do for each request: wait for a turn, add the credentials, end a stall, and try again.
type link struct {
	// ctx ends when the link is closed.
	ctx         context.Context
	close       context.CancelFunc
	credentials *access.Credentials
	watch       *watch
	turns       chan struct{}
	// firstPause is shorter than usual where the time-out is.
	firstPause time.Duration
	// answers counts the requests that the server has answered in any way.
	answers atomic.Int64

	mu sync.Mutex
	// began is the time of the first request.
	began time.Time
	// setback is the error of the last try, if that was one to repeat.
	setback error
}

func newLink(ctx context.Context, credentials *access.Credentials, timeout time.Duration) *link {
	l := &link{credentials: credentials, watch: newWatch(timeout), turns: make(chan struct{}, Transfers)}
	l.firstPause = min(firstPause, timeout/50)
	l.ctx, l.close = context.WithCancel(ctx)
	return l
}

// A request is one exchange with the server.
type request struct {
	// sends is the size of what it uploads.
	sends int64
	// finishes lets a try that has begun run to its end, even if its caller has lost interest. That is for small
	// requests, since ending one can cost a connection, and its answer tells whether the server works.
	finishes bool
	// try returns nil, a miss, or a failure. ErrUnreachable is for a connection that could not be made.
	try func(ctx context.Context, headers http.Header) error
}

// errBroken is a failure of the kind ErrBusy in which the server gave no answer, as when it reset the connection.
var errBroken = fail(ErrBusy, "the connection broke")

// do makes a request, and repeats it while that may help.
func (l *link) do(ctx context.Context, r request) error {
	pause := l.firstPause
	renewed := false
	var answersAtStall int64
	for tries := 1; ; tries++ {
		headers, err := l.credentials.Headers(l.ctx)
		if err != nil {
			return fail(ErrUnreachable, "%v", err)
		}
		asked := time.Now()
		err = l.tryOnce(ctx, r, headers)
		answers := l.answers.Load()
		var again bool
		switch {
		case errors.Is(err, ErrDenied):
			again = !renewed && l.credentials.Renew(asked)
			renewed = true
		case errors.Is(err, errStalled):
			// Each stall costs a long wait, which is worth it only for a server that has shown life since the last.
			again = answers > answersAtStall
			answersAtStall = answers
		case errors.Is(err, ErrUnreachable):
			again = answers > 0 // It may be starting again.
		default:
			again = errors.Is(err, ErrBusy)
		}
		if !again || tries > retries {
			return err
		}
		select {
		case <-time.After(pause + rand.N(pause/4+1)):
			pause *= 2
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

func (l *link) tryOnce(ctx context.Context, r request, headers http.Header) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	select {
	case l.turns <- struct{}{}:
		defer func() { <-l.turns }()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	if r.finishes {
		ctx = l.ctx
	}
	l.begin()
	ctx, stop := l.watch.over(ctx, r.sends)
	defer stop()
	err := r.try(ctx, headers)
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	l.conclude(err)
	return err
}

func (l *link) begin() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.began.IsZero() {
		l.began = time.Now()
	}
}

// conclude notes how a try has ended.
func (l *link) conclude(err error) {
	unanswered := errors.Is(err, ErrUnreachable) || errors.Is(err, errBroken)
	if !unanswered {
		l.answers.Add(1)
	}
	if !unanswered && !errors.Is(err, ErrBusy) {
		l.watch.progress()
		err = nil
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.setback = err
}

// doubt tells of a server whose last word was a failure, or that has long been silent from the start.
func (l *link) doubt() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	waited := time.Since(l.began)
	if l.setback == nil && !l.began.IsZero() && l.answers.Load() == 0 && waited > l.watch.timeout/5 {
		return fail(ErrUnreachable, "it had not answered after %s", waited.Round(100*time.Millisecond))
	}
	setback := l.setback
	l.setback = nil // There may be no further try to take it back.
	return setback
}
