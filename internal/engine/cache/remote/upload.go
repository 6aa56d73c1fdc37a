package remote

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/klauspost/compress/zstd"

	"github.com/packcook/packcook/ddc"
	"github.com/packcook/packcook/internal/codec/wire"
	"github.com/packcook/packcook/internal/sys/bulk"
	"github.com/packcook/packcook/pack"
)

const (
	// ownBlobBytes is the size from which a file has a blob of its own, so that equal files travel once.
	ownBlobBytes = 4 << 10
	// ownBodyBytes is the same for a body. That holds the GUIDs of its assets, so no other declaration has it.
	ownBodyBytes = 64 << 10
	// maxInlineBytes is how much of smaller files a listing takes, before they get blobs too.
	maxInlineBytes = 4 << 20
)

var encoder = sync.OnceValue(func() *zstd.Encoder {
	// The options are valid, and the digests make a checksum needless.
	e, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderCRC(false))
	return e
})

func compress(content []byte) *blob {
	room := bulk.Bytes(encoder().MaxEncodedSize(len(content)))
	return blobOf(encoder().EncodeAll(content, room[:0]))
}

// Has reports whether the server has an entry with all its blobs. It fetches none of the entry's large files.
func (c *Client) Has(ctx context.Context, key ddc.Key) (bool, error) {
	blobs, err := c.blobsUnder(ctx, key)
	if errors.Is(err, ddc.ErrNotFound) || errors.Is(err, ErrDamaged) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	var unseen []digest
	for _, b := range blobs {
		if _, isDamaged := c.damaged.Load(b.hash); isDamaged {
			return false, nil
		}
		if _, seen := c.present.Load(b.digest); !seen && len(b.data) == 0 {
			unseen = append(unseen, b.digest)
		}
	}
	missing, err := c.protocol.missing(ctx, unseen)
	if err != nil || len(missing) > 0 {
		return false, err
	}
	for _, one := range unseen {
		c.present.Store(one, true)
	}
	return true, nil
}

// Put uploads an entry, in place of any under its key. It sends only the files that the server lacks, and each of
// them once, however many entries have it.
func (c *Client) Put(ctx context.Context, entry ddc.Entry) error {
	listing, separate := split(entry)
	action := actionOf(entry.Key)
	parts := &shipment{own: []*blob{compress(listing)}}
	for _, file := range separate {
		c.join(parts, file.Digest, func() *blob { return compress(file.Data) })
	}
	if c.protocol.needsActions() {
		parts.own = append(parts.own, action)
		c.join(parts, pack.SHA256{}, func() *blob { return new(*command()) })
	}
	err := c.send(ctx, parts.own, parts.led)
	for _, u := range parts.shared {
		err = cmp.Or(err, u.await(ctx))
	}
	if err != nil {
		return refusalIfNotFound(err)
	}
	digests := []digest{parts.own[0].digest}
	for _, u := range parts.shared[:len(separate)] {
		digests = append(digests, u.blob.digest)
	}
	return refusalIfNotFound(c.protocol.putResult(ctx, action.digest, resultOf(digests)))
}

// A shipment is the blobs that must be on the server before one entry's result.
type shipment struct {
	// own belong to this entry alone, so it is not worth asking whether the server has them.
	own []*blob
	// shared may belong to others too, and led are those among them that no other has taken on.
	shared, led []*upload
}

// join adds a shared blob to a shipment. It calls encode only if the shipment leads its upload.
func (c *Client) join(parts *shipment, id pack.SHA256, encode func() *blob) {
	stored, isTaken := c.uploads.LoadOrStore(id, &upload{id: id, done: make(chan struct{})})
	u := stored.(*upload)
	parts.shared = append(parts.shared, u)
	if !isTaken {
		u.blob = encode()
		parts.led = append(parts.led, u)
	}
}

// refusalIfNotFound keeps the failure of an upload from passing for a miss.
func refusalIfNotFound(err error) error {
	if errors.Is(err, ddc.ErrNotFound) {
		return fail(ErrRefused, "it answered an upload with NotFound")
	}
	return err
}

// split returns the encoded listing of an entry, and the files that it leaves out.
func split(entry ddc.Entry) (encoded []byte, separate []pack.File) {
	listing := ddc.Entry{Key: entry.Key, Manifest: entry.Manifest}
	inlineBytes := 0
	for _, file := range entry.Files {
		if deservesBlob(file.FileInfo) || inlineBytes >= maxInlineBytes && file.Size > 0 {
			separate = append(separate, file)
			file.Data = nil
		}
		listing.Files = append(listing.Files, file)
		inlineBytes += len(file.Data)
	}
	return wire.Append(nil, &listing, describeListing), separate
}

func deservesBlob(file pack.FileInfo) bool {
	if strings.HasSuffix(file.Name, pack.SuffixPack) {
		return file.Size >= ownBodyBytes
	}
	return file.Size >= ownBlobBytes
}

// An upload is the sending of one blob that entries share. Once done is closed, the blob has its digest and its error.
type upload struct {
	// id is the digest of the file in the blob, or zero for the command of the actions.
	id   pack.SHA256
	done chan struct{}
	blob *blob
}

func (u *upload) await(ctx context.Context) error {
	select {
	case <-u.done:
		return u.blob.err
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// send writes an entry's own blobs, with those of some uploads that the server lacks, and ends the uploads.
func (c *Client) send(ctx context.Context, own []*blob, led []*upload) error {
	defer c.finish(led)
	var shared []*blob
	for _, u := range led {
		shared = append(shared, u.blob)
	}
	lacking, err := c.lacking(ctx, shared)
	if err != nil {
		failAll(shared, err)
		return err
	}
	outgoing := slices.Concat(own, lacking)
	c.protocol.write(ctx, outgoing)
	for _, b := range outgoing {
		if b.err == nil {
			c.damaged.Delete(b.hash)
			c.sentBytes.Add(b.size)
		}
		err = cmp.Or(err, b.err)
	}
	return err
}

// lacking returns those of some blobs that the server has not, or not whole.
func (c *Client) lacking(ctx context.Context, blobs []*blob) (lacking []*blob, err error) {
	digests := make([]digest, len(blobs))
	for i, b := range blobs {
		digests[i] = b.digest
	}
	missing, err := c.protocol.missing(ctx, digests)
	isMissing := make(map[digest]bool, len(missing))
	for _, one := range missing {
		isMissing[one] = true
	}
	for _, b := range blobs {
		if _, isDamaged := c.damaged.Load(b.hash); isDamaged || isMissing[b.digest] {
			lacking = append(lacking, b)
		}
	}
	return lacking, err
}

// finish remembers what was sent, and what was refused for good. Any other blob is left to the next entry that has it.
func (c *Client) finish(led []*upload) {
	for _, u := range led {
		u.blob.data = nil
		if u.blob.err != nil && !errors.Is(u.blob.err, ErrRefused) {
			c.uploads.CompareAndDelete(u.id, u)
		}
		close(u.done)
	}
}
