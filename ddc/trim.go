package ddc

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
)

const (
	// stagingAge is how long after its last write a staged segment counts as abandoned.
	stagingAge = time.Hour
	noteAge    = 30 * 24 * time.Hour
)

type storedFile struct {
	name string
	fs.FileInfo
}

func (s *Store) files(folder string) []storedFile {
	var files []storedFile
	entries, _ := os.ReadDir(filepath.Join(s.dir, folder)) // what cannot be listed cannot be trimmed
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files = append(files, storedFile{filepath.Join(s.dir, folder, entry.Name()), info})
		}
	}
	return files
}

// expire deletes the files of a folder that are older than age, and returns the rest.
func (s *Store) expire(folder string, age time.Duration) []storedFile {
	return slices.DeleteFunc(s.files(folder), func(file storedFile) bool {
		return s.now().Sub(file.ModTime()) > age && os.Remove(file.name) == nil
	})
}

func sizeOf(files []storedFile) (size int64) {
	for _, file := range files {
		size += file.Size()
	}
	return size
}

// Trim keeps the store within limit bytes. Once past it, the least recently
// used segments and notes go until a tenth of the limit is free, so that the
// next write need not trim again. inUse names entries that the caller relies on
// without having opened them; they go last.
func (s *Store) Trim(limit int64, inUse ...Key) error {
	s.expire("staging", stagingAge)
	notes := s.expire("notes", noteAge)
	if err := s.Refresh(); err != nil {
		return err
	}
	s.mu.RLock()
	fits := s.index.bytes+sizeOf(notes) <= limit && !s.index.damaged
	s.mu.RUnlock()
	if fits {
		return nil
	}
	s.Touch(inUse...)
	return s.locked(func() error {
		files := append(s.files("objects"), notes...)
		slices.SortFunc(files, func(a, b storedFile) int { return b.ModTime().Compare(a.ModTime()) })
		room, kept := limit-limit/10-int64(len(s.index.records))*recordSize, map[string]bool{}
		for _, file := range files {
			if room -= file.Size(); room >= 0 {
				kept[file.Name()] = true
			}
		}
		for _, note := range notes {
			if !kept[note.Name()] {
				os.Remove(note.name)
			}
		}
		return s.retain(func(r record) bool { return kept[r.segment.String()] })
	})
}

// retain drops the other records from the index, and then the segments that it
// no longer names. The caller holds the lock.
func (s *Store) retain(keep func(record) bool) error {
	var records []record
	named := map[string]bool{}
	for _, r := range s.index.records {
		if keep(r) {
			records, named[r.segment.String()] = append(records, r), true
		}
	}
	err := s.index.replace(records) // may fail on a full disk, which the deletions then relieve
	for _, file := range s.files("objects") {
		if !named[file.Name()] {
			os.Remove(file.name)
		}
	}
	return err
}
