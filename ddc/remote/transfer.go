package remote

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"

	"github.com/packcook/packcook/ddc"
	"github.com/packcook/packcook/internal/sys/bulk"
)

// progressBytes must move within each time-out, so that a trickle counts as a stall.
const progressBytes = 64 << 10

// A watched reader puts off a timer for as long as bytes move.
type watched struct {
	io.Reader
	progress func()
	moved    int
}

func (w *watched) Read(data []byte) (int, error) {
	n, err := w.Reader.Read(data)
	if w.moved += n; w.moved >= progressBytes {
		w.moved = 0
		w.progress()
	}
	return n, err
}

// transfer is a PUT of body or, if that is nil, a GET of at most limit bytes.
func (c *Client) transfer(ctx context.Context, path string, body []byte, limit int64) (data []byte, err error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	timer := time.AfterFunc(c.timeout, func() { cancel(fmt.Errorf("no progress for %s", c.timeout)) })
	defer timer.Stop()
	defer func() {
		if failure, ok := errors.AsType[*url.Error](err); ok {
			err = failure.Err
		}
		if err != nil && ctx.Err() != nil {
			err = context.Cause(ctx)
		}
	}()
	watch := func(r io.Reader) io.Reader { return &watched{Reader: r, progress: func() { timer.Reset(c.timeout) }} }
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, c.base+path, nil)
	if err != nil {
		return nil, err
	}
	if body != nil {
		request.Method, request.ContentLength = http.MethodPut, int64(len(body))
		request.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(watch(bytes.NewReader(body))), nil }
		request.Body, _ = request.GetBody()
		request.Header["Idempotency-Key"] = nil // lets the transport try again on a connection that was closed while idle
	}
	if c.authorization != "" {
		request.Header.Set("Authorization", c.authorization)
	}
	response, err := c.transport.RoundTrip(request) // a redirect is not followed, so credentials go nowhere else
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	received := bytes.NewBuffer(bulk.Bytes(int(max(0, min(response.ContentLength, limit))) + bytes.MinRead)[:0])
	_, err = received.ReadFrom(watch(io.LimitReader(response.Body, limit+1)))
	switch status := response.StatusCode; {
	case status == http.StatusNotFound && body == nil:
		return nil, ddc.ErrNotFound
	case status/100 != 2:
		return nil, fmt.Errorf("%w a %s with %d %s", ErrRefused, request.Method, status, http.StatusText(status))
	}
	return received.Bytes(), err
}
