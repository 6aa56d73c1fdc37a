package store

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/packcook/packcook/ddc/internal/logfile"
	. "github.com/packcook/packcook/internal/testkit/fixture"
)

func TestEveryFlippedByteIsNoticedAndHeals(t *testing.T) {
	blob := filled("x", blobBytes)
	original := Open(t.TempDir())
	Must(original.Write(entry("a", "content", blob)))
	Check(original.Close())
	files := Read(original.dir, true)
	for name, content := range files {
		for at := range len(content) {
			inHeader := name == "index" && at < logfile.HeaderSize // Any id will do there.
			deepInBlob := at > 0 && strings.HasPrefix(content[at-1:], "xxx")
			if inHeader || deepInBlob {
				continue
			}
			flipped := []byte(content)
			flipped[at] ^= 1
			s := Open(t.TempDir())
			files.Write(s.dir)
			Files{name: string(flipped)}.Write(s.dir)
			if _, err := read(s, "a"); !errors.Is(err, ErrInvalid) && !errors.Is(err, ErrNotFound) {
				t.Fatalf("%s at %d: got %v", name, at, err)
			}
			wantOutcomes(t, s, []Entry{entry("a", "content", blob)}, Published)
			wantContent(t, Open(s.dir), "a", "content"+blob)
		}
	}
}

func TestATornIndexLosesOnlyItsLastEntry(t *testing.T) {
	s := Open(t.TempDir())
	blob := filled("x", blobBytes)
	Must(s.Write(entry("a", "1"), entry("b", blob)))
	Check(os.Truncate(s.index.file.Name, s.index.file.End()-10))
	Must(Open(s.dir).Write(entry("c", "3")))
	s = Open(s.dir)
	wantContent(t, s, "a", "1")
	wantError(t, s, "b", ErrNotFound)
	wantContent(t, s, "c", "3")
	Must(s.Write(entry("b", blob)))
	wantContent(t, Open(s.dir), "b", blob)
}

func TestEveryFaultOfAPublish(t *testing.T) {
	for _, fault := range Faults {
		n := 0
		for publishWithFault(t, fault, n) {
			n++
		}
	}
}

// publishWithFault reports whether the write got as far as its nth file operation. Its entries have a new blob, one
// that is stored already, and one that another writer is first to publish.
func publishWithFault(t *testing.T, fault Fault, n int) (hit bool) {
	dir := t.TempDir()
	fresh, old, raced := filled("f", 100_000), filled("o", blobBytes), filled("r", blobBytes)
	entries := []Entry{entry("a", fresh, old, raced), entry("b", "b")}
	writer := Open(dir)
	rival := Open(dir)
	Must(rival.Write(entry("old", old)))
	Check(writer.Refresh())
	Must(rival.Write(entry("rival", raced)))
	Check(rival.Close())

	var writeErr error
	hit = Inject(dir, fault, n, nil, func() {
		_, writeErr = writer.Write(entries...)
		_ = writer.Close()
	})
	s := Open(dir)
	wantContent(t, s, "old", old)
	wantContent(t, s, "rival", raced)
	got, readErr := read(s, "a")
	if got != fresh+old+raced && (writeErr == nil || !errors.Is(readErr, ErrNotFound)) {
		t.Fatalf("%s at %d: the write gave %v, and then a read %v", fault, n, writeErr, readErr)
	}
	Must(s.Write(entries...))
	wantContent(t, s, "a", fresh+old+raced)
	Check(s.Trim(1 << 30))
	survey := Must(s.Survey(true))
	if survey.Entries != 4 || len(survey.Damaged) > 0 || survey.IndexDamaged || len(s.files(stagingFolder)) > 0 {
		t.Fatalf("%s at %d: %+v", fault, n, survey)
	}
	return hit
}
