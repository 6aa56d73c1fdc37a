package remote

import (
	"context"
	"crypto/sha256"
	"errors"
	"path/filepath"
	"regexp"
	"sync"

	"github.com/klauspost/compress/zstd"

	"github.com/packcook/packcook/ddc"
	"github.com/packcook/packcook/internal/codec/wire"
	"github.com/packcook/packcook/internal/format/packfile"
	"github.com/packcook/packcook/internal/sys/bulk"
	"github.com/packcook/packcook/pack"
)

const maxListingBytes = 256 << 20

var (
	listingDecoder = lazyDecoder(zstd.WithDecoderMaxMemory(maxListingBytes))
	// fileDecoder writes no more than its buffer has room for.
	fileDecoder = lazyDecoder(zstd.WithDecodeAllCapLimit(true))
)

func lazyDecoder(limit zstd.DOption) func() *zstd.Decoder {
	return sync.OnceValue(func() *zstd.Decoder {
		d, _ := zstd.NewReader(nil, limit, zstd.WithDecoderConcurrency(0)) // The options are valid.
		return d
	})
}

// A Found entry has its manifest. Its files all have their bytes after Download.
type Found struct {
	ddc.Entry
	client *Client
	// blobs has those of the files that the listing leaves out, by position in Files.
	blobs map[int]digest
}

// Find returns an entry, or ddc.ErrNotFound.
func (c *Client) Find(ctx context.Context, key ddc.Key) (*Found, error) {
	blobs, err := c.blobsUnder(ctx, key)
	if err != nil {
		return nil, err
	}
	listing := blobs[0]
	if listing.size > maxListingBytes {
		return nil, errWrongBytes
	}
	if len(listing.data) == 0 {
		c.protocol.read(ctx, blobs[:1])
	}
	if err := c.accept(listing); err != nil {
		return nil, err
	}
	found := &Found{client: c, blobs: map[int]digest{}}
	encoded, err := listingDecoder().DecodeAll(listing.data, nil)
	if err == nil {
		err = wire.Decode(encoded, &found.Entry, describeListing)
	}
	if err != nil || found.Key != key || !found.matchFiles(blobs[1:]) {
		return nil, errWrongBytes
	}
	return found, nil
}

// blobsUnder returns the blobs that the result under a key names. There is at least one.
func (c *Client) blobsUnder(ctx context.Context, key ddc.Key) ([]*blob, error) {
	result, err := c.protocol.result(ctx, actionOf(key).digest)
	if err != nil {
		return nil, err
	}
	return blobsIn(result)
}

// accept returns nil for a blob that has arrived whole. It marks a bad one, so that an upload replaces it.
func (c *Client) accept(b *blob) error {
	c.fetchedBytes.Add(int64(len(b.data)))
	switch {
	case errors.Is(b.err, ddc.ErrNotFound):
		b.err = errEvicted
	case b.err == nil && digestOf(b.data) != b.digest:
		b.err = errWrongBytes
	}
	if errors.Is(b.err, ErrDamaged) {
		c.damaged.Store(b.hash, true)
	}
	return b.err
}

// matchFiles gives each file that has no bytes the next of the blobs, and reports whether all the files are sound.
func (f *Found) matchFiles(blobs []*blob) bool {
	for i, file := range f.Files {
		if !plausible(file.FileInfo) {
			return false
		}
		if intact(file) {
			continue
		}
		// Compression adds far less than this, even to noise.
		largestBlob := 2*file.Size + ownBlobBytes
		if len(file.Data) > 0 || len(blobs) == 0 || blobs[0].size > largestBlob {
			return false
		}
		f.blobs[i] = blobs[0].digest
		blobs = blobs[1:]
	}
	return true
}

// plainName is one word, as the output's ledger needs, and names no folder.
var plainName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\w[\w.-]*$`) })

func plausible(file pack.FileInfo) bool {
	named := filepath.IsLocal(file.Name) && plainName().MatchString(file.Name)
	return named && file.Size >= 0 && file.Size <= packfile.MaxArtifactBytes
}

func intact(file pack.File) bool {
	return int64(len(file.Data)) == file.Size && sha256.Sum256(file.Data) == file.Digest
}

// Download fetches and verifies the files that the listing leaves out, and needs up to twice their size in memory.
// It asks atHand first, which returns the verified bytes of a file that this machine has already, or nil.
func (f *Found) Download(ctx context.Context, atHand func(pack.FileInfo) []byte) error {
	var wanted []int
	for i := range f.Files {
		if _, separate := f.blobs[i]; separate {
			wanted = append(wanted, i)
		}
	}
	for len(wanted) > 0 {
		var err error
		if wanted, err = f.downloadRound(ctx, wanted, atHand); err != nil {
			return err
		}
	}
	return nil
}

// downloadRound fetches those of some files that nobody else is fetching, and waits for the others.
// It returns those that were left unfinished, because their fetcher had lost interest.
func (f *Found) downloadRound(
	ctx context.Context, wanted []int, atHand func(pack.FileInfo) []byte,
) (unfinished []int, err error) {
	c := f.client
	joined := make([]*download, len(wanted))
	var own []*download
	var blobs []*blob
	for n, i := range wanted {
		var leads bool
		joined[n], leads = c.downloads.join(f.Files[i].FileInfo)
		if !leads {
			continue
		}
		if data := atHand(f.Files[i].FileInfo); data != nil {
			c.downloads.finish(joined[n], data, nil)
			continue
		}
		own = append(own, joined[n])
		blobs = append(blobs, &blob{digest: f.blobs[i]})
	}
	c.protocol.read(ctx, blobs)
	for n, one := range own {
		data, err := c.unpack(blobs[n], one.file)
		c.downloads.finish(one, data, err)
	}
	for n, i := range wanted {
		f.Files[i].Data, err = joined[n].await(ctx)
		if errors.Is(err, context.Canceled) && ctx.Err() == nil {
			unfinished = append(unfinished, i)
		} else if err != nil {
			return nil, err
		}
	}
	return unfinished, nil
}

// unpack returns the verified bytes of the file in a blob that has been read.
func (c *Client) unpack(b *blob, file pack.FileInfo) ([]byte, error) {
	if err := c.accept(b); err != nil {
		return nil, err
	}
	const slack = 64 // The decoder copies in wide steps.
	room := bulk.Bytes(int(file.Size) + slack)
	data, err := fileDecoder().DecodeAll(b.data, room[:0])
	if err != nil || !intact(pack.File{FileInfo: file, Data: data}) {
		return nil, errWrongBytes
	}
	return data, nil
}
