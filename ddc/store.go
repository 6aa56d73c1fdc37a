package ddc

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/packcook/packcook/internal/sys/disk"
)

// lockWait bounds the wait for another process, which may be stopped or stuck.
const lockWait = 5 * time.Second

// A Store holds immutable entries. Any number of goroutines and processes may
// share its root, and anything in it may be deleted at any time.
//
// Inspect sees the entries that existed at its first use, or at the last
// Refresh, List or change through this Store.
type Store struct {
	dir string
	now func() time.Time

	mu      sync.RWMutex
	index   index
	touched sync.Map // segments already marked as used

	userMu sync.Mutex
	user   *flock.Flock
}

// Open returns the store under an absolute root. It creates nothing until something is written. Close it after use.
func Open(root string) (*Store, error) {
	layout, err := ResolveBuildLayout(root)
	if err != nil {
		return nil, err
	}
	return newStore(layout.Build.Root), nil
}

func newStore(dir string) *Store {
	return &Store{dir: dir, now: time.Now, index: index{log: log{name: filepath.Join(dir, "index")}}}
}

func (s *Store) object(segment id) string { return filepath.Join(s.dir, "objects", segment.String()) }

func (s *Store) createFolders() (err error) {
	for _, folder := range []string{"staging", "objects", "notes", "users"} {
		err = cmp.Or(err, disk.MkdirAll(filepath.Join(s.dir, folder)))
	}
	return err
}

// Refresh makes Inspect see what other processes have published.
func (s *Store) Refresh() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.index.refresh()
}

func (s *Store) locate(key Key) (record, error) {
	s.mu.RLock()
	at, found := s.index.records[key]
	loaded := s.index.records != nil
	s.mu.RUnlock()
	if !loaded {
		if err := s.Refresh(); err != nil {
			return record{}, err
		}
		return s.locate(key)
	}
	if !found {
		return record{}, ErrNotFound
	}
	return at, nil
}

// Inspect opens an entry and marks it as used. The error is ErrNotFound for a
// miss, and ErrInvalid for a damaged entry, which the next Publish replaces.
func (s *Store) Inspect(key Key) (*Stored, error) {
	if at, err := s.locate(key); err == nil {
		if _, done := s.touched.Load(at.segment); !done {
			_, _ = s.join() // a read-only store is never collected either
			s.touch(at.segment)
		}
	}
	return s.Peek(key)
}

// Peek is Inspect for a tool: it leaves no trace.
func (s *Store) Peek(key Key) (*Stored, error) {
	at, err := s.locate(key)
	if err != nil {
		return nil, err
	}
	stored, err := openStored(s.object(at.segment), at)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, ErrNotFound // collected since the index was read
	}
	return stored, err
}

func (s *Store) touch(segment id) {
	if _, done := s.touched.LoadOrStore(segment, true); !done {
		_ = os.Chtimes(s.object(segment), time.Time{}, s.now())
	}
}

// List returns every key, sorted.
func (s *Store) List() ([]Key, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.index.refresh(); err != nil {
		return nil, err
	}
	return slices.SortedFunc(maps.Keys(s.index.records), func(a, b Key) int { return bytes.Compare(a[:], b[:]) }), nil
}

// Remove deletes an entry, or returns ErrNotFound.
func (s *Store) Remove(key Key) error {
	return s.locked(func() error {
		if _, found := s.index.records[key]; !found {
			return ErrNotFound
		}
		return s.removeWhere(new(Garbage), func(r record) bool { return r.key == key }, false)
	})
}

// locked runs change on a fresh index that no one else can change.
func (s *Store) locked(change func() error) error { return s.lockedUnless(false, change) }

// lockedUnless is locked, but work that only looks needs neither the lock nor the right to write.
func (s *Store) lockedUnless(onlyLook bool, work func() error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !onlyLook {
		ctx, cancel := context.WithTimeout(context.Background(), lockWait)
		defer cancel()
		if err := disk.MkdirAll(s.dir); err != nil {
			return err
		}
		lock := flock.New(filepath.Join(s.dir, "lock"), flock.SetPermissions(0o666))
		if _, err := lock.TryLockContext(ctx, time.Millisecond); err != nil {
			return fmt.Errorf("locking %s: %w", lock.Path(), err)
		}
		defer lock.Close()
	}
	if err := s.index.refresh(); err != nil {
		return err
	}
	return work()
}
