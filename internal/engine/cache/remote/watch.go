package remote

import (
	"context"
	"net"
	"sync"
	"time"
)

const (
	// progressBytes must move within each time-out, so that a trickle counts as a stall.
	progressBytes = 64 << 10
	// Buffers on the way take up an upload, and then hide its progress. So each hiddenBytes that are under way earn
	// the link one more time-out, up to maxHiddenBytes.
	hiddenBytes    = 256 << 10
	maxHiddenBytes = 2 << 20
)

var errStalled = fail(ErrUnreachable, "it stalled")

// A watch ends the requests of a link that has stalled. It goes by all the link's connections together, since many
// requests that share a slow line each move very little.
type watch struct {
	timeout time.Duration

	mu           sync.Mutex
	lastProgress time.Time
	// moved counts the bytes since then.
	moved       int64
	tries       map[*watchedTry]bool
	connections map[*watchedConn]bool
}

// A watchedTry is a request that is under way, with the size of what it uploads.
type watchedTry struct {
	sends  int64
	cancel context.CancelCauseFunc
}

func newWatch(timeout time.Duration) *watch {
	return &watch{timeout: timeout, tries: map[*watchedTry]bool{}, connections: map[*watchedConn]bool{}}
}

// over returns the context for one try of a request, which ends at a stall. Call stop after the try.
func (w *watch) over(ctx context.Context, sends int64) (watched context.Context, stop func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	try := &watchedTry{sends: sends, cancel: cancel}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.tries[try] = true
	go func() {
		for wait := w.timeout; wait > 0; wait = w.timeLeft() {
			select {
			case <-time.After(wait):
			case <-ctx.Done():
				return
			}
		}
		w.hangUp(try)
	}()
	return ctx, func() {
		cancel(nil)
		w.mu.Lock()
		defer w.mu.Unlock()
		delete(w.tries, try)
	}
}

// timeLeft returns how much longer the link may go with no progress.
func (w *watch) timeLeft() time.Duration {
	w.mu.Lock()
	defer w.mu.Unlock()
	var sending int64
	for try := range w.tries {
		sending += try.sends
	}
	timeouts := 1 + float64(min(sending, maxHiddenBytes))/hiddenBytes
	return time.Duration(timeouts*float64(w.timeout)) - time.Since(w.lastProgress)
}

func (w *watch) progress() { w.count(progressBytes) }

func (w *watch) count(bytes int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.moved += int64(bytes)
	if w.moved >= progressBytes {
		w.moved = 0
		w.lastProgress = time.Now()
	}
}

// hangUp ends the tries, and closes the connections. After a change of network those are dead, and would take minutes
// to say so.
func (w *watch) hangUp(stalled *watchedTry) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.tries[stalled] {
		return // Another has hung up already.
	}
	for try := range w.tries {
		try.cancel(fail(errStalled, "it made no progress for %s", w.timeout))
	}
	clear(w.tries)
	for conn := range w.connections {
		_ = conn.Conn.Close() // Its owner learns of it at the next read.
	}
}

// adopt returns a connection whose traffic counts as progress.
func (w *watch) adopt(conn net.Conn) net.Conn {
	limitUnsent(conn)
	watched := &watchedConn{Conn: conn, watch: w}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.connections[watched] = true
	return watched
}

type watchedConn struct {
	net.Conn
	watch *watch
}

func (c *watchedConn) Read(data []byte) (int, error) {
	n, err := c.Conn.Read(data)
	c.watch.count(n)
	return n, err
}

// Write goes in steps, since the progress of one long write would show only at its end.
func (c *watchedConn) Write(data []byte) (written int, err error) {
	for written < len(data) && err == nil {
		var n int
		n, err = c.Conn.Write(data[written:min(len(data), written+progressBytes)])
		c.watch.count(n)
		written += n
	}
	return written, err
}

func (c *watchedConn) Close() error {
	c.watch.mu.Lock()
	delete(c.watch.connections, c)
	c.watch.mu.Unlock()
	return c.Conn.Close()
}
