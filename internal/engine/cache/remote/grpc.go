package remote

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	repb "github.com/bazelbuild/remote-apis/build/bazel/remote/execution/v2"
	"golang.org/x/sync/singleflight"
	"google.golang.org/genproto/googleapis/bytestream"
	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/connectivity"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	"github.com/packcook/packcook/ddc"
)

const (
	// windowBytes may be on their way to us at once. It is fixed, because a build is often over before gRPC has found
	// out what the line can carry.
	windowBytes = 16 << 20
	// maxMessageBytes leaves room beside the largest result, and the largest chunk that servers send.
	maxMessageBytes = 2 * maxResultBytes
)

// grpcProtocol is the cache of the Remote Execution API. The path of the URL is the instance name.
type grpcProtocol struct {
	instance string
	link     *link
	conn     *grpc.ClientConn
	results  repb.ActionCacheClient
	blobs    repb.ContentAddressableStorageClient
	streams  bytestream.ByteStreamClient

	// known has the server's capabilities, once asking has got them.
	known  atomic.Pointer[repb.CacheCapabilities]
	asking singleflight.Group
}

func newGRPC(address *url.URL, link *link) (*grpcProtocol, error) {
	security, port := insecure.NewCredentials(), "80"
	if link.credentials.TLS != nil {
		security, port = credentials.NewTLS(link.credentials.TLS), "443"
	}
	reconnects := backoff.DefaultConfig
	reconnects.BaseDelay = firstPause
	conn, err := grpc.NewClient("passthrough:///"+net.JoinHostPort(address.Hostname(), cmp.Or(address.Port(), port)),
		grpc.WithTransportCredentials(watchedSecurity{TransportCredentials: security, watch: link.watch}),
		grpc.WithConnectParams(grpc.ConnectParams{Backoff: reconnects, MinConnectTimeout: time.Minute}),
		grpc.WithStaticStreamWindowSize(windowBytes),
		grpc.WithStaticConnWindowSize(windowBytes),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(maxMessageBytes)),
		grpc.WithUserAgent("packcook"))
	if err != nil {
		return nil, err
	}
	return &grpcProtocol{
		instance: strings.Trim(address.Path, "/"),
		link:     link,
		conn:     conn,
		results:  repb.NewActionCacheClient(conn),
		blobs:    repb.NewContentAddressableStorageClient(conn),
		streams:  bytestream.NewByteStreamClient(conn),
	}, nil
}

// watchedSecurity gives each connection to the watch. A dialer could do so too, but gRPC would then use no proxy.
type watchedSecurity struct {
	credentials.TransportCredentials
	watch *watch
}

func (s watchedSecurity) ClientHandshake(
	ctx context.Context, authority string, conn net.Conn,
) (net.Conn, credentials.AuthInfo, error) {
	return s.TransportCredentials.ClientHandshake(ctx, authority, s.watch.adopt(conn))
}

func (s watchedSecurity) Clone() credentials.TransportCredentials {
	return watchedSecurity{TransportCredentials: s.TransportCredentials.Clone(), watch: s.watch}
}

// A call is a request that returns gRPC's own error.
type call struct {
	// what names it in a message, as "an upload" does.
	what     string
	sends    int64
	finishes bool
	try      func(ctx context.Context) error
}

func (p *grpcProtocol) do(ctx context.Context, c call) error {
	try := func(ctx context.Context, headers http.Header) error {
		outgoing := metadata.MD{}
		for name, values := range headers {
			outgoing.Append(name, values...)
		}
		return p.failureOf(c.what, c.try(metadata.NewOutgoingContext(ctx, outgoing)))
	}
	return p.link.do(ctx, request{sends: c.sends, finishes: c.finishes, try: try})
}

// failureOf gives only the code of a server's status. Its message could repeat a credential.
func (p *grpcProtocol) failureOf(what string, err error) error {
	if _, worded := errors.AsType[*failure](err); err == nil || worded {
		return err
	}
	code := status.Code(err)
	kind := ErrRefused
	switch {
	case code == codes.NotFound:
		return ddc.ErrNotFound
	case code == codes.Unavailable && p.conn.GetState() == connectivity.TransientFailure:
		p.conn.ResetConnectBackoff() // The link and its user decide when to try again.
		return fail(ErrUnreachable, "%s", status.Convert(err).Message())
	case code == codes.Unauthenticated || code == codes.PermissionDenied:
		kind = ErrDenied
	case code == codes.Unimplemented:
		kind = errUnimplemented
	case slices.Contains(passingCodes, code):
		kind = ErrBusy
	}
	return fail(kind, "it answered %s with %s", what, code)
}

var errUnimplemented = fail(ErrRefused, "it lacks a service")

// passingCodes are those after which Bazel tries again.
var passingCodes = []codes.Code{
	codes.Canceled, codes.Unknown, codes.DeadlineExceeded, codes.Aborted, codes.Internal, codes.Unavailable,
	codes.ResourceExhausted,
}

// capabilities asks the server until it has once answered. Those who need the answer meanwhile share one request.
func (p *grpcProtocol) capabilities(ctx context.Context) (*repb.CacheCapabilities, error) {
	if known := p.known.Load(); known != nil {
		return known, nil
	}
	select {
	case outcome := <-p.ask():
		return outcome.Val.(*repb.CacheCapabilities), outcome.Err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

func (p *grpcProtocol) ask() <-chan singleflight.Result {
	return p.asking.DoChan("", func() (any, error) { return p.askCapabilities() })
}

func (p *grpcProtocol) askCapabilities() (*repb.CacheCapabilities, error) {
	var answer *repb.ServerCapabilities
	err := p.do(p.link.ctx, call{what: "a request for its capabilities", try: func(ctx context.Context) (err error) {
		request := &repb.GetCapabilitiesRequest{InstanceName: p.instance}
		answer, err = repb.NewCapabilitiesClient(p.conn).GetCapabilities(ctx, request)
		return err
	}})
	switch {
	case errors.Is(err, errUnimplemented):
	case errors.Is(err, ErrRefused), errors.Is(err, ddc.ErrNotFound):
		return nil, fail(ErrUnreachable, "it does not serve the instance %q", p.instance)
	case err != nil:
		return nil, err
	}
	known := cmp.Or(answer.GetCacheCapabilities(), new(repb.CacheCapabilities))
	if functions := known.DigestFunctions; len(functions) > 0 && !slices.Contains(functions, repb.DigestFunction_SHA256) {
		return nil, fail(ErrUnreachable, "it does not offer SHA-256 as a digest function")
	}
	p.known.Store(known)
	return known, nil
}

func (p *grpcProtocol) result(ctx context.Context, action digest) (result *repb.ActionResult, err error) {
	if p.known.Load() == nil {
		p.ask() // The look-up does not wait for this, which saves the first a round trip.
	}
	request := &repb.GetActionResultRequest{
		InstanceName:      p.instance,
		ActionDigest:      action.message(),
		InlineOutputFiles: []string{outputPath(0)},
	}
	err = p.do(ctx, call{what: "a look-up", finishes: true, try: func(ctx context.Context) (err error) {
		result, err = p.results.GetActionResult(ctx, request)
		return err
	}})
	if errors.Is(err, ErrRefused) {
		_, unfit := p.capabilities(ctx) // They may say why.
		return nil, cmp.Or(unfit, err)
	}
	return result, err
}

func (p *grpcProtocol) putResult(ctx context.Context, action digest, result *repb.ActionResult) error {
	request := &repb.UpdateActionResultRequest{
		InstanceName: p.instance,
		ActionDigest: action.message(),
		ActionResult: result,
	}
	return p.do(ctx, call{what: "an upload", try: func(ctx context.Context) error {
		_, err := p.results.UpdateActionResult(ctx, request)
		return err
	}})
}

func (*grpcProtocol) needsActions() bool { return true }
func (*grpcProtocol) doubt() error       { return nil }

func (p *grpcProtocol) close() {
	_ = p.conn.Close() // It fails only if it is closed already.
}
