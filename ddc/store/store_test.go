package store

import (
	"bytes"
	"errors"
	"os"
	"slices"
	"strconv"
	"sync"
	"testing"

	. "github.com/packcook/packcook/internal/testkit/fixture"
)

func TestKeyBoundariesCount(t *testing.T) {
	if NewKey("ab", "c") == NewKey("a", "bc") || NewKey("a", "") == NewKey("a") {
		t.Error("different ingredients gave one key")
	}
}

func TestLifeOfAnEntry(t *testing.T) {
	s := Open(t.TempDir())
	staged := stage(s, entry("a", "one", filled("x", blobBytes)), entry("b", "two"))
	Check(staged.Validate())
	wantError(t, s, "a", ErrNotFound)
	Must(staged.Publish())

	other := Open(s.dir)
	wantContent(t, other, "a", "one"+filled("x", blobBytes))
	rivals := []Entry{entry("b", "two"), entry("a", "changed"), entry("c", "three"), entry("c", "rival")}
	wantOutcomes(t, other, rivals, Existing, Conflict, Published, Conflict)
	wantContent(t, other, "b", "two")
	wantContent(t, other, "c", "three")

	Check(s.Remove(NewKey("a")))
	if err := s.Remove(NewKey("a")); !errors.Is(err, ErrNotFound) {
		t.Errorf("a second removal gave %v", err)
	}
	wantContent(t, s, "b", "two")
	if keys := Must(other.List()); len(keys) != 2 || slices.Contains(keys, NewKey("a")) {
		t.Errorf("it listed %v", keys)
	}
	Check(s.Remove(NewKey("b")))
	Check(s.Remove(NewKey("c")))
	if left := slices.Concat(s.files(objectsFolder), s.files(stagingFolder)); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestReplacingAnEntryOnlyAppendsToTheIndex(t *testing.T) {
	s := Open(t.TempDir())
	Must(s.Write(entry("list", "first"), entry("other", "x")))
	before := Must(os.ReadFile(s.index.file.Name))
	second := entry("list", "second")
	second.Replaces = true
	wantOutcomes(t, s, []Entry{second}, Published)
	wantOutcomes(t, s, []Entry{second}, Existing)
	wantContent(t, Open(s.dir), "list", "second")
	after := Must(os.ReadFile(s.index.file.Name))
	if !bytes.HasPrefix(after, before) || len(after) != len(before)+recordSize {
		t.Errorf("the index went from %d to %d bytes", len(before), len(after))
	}
}

func TestDamagedStagingIsNotPublished(t *testing.T) {
	s := Open(t.TempDir())
	staged := stage(s, entry("a", "content"))
	Check(staged.Validate())
	name := staged.segment.name
	edited := bytes.Replace(Must(os.ReadFile(name)), []byte("content"), []byte("CONTENT"), 1)
	Check(os.WriteFile(name, edited, 0o666))
	if err := staged.Validate(); !errors.Is(err, ErrInvalid) {
		t.Errorf("an edited segment gave %v", err)
	}
	Check(os.Truncate(name, 5))
	if _, err := staged.Publish(); !errors.Is(err, ErrIncomplete) {
		t.Errorf("a short segment gave %v", err)
	}
	wantError(t, s, "a", ErrNotFound)
}

func TestRacingWritersHaveOneWinner(t *testing.T) {
	dir := t.TempDir()
	var writers sync.WaitGroup
	outcomes := make([][]Outcome, 16)
	for i := range outcomes {
		writers.Go(func() { outcomes[i] = Must(Open(dir).Write(entry("same", "x"), entry("differs", strconv.Itoa(i)))) })
	}
	writers.Wait()
	s := Open(dir)
	counts := map[Outcome]int{}
	for i, pair := range outcomes {
		counts[pair[0]]++
		counts[pair[1]]++
		if pair[1] == Published {
			wantContent(t, s, "differs", strconv.Itoa(i))
		}
	}
	if counts[Published] != 2 || counts[Existing] != 15 || counts[Conflict] != 15 {
		t.Errorf("got %v", counts)
	}
	if len(s.files(objectsFolder)) != 1 || len(s.files(stagingFolder)) != 0 {
		t.Error("a loser left its segment")
	}
}

func TestAStoreThatIsDeletedInUseIsCreatedAgain(t *testing.T) {
	s := Open(t.TempDir())
	blob := filled("x", blobBytes)
	Must(s.Write(entry("a", blob)))
	Check(os.RemoveAll(s.dir))
	wantOutcomes(t, s, []Entry{entry("b", blob)}, Published)
	wantContent(t, Open(s.dir), "b", blob)
	Check(os.RemoveAll(s.dir))
	Check(s.WriteNote(NewKey("note"), []byte("text")))
}

func TestNotes(t *testing.T) {
	s := Open(t.TempDir())
	key := NewKey("note")
	if _, err := s.ReadNote(key); !errors.Is(err, ErrNotFound) {
		t.Errorf("before writing it gave %v", err)
	}
	Check(s.WriteNote(key, []byte("first")))
	Check(s.WriteNote(key, []byte("second")))
	if got := string(Must(s.ReadNote(key))); got != "second" {
		t.Errorf("got %q", got)
	}
	Check(os.Truncate(s.noteName(key), 8))
	if _, err := s.ReadNote(key); !errors.Is(err, ErrInvalid) {
		t.Errorf("after damage it gave %v", err)
	}
}
