package ddc

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/packcook/packcook/internal/sys/disk"
)

// ReadNote returns what WriteNote last stored, or ErrNotFound or ErrInvalid.
func (s *Store) ReadNote(key Key) ([]byte, error) {
	data, err := os.ReadFile(filepath.Join(s.dir, "notes", key.String()))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, ErrNotFound
	} else if err != nil {
		return nil, err
	}
	note, ok := cutChecksum(data)
	if !ok {
		return nil, fmt.Errorf("%w: the note %s", ErrInvalid, key)
	}
	return note, nil
}

// WriteNote replaces a host's mutable record, such as a stat index. A note is
// as disposable as an entry. WriteNote may append to note.
func (s *Store) WriteNote(key Key, note []byte) error {
	temporary, err := s.stagingName(newID())
	if err != nil {
		return err
	}
	name := filepath.Join(s.dir, "notes", key.String())
	_ = disk.Remove(name) // renaming over a file makes ext4 write the new one out at once
	return disk.Replace(name, temporary, appendChecksum(note, 0), false)
}
