package js

import (
	"context"
	"io"
	"sync"
	"sync/atomic"

	"github.com/packcook/packcook/pack/authored"
)

// A Host is the program that started packcook, such as the Vite plugin. It speaks a plugin's frames, but holds many
// conversations at once, so each frame has the number of its conversation as `call`. A frame with no such number is
// an order from the host. The methods are safe for concurrent use.
type Host struct {
	frames  frames
	writing sync.Mutex
	// waiting has, by its number, the channel of each conversation that expects a frame.
	waiting  sync.Map
	lastCall atomic.Int64
	// gone is closed when Listen returns.
	gone chan struct{}
}

// NewHost returns the host at the other end of two streams. It reads and writes nothing yet.
func NewHost(from io.Reader, to io.Writer) *Host {
	return &Host{frames: newFrames(from, to), gone: make(chan struct{})}
}

// Listen hands each order to obey, which must not block, until the host hangs up or breaks the protocol.
func (h *Host) Listen(obey func(order *authored.Object)) error {
	defer close(h.gone)
	for {
		frame, err := h.frames.receive()
		if err != nil {
			return err
		}
		if !frame.Has("call") {
			obey(frame)
			continue
		}
		// Nobody waits for the frames of a conversation that was cancelled.
		if replies, ok := h.waiting.LoadAndDelete(authored.As[float64](frame.Get("call"))); ok {
			replies.(chan *authored.Object) <- frame
		}
	}
}

// Tell sends a frame that is a JSON object already, and has no blobs.
func (h *Host) Tell(object []byte) {
	h.writing.Lock()
	defer h.writing.Unlock()
	_, _ = h.frames.to.Write(append(object, '\n')) // If the host is gone, Listen returns.
}

// Ask sends a request, answers calls, and returns the last frame. Listen must be running.
// The error is a Failure, the answerer's own, or the context's cause.
func (h *Host) Ask(ctx context.Context, request *authored.Object, answer Answerer) (*authored.Object, error) {
	call := float64(h.lastCall.Add(1))
	defer h.waiting.Delete(call)
	exchange := func(frame *authored.Object) (*authored.Object, error) { return h.exchange(ctx, call, frame) }
	last, err := converse(exchange, request, answer)
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	return last, err
}

func (h *Host) exchange(ctx context.Context, call float64, frame *authored.Object) (*authored.Object, error) {
	replies := make(chan *authored.Object, 1)
	h.waiting.Store(call, replies)
	frame.Set("call", call)
	if err := h.send(frame); err != nil {
		return nil, err
	}
	select {
	case reply := <-replies:
		return reply, nil
	case <-h.gone:
		return nil, io.ErrClosedPipe
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (h *Host) send(frame *authored.Object) error {
	h.writing.Lock()
	defer h.writing.Unlock()
	return h.frames.send(frame)
}
