// Package remote shares entries through a server that speaks one of Bazel's cache protocols: HTTP, or the Remote
// Execution API over gRPC. The two hold the same records, and differ only behind the protocol interface.
//
// An entry is the result of an action that has the entry's key as its salt. The result's output files are zstd blobs.
// The first is the listing: the key, the manifest and the files, with the bytes of the small ones. Each larger file is
// a blob of its own, which all the entries that have the file share. Blobs go up before the result that names them.
//
// Nothing that a server sends is believed until it has passed its digest, and no size that it claims goes unbounded.
package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/packcook/packcook/cook/config"
	"github.com/packcook/packcook/internal/engine/cache/remote/access"
)

const (
	// Transfers is how many requests are under way at once.
	Transfers = 128
	// DefaultTimeout is how long the link to a server may make no progress.
	DefaultTimeout = 5 * time.Second
)

// Options say how to reach a server.
type Options struct {
	URL    string
	Access []config.RemoteAccess
	// FromProject says that only the settings in the folder Project name the server.
	FromProject bool
	Project     string
	Timeout     time.Duration
}

// A Client is safe for concurrent use. None of its errors holds a credential.
type Client struct {
	address  string
	link     *link
	protocol protocol

	// uploads has an *upload for the SHA-256 of each file that the server has, or that is on its way there.
	uploads sync.Map
	// present has the digests of the blobs that Has found.
	present sync.Map
	// damaged has the hashes of the blobs that the server claims to have, but has lost or changed.
	damaged   sync.Map
	downloads downloads

	fetchedBytes, sentBytes atomic.Int64
}

// Open checks the URL of a server, and finds credentials for it. It makes no connection.
// The context bounds every request.
func Open(ctx context.Context, options Options) (*Client, error) {
	address, err := parseServer(options.URL)
	if err != nil {
		return nil, err
	}
	server := access.Server{URL: address, FromProject: options.FromProject, Project: options.Project}
	credentials, err := access.Open(server, options.Access)
	if err != nil {
		return nil, err
	}
	address.User = nil
	c := &Client{
		address: strings.TrimSuffix(address.String(), "/"),
		link:    newLink(ctx, credentials, cmp.Or(options.Timeout, DefaultTimeout)),
	}
	if strings.HasPrefix(address.Scheme, "http") {
		c.protocol = newHTTP(c.address, c.link)
		return c, nil
	}
	if c.protocol, err = newGRPC(address, c.link); err != nil {
		c.link.close()
		return nil, err
	}
	return c, nil
}

// parseServer quotes a URL in an error only if it cannot hold a password or a token.
func parseServer(server string) (*url.URL, error) {
	subject := "--remote-cache"
	if !strings.ContainsAny(server, "@?#") {
		subject = fmt.Sprintf("--remote-cache %q", server)
	}
	address, err := url.Parse(strings.TrimSpace(server))
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s: this is not a valid URL", subject)
	case !slices.Contains([]string{"grpcs", "grpc", "https", "http"}, address.Scheme):
		return nil, fmt.Errorf("%s: the scheme must be grpcs, grpc, https or http", subject)
	case address.Hostname() == "":
		return nil, fmt.Errorf("%s: the URL must name a host", subject)
	case strings.ContainsAny(server, "?#"):
		return nil, fmt.Errorf("%s: the URL must have no query and no fragment", subject)
	case strings.Contains(address.Path, "@"):
		return nil, fmt.Errorf("%s: the path must have no @; write a slash in a password as %%2F", subject)
	}
	return address, nil
}

// String returns the URL with no credentials.
func (c *Client) String() string { return c.address }

// Withheld says why some credentials of this machine are not sent to the server, or returns "".
func (c *Client) Withheld() string { return c.link.credentials.Withheld }

// Bytes returns how much of blobs has been fetched and sent.
func (c *Client) Bytes() (fetched, sent int64) { return c.fetchedBytes.Load(), c.sentBytes.Load() }

// Doubt returns what speaks against a server although no call has failed yet, or nil: requests that are still being
// tried, or answers that can be misses as well as refusals.
func (c *Client) Doubt() error { return cmp.Or(c.link.doubt(), c.protocol.doubt()) }

// Forget makes the client assume nothing about which blobs the server has, and lets go of those that it has fetched.
func (c *Client) Forget() {
	c.uploads.Clear()
	c.present.Clear()
	c.downloads.clear()
}

// Close ends the requests and the connections.
func (c *Client) Close() {
	c.link.close()
	c.protocol.close()
}

// Every error of a Client, but for a miss and the end of a context, is one of these.
var (
	// ErrDamaged is an entry that the server has in part, or with the wrong bytes. An upload heals it.
	ErrDamaged = errors.New("damaged")
	// ErrRefused is one request that the server will not serve, such as for a blob past its limit.
	ErrRefused = errors.New("refused")
	// ErrBusy is a request that failed each time that it was tried, in a way that often passes.
	ErrBusy = errors.New("busy")
	// ErrDenied says that the credentials do not allow this sort of request.
	ErrDenied = errors.New("denied")
	// ErrUnreachable says that the server is down or stalls, or that there is no way to talk to it.
	ErrUnreachable = errors.New("unreachable")
)

// A failure is an error of one of those kinds, in words for the user.
type failure struct {
	kind  error
	words string
}

func fail(kind error, format string, args ...any) error {
	return &failure{kind: kind, words: fmt.Sprintf(format, args...)}
}

func (f *failure) Error() string { return f.words }
func (f *failure) Unwrap() error { return f.kind }

var (
	errEvicted    = fail(ErrDamaged, "it has an entry whose blob it has lost")
	errWrongBytes = fail(ErrDamaged, "it sent an entry with the wrong bytes")
)
