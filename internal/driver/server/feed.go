package server

import (
	"fmt"
	"net/http"
	"sync"
	"time"
)

// A listener that falls behind by more than feedBacklog events is cut off, and must read the Catalog again.
const maxListeners, feedBacklog = 256, 64

const heartbeat = 15 * time.Second

// A feed sends server-sent events to every listener. There is no replay.
type feed struct {
	mu        sync.Mutex
	listeners map[chan []byte]bool
	closed    bool
}

func (f *feed) send(name string, data []byte) {
	f.mu.Lock()
	defer f.mu.Unlock()
	var event []byte
	for listener := range f.listeners {
		if event == nil {
			event = fmt.Appendf(nil, "event: %s\ndata: %s\n\n", name, data)
		}
		select {
		case listener <- event:
		default:
			f.drop(listener)
		}
	}
}

func (f *feed) drop(listener chan []byte) {
	if f.listeners[listener] {
		delete(f.listeners, listener)
		close(listener)
	}
}

func (f *feed) close() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.closed = true
	for listener := range f.listeners {
		f.drop(listener)
	}
}

// join returns nil if the feed is full or closed.
func (f *feed) join() (listener chan []byte, leave func()) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.closed || len(f.listeners) >= maxListeners {
		return nil, nil
	}
	if f.listeners == nil {
		f.listeners = map[chan []byte]bool{}
	}
	listener = make(chan []byte, feedBacklog)
	f.listeners[listener] = true
	return listener, func() {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.drop(listener)
	}
}

func (f *feed) serve(w http.ResponseWriter, r *http.Request) *refusal {
	listener, leave := f.join()
	if listener == nil {
		return refuse(http.StatusServiceUnavailable, "too-many-listeners", object{"hint": "close some pages"})
	}
	defer leave()
	w.Header().Set("Content-Type", "text/event-stream")
	nothing := []byte(":\n\n")
	for event, open := nothing, true; open; {
		if _, err := w.Write(event); err != nil || http.NewResponseController(w).Flush() != nil {
			return nil
		}
		select {
		case event, open = <-listener:
		case <-time.After(heartbeat):
			event = nothing
		case <-r.Context().Done():
			return nil
		}
	}
	return nil
}
