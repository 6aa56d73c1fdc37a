package store

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/packcook/packcook/ddc/internal/logfile"
	"github.com/packcook/packcook/pack"
)

// The folders of a store. The package comment says what each holds.
const (
	objectsFolder = "objects"
	stagingFolder = "staging"
	notesFolder   = "notes"
	usersFolder   = "users"
)

// A Store is one process's view of a folder of entries. It is safe for concurrent use.
//
// The first Inspect or write begins a use, which lasts until Close or Trim. Collectors spare whatever anyone has used
// since the oldest running use began, so a program that runs for long should end its use whenever it is idle.
//
// Reads see the entries that existed at the first read of the use, or at any later Refresh, List or change.
type Store struct {
	dir string
	now func() time.Time

	// lockMu makes this process's writers queue for the lock file. It is taken before mu.
	lockMu sync.Mutex

	mu    sync.RWMutex
	index index
	// indexRead says that the index has been refreshed during this use.
	indexRead atomic.Bool

	userMu sync.Mutex
	user   *user // It is nil between uses.

	claims claims

	// These two only save work, and are emptied at the end of a use.
	touched  sync.Map // It has the id of each segment that has been marked as used.
	verified sync.Map // For each storedBlob that was found whole, it has the stamp of its segment then.
}

// Open returns the store in a folder. It creates nothing until something is written. Close it after use.
func Open(dir string) *Store {
	s := &Store{dir: dir, now: time.Now}
	s.index.file.Name = filepath.Join(dir, "index")
	return s
}

// OpenDurable is Open for a store whose entries must outlast a loss of power once Sync has accepted them.
func OpenDurable(dir string) *Store {
	s := Open(dir)
	s.index.file.Durable = true
	return s
}

// Refresh makes reads see what other processes have published.
func (s *Store) Refresh() error { return s.look(func() error { return nil }) }

// view lets read look at the index as it was last seen.
func (s *Store) view(read func()) error {
	if !s.indexRead.Load() {
		if err := s.Refresh(); err != nil {
			return err
		}
	}
	s.mu.RLock()
	defer s.mu.RUnlock()
	read()
	return nil
}

func (s *Store) locate(key Key) (at location, err error) {
	var found bool
	err = s.view(func() { at, found = s.index.locate(key) })
	if err == nil && !found {
		err = ErrNotFound
	}
	return at, err
}

// Has reports whether the index names a key. It does not look at the entry.
func (s *Store) Has(key Key) bool {
	var found bool
	_ = s.view(func() { _, found = s.index.positions[key] }) // An unreadable index names nothing.
	return found
}

// Inspect opens an entry and marks it as used. The error is ErrNotFound for a miss, and ErrInvalid for a damaged
// entry, which the next write of its key replaces.
func (s *Store) Inspect(key Key) (*Stored, error) {
	at, err := s.locate(key)
	if err != nil {
		return nil, err
	}
	if _, done := s.touched.Load(at.segment); !done {
		s.beginUse()
		s.touch(at.segment)
	}
	return s.openIfPresent(at)
}

// Peek is Inspect that leaves no trace.
func (s *Store) Peek(key Key) (*Stored, error) {
	at, err := s.locate(key)
	if err != nil {
		return nil, err
	}
	return s.openIfPresent(at)
}

func (s *Store) openIfPresent(at location) (*Stored, error) {
	stored, err := s.open(at)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, ErrNotFound // It has been collected since the index was read.
	}
	return stored, err
}

// CopyBlob writes a file to w if any entry has it as a blob. After an error, what it wrote is not that file.
func (s *Store) CopyBlob(file pack.FileInfo, w io.Writer) error {
	at, found := s.findBlob(file.Digest)
	if !found {
		return ErrNotFound
	}
	segments := s.newSegmentSet()
	defer segments.close()
	if _, err := segments.open(at.segment); err != nil {
		return err
	}
	return segments.copyFile(file, at, w)
}

// touch records a use in a segment's modification time, by which collectors order the segments.
func (s *Store) touch(segment id) {
	if _, done := s.touched.LoadOrStore(segment, true); !done {
		_ = os.Chtimes(s.segmentName(segment), time.Time{}, s.now()) // A read-only store is never collected either.
	}
}

// List returns every key, sorted.
func (s *Store) List() (keys []Key, err error) {
	err = s.look(func() error {
		for i := range s.index.slots {
			keys = append(keys, s.index.slots[i].key)
		}
		return nil
	})
	slices.SortFunc(keys, func(a, b Key) int { return bytes.Compare(a[:], b[:]) })
	return keys, err
}

// look runs work on a fresh index. It needs neither the lock nor the right to write.
func (s *Store) look(work func() error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.index.refresh(); err != nil {
		return err
	}
	s.indexRead.Store(true)
	return work()
}

// locked runs work on a fresh index that no one else can change meanwhile. Reads go on while it waits for the lock.
func (s *Store) locked(work func() error) error {
	s.lockMu.Lock()
	defer s.lockMu.Unlock()
	lock, err := logfile.Lock(filepath.Join(s.dir, "lock"))
	if err != nil {
		return err
	}
	defer lock.Close()
	return s.look(work)
}

// lockedUnless is locked, or look for a dry run.
func (s *Store) lockedUnless(dryRun bool, work func() error) error {
	if dryRun {
		return s.look(work)
	}
	return s.locked(work)
}
