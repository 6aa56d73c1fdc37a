// Package logfile is an append-only file that several processes share.
//
// A log starts with a random ID, and only grows until it is replaced whole under a new ID. So a reader needs no
// lock, and reads each byte once. Writers take turns through [Lock].
package logfile

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"github.com/packcook/packcook/internal/sys/disk"
)

// HeaderSize is the length of the ID that opens a log.
const HeaderSize = 8

// lockWait bounds the wait for another process, which may be stopped or stuck.
const lockWait = 5 * time.Second

// Lock takes a lock of the operating system on a file, which it creates with its folder. A dead process holds none.
func Lock(name string) (io.Closer, error) {
	if err := disk.MkdirAll(filepath.Dir(name)); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), lockWait)
	defer cancel()
	lock := flock.New(name, flock.SetPermissions(0o666))
	_, err := lock.TryLockContext(ctx, time.Millisecond)
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, fmt.Errorf("another process has held %s for more than %s", name, lockWait)
	}
	if err != nil {
		return nil, fmt.Errorf("locking %s: %w", name, err)
	}
	return lock, nil
}

// A Log is one reader's place in a log file. It is not safe for concurrent use.
type Log struct {
	Name string
	// Durable says that a replacement must outlast a loss of power.
	Durable bool

	id  [HeaderSize]byte
	end int64
}

// End returns how much of the file has been taken in. It is 0 while the file has no ID.
func (l *Log) End() int64 { return l.end }

// Advance takes in bytes that Read returned. The rest are returned again, or overwritten by the next Append.
func (l *Log) Advance(count int) { l.end += int64(count) }

// Read returns the bytes after End. If restarted is set, the file is new or gone, and all earlier bytes are void.
func (l *Log) Read() (fresh []byte, restarted bool, err error) {
	file, err := disk.OpenToRead(l.Name)
	if err == nil {
		defer file.Close()
		fresh, restarted, err = l.readFrom(file)
	}
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, io.EOF) {
		l.end = 0
		return nil, true, nil
	}
	return fresh, restarted, err
}

// readFrom returns io.EOF if the file has no ID yet.
func (l *Log) readFrom(file *os.File) (fresh []byte, restarted bool, err error) {
	var id [HeaderSize]byte
	if _, err := file.ReadAt(id[:], 0); err != nil {
		return nil, false, err
	}
	info, err := file.Stat()
	if err != nil {
		return nil, false, err
	}
	restarted = id != l.id || l.end == 0 || info.Size() < l.end
	if restarted {
		l.id = id
		l.end = HeaderSize
	}
	fresh = make([]byte, max(0, info.Size()-l.end))
	count, err := file.ReadAt(fresh, l.end)
	if errors.Is(err, io.EOF) {
		err = nil // A writer has just cut off a torn end.
	}
	return fresh[:count], restarted, err
}

// Append writes data at End, over whatever a crash left there. The caller holds the lock, and has read the log since.
func (l *Log) Append(data []byte) error {
	if l.end == 0 {
		rand.Read(l.id[:])
		data = slices.Concat(l.id[:], data)
	}
	if err := disk.WriteFrom(l.Name, l.end, data); err != nil {
		return err
	}
	l.Advance(len(data))
	return nil
}

// Replace makes data the whole log, which must then be read again. The caller holds the lock.
func (l *Log) Replace(data []byte) error {
	var id [HeaderSize]byte
	rand.Read(id[:])
	err := disk.Replace(l.Name, l.Name+".new", slices.Concat(id[:], data), l.Durable)
	if err != nil || !l.Durable {
		return err
	}
	return disk.Sync(filepath.Dir(l.Name))
}
