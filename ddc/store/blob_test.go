package store

import (
	"errors"
	"io"
	"os"
	"strconv"
	"sync"
	"testing"

	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
)

const atlasBytes = 256 << 10

var atlas = filled("t", atlasBytes)

func TestConcurrentEntriesWriteTheirBlobOnce(t *testing.T) {
	s := Open(t.TempDir())
	shared := pack.NewFile([]byte(atlas), ".ktx2")
	written := bytesWritten(func() {
		var writers sync.WaitGroup
		for i := range 203 {
			model := entry(strconv.Itoa(i), "mesh")
			model.Files = append(model.Files, shared, shared)
			writers.Go(func() { Must(s.Write(model)) })
		}
		writers.Wait()
	})
	if written/atlasBytes != 1 {
		t.Errorf("it wrote %d bytes", written)
	}
	wantCopies(t, s, atlasBytes, 1)
	wantContent(t, Open(s.dir), "202", "mesh"+atlas+atlas)
}

func TestALaterProcessNeedsNoBytesOfAStoredBlob(t *testing.T) {
	dir := t.TempDir()
	Must(Open(dir).Write(entry("piece", atlas)))
	model := entry("model", atlas)
	model.Copy = func(int, io.Writer) error { return errors.New("the blob was asked for") }
	wantOutcomes(t, Open(dir), []Entry{model}, Published)
	wantContent(t, Open(dir), "model", atlas)
}

func TestProcessesThatRaceKeepOneCopy(t *testing.T) {
	dir := t.TempDir()
	own := filled("o", blobBytes)
	first := stage(Open(dir), entry("first", atlas))
	second := stage(Open(dir), entry("second", "mesh", atlas, own))
	Must(first.Publish())
	Must(second.Publish())
	s := Open(dir)
	wantCopies(t, s, atlasBytes, 1)
	wantContent(t, s, "first", atlas)
	wantContent(t, s, "second", "mesh"+atlas+own)
	if left := s.files(stagingFolder); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestAStagedEntryOutlastsTheCollectionOfItsBlob(t *testing.T) {
	s := Open(t.TempDir())
	Must(s.Write(entry("piece", atlas)))
	staged := stage(s, entry("model", "mesh", atlas))
	Check(Open(s.dir).Remove(NewKey("piece")))
	Must(staged.Publish())
	wantContent(t, Open(s.dir), "model", "mesh"+atlas)
	wantCopies(t, s, atlasBytes, 1)
}

func TestABlobGoesWithItsLastEntry(t *testing.T) {
	s := Open(t.TempDir())
	Must(s.Write(entry("piece", atlas)))
	Must(s.Write(entry("model", atlas)))
	Check(s.Remove(NewKey("piece")))
	wantContent(t, Open(s.dir), "model", atlas)
	Check(s.Remove(NewKey("model")))
	wantCopies(t, s, atlasBytes, 0)
}

func TestOneWriteHealsEveryEntryOfADamagedBlob(t *testing.T) {
	harms := map[string]func(*Store, string){
		"changed": func(s *Store, _ string) { damage(s, "tttt") },
		"cut":     func(_ *Store, segment string) { Check(os.Truncate(segment, atlasBytes/2)) },
		"deleted": func(_ *Store, segment string) { Check(os.Remove(segment)) },
	}
	for name, harm := range harms {
		t.Run(name, func(t *testing.T) {
			s := Open(t.TempDir()) // It has written the blob itself, and must still notice the damage.
			Must(s.Write(entry("piece", atlas)))
			segment := s.files(objectsFolder)[0].path
			Must(s.Write(entry("a", atlas), entry("b", atlas), entry("apart", "x")))
			harm(s, segment)
			if damaged := Must(Open(s.dir).Survey(true)).Damaged; len(damaged) != 3 || damaged[NewKey("apart")] {
				t.Errorf("it found %d damaged entries", len(damaged))
			}
			wantOutcomes(t, s, []Entry{entry("a", atlas)}, Published)
			wantContent(t, Open(s.dir), "b", atlas)
		})
	}
}

func TestRepairRemovesTheEntriesOfADamagedBlob(t *testing.T) {
	s := Open(t.TempDir())
	Must(s.Write(entry("piece", atlas)))
	Must(s.Write(entry("model", atlas), entry("apart", "x")))
	damage(s, "tttt")
	Check(s.RemoveDamaged())
	if survey := Must(s.Survey(true)); survey.Entries != 1 || len(survey.Damaged) > 0 {
		t.Errorf("got %+v", survey)
	}
	wantCopies(t, s, atlasBytes, 0)
}

func TestCompactionMovesASharedBlob(t *testing.T) {
	s := OpenDurable(t.TempDir())
	Must(s.Write(entry("old", atlas, filled("m", 3*atlasBytes))))
	Must(s.Write(entry("new", "mesh", atlas)))
	garbage := Must(s.Retain(map[Key]bool{NewKey("new"): true}, false))
	Check(s.Compact())
	if garbage.Entries != 1 || garbage.Bytes/atlasBytes != 3 {
		t.Errorf("it collected %+v", garbage)
	}
	wantCopies(t, s, atlasBytes, 1)
	wantContent(t, Open(s.dir), "new", "mesh"+atlas)
}

func TestOpenVerifiesABlobAgainOnceItHasChanged(t *testing.T) {
	s := Open(t.TempDir())
	Must(s.Write(entry("a", "mesh", atlas)))
	stored := Must(s.Peek(NewKey("a")))
	defer stored.Close()
	if got := Must(io.ReadAll(Must(stored.Open(1)))); string(got) != atlas {
		t.Errorf("got %.20q", got)
	}
	damage(s, "tttt")
	if _, err := stored.Open(1); !errors.Is(err, ErrInvalid) {
		t.Errorf("got %v", err)
	}
}

func TestSyncRefusesABlobThatIsNotWhatItsEntrySays(t *testing.T) {
	s := OpenDurable(t.TempDir())
	wrong := entry("wrong", atlas)
	wrong.Files[0].Data = []byte(filled("x", atlasBytes))
	Must(s.Write(wrong, entry("right", "x")))
	owners := Must(s.Sync([]Key{NewKey("wrong"), NewKey("right"), NewKey("absent")}))
	if len(owners) != 1 || owners[NewKey("right")] != "a" {
		t.Errorf("got %v", owners)
	}
}
