package live

import (
	"errors"
	"io"
	"io/fs"
	"slices"

	"github.com/packcook/packcook/ddc"
	"github.com/packcook/packcook/pack"
)

type openFile struct {
	io.ReadSeeker
	io.Closer
}

// Open implements pass.Driver.
func (s *scope) Open(placed placement, name string) ([]byte, error) {
	if err := s.session.Flush(); err != nil {
		s.damaged.Store(true)
		return nil, err
	}
	file, err := s.opener(placed.entry)(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(file)
}

// opener returns the files of an entry, each verified first. It may be called from any goroutine.
func (s *scope) opener(entry ddc.Key) func(name string) (io.ReadSeekCloser, error) {
	return func(name string) (io.ReadSeekCloser, error) {
		stored, err := s.store.Open(entry)
		if err != nil {
			s.damaged.Store(true)
			return nil, err
		}
		position := slices.IndexFunc(stored.Files, func(file pack.FileInfo) bool { return file.Name == name })
		if position < 0 {
			return nil, errors.Join(fs.ErrNotExist, stored.Close())
		}
		content, err := stored.Open(position)
		if err != nil {
			s.damaged.Store(true)
			return nil, errors.Join(err, stored.Close())
		}
		return openFile{ReadSeeker: content, Closer: stored}, nil
	}
}
