package ddc

import (
	"crypto/rand"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/packcook/packcook/internal/sys/disk"
)

// An id names a segment, a user, or one lifetime of a log.
type id [8]byte

func newID() (fresh id) {
	rand.Read(fresh[:])
	return fresh
}

func (i id) String() string { return hex.EncodeToString(i[:]) }

// A log is a file that starts with an id, and only grows until it is replaced
// under a new one. So a reader needs no lock, and reads each byte once.
type log struct {
	name    string
	durable bool // whether a replacement must outlast a loss of power
	id      id
	end     int64 // how much has been taken in; 0 if the file has no id yet
}

// read returns what follows end, which the caller then advances. restarted says that all earlier bytes are void.
func (l *log) read() (fresh []byte, restarted bool, err error) {
	var current id
	var info fs.FileInfo
	file, err := os.Open(l.name)
	if err == nil {
		defer file.Close()
		if _, err = file.ReadAt(current[:], 0); err == nil {
			info, err = file.Stat()
		}
	}
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, io.EOF) {
		l.end = 0
		return nil, true, nil
	} else if err != nil {
		return nil, false, err
	}
	if restarted = current != l.id || l.end == 0 || info.Size() < l.end; restarted {
		l.id, l.end = current, int64(len(current))
	}
	fresh = make([]byte, max(0, info.Size()-l.end))
	count, err := file.ReadAt(fresh, l.end)
	if errors.Is(err, io.EOF) {
		err = nil // a writer has just cut a torn end off
	}
	return fresh[:count], restarted, err
}

// append writes over whatever a crash left after end. The caller holds the store's lock.
func (l *log) append(data []byte) error {
	if l.end == 0 {
		l.id = newID()
		data = append(l.id[:len(l.id):len(l.id)], data...)
	}
	err := disk.WriteFrom(l.name, l.end, data)
	if err == nil {
		l.end += int64(len(data))
	}
	return err
}

// replace makes data the whole log, which must then be read again. The caller holds the store's lock.
func (l *log) replace(data []byte) error {
	fresh := newID()
	err := disk.Replace(l.name, l.name+".new", append(fresh[:], data...), l.durable)
	if err == nil && l.durable {
		err = disk.Sync(filepath.Dir(l.name))
	}
	return err
}
