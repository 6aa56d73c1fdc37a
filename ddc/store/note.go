package store

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/packcook/packcook/internal/sys/disk"
)

func (s *Store) noteName(key Key) string { return filepath.Join(s.dir, notesFolder, key.String()) }

// ReadNote returns what WriteNote last stored, or ErrNotFound or ErrInvalid. It does not read the index.
func (s *Store) ReadNote(key Key) ([]byte, error) {
	data, err := disk.ReadFile(s.noteName(key))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, ErrNotFound
	}
	if err != nil {
		return nil, err
	}
	note, ok := cutChecksum(data)
	if !ok {
		return nil, fmt.Errorf("%w: the note %s is damaged", ErrInvalid, key)
	}
	return note, nil
}

// WriteNote replaces a host's mutable record, such as the state of a build. A note is a file of its own, and is as
// disposable as an entry. WriteNote may append to note.
func (s *Store) WriteNote(key Key, note []byte) error {
	file, release, err := s.createInStaging(newID())
	if err != nil {
		return err
	}
	defer release()
	_, err = file.Write(appendChecksum(note, 0))
	err = errors.Join(err, file.Close())
	if err == nil {
		_ = disk.Remove(s.noteName(key)) // Renaming over a file would make ext4 write the new one out at once.
		err = disk.Rename(file.OS.Name(), s.noteName(key))
	}
	if err != nil {
		_ = disk.Remove(file.OS.Name())
	}
	return err
}
