package store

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

// A Stored entry has a verified manifest, and each of its files is verified when it is read. It stays readable until
// Close, even if it is removed meanwhile.
type Stored struct {
	Manifest []byte
	Files    []pack.FileInfo
	GUID     string

	segments segmentSet // It has the segment of every span open.
	spans    []span     // There is one for each file.
}

// open returns the entry at a location. The error is an fs.ErrNotExist if one of its segments is gone.
func (s *Store) open(at location) (*Stored, error) {
	segments := s.newSegmentSet()
	stored, err := segments.entry(at)
	if err != nil {
		_ = segments.close()
	}
	return stored, err
}

// entry reads an entry through the set, which then owns its open files.
func (set segmentSet) entry(at location) (*Stored, error) {
	if err := set.openAll(at); err != nil {
		return nil, err
	}
	p, ok := readPreamble(set.files[at.segment], &at.slot)
	if !ok {
		return nil, fmt.Errorf("%w: the manifest of %s is damaged", ErrInvalid, at.key)
	}
	spans := make([]span, len(p.files))
	offset := at.offset + int64(at.preambleSize)
	for i, file := range p.files {
		if blob, linked := at.blobSpans[file.Digest]; linked {
			spans[i] = blob
			continue
		}
		spans[i] = span{segment: at.segment, offset: offset, size: file.Size}
		offset += file.Size
	}
	return &Stored{Manifest: p.manifest, Files: p.files, GUID: p.guid, segments: set, spans: spans}, nil
}

func readPreamble(segment *os.File, entry *slot) (p preamble, ok bool) {
	encoded, err := readRange(segment, entry.offset, int64(entry.preambleSize))
	if err != nil || pack.DigestOf(encoded) != entry.integrity {
		return p, false
	}
	err = wire.Decode(encoded, &p, describePreamble)
	return p, err == nil && p.key == entry.key
}

// readRange allocates a large buffer only for bytes that the file really has.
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

// CopyFile writes Files[i] to w. After ErrInvalid, what it wrote is not that file.
func (s *Stored) CopyFile(i int, w io.Writer) error {
	return s.segments.copyFile(s.Files[i], s.spans[i], w)
}

// Open verifies Files[i], and returns a reader of it that lasts until Close. A blob is verified again only if its
// segment has changed since, so reading a range of a large file is cheap.
func (s *Stored) Open(i int) (*io.SectionReader, error) {
	at := s.spans[i]
	if err := s.segments.verifyFile(s.Files[i], at); err != nil {
		return nil, err
	}
	return io.NewSectionReader(s.segments.files[at.segment], at.offset, at.size), nil
}

// Validate verifies every file, as Open does.
func (s *Stored) Validate() error {
	for i, file := range s.Files {
		if err := s.segments.verifyFile(file, s.spans[i]); err != nil {
			return err
		}
	}
	return nil
}

// Close releases the entry.
func (s *Stored) Close() error { return s.segments.close() }

// validate verifies the whole entry at a location.
func (s *Store) validate(at location) error {
	stored, err := s.open(at)
	if err != nil {
		return err
	}
	defer stored.Close()
	return stored.Validate()
}

// A storedBlob is a claim that a span has the bytes of a digest.
type storedBlob struct {
	digest pack.SHA256
	span
}

// verifyFile checks the bytes of a file, unless it is a blob that was whole when its segment last had the same stamp.
func (set segmentSet) verifyFile(file pack.FileInfo, at span) error {
	segment, err := set.open(at.segment)
	if err != nil {
		return err
	}
	if then, known := set.store.verified.Load(storedBlob{digest: file.Digest, span: at}); known {
		now, err := stamp.OfFile(segment)
		if err == nil && now == then {
			return nil
		}
	}
	return set.copyFile(file, at, io.Discard)
}

// copyFile writes a file from an open segment to w, and remembers whether a blob was whole.
func (set segmentSet) copyFile(file pack.FileInfo, at span, w io.Writer) error {
	segment := set.files[at.segment]
	if !isBlob(file) {
		return copyVerified(file, segment, at.offset, w)
	}
	blob := storedBlob{digest: file.Digest, span: at}
	before, stampErr := stamp.OfFile(segment)
	if err := copyVerified(file, segment, at.offset, w); err != nil {
		set.store.verified.Delete(blob)
		return err
	}
	if stampErr == nil {
		set.store.verified.Store(blob, before)
	}
	return nil
}

type copyBuffer [256 << 10]byte

var copyBuffers = sync.Pool{New: func() any { return new(copyBuffer) }}

func copyVerified(file pack.FileInfo, segment *os.File, offset int64, w io.Writer) error {
	buffer := copyBuffers.Get().(*copyBuffer)
	defer copyBuffers.Put(buffer)
	hash := sha256.New()
	for done := int64(0); done < file.Size; {
		chunk := buffer[:min(file.Size-done, int64(len(buffer)))]
		if _, err := segment.ReadAt(chunk, offset+done); err != nil {
			return fmt.Errorf("%w: %s cannot be read: %w", ErrInvalid, file.Name, err)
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
