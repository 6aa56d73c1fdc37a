package js

import (
	"context"
	"io"
	"sync"
	"sync/atomic"

	"github.com/packcook/packcook/pack/authored"
)

// A Host is the program that started packcook, such as the Vite plugin. It speaks a plugin's frames, many
// conversations at once, each with a number as its `call`. Its frames with no such number are orders.
type Host struct {
	frames
	writing sync.Mutex
	calls   sync.Map // the channel of each conversation
	last    atomic.Int64
	gone    chan struct{}
}

// NewHost reads and writes nothing yet.
func NewHost(from io.Reader, to io.Writer) *Host {
	return &Host{frames: newFrames(from, to), gone: make(chan struct{})}
}

// Listen hands each order to obey, which must not block, until the host hangs up or breaks the protocol.
func (h *Host) Listen(obey func(order *authored.Object)) error {
	defer close(h.gone)
	for {
		frame, err := h.receive()
		if err != nil {
			return err
		} else if !frame.Has("call") {
			obey(frame)
		} else if replies, waiting := h.calls.LoadAndDelete(authored.As[float64](frame.Get("call"))); waiting {
			replies.(chan *authored.Object) <- frame
		}
	}
}

// Tell sends a frame that is a JSON object already, and has no blobs.
func (h *Host) Tell(object []byte) {
	h.writing.Lock()
	defer h.writing.Unlock()
	_, _ = h.to.Write(append(object, '\n')) // if the host is gone, Listen ends
}

// Ask is as Pool's. Listen must be running.
func (h *Host) Ask(ctx context.Context, request *authored.Object, answer Answerer) (last *authored.Object, printed string, err error) {
	call, replies := float64(h.last.Add(1)), make(chan *authored.Object, 1)
	defer h.calls.Delete(call)
	last, err = converse(func(frame *authored.Object) (*authored.Object, error) {
		frame.Set("call", call)
		h.calls.Store(call, replies)
		h.writing.Lock()
		err := h.send(frame)
		if h.writing.Unlock(); err != nil {
			return nil, err
		}
		select {
		case frame = <-replies:
			return frame, nil
		case <-h.gone:
			return nil, io.ErrClosedPipe
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}, request, answer)
	if ctx.Err() != nil {
		return nil, "", context.Cause(ctx)
	}
	return last, "", err
}

// Close does nothing, since a host outlives its plugins.
func (*Host) Close() {}
