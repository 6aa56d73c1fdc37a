package remote

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"sync"

	"github.com/klauspost/compress/zstd"

	"github.com/packcook/packcook/ddc"
	"github.com/packcook/packcook/internal/codec/wire"
	"github.com/packcook/packcook/internal/format/packfile"
	"github.com/packcook/packcook/internal/sys/bulk"
	"github.com/packcook/packcook/internal/sys/parallel"
	"github.com/packcook/packcook/pack"
)

const (
	maxResultBytes  = 4 << 20
	maxListingBytes = 256 << 20
)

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
	// objects has those of the large files, by position in Files.
	objects map[int]object
}

// Find returns an entry, or ddc.ErrNotFound.
func (c *Client) Find(ctx context.Context, key ddc.Key) (*Found, error) {
	result, err := c.get(ctx, "/ac/"+key.String(), maxResultBytes)
	if err != nil {
		return nil, err
	}
	objects, ok := decodeResult(result)
	if !ok || objects[0].size > maxListingBytes {
		return nil, ErrWrongBytes
	}
	compressed, err := c.getObject(ctx, objects[0])
	if err != nil {
		return nil, err
	}
	if objectOf(compressed) != objects[0] {
		return nil, ErrWrongBytes
	}
	found := &Found{client: c, objects: map[int]object{}}
	listing, err := listingDecoder().DecodeAll(compressed, nil)
	if err == nil {
		err = wire.Decode(listing, &found.Entry, describeListing)
	}
	if err != nil || found.Key != key || !found.matchFiles(objects[1:]) {
		return nil, ErrWrongBytes
	}
	return found, nil
}

// matchFiles gives each file that has no bytes the next of the objects, and reports whether all the files are sound.
func (f *Found) matchFiles(objects []object) bool {
	for i, file := range f.Files {
		if !plausible(file.FileInfo) {
			return false
		}
		if intact(file) {
			continue
		}
		// Compression adds far less than this, even to noise.
		largestObject := 2*uint64(file.Size) + ownObjectBytes
		if len(file.Data) > 0 || len(objects) == 0 || objects[0].size > largestObject {
			return false
		}
		f.objects[i] = objects[0]
		objects = objects[1:]
	}
	return true
}

// plainName is one word, as the output's ledger needs, and names no folder.
var plainName = regexp.MustCompile(`^\w[\w.-]*$`)

func plausible(file pack.FileInfo) bool {
	named := filepath.IsLocal(file.Name) && plainName.MatchString(file.Name)
	return named && file.Size >= 0 && file.Size <= packfile.MaxArtifactBytes
}

func intact(file pack.File) bool {
	return int64(len(file.Data)) == file.Size && sha256.Sum256(file.Data) == file.Digest
}

func (c *Client) getObject(ctx context.Context, wanted object) ([]byte, error) {
	data, err := c.get(ctx, "/cas/"+wanted.hash, int64(wanted.size))
	if errors.Is(err, ddc.ErrNotFound) {
		return nil, ErrEvicted
	}
	return data, err
}

// Download fetches and verifies the large files, and needs up to twice their size in memory. It asks atHand first,
// which returns the verified bytes of a file that this machine has already, or nil.
func (f *Found) Download(ctx context.Context, atHand func(pack.FileInfo) []byte) error {
	return parallel.Each(ctx, objectsAtOnce, len(f.Files), func(i int) error {
		source, separate := f.objects[i]
		if !separate {
			return nil
		}
		file := &f.Files[i]
		file.Data = atHand(file.FileInfo)
		if file.Data != nil {
			return nil
		}
		compressed, err := f.client.getObject(ctx, source)
		if err != nil {
			return err
		}
		const slack = 64 // The decoder copies in wide steps.
		room := bulk.Bytes(int(file.Size) + slack)
		file.Data, err = fileDecoder().DecodeAll(compressed, room[:0])
		if err != nil || !intact(*file) {
			return fmt.Errorf("%w in %s", ErrWrongBytes, file.Name)
		}
		return nil
	})
}
