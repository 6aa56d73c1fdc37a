package ddc

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/packcook/packcook/internal/sys/disk"
)

// noteAge is how long a note outlasts its last write.
const noteAge = 30 * 24 * time.Hour

type storedFile struct {
	name string
	fs.FileInfo
}

func (s *Store) files(folder string) []storedFile {
	var files []storedFile
	entries, _ := os.ReadDir(filepath.Join(s.dir, folder)) // what cannot be listed cannot be collected
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files = append(files, storedFile{filepath.Join(s.dir, folder, entry.Name()), info})
		}
	}
	return files
}

func sizeOf(files []storedFile) (size int64) {
	for _, file := range files {
		size += file.Size()
	}
	return size
}

// Garbage is what a collection deleted, or in a dry run would delete.
type Garbage struct {
	Entries int   `json:"entries"`
	Bytes   int64 `json:"bytes"`
}

func (g *Garbage) remove(files []storedFile, dryRun bool) {
	for _, file := range files {
		if dryRun || disk.Remove(file.name) == nil {
			g.Bytes += file.Size()
		}
	}
}

// abandoned returns the staged files of users that are gone.
func (s *Store) abandoned(tidy bool) []storedFile {
	staged := s.files("staging") // first, since a user is there before its files are
	live := s.users(tidy)
	return slices.DeleteFunc(staged, func(file storedFile) bool {
		user, _, _ := strings.Cut(file.Name(), "-")
		return !live[user].IsZero()
	})
}

// Bounds say what a collection of a build cache keeps. A zero bound is none.
type Bounds struct {
	Bytes  int64
	Age    time.Duration // since the last use
	DryRun bool
}

// Collect deletes abandoned staging, and then the least recently used segments
// and notes until the rest is within bounds. It spares whatever has been used
// since the oldest running user began, this Store included, unless it is closed.
func (s *Store) Collect(bounds Bounds) (garbage Garbage, err error) {
	garbage.remove(s.abandoned(!bounds.DryRun), bounds.DryRun)
	err = s.lockedUnless(bounds.DryRun, func() error {
		objects, notes, busySince := s.files("objects"), s.files("notes"), s.now().Add(time.Hour)
		for _, began := range s.users(false) {
			busySince = slices.MinFunc([]time.Time{busySince, began}, time.Time.Compare)
		}
		counts := s.index.countBySegment()
		files := slices.Concat(objects, notes)
		slices.SortFunc(files, func(a, b storedFile) int { return b.ModTime().Compare(a.ModTime()) })
		var doomed []storedFile
		size, kept := int64(0), map[string]bool{}
		for _, file := range files {
			isNote, age := filepath.Base(filepath.Dir(file.name)) == "notes", s.now().Sub(file.ModTime())
			if isNote || counts[file.Name()] > 0 {
				size += file.Size() + int64(counts[file.Name()])*recordSize
				fits := (bounds.Bytes == 0 || size <= bounds.Bytes) && (bounds.Age == 0 || age <= bounds.Age) && (!isNote || age <= noteAge)
				kept[file.Name()] = fits || !file.ModTime().Before(busySince)
			}
			if !kept[file.Name()] {
				doomed = append(doomed, file)
			}
		}
		return s.drop(&garbage, func(r record) bool { return !kept[r.segment.String()] }, doomed, bounds.DryRun)
	})
	return garbage, err
}

// drop takes records out of the index, and then deletes files. The caller holds the lock.
func (s *Store) drop(garbage *Garbage, dropped func(record) bool, files []storedFile, dryRun bool) (err error) {
	records := make([]record, 0, len(s.index.records))
	for _, r := range s.index.records {
		if dropped(r) {
			garbage.Entries++
		} else {
			records = append(records, r)
		}
	}
	if !dryRun && s.index.end > int64(len(id{})+len(records)*recordSize) {
		err = s.index.replace(records)
	}
	if err == nil || !s.index.durable { // a build cache may be short of the very space that this frees
		garbage.remove(files, dryRun)
	}
	return err
}

// Trim is Collect for the end of a build, and closes the Store. It does little
// while the store is within limit bytes. Past it, a tenth of the limit is freed,
// so that the next build need not trim again. inUse names entries that the
// caller relies on without having opened them; they go last.
func (s *Store) Trim(limit int64, inUse ...Key) error {
	if err := s.Close(); err != nil {
		return err
	}
	notes := s.files("notes")
	expired := slices.ContainsFunc(notes, func(note storedFile) bool { return s.now().Sub(note.ModTime()) > noteAge })
	if err := s.Refresh(); err != nil {
		return err
	}
	s.mu.RLock()
	fits := s.index.bytes+sizeOf(notes) <= limit && !s.index.damaged && !expired
	s.mu.RUnlock()
	if fits {
		new(Garbage).remove(s.abandoned(true), false)
		return nil
	}
	for _, key := range inUse {
		if at, err := s.locate(key); err == nil {
			s.touch(at.segment)
		}
	}
	_, err := s.Collect(Bounds{Bytes: limit - limit/10})
	return err
}

// removeWhere drops records, and the segments that no other names. The caller holds the lock.
func (s *Store) removeWhere(garbage *Garbage, dropped func(record) bool, dryRun bool) error {
	named := map[string]bool{}
	for _, r := range s.index.records {
		if !dropped(r) {
			named[r.segment.String()] = true
		}
	}
	return s.drop(garbage, dropped, slices.DeleteFunc(s.files("objects"), func(file storedFile) bool { return named[file.Name()] }), dryRun)
}
