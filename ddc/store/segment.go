package store

import (
	"bufio"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"

	"github.com/packcook/packcook/internal/sys/disk"
)

// An id is the random name of a segment or a user.
type id [8]byte

func newID() (fresh id) {
	rand.Read(fresh[:])
	return fresh
}

func (i id) String() string { return hex.EncodeToString(i[:]) }

// parseID returns the zero id, which no segment has, for a name that is not ours.
func parseID(name string) id {
	decoded, err := hex.DecodeString(name)
	if err != nil || len(decoded) != len(id{}) {
		return id{}
	}
	return id(decoded)
}

// A span is a run of bytes in a segment.
type span struct {
	segment      id
	offset, size int64
}

func (s span) end() int64 { return s.offset + s.size }

func (s *Store) segmentName(segment id) string {
	return filepath.Join(s.dir, objectsFolder, segment.String())
}

// A segmentSet opens each segment once. What it has opened stays readable even if a collector deletes the segment.
type segmentSet struct {
	store *Store
	files map[id]*os.File
}

func (s *Store) newSegmentSet() segmentSet { return segmentSet{store: s, files: map[id]*os.File{}} }

func (set segmentSet) open(segment id) (*os.File, error) {
	if file := set.files[segment]; file != nil {
		return file, nil
	}
	file, err := disk.OpenToRead(set.store.segmentName(segment))
	if err == nil {
		set.files[segment] = file
	}
	return file, err
}

// openAll opens the segments of an entry and of its blobs.
func (set segmentSet) openAll(at location) error {
	for _, blob := range at.blobSpans {
		if _, err := set.open(blob.segment); err != nil {
			return err
		}
	}
	_, err := set.open(at.segment)
	return err
}

func (set segmentSet) close() (err error) {
	for _, file := range set.files {
		err = errors.Join(err, file.Close())
	}
	clear(set.files)
	return err
}

// A segmentWriter fills a new segment in the staging folder. End it with discard, also after an install.
type segmentWriter struct {
	store *Store
	id    id
	name  string
	size  int64

	out     *bufio.Writer // It keeps its first error, so nothing is installed after a failed write.
	file    disk.File
	close   func() error
	release func()
}

func (s *Store) newSegment() (*segmentWriter, error) {
	segment := newID()
	file, release, err := s.createInStaging(segment)
	if err != nil {
		return nil, err
	}
	w := &segmentWriter{store: s, id: segment, name: file.OS.Name(), file: file, release: release}
	w.out = bufio.NewWriterSize(file, 64<<10)
	w.close = sync.OnceValue(func() error { return errors.Join(w.out.Flush(), file.Close()) })
	return w, nil
}

func (w *segmentWriter) Write(data []byte) (int, error) {
	w.size += int64(len(data))
	return w.out.Write(data)
}

// since returns the span of what has been written from an offset on.
func (w *segmentWriter) since(offset int64) span {
	return span{segment: w.id, offset: offset, size: w.size - offset}
}

// finish ends the writing, and checks that the file is still there at its full length.
func (w *segmentWriter) finish() error {
	if err := w.close(); err != nil {
		return err
	}
	info, err := os.Stat(w.name)
	if err != nil || info.Size() != w.size {
		return fmt.Errorf("%w: %s was deleted or cut short", ErrIncomplete, w.name)
	}
	return nil
}

// install moves a finished segment into objects. The caller holds the lock, or a collector could delete it there.
func (w *segmentWriter) install() error {
	name := w.store.segmentName(w.id)
	if err := disk.MkdirAll(filepath.Dir(name)); err != nil {
		return err
	}
	if err := disk.Rename(w.name, name); err != nil {
		return err
	}
	w.store.touch(w.id)
	return nil
}

func (w *segmentWriter) discard() {
	_ = w.close()
	_ = disk.Remove(w.name) // If this fails, a collector deletes it.
	w.release()
}

// gather copies spans from other segments into this one, finishes it, and returns where each span went.
func (w *segmentWriter) gather(spans []span, sources segmentSet) (map[span]span, error) {
	moved := make(map[span]span, len(spans))
	for _, from := range spans {
		source, err := sources.open(from.segment)
		if err != nil {
			return nil, err
		}
		start := w.size
		if _, err := io.Copy(w, io.NewSectionReader(source, from.offset, from.size)); err != nil {
			return nil, err
		}
		moved[from] = w.since(start)
	}
	return moved, w.finish()
}
