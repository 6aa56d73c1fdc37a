package remote

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	repb "github.com/bazelbuild/remote-apis/build/bazel/remote/execution/v2"
	"google.golang.org/protobuf/proto"

	"github.com/packcook/packcook/ddc"
	"github.com/packcook/packcook/internal/sys/bulk"
	"github.com/packcook/packcook/internal/sys/parallel"
)

// announcedBytes is the size from which an upload first asks whether the server will take it.
const announcedBytes = 1 << 20

// httpProtocol is Bazel's HTTP cache: results under /ac/ and blobs under /cas/, one to a request.
type httpProtocol struct {
	base      string
	link      *link
	transport *http.Transport
	// forbidden says that a 403 has been taken for a miss, and welcomed that some request has had another fate.
	forbidden, welcomed atomic.Bool
}

func newHTTP(base string, link *link) *httpProtocol {
	dial := func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := new(net.Dialer).DialContext(ctx, network, address)
		if err != nil {
			return nil, err
		}
		return link.watch.adopt(conn), nil
	}
	return &httpProtocol{base: base, link: link, transport: &http.Transport{
		Proxy:                 http.ProxyFromEnvironment,
		DialContext:           dial,
		TLSClientConfig:       link.credentials.TLS,
		ForceAttemptHTTP2:     true,
		DisableCompression:    true,
		MaxIdleConnsPerHost:   Transfers,
		ExpectContinueTimeout: time.Second,
	}}
}

func (p *httpProtocol) result(ctx context.Context, action digest) (*repb.ActionResult, error) {
	encoded, err := p.do(ctx, exchange{method: http.MethodGet, path: "/ac/" + action.hash, limit: maxResultBytes})
	if err != nil {
		return nil, err
	}
	result := new(repb.ActionResult)
	if len(encoded) > maxResultBytes || proto.Unmarshal(encoded, result) != nil {
		return nil, errWrongBytes
	}
	return result, nil
}

func (p *httpProtocol) putResult(ctx context.Context, action digest, result *repb.ActionResult) error {
	_, err := p.do(ctx, exchange{method: http.MethodPut, path: "/ac/" + action.hash, body: encode(result)})
	return err
}

func (*httpProtocol) needsActions() bool { return false }

func (p *httpProtocol) missing(ctx context.Context, blobs []digest) (missing []digest, err error) {
	absent := make([]bool, len(blobs))
	err = parallel.Each(ctx, blobsAtOnce, len(blobs), func(i int) error {
		_, err := p.do(ctx, exchange{method: http.MethodHead, path: "/cas/" + blobs[i].hash})
		// Bazel never asks this way, so a server may not know how to answer.
		absent[i] = errors.Is(err, ddc.ErrNotFound) || errors.Is(err, ErrRefused)
		if absent[i] {
			return nil
		}
		return err
	})
	for i, one := range blobs {
		if absent[i] {
			missing = append(missing, one)
		}
	}
	return missing, err
}

func (p *httpProtocol) read(ctx context.Context, blobs []*blob) {
	eachAtOnce(blobs, func(b *blob) {
		b.data, b.err = p.do(ctx, exchange{method: http.MethodGet, path: "/cas/" + b.hash, limit: b.size})
	})
}

func (p *httpProtocol) write(ctx context.Context, blobs []*blob) {
	eachAtOnce(blobs, func(b *blob) {
		_, b.err = p.do(ctx, exchange{method: http.MethodPut, path: "/cas/" + b.hash, body: b.data})
	})
}

func (p *httpProtocol) doubt() error {
	if p.forbidden.Load() && !p.welcomed.Load() {
		return fail(ErrDenied, "it answered every look-up with 403 Forbidden")
	}
	return nil
}

func (p *httpProtocol) close() { p.transport.CloseIdleConnections() }

// An exchange is one request, with the most that its answer may hold.
type exchange struct {
	method string
	path   string
	body   []byte
	limit  int64
}

// do stops reading one byte past the limit.
func (p *httpProtocol) do(ctx context.Context, x exchange) (received []byte, err error) {
	err = p.link.do(ctx, request{
		sends:    int64(len(x.body)),
		finishes: x.body == nil && x.limit <= maxResultBytes,
		try: func(ctx context.Context, headers http.Header) (err error) {
			received, err = p.try(ctx, x, headers)
			return err
		},
	})
	return received, err
}

func (p *httpProtocol) try(ctx context.Context, x exchange, headers http.Header) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, x.method, p.base+x.path, bytes.NewReader(x.body))
	if err != nil {
		return nil, fail(ErrRefused, "%v", err)
	}
	request.Header = headers.Clone()
	if len(x.body) >= announcedBytes {
		request.Header.Set("Expect", "100-continue")
	}
	// The bare transport follows no redirect, so the credentials go nowhere else.
	response, err := p.transport.RoundTrip(request)
	if err != nil {
		return nil, failureOfConnection(err)
	}
	defer response.Body.Close()
	if err := p.failureOf(x.method, response); err != nil || x.method != http.MethodGet {
		_, _ = io.CopyN(io.Discard, response.Body, progressBytes) // Only then can the connection be used again.
		return nil, err
	}
	expected := max(0, min(response.ContentLength, x.limit))
	received := bytes.NewBuffer(bulk.Bytes(int(expected) + bytes.MinRead)[:0])
	if _, err := received.ReadFrom(io.LimitReader(response.Body, x.limit+1)); err != nil {
		return nil, failureOfConnection(err)
	}
	return received.Bytes(), nil
}

// failureOf returns nil for a request that has worked.
func (p *httpProtocol) failureOf(method string, response *http.Response) error {
	status := response.StatusCode
	isRead := method != http.MethodPut
	// S3 forbids a key that is not there, unless the caller may list the bucket.
	if isRead && status == http.StatusForbidden && response.Header.Get("X-Amz-Request-Id") == "" {
		p.forbidden.Store(true)
	} else {
		p.welcomed.Store(true)
	}
	kind := ErrRefused
	switch {
	case isRead && (status == http.StatusNotFound || status == http.StatusNoContent || status == http.StatusForbidden):
		return ddc.ErrNotFound
	case status/100 == 2:
		return nil
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		kind = ErrDenied
	case passes(status):
		kind = ErrBusy
	}
	return fail(kind, "it answered a %s with %d %s", method, status, http.StatusText(status))
}

// passes reports whether a status is one that the next try may not get.
func passes(status int) bool {
	switch status {
	case http.StatusRequestTimeout, http.StatusTooManyRequests, http.StatusInternalServerError,
		http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		return true
	}
	return false
}

// failureOfConnection tells a connection that could not be made from one that broke.
func failureOfConnection(err error) error {
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	_, notTLS := errors.AsType[tls.RecordHeaderError](err)
	operation, _ := errors.AsType[*net.OpError](err)
	if untrusted || notTLS || operation != nil && operation.Op != "read" && operation.Op != "write" {
		return fail(ErrUnreachable, "%v", err)
	}
	return fail(errBroken, "the connection broke: %v", err)
}
