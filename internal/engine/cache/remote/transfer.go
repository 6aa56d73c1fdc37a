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

// A watchedReader reports progress for as long as bytes move.
type watchedReader struct {
	io.Reader
	progress func()
	moved    int
}

func (w *watchedReader) Read(data []byte) (int, error) {
	n, err := w.Reader.Read(data)
	w.moved += n
	if w.moved >= progressBytes {
		w.moved = 0
		w.progress()
	}
	return n, err
}

// get returns ddc.ErrNotFound for what the server does not have. It stops reading one byte past the limit.
func (c *Client) get(ctx context.Context, path string, limit int64) ([]byte, error) {
	return c.transfer(ctx, exchange{method: http.MethodGet, path: path, limit: limit})
}

func (c *Client) put(ctx context.Context, path string, body []byte) error {
	_, err := c.transfer(ctx, exchange{method: http.MethodPut, path: path, body: body, limit: maxResultBytes})
	return err
}

// An exchange is one request, with the most that its answer may hold.
type exchange struct {
	method string
	path   string
	body   []byte
	limit  int64
}

// transfer ends an exchange that stalls. Its error does not quote the URL.
func (c *Client) transfer(ctx context.Context, x exchange) ([]byte, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	timer := time.AfterFunc(c.timeout, func() { cancel(fmt.Errorf("it made no progress for %s", c.timeout)) })
	defer timer.Stop()
	data, err := c.roundTrip(ctx, x, func() { timer.Reset(c.timeout) })
	if err != nil && ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return nil, failure.Err
	}
	return data, err
}

func (c *Client) roundTrip(ctx context.Context, x exchange, progress func()) ([]byte, error) {
	request, err := c.newRequest(ctx, x, progress)
	if err != nil {
		return nil, err
	}
	// The bare transport follows no redirect, so the credentials go nowhere else.
	response, err := c.transport.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()

	// The body of an error is read too, so that the connection can be used again.
	expected := max(0, min(response.ContentLength, x.limit))
	received := bytes.NewBuffer(bulk.Bytes(int(expected) + bytes.MinRead)[:0])
	_, err = received.ReadFrom(&watchedReader{Reader: io.LimitReader(response.Body, x.limit+1), progress: progress})
	status := response.StatusCode
	if status == http.StatusNotFound && x.method == http.MethodGet {
		return nil, ddc.ErrNotFound
	}
	if status/100 != 2 {
		return nil, fmt.Errorf("%w a %s with %d %s", ErrRefused, x.method, status, http.StatusText(status))
	}
	return received.Bytes(), err
}

func (c *Client) newRequest(ctx context.Context, x exchange, progress func()) (*http.Request, error) {
	request, err := http.NewRequestWithContext(ctx, x.method, c.base+x.path, nil)
	if err != nil {
		return nil, err
	}
	if c.authorization != "" {
		request.Header.Set("Authorization", c.authorization)
	}
	if x.body == nil {
		return request, nil
	}
	request.ContentLength = int64(len(x.body))
	request.GetBody = func() (io.ReadCloser, error) {
		return io.NopCloser(&watchedReader{Reader: bytes.NewReader(x.body), progress: progress}), nil
	}
	// This is not sent. It lets the transport try again on a connection that was closed while idle.
	request.Header["Idempotency-Key"] = nil
	request.Body, err = request.GetBody()
	return request, err
}
