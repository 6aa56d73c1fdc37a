// Package stamp tells from a file's metadata that its content has not changed.
package stamp

import (
	"errors"
	"time"

	"github.com/packcook/packcook/internal/codec/wire"
)

// ErrNotRegular refuses a folder, a pipe or a device.
var ErrNotRegular = errors.New("not a regular file")

// A Stamp changes whenever a regular file does. It includes the time of the
// last status change, which a program that restores the size and the
// modification time cannot set. The zero Stamp matches no file.
type Stamp struct {
	Size     int64
	Modified int64 // nanoseconds since 1970
	Changed  int64
	Inode    uint64
}

// tick is the coarsest clock, that of Windows, behind sub-second file times.
const tick = 16 * time.Millisecond

// coarseTick covers file systems that keep whole seconds, or FAT's two.
const coarseTick = 2 * time.Second

// Settle reports whether any later edit must change the stamp. An edit in the
// same clock tick as the last one would not, so it waits out a short tick.
// Call it before reading the file.
func (s Stamp) Settle() bool {
	age := time.Since(time.Unix(0, s.Changed))
	if s.Changed%int64(time.Second) == 0 {
		return age > coarseTick
	}
	if age < -tick {
		return false // stamped by another machine's clock
	}
	time.Sleep(tick - age)
	return true
}

// Ambiguous reports whether the file system's clock is so coarse that an edit now might leave the stamp as it is.
func (s Stamp) Ambiguous() bool {
	return s.Changed%int64(time.Second) == 0 && time.Since(time.Unix(0, s.Changed)).Abs() <= coarseTick
}

// Matches reports whether the file at path still has this stamp.
func (s Stamp) Matches(path string) bool {
	if s == (Stamp{}) {
		return false
	}
	now, err := Of(path)
	return err == nil && now == s
}

// Describe is the stamp's wire form.
func Describe(c *wire.Codec, s *Stamp) {
	wire.Int(c, &s.Size)
	wire.Int(c, &s.Modified)
	wire.Int(c, &s.Changed)
	wire.Int(c, &s.Inode)
}
