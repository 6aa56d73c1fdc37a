package ddc

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
)

func entry(name, content string) Entry {
	return Entry{NewKey(name), []byte("manifest of " + name), []pack.File{pack.NewFile([]byte(content), ".bin")}, "a", nil}
}

func read(s *Store, name string) (string, error) {
	stored, err := s.Inspect(NewKey(name))
	if err != nil {
		return "", err
	}
	defer stored.Close()
	var content bytes.Buffer
	err = stored.CopyFile(0, &content)
	return content.String(), err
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

func TestRootMustBeAbsolute(t *testing.T) {
	if _, err := Open("cache"); !errors.Is(err, ErrRootNotAbsolute) {
		t.Errorf("got %v", err)
	}
}

func TestKeyBoundariesCount(t *testing.T) {
	if NewKey("ab", "c") == NewKey("a", "bc") || NewKey("a", "") == NewKey("a") {
		t.Error("different ingredients gave one key")
	}
}

func TestLifeOfAnEntry(t *testing.T) {
	root := t.TempDir()
	s := fixture.Must(Open(root))
	staged := fixture.Must(s.Stage(entry("a", "one"), entry("b", "two")))
	fixture.Check(staged.Validate())
	wantError(t, s, "a", ErrNotFound)
	fixture.Must(staged.Publish())

	other := fixture.Must(Open(root))
	wantContent(t, other, "b", "two")
	wantOutcomes(t, other, []Entry{entry("a", "one"), entry("b", "changed"), entry("c", "three"), entry("c", "rival")}, Existing, Conflict, Published, Conflict)
	wantContent(t, other, "b", "two")
	wantContent(t, other, "c", "three")

	fixture.Check(s.Remove(NewKey("a")))
	if err := s.Remove(NewKey("a")); !errors.Is(err, ErrNotFound) {
		t.Errorf("a second removal: %v", err)
	}
	wantContent(t, s, "b", "two")
	if keys := fixture.Must(other.List()); len(keys) != 2 || slices.Contains(keys, NewKey("a")) {
		t.Errorf("listed %v", keys)
	}
	fixture.Check(errors.Join(s.Remove(NewKey("b")), s.Remove(NewKey("c"))))
	if left := append(s.files("objects"), s.files("staging")...); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestDamagedStagingIsNotPublished(t *testing.T) {
	s := fixture.Must(Open(t.TempDir()))
	staged := fixture.Must(s.Stage(entry("a", "content")))
	data := fixture.Must(os.ReadFile(staged.name))
	fixture.Check(os.WriteFile(staged.name, bytes.Replace(data, []byte("content"), []byte("CONTENT"), 1), 0o666))
	if err := staged.Validate(); !errors.Is(err, ErrInvalid) {
		t.Errorf("an edited segment: %v", err)
	}
	fixture.Check(os.Truncate(staged.name, 5))
	if _, err := staged.Publish(); !errors.Is(err, ErrIncomplete) {
		t.Errorf("a short segment: %v", err)
	}
	wantError(t, s, "a", ErrNotFound)
}

func TestEveryFlippedByteIsNoticedAndHeals(t *testing.T) {
	root := t.TempDir()
	fixture.Must(fixture.Must(Open(root)).Write(entry("a", "content")))
	for name, content := range fixture.Read(root, true) {
		for at := range len(content) {
			if strings.HasSuffix(name, "index") && at < len(id{}) {
				continue // any id will do
			}
			damaged, flipped := t.TempDir(), []byte(content)
			flipped[at] ^= 1
			fixture.Read(root, true).Write(damaged)
			fixture.Files{name: string(flipped)}.Write(damaged)
			s := fixture.Must(Open(damaged))
			if _, err := read(s, "a"); !errors.Is(err, ErrInvalid) && !errors.Is(err, ErrNotFound) {
				t.Fatalf("%s at %d: got %v", name, at, err)
			}
			wantOutcomes(t, s, []Entry{entry("a", "content")}, Published)
			wantContent(t, fixture.Must(Open(damaged)), "a", "content")
		}
	}
}

func TestTornIndexLosesOnlyItsLastRecord(t *testing.T) {
	root := t.TempDir()
	s := fixture.Must(Open(root))
	fixture.Must(s.Write(entry("a", "1"), entry("b", "2")))
	fixture.Check(os.Truncate(s.index.name, s.index.end-10))
	fixture.Must(fixture.Must(Open(root)).Write(entry("c", "3")))
	s = fixture.Must(Open(root))
	wantContent(t, s, "a", "1")
	wantError(t, s, "b", ErrNotFound)
	wantContent(t, s, "c", "3")
}

func TestRacingWritersHaveOneWinner(t *testing.T) {
	root := t.TempDir()
	var writers sync.WaitGroup
	outcomes := make([][]Outcome, 16)
	for i := range outcomes {
		writers.Go(func() {
			outcomes[i] = fixture.Must(fixture.Must(Open(root)).Write(entry("same", "x"), entry("differs", strconv.Itoa(i))))
		})
	}
	writers.Wait()
	counts, s := map[Outcome]int{}, fixture.Must(Open(root))
	for i, pair := range outcomes {
		counts[pair[0]]++
		if counts[pair[1]]++; pair[1] == Published {
			wantContent(t, s, "differs", strconv.Itoa(i))
		}
	}
	if counts[Published] != 2 || counts[Existing] != 15 || counts[Conflict] != 15 || len(s.files("objects")) != 1 || len(s.files("staging")) != 0 {
		t.Errorf("got %v and %d segments", counts, len(s.files("objects")))
	}
}

func TestTrimTakesTheLeastRecentlyUsed(t *testing.T) {
	root, clock, large := t.TempDir(), time.Now(), strings.Repeat("x", 10_000)
	later := func() *Store {
		s := fixture.Must(Open(root))
		clock = clock.Add(time.Hour)
		now := clock
		s.now = func() time.Time { return now }
		return s
	}
	for _, name := range []string{"read", "relied on", "oldest", "older", "newest"} {
		s := later()
		fixture.Must(s.Write(entry(name, large)))
		fixture.Check(s.Close())
	}
	s := later()
	fixture.Must(s.Stage(entry("abandoned", large)))
	wantContent(t, s, "read", large)
	fixture.Check(s.Close())

	s = later()
	fixture.Check(s.Trim(60_000))
	if len(fixture.Must(s.List())) != 5 || len(s.files("staging")) != 0 {
		t.Fatal("within the limit, only abandoned staging should go")
	}
	fixture.Check(s.Trim(40_000, NewKey("relied on")))
	defer s.Close()
	for _, name := range []string{"read", "relied on", "newest"} {
		wantContent(t, s, name, large)
	}
	wantError(t, s, "oldest", ErrNotFound)
	wantError(t, s, "older", ErrNotFound)
	if size := sizeOf(s.files("objects")); size > 40_000 {
		t.Errorf("%d bytes are left", size)
	}
}

func TestNotes(t *testing.T) {
	s, key := fixture.Must(Open(t.TempDir())), NewKey("note")
	if _, err := s.ReadNote(key); !errors.Is(err, ErrNotFound) {
		t.Errorf("before writing: %v", err)
	}
	fixture.Check(errors.Join(s.WriteNote(key, []byte("first")), s.WriteNote(key, []byte("second"))))
	if got := string(fixture.Must(s.ReadNote(key))); got != "second" {
		t.Errorf("got %q", got)
	}
	fixture.Check(os.Truncate(filepath.Join(s.dir, "notes", key.String()), 8))
	if _, err := s.ReadNote(key); !errors.Is(err, ErrInvalid) {
		t.Errorf("after damage: %v", err)
	}
}
