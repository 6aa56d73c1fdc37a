// Package remote shares entries through a server that speaks Bazel's HTTP cache protocol.
//
// An entry is an ActionResult under /ac/ whose output files are zstd blobs under /cas/. The first
// blob lists the entry's key, manifest and files, with the bytes of the small ones. Each large
// file is a blob of its own. Blobs go up before the result that names them.
package remote

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/klauspost/compress/zstd"

	"github.com/packcook/packcook/ddc"
	"github.com/packcook/packcook/internal/codec/wire"
	"github.com/packcook/packcook/internal/sys/bulk"
	"github.com/packcook/packcook/internal/sys/parallel"
	"github.com/packcook/packcook/pack"
)

const (
	// DefaultTimeout is how long a transfer may make no progress.
	DefaultTimeout = 5 * time.Second
	// Transfers is how many entries are worth having under way at once.
	Transfers = 16

	blobsAtOnce     = 4
	ownBlobBytes    = 256 << 10
	maxInlineBytes  = 8 << 20
	maxListingBytes = 256 << 20
	maxResultBytes  = 4 << 20
)

// Errors of a server that does answer. Any other means that it is down or stalls.
var (
	ErrEvicted    = errors.New("an entry whose blob it has lost")
	ErrWrongBytes = errors.New("an entry with the wrong bytes")
	ErrRefused    = errors.New("that it answered")
)

// A Client is safe for concurrent use. No error of its holds a credential.
type Client struct {
	base, authorization string
	timeout             time.Duration
	transport           *http.Transport
}

// Open checks the URL of a server, and finds credentials for it. It makes no connection.
func Open(server string, timeout time.Duration) (*Client, error) {
	parsed, err := url.Parse(strings.TrimSpace(server))
	// An @ in the path is the end of a password with an unescaped slash in it.
	if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Host == "" || strings.ContainsAny(server, "?#") || strings.Contains(parsed.Path, "@") {
		return nil, errors.New("a remote cache that is not an http or https URL with no query")
	}
	c := &Client{timeout: cmp.Or(timeout, DefaultTimeout), transport: &http.Transport{
		Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true, DisableCompression: true, MaxIdleConnsPerHost: Transfers * blobsAtOnce,
	}}
	c.authorization, err = authorization(parsed)
	parsed.User = nil
	c.base = strings.TrimSuffix(parsed.String(), "/")
	return c, err
}

// String returns the URL with no credentials.
func (c *Client) String() string { return c.base }

// Close ends the idle connections.
func (c *Client) Close() { c.transport.CloseIdleConnections() }

var (
	encoder = sync.OnceValue(func() *zstd.Encoder {
		e, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderCRC(false)) // the options are valid
		return e
	})
	listingDecoder = sync.OnceValue(func() *zstd.Decoder { return newDecoder(zstd.WithDecoderMaxMemory(maxListingBytes)) })
	fileDecoder    = sync.OnceValue(func() *zstd.Decoder { return newDecoder(zstd.WithDecodeAllCapLimit(true)) })
)

func newDecoder(limit zstd.DOption) *zstd.Decoder {
	d, _ := zstd.NewReader(nil, limit, zstd.WithDecoderConcurrency(0)) // the options are valid
	return d
}

func describeListing(c *wire.Codec, e *ddc.Entry) {
	wire.Fixed(c, e.Key[:])
	wire.Bytes(c, &e.Manifest)
	wire.Slice(c, &e.Files, func(c *wire.Codec, file *pack.File) {
		pack.DescribeFile(c, &file.FileInfo)
		wire.Bytes(c, &file.Data)
	})
}

// Put uploads an entry, in place of any under its key.
func (c *Client) Put(ctx context.Context, entry ddc.Entry) error {
	listing, contents, inline := ddc.Entry{Key: entry.Key, Manifest: entry.Manifest}, [][]byte{nil}, int64(0)
	for _, file := range entry.Files {
		if file.Size >= ownBlobBytes || inline >= maxInlineBytes && file.Size > 0 {
			contents, file.Data = append(contents, file.Data), nil
		}
		listing.Files, inline = append(listing.Files, file), inline+int64(len(file.Data))
	}
	contents[0] = wire.Append(nil, &listing, describeListing)
	blobs := make([]blob, len(contents))
	err := parallel.Each(ctx, blobsAtOnce, len(contents), func(i int) error {
		compressed := encoder().EncodeAll(contents[i], bulk.Bytes(encoder().MaxEncodedSize(len(contents[i])))[:0])
		blobs[i] = blobOf(compressed)
		_, err := c.transfer(ctx, "/cas/"+blobs[i].hash, compressed, maxResultBytes)
		return err
	})
	if err == nil {
		_, err = c.transfer(ctx, "/ac/"+entry.Key.String(), encodeResult(blobs), maxResultBytes)
	}
	return err
}

// plainName is one word, as the output's ledger needs, and no folder.
var plainName = regexp.MustCompile(`^\w[\w.-]*$`)

// A Found entry has its manifest. Its files have their bytes after Download.
type Found struct {
	ddc.Entry
	client *Client
	blobs  map[int]blob // by position in Files
}

// Find returns an entry, or ddc.ErrNotFound.
func (c *Client) Find(ctx context.Context, key ddc.Key) (*Found, error) {
	result, err := c.transfer(ctx, "/ac/"+key.String(), nil, maxResultBytes)
	if err != nil {
		return nil, err
	}
	blobs, ok := decodeResult(result)
	if !ok || blobs[0].size > maxListingBytes {
		return nil, ErrWrongBytes
	}
	compressed, err := c.fetch(ctx, blobs[0])
	if err != nil {
		return nil, err
	}
	found := &Found{client: c, blobs: map[int]blob{}}
	listing, err := listingDecoder().DecodeAll(compressed, nil)
	if err != nil || blobOf(compressed) != blobs[0] || wire.Decode(listing, &found.Entry, describeListing) != nil || found.Key != key {
		return nil, ErrWrongBytes
	}
	for i, file := range found.Files {
		plain := filepath.IsLocal(file.Name) && plainName.MatchString(file.Name) && file.Size >= 0 && file.Size <= pack.MaxArtifactBytes
		if next := len(found.blobs) + 1; plain && file.Size > 0 && len(file.Data) == 0 && next < len(blobs) && blobs[next].size <= uint64(file.Size)*2+ownBlobBytes {
			found.blobs[i] = blobs[next]
		} else if !plain || !intact(file) {
			return nil, ErrWrongBytes
		}
	}
	return found, nil
}

func intact(file pack.File) bool {
	return int64(len(file.Data)) == file.Size && sha256.Sum256(file.Data) == file.Digest
}

func (c *Client) fetch(ctx context.Context, b blob) ([]byte, error) {
	data, err := c.transfer(ctx, "/cas/"+b.hash, nil, int64(b.size))
	if errors.Is(err, ddc.ErrNotFound) {
		return nil, ErrEvicted
	}
	return data, err
}

// Download fetches and verifies the large files. It needs up to twice their size in memory.
func (f *Found) Download(ctx context.Context) error {
	return parallel.Each(ctx, blobsAtOnce, len(f.Files), func(i int) error {
		b, separate := f.blobs[i]
		if !separate {
			return nil
		}
		compressed, err := f.client.fetch(ctx, b)
		if err != nil {
			return err
		}
		const slack = 64 // the decoder copies in wide steps
		file := &f.Files[i]
		if file.Data, err = fileDecoder().DecodeAll(compressed, bulk.Bytes(int(file.Size) + slack)[:0]); err != nil || !intact(*file) {
			return fmt.Errorf("%w in %s", ErrWrongBytes, file.Name)
		}
		return nil
	})
}
