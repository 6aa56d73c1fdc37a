package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"

	"github.com/packcook/packcook/internal/sys/disk"
)

// A user is a locked file that tells collectors of one use of the store. Its modification time is when the use began,
// and its name starts the name of each file that the use stages.
type user struct {
	lock *flock.Flock
	// holders counts the Store and each of its staged files. The last of them to let go unlocks the file.
	holders atomic.Int32
}

func (u *user) release() error {
	if u.holders.Add(-1) > 0 {
		return nil
	}
	err := u.lock.Close()
	_ = disk.Remove(u.lock.Path()) // If this fails, a collector deletes it.
	return err
}

// holdUser returns the present user, which the caller must release. It begins a use if none is running.
func (s *Store) holdUser() (*user, error) {
	s.userMu.Lock()
	defer s.userMu.Unlock()
	if s.user == nil {
		lock, err := s.lockUserFile()
		if err != nil {
			return nil, err
		}
		s.user = &user{lock: lock}
		s.user.holders.Store(1)
	}
	s.user.holders.Add(1)
	return s.user, nil
}

// beginUse is for a reader, which goes on unannounced if the store is read-only.
func (s *Store) beginUse() {
	if u, err := s.holdUser(); err == nil {
		_ = u.release()
	}
}

func (s *Store) lockUserFile() (*flock.Flock, error) {
	for {
		for _, folder := range []string{stagingFolder, objectsFolder, notesFolder, usersFolder} {
			if err := disk.MkdirAll(filepath.Join(s.dir, folder)); err != nil {
				return nil, err
			}
		}
		lock := flock.New(filepath.Join(s.dir, usersFolder, newID().String()), flock.SetPermissions(0o666))
		locked, err := lock.TryLock()
		if err != nil {
			return nil, err
		}
		// A collector may have taken the new file for a dead user's before it was locked.
		if _, err := os.Stat(lock.Path()); err == nil && locked {
			return lock, nil
		}
		_ = lock.Close()
	}
}

// Close ends the present use, as soon as what is staged has been published or discarded. The Store stays usable: its
// next Inspect or write begins another use.
func (s *Store) Close() error {
	s.forget()
	s.userMu.Lock()
	defer s.userMu.Unlock()
	ended := s.user
	if ended == nil {
		return nil
	}
	s.user = nil
	return ended.release()
}

// forget makes the Store read the index, mark segments as used, and verify blobs, anew.
func (s *Store) forget() {
	s.indexRead.Store(false)
	s.touched.Clear()
	s.verified.Clear()
}

// createInStaging creates a file that collectors spare until release is called.
func (s *Store) createInStaging(name id) (file disk.File, release func(), err error) {
	file, release, err = s.createAsUser(name)
	if errors.Is(err, fs.ErrNotExist) {
		// Someone has deleted the store. A new use creates its folders again.
		_ = s.Close()
		return s.createAsUser(name)
	}
	return file, release, err
}

func (s *Store) createAsUser(name id) (file disk.File, release func(), err error) {
	u, err := s.holdUser()
	if err != nil {
		return file, nil, err
	}
	release = sync.OnceFunc(func() { _ = u.release() })
	base := filepath.Base(u.lock.Path()) + "-" + name.String()
	file, err = disk.Open(filepath.Join(s.dir, stagingFolder, base), os.O_EXCL)
	if err != nil {
		release()
	}
	return file, release, err
}

// liveUsers returns when each running use began, by its name. With tidy it deletes the files of dead ones.
func (s *Store) liveUsers(tidy bool) map[string]time.Time {
	live := map[string]time.Time{}
	for _, file := range s.files(usersFolder) {
		lock := flock.New(file.path, flock.SetFlag(os.O_RDONLY))
		dead, err := lock.TryLock()
		switch {
		case dead && tidy:
			removeLocked(lock)
		case !dead && !errors.Is(err, fs.ErrNotExist):
			live[file.Name()] = file.ModTime()
		}
		_ = lock.Close()
	}
	return live
}

// removeLocked deletes a dead user's file. It does so under the lock, or a new user could lock the file in between.
// Windows deletes no file that is open, so there the lock goes first, and a new user's own handle keeps its file.
func removeLocked(lock *flock.Flock) {
	if err := disk.Remove(lock.Path()); errors.Is(err, disk.ErrInUse) {
		_ = lock.Close()
		_ = disk.Remove(lock.Path()) // If this fails, the next collector tries again.
	}
}

// abandoned returns the staged files of users that are gone.
func (s *Store) abandoned(tidy bool) []listedFile {
	staged := s.files(stagingFolder) // These are listed first, because a user is there before its files are.
	live := s.liveUsers(tidy)
	return slices.DeleteFunc(staged, func(file listedFile) bool {
		owner, _, _ := strings.Cut(file.Name(), "-")
		_, running := live[owner]
		return running
	})
}
