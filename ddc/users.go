package ddc

import (
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/packcook/packcook/internal/sys/disk"
)

// join tells collectors that this Store is in use, until Close or the end of the
// process. They then spare what it stages, and what it has used. It returns its name.
func (s *Store) join() (string, error) {
	s.userMu.Lock()
	defer s.userMu.Unlock()
	for s.user == nil {
		if err := s.createFolders(); err != nil {
			return "", err
		}
		lock := flock.New(filepath.Join(s.dir, "users", newID().String()), flock.SetPermissions(0o666))
		locked, err := lock.TryLock()
		if err != nil {
			return "", err
		}
		// A collector may have taken the new file for a dead user's before it was locked.
		if _, err := os.Stat(lock.Path()); err == nil && locked {
			s.user = lock
		} else {
			_ = lock.Close()
		}
	}
	return filepath.Base(s.user.Path()), nil
}

// Close ends this Store's use, and abandons whatever it has staged. Any later call starts a new use.
func (s *Store) Close() error {
	s.userMu.Lock()
	defer s.userMu.Unlock()
	if s.user == nil {
		return nil
	}
	user := s.user
	s.user = nil
	err := user.Close()
	_ = disk.Remove(user.Path()) // or else a collector does
	return err
}

// users returns when each live user began, by name. With tidy it deletes the files of dead ones.
func (s *Store) users(tidy bool) map[string]time.Time {
	live := map[string]time.Time{}
	for _, file := range s.files("users") {
		lock := flock.New(file.name, flock.SetFlag(os.O_RDONLY))
		if dead, err := lock.TryLock(); dead && tidy {
			_ = disk.Remove(file.name)
		} else if !dead && !errors.Is(err, os.ErrNotExist) {
			live[file.Name()] = file.ModTime()
		}
		_ = lock.Close()
	}
	return live
}

func (s *Store) stagingName(segment id) (string, error) {
	user, err := s.join()
	return filepath.Join(s.dir, "staging", user+"-"+segment.String()), err
}
