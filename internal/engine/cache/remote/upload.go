package remote

import (
	"context"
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
	// ownObjectBytes is the size from which a file is worth a request of its own.
	ownObjectBytes = 64 << 10
	// maxInlineBytes is how much of smaller files a listing takes, before they become objects too.
	maxInlineBytes = 8 << 20
)

var encoder = sync.OnceValue(func() *zstd.Encoder {
	// The options are valid, and the digests make a checksum needless.
	e, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderCRC(false))
	return e
})

// describeListing is the form of an entry's first object. A file that has an object of its own has no Data there.
func describeListing(c *wire.Codec, e *ddc.Entry) {
	wire.Fixed(c, e.Key[:])
	wire.Bytes(c, &e.Manifest)
	wire.Slice(c, &e.Files, func(c *wire.Codec, file *pack.File) {
		packfile.DescribeFile(c, &file.FileInfo)
		wire.Bytes(c, &file.Data)
	})
}

// Put uploads an entry, in place of any under its key. A large file is sent once, however many entries have it.
func (c *Client) Put(ctx context.Context, entry ddc.Entry) error {
	listing, separate := split(entry)
	objects := make([]object, 1+len(separate))
	err := parallel.Each(ctx, objectsAtOnce, len(objects), func(i int) (err error) {
		if i == 0 {
			objects[i], err = c.putObject(ctx, listing)
		} else {
			objects[i], err = c.putFile(ctx, separate[i-1])
		}
		return err
	})
	if err != nil {
		return err
	}
	return c.put(ctx, "/ac/"+entry.Key.String(), encodeResult(objects))
}

// split returns the encoded listing of an entry, and the files that it leaves out.
func split(entry ddc.Entry) (encoded []byte, separate []pack.File) {
	listing := ddc.Entry{Key: entry.Key, Manifest: entry.Manifest}
	inlineBytes := 0
	for _, file := range entry.Files {
		if file.Size >= ownObjectBytes || inlineBytes >= maxInlineBytes && file.Size > 0 {
			separate = append(separate, file)
			file.Data = nil
		}
		listing.Files = append(listing.Files, file)
		inlineBytes += len(file.Data)
	}
	return wire.Append(nil, &listing, describeListing), separate
}

// An upload is the sending of one large file. Those who want the same file sent wait for its lock.
type upload struct {
	sync.Mutex
	sent   bool
	object object
}

func (c *Client) putFile(ctx context.Context, file pack.File) (object, error) {
	shared, _ := c.uploads.LoadOrStore(file.Digest, new(upload))
	u := shared.(*upload)
	u.Lock()
	defer u.Unlock()
	if u.sent {
		return u.object, nil
	}
	if ctx.Err() != nil {
		return object{}, context.Cause(ctx)
	}
	var err error
	u.object, err = c.putObject(ctx, file.Data)
	u.sent = err == nil
	return u.object, err
}

// ForgetUploads makes Put send each large file again.
func (c *Client) ForgetUploads() { c.uploads.Clear() }

func (c *Client) putObject(ctx context.Context, content []byte) (object, error) {
	room := bulk.Bytes(encoder().MaxEncodedSize(len(content)))
	compressed := encoder().EncodeAll(content, room[:0])
	sent := objectOf(compressed)
	return sent, c.put(ctx, "/cas/"+sent.hash, compressed)
}
