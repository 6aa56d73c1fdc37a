package ddc

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/packcook/packcook/internal/codec/wire"
	"github.com/packcook/packcook/internal/sys/stamp"
	"github.com/packcook/packcook/pack"
)

// An Entry is one result: a manifest, which the store does not read, and its files.
type Entry struct {
	Key      Key
	Manifest []byte
	Files    []pack.File
	// GUID is the asset whose head may accept it. An entry of a build cache needs none.
	GUID string
	// Copy, if set, writes Files[i], which then needs no Data.
	Copy func(i int, w io.Writer) error
}

// Size returns the bytes of the entry's manifest and files.
func (e *Entry) Size() int64 {
	size := int64(len(e.Manifest))
	for _, file := range e.Files {
		size += file.Size
	}
	return size
}

// A preamble opens each stored entry, and its files follow in order. Its digest is
// the entry's integrity: it covers the key, the manifest and each file's digest.
type preamble struct {
	key      Key
	manifest []byte
	files    []pack.FileInfo
	guid     string
}

func describePreamble(c *wire.Codec, h *preamble) {
	wire.Fixed(c, h.key[:])
	wire.Bytes(c, &h.manifest)
	wire.Slice(c, &h.files, pack.DescribeFile)
	wire.String(c, &h.guid)
}

func (e *Entry) preamble() []byte {
	h := preamble{key: e.Key, manifest: e.Manifest, guid: e.GUID}
	for _, file := range e.Files {
		h.files = append(h.files, file.FileInfo)
	}
	return wire.Append(make([]byte, 0, len(e.Manifest)+256), &h, describePreamble)
}

// A Stored entry has a verified manifest; each file is verified as it is
// copied. It stays readable until Close, even if it is removed meanwhile.
type Stored struct {
	Manifest []byte
	Files    []pack.FileInfo
	GUID     string

	segment *os.File
	offsets []int64
}

func openStored(name string, at record) (*Stored, error) {
	segment, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	stored, err := storedIn(segment, at)
	if err != nil {
		segment.Close()
	}
	return stored, err
}

func storedIn(segment *os.File, at record) (*Stored, error) {
	var h preamble
	encoded, err := readRange(segment, at.offset, int64(at.preambleSize))
	if err != nil || pack.DigestOf(encoded) != at.integrity ||
		wire.Decode(encoded, &h, describePreamble) != nil || h.key != at.key {
		return nil, fmt.Errorf("%w: the manifest of %s", ErrInvalid, at.key)
	}
	stored := &Stored{Manifest: h.manifest, Files: h.files, GUID: h.guid, segment: segment}
	offset := at.offset + int64(at.preambleSize)
	for _, file := range h.files {
		stored.offsets = append(stored.offsets, offset)
		offset += file.Size
	}
	return stored, nil
}

// readRange allocates much only for bytes that the file has.
func readRange(file *os.File, offset, size int64) ([]byte, error) {
	if size > 1<<20 {
		if _, err := file.ReadAt(make([]byte, 1), offset+size-1); err != nil {
			return nil, err
		}
	}
	data := make([]byte, size)
	_, err := file.ReadAt(data, offset)
	return data, err
}

var copyBuffers = sync.Pool{New: func() any { return new([256 << 10]byte) }}

// CopyFile writes Files[i] to w. After ErrInvalid, what it wrote is not that file.
func (s *Stored) CopyFile(i int, w io.Writer) error {
	buffer := copyBuffers.Get().(*[256 << 10]byte)
	defer copyBuffers.Put(buffer)
	file, hash := s.Files[i], sha256.New()
	for done := int64(0); done < file.Size; {
		chunk := buffer[:min(file.Size-done, int64(len(buffer)))]
		if _, err := s.segment.ReadAt(chunk, s.offsets[i]+done); err != nil {
			return fmt.Errorf("%w: %s: %w", ErrInvalid, file.Name, err)
		}
		hash.Write(chunk)
		if _, err := w.Write(chunk); err != nil {
			return err
		}
		done += int64(len(chunk))
	}
	if pack.SHA256(hash.Sum(nil)) != file.Digest {
		return fmt.Errorf("%w: %s has the wrong digest", ErrInvalid, file.Name)
	}
	return nil
}

// Reader returns the bytes of Files[i] as they are on the disk, not verified.
func (s *Stored) Reader(i int) *io.SectionReader {
	return io.NewSectionReader(s.segment, s.offsets[i], s.Files[i].Size)
}

// Stamp changes if anything writes to the entry.
func (s *Stored) Stamp() (stamp.Stamp, error) { return stamp.OfFile(s.segment) }

// Validate reads and verifies every file.
func (s *Stored) Validate() error {
	for i := range s.Files {
		if err := s.CopyFile(i, io.Discard); err != nil {
			return err
		}
	}
	return nil
}

// Close releases the entry.
func (s *Stored) Close() error { return s.segment.Close() }

func validate(segment string, at record) error {
	stored, err := openStored(segment, at)
	if err != nil {
		return err
	}
	defer stored.Close()
	return stored.Validate()
}
