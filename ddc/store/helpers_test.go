package store

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/packcook/packcook/internal/sys/disk"
	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
)

// entry returns an entry whose key is made from its name, with a file for each content.
func entry(name string, contents ...string) Entry {
	e := Entry{Key: NewKey(name), Manifest: []byte("manifest of " + name), GUID: "a"}
	for _, content := range contents {
		e.Files = append(e.Files, pack.NewFile([]byte(content), ".bin"))
	}
	return e
}

// filled returns content of a size, which differs for each letter.
func filled(letter string, size int) string { return strings.Repeat(letter, size) }

// read returns the files of an entry, end to end.
func read(s *Store, name string) (string, error) {
	stored, err := s.Inspect(NewKey(name))
	if err != nil {
		return "", err
	}
	defer stored.Close()
	var content bytes.Buffer
	for i := range stored.Files {
		if err := stored.CopyFile(i, &content); err != nil {
			return "", err
		}
	}
	return content.String(), nil
}

func wantContent(t *testing.T, s *Store, name, want string) {
	t.Helper()
	if got, err := read(s, name); err != nil || got != want {
		t.Fatalf("%s: got %.20q, %v; want %.20q", name, got, err, want)
	}
}

func wantError(t *testing.T, s *Store, name string, want error) {
	t.Helper()
	if _, err := read(s, name); !errors.Is(err, want) {
		t.Fatalf("%s: got %v, want %v", name, err, want)
	}
}

func wantOutcomes(t *testing.T, s *Store, entries []Entry, want ...Outcome) {
	t.Helper()
	if got, err := s.Write(entries...); err != nil || !slices.Equal(got, want) {
		t.Fatalf("got %v, %v; want %v", got, err, want)
	}
}

// wantCopies checks how many copies of a size the segments have room for.
func wantCopies(t *testing.T, s *Store, size, want int) {
	t.Helper()
	if stored := sizeOf(s.files(objectsFolder)); int(stored)/size != want {
		t.Fatalf("the segments hold %d bytes, want %d copies of %d", stored, want, size)
	}
}

func stage(s *Store, entries ...Entry) *Staged {
	staged := Must(s.Stage())
	for _, e := range entries {
		Check(staged.Add(e))
	}
	return staged
}

// kill ends a Store's use as the death of its process would, whatever it has staged.
func kill(s *Store) { Check(s.user.lock.Close()) }

// damage changes the first occurrence of a text in each segment.
func damage(s *Store, text string) {
	for name, content := range Read(s.dir, true) {
		if strings.HasPrefix(name, objectsFolder) && strings.Contains(content, text) {
			Files{name: strings.Replace(content, text, filled("#", len(text)), 1)}.Write(s.dir)
		}
	}
}

// bytesWritten returns how much work writes to the disk.
func bytesWritten(work func()) int {
	var total atomic.Int64
	defer disk.Intercept(func(op disk.Op) error {
		total.Add(int64(len(op.Data)))
		return nil
	})()
	work()
	return int(total.Load())
}

// A timeline opens one folder again and again, each time an hour later. It starts two days ago.
type timeline struct {
	dir string
	now time.Time
}

func newTimeline(t *testing.T) *timeline {
	return &timeline{dir: t.TempDir(), now: time.Now().Add(-48 * time.Hour)}
}

func (l *timeline) open() *Store {
	l.now = l.now.Add(time.Hour)
	now := l.now
	s := Open(l.dir)
	s.now = func() time.Time { return now }
	return s
}

// write is a whole use that writes some entries.
func (l *timeline) write(entries ...Entry) {
	s := l.open()
	Must(s.Write(entries...))
	Check(s.Close())
}
