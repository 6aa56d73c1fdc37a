// Package stamp tells from a file's metadata that its content has not changed, so that it need not be read again.
//
// A stamp may differ although the content is the same, which costs only a read. The reverse can happen only for two
// edits within one tick of the file system's clock, and [Stamp.Settle] and [Stamp.Ambiguous] guard against that.
package stamp

import (
	"errors"
	"time"

	"github.com/packcook/packcook/internal/codec/wire"
)

// ErrNotRegular refuses a folder, a pipe or a device.
var ErrNotRegular = errors.New("not a regular file")

// A Stamp changes whenever a regular file does. It includes the time of the last status change, which a program that
// restores the size and the modification time cannot set. The zero Stamp matches no file.
type Stamp struct {
	Size int64
	// Modified and Changed are in nanoseconds since 1970.
	Modified int64
	Changed  int64
	Inode    uint64
}

// tick is the coarsest clock, that of Windows, behind sub-second file times.
const tick = 16 * time.Millisecond

// coarseTick covers file systems that keep whole seconds, or FAT's two.
const coarseTick = 2 * time.Second

// fatTick is the finest step of the times that exFAT and FAT keep.
const fatTick = 10 * time.Millisecond

// Settle reports whether any later edit must change the stamp. Call it before reading the file.
// An edit in the same clock tick as the last one would not, so it waits out a short tick.
func (s Stamp) Settle() bool {
	// exFAT and FAT keep no change time. The system gives another of their times in its place, which a program can
	// restore or which an edit leaves alone. All that gives such a disk away is how round its times are.
	if s.Changed%int64(fatTick) == 0 {
		return false
	}
	age := s.age()
	if age < -tick {
		return false // Another machine's clock has stamped it.
	}
	time.Sleep(tick - age)
	return true
}

// IsSettling reports whether Settle might wait.
func (s Stamp) IsSettling() bool { return s.age().Abs() < tick }

// ChangedSince reports whether the file may have changed at a moment or after it.
func (s Stamp) ChangedSince(moment time.Time) bool {
	return s.Ambiguous() || !time.Unix(0, s.Changed).Before(moment)
}

// Ambiguous reports whether the file system's clock is so coarse that an edit now might leave the stamp as it is.
func (s Stamp) Ambiguous() bool {
	return s.coarse() && s.age().Abs() <= coarseTick
}

func (s Stamp) age() time.Duration { return time.Since(time.Unix(0, s.Changed)) }

// coarse reports whether the stamp seems to come from a file system that keeps whole seconds.
func (s Stamp) coarse() bool { return s.Changed%int64(time.Second) == 0 }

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
