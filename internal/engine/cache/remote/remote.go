// Package remote shares entries through a server that speaks Bazel's HTTP cache protocol.
//
// An entry is an ActionResult under /ac/, whose output files are zstd objects under /cas/. The first object is the
// listing: the entry's key, manifest and files, with the bytes of the small ones. Each large file is an object of its
// own, which all the entries that have the file share. Objects go up before the result that names them.
//
// Nothing that a server sends is believed until it has passed its digest, and no size that it claims goes unbounded.
package remote

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"
)

// Transfers is how many entries are worth having under way at once.
const Transfers = 16

const (
	// defaultTimeout is how long a transfer may make no progress.
	defaultTimeout = 5 * time.Second
	// objectsAtOnce is how many objects of one entry travel at the same time.
	objectsAtOnce = 4
)

// The errors of a server that does answer. Any other means that it is down, or stalls.
var (
	ErrEvicted    = errors.New("it has an entry whose blob it has lost")
	ErrWrongBytes = errors.New("it sent an entry with the wrong bytes")
	ErrRefused    = errors.New("it answered")
)

// A Client is safe for concurrent use. None of its errors holds a credential.
type Client struct {
	base          string
	authorization string
	timeout       time.Duration
	transport     *http.Transport
	// uploads has an *upload for the SHA-256 of each large file that has been sent, or is on its way.
	uploads sync.Map
}

// Open checks the URL of a server, and finds credentials for it. It makes no connection.
func Open(server string, timeout time.Duration) (*Client, error) {
	address, err := parseServer(server)
	if err != nil {
		return nil, err
	}
	header, err := authorization(address)
	if err != nil {
		return nil, err
	}
	address.User = nil
	return &Client{
		base:          strings.TrimSuffix(address.String(), "/"),
		authorization: header,
		timeout:       cmp.Or(timeout, defaultTimeout),
		transport: &http.Transport{
			Proxy:               http.ProxyFromEnvironment,
			ForceAttemptHTTP2:   true,
			DisableCompression:  true,
			MaxIdleConnsPerHost: Transfers * objectsAtOnce,
		},
	}, nil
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
	case address.Scheme != "http" && address.Scheme != "https":
		return nil, fmt.Errorf("%s: the scheme must be http or https", subject)
	case address.Host == "":
		return nil, fmt.Errorf("%s: the URL must name a host", subject)
	case strings.ContainsAny(server, "?#"):
		return nil, fmt.Errorf("%s: the URL must have no query and no fragment", subject)
	case strings.Contains(address.Path, "@"):
		return nil, fmt.Errorf("%s: the path must have no @; write a slash in a password as %%2F", subject)
	}
	return address, nil
}

// String returns the URL with no credentials.
func (c *Client) String() string { return c.base }

// Close ends the idle connections.
func (c *Client) Close() { c.transport.CloseIdleConnections() }
