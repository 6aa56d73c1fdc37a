package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/packcook/packcook/internal/sys/disk"
)

// A listedFile is a file in one of the store's folders.
type listedFile struct {
	fs.FileInfo
	path    string
	segment id // It is zero for a file that is no segment.
}

func (s *Store) files(folder string) []listedFile {
	dir := filepath.Join(s.dir, folder)
	names, _ := os.ReadDir(dir) // What cannot be listed cannot be collected.
	files := make([]listedFile, 0, len(names))
	for _, name := range names {
		if info, err := name.Info(); err == nil {
			path := filepath.Join(dir, name.Name())
			files = append(files, listedFile{FileInfo: info, path: path, segment: parseID(name.Name())})
		}
	}
	return files
}

func sizeOf(files []listedFile) (size int64) {
	for _, file := range files {
		size += file.Size()
	}
	return size
}

func sizesBySegment(objects []listedFile) map[id]int64 {
	sizes := make(map[id]int64, len(objects))
	for _, file := range objects {
		sizes[file.segment] = file.Size()
	}
	return sizes
}

// Garbage is what a collection deleted, or in a dry run would delete.
type Garbage struct {
	Entries int   `json:"entries"`
	Bytes   int64 `json:"bytes"`
}

// A sweep deletes things and counts them. In a dry run it only counts.
type sweep struct {
	Garbage
	store  *Store
	dryRun bool
}

func (w *sweep) deleteFiles(files ...listedFile) {
	for _, file := range files {
		if w.dryRun || disk.Remove(file.path) == nil {
			w.Bytes += file.Size()
		}
	}
}

func (w *sweep) deleteAbandoned() { w.deleteFiles(w.store.abandoned(!w.dryRun)...) }

// keepOnly cuts the index down to a part of its table, and then deletes the objects that the part does not need. So a
// blob goes with the last entry that has it. The caller holds the lock, and listed the objects under it.
func (w *sweep) keepOnly(kept table, objects []listedFile) (err error) {
	index := &w.store.index
	w.Entries += len(index.slots) - len(kept.slots)
	if !w.dryRun && index.holdsMoreThan(kept) {
		err = index.replace(kept)
	}
	// A build cache goes on, since the index may have been short of the very space that this frees.
	if err != nil && index.file.Durable {
		return err
	}
	needed := kept.bytesBySegment()
	for _, file := range objects {
		if _, found := needed[file.segment]; !found {
			w.deleteFiles(file)
		}
	}
	return err
}

// removeWhere deletes the entries that match. The caller holds the lock.
func (s *Store) removeWhere(matches func(*slot) bool) error {
	kept := s.index.where(func(entry *slot) bool { return !matches(entry) })
	removal := sweep{store: s}
	return removal.keepOnly(kept, s.files(objectsFolder))
}

// Remove deletes an entry, or returns ErrNotFound. It rewrites the index, so use Entry.Replaces to change an entry.
func (s *Store) Remove(key Key) error {
	return s.locked(func() error {
		if _, found := s.index.positions[key]; !found {
			return ErrNotFound
		}
		return s.removeWhere(func(entry *slot) bool { return entry.key == key })
	})
}

// Retain deletes abandoned staging, and every entry whose key is not among keys. Follow it with Compact: the garbage
// includes the space that Compact will then free.
func (s *Store) Retain(keys map[Key]bool, dryRun bool) (Garbage, error) {
	s.forget()
	garbage := sweep{store: s, dryRun: dryRun}
	garbage.deleteAbandoned()
	err := s.lockedUnless(dryRun, func() error {
		kept := s.index.where(func(entry *slot) bool { return keys[entry.key] })
		objects := s.files(objectsFolder)
		for _, unused := range sparseSegments(kept, objects) {
			garbage.Bytes += unused
		}
		return garbage.keepOnly(kept, objects)
	})
	return garbage.Garbage, err
}

// sparseSegments returns the segments of which a table uses less than half, with the bytes that it does not use.
func sparseSegments(kept table, objects []listedFile) map[id]int64 {
	sizes := sizesBySegment(objects)
	sparse := map[id]int64{}
	for segment, used := range kept.bytesBySegment() {
		if size := sizes[segment]; used < size/2 {
			sparse[segment] = size - used
		}
	}
	return sparse
}

// Compact rewrites the segments that are mostly garbage. It takes the lock for one at a time, so others get it between.
func (s *Store) Compact() error {
	var sparse map[id]int64
	err := s.look(func() error {
		sparse = sparseSegments(s.index.table, s.files(objectsFolder))
		return nil
	})
	if err != nil {
		return err
	}
	for segment := range sparse {
		if err := s.locked(func() error { return s.compact(segment) }); err != nil {
			return err
		}
	}
	return nil
}

// compact moves what is needed of a segment into one with no gaps. The new segment is on the disk before the index
// names it, because some of its entries may have been synced where they were. The caller holds the lock.
func (s *Store) compact(segment id) error {
	kept := s.index.where(func(*slot) bool { return true })
	needed := slices.DeleteFunc(slices.Collect(kept.spans()), func(at span) bool { return at.segment != segment })
	if len(needed) == 0 {
		return nil // Another collector was first.
	}
	compacted, err := s.newSegment()
	if err != nil {
		return err
	}
	defer compacted.discard()
	sources := s.newSegmentSet()
	moved, err := compacted.gather(needed, sources)
	_ = sources.close()
	if err != nil {
		return err
	}
	kept.relocate(moved)

	if err := compacted.install(); err != nil {
		return err
	}
	if err := disk.Sync(s.segmentName(compacted.id), filepath.Join(s.dir, objectsFolder)); err != nil {
		return err
	}
	if err := s.index.replace(kept); err != nil {
		return err
	}
	err = disk.Remove(s.segmentName(segment))
	if errors.Is(err, disk.ErrInUse) {
		return nil // No entry needs it, so the next collection deletes it.
	}
	return err
}
