package store

import (
	"io"

	"github.com/packcook/packcook/internal/codec/wire"
	"github.com/packcook/packcook/internal/format/packfile"
	"github.com/packcook/packcook/pack"
)

// An Entry is one result: a manifest, which the store does not read, and its files.
type Entry struct {
	Key      Key
	Manifest []byte
	Files    []pack.File
	// GUID is the asset whose head may accept the entry. An entry of a build cache needs none.
	GUID string
	// Copy, if set, writes Files[i], which then needs no Data. It is not called for a blob that is stored already.
	Copy func(i int, w io.Writer) error
	// Replaces lets the entry take the place of a different one under its key, which would otherwise stay.
	Replaces bool
}

// Size returns the bytes of the entry's manifest and files.
func (e *Entry) Size() int64 {
	size := int64(len(e.Manifest))
	for _, file := range e.Files {
		size += file.Size
	}
	return size
}

func (e *Entry) writeFile(i int, w io.Writer) error {
	if e.Copy != nil {
		return e.Copy(i, w)
	}
	_, err := w.Write(e.Files[i].Data)
	return err
}

// blobBytes is the size from which a file is a blob. A smaller file would save too little to pay for its record.
const blobBytes = 4 << 10

func isBlob(file pack.FileInfo) bool { return file.Size >= blobBytes }

// A preamble opens each stored entry, and the files that are not blobs follow it in order. Its digest is the entry's
// integrity, since it covers the key, the manifest and the digest of every file.
type preamble struct {
	key      Key
	manifest []byte
	files    []pack.FileInfo
	guid     string
}

func describePreamble(c *wire.Codec, p *preamble) {
	wire.Fixed(c, p.key[:])
	wire.Bytes(c, &p.manifest)
	wire.Slice(c, &p.files, packfile.DescribeFile)
	wire.String(c, &p.guid)
}

func (e *Entry) encodePreamble() []byte {
	p := preamble{key: e.Key, manifest: e.Manifest, guid: e.GUID}
	for _, file := range e.Files {
		p.files = append(p.files, file.FileInfo)
	}
	return wire.Append(make([]byte, 0, len(e.Manifest)+256), &p, describePreamble)
}
