package store

import (
	"os"
	"slices"
	"strconv"
	"testing"
	"time"

	. "github.com/packcook/packcook/internal/testkit/fixture"
)

func TestTrimTakesTheLeastRecentlyUsed(t *testing.T) {
	line := newTimeline(t)
	content := func(name string) string { return name + filled("x", 10_000) }
	for _, name := range []string{"read", "relied on", "oldest", "older", "newest"} {
		line.write(entry(name, content(name)))
	}
	s := line.open()
	stage(s, entry("abandoned", "x"))
	wantContent(t, s, "read", content("read"))
	kill(s)

	s = line.open()
	defer s.Close()
	Check(s.Trim(60_000))
	if len(Must(s.List())) != 5 || len(s.files(stagingFolder)) != 0 {
		t.Fatal("within the limit, only abandoned staging should go")
	}
	Check(s.Trim(40_000, NewKey("relied on")))
	for _, name := range []string{"read", "relied on", "newest"} {
		wantContent(t, s, name, content(name))
	}
	wantError(t, s, "oldest", ErrNotFound)
	wantError(t, s, "older", ErrNotFound)
	wantCopies(t, s, 10_000, 3)
}

func TestABlobIsAsRecentAsItsLatestEntry(t *testing.T) {
	line := newTimeline(t)
	line.write(entry("piece", atlas))
	line.write(entry("between", filled("b", atlasBytes)))
	line.write(entry("model", "mesh", atlas))
	s := line.open()
	Check(s.Trim(atlasBytes * 3 / 2))
	wantContent(t, s, "model", "mesh"+atlas)
	wantError(t, s, "between", ErrNotFound)
}

func TestASharedBlobCountsOnce(t *testing.T) {
	line := newTimeline(t)
	for i := range 10 {
		line.write(entry(strconv.Itoa(i), atlas))
	}
	s := line.open()
	Check(s.Trim(atlasBytes * 3 / 2))
	if survey := Must(s.Survey(true)); survey.Entries != 10 || survey.Bytes/atlasBytes != 1 || len(survey.Damaged) > 0 {
		t.Errorf("got %+v", survey)
	}
}

func TestDeadBytesBesideALiveBlobCountTowardsTheBound(t *testing.T) {
	line := newTimeline(t)
	small := filled("s", blobBytes)
	line.write(entry("old", small, atlas))
	line.write(entry("new", small))
	Check(line.open().Remove(NewKey("old")))
	s := line.open()
	Check(s.Trim(atlasBytes / 2))
	wantCopies(t, s, atlasBytes, 0)
}

func TestCollectionSparesWhatARunningUseHasRead(t *testing.T) {
	line := newTimeline(t)
	line.write(entry("idle", "idle"))
	line.write(entry("piece", atlas))
	line.write(entry("used", atlas))
	running := Open(line.dir)
	wantContent(t, running, "used", atlas)
	collect := func(bounds Bounds) int { return Must(Open(line.dir).Collect(bounds)).Entries }
	got := []int{
		collect(Bounds{Age: 72 * time.Hour}),
		collect(Bounds{Age: 24 * time.Hour, DryRun: true}),
		collect(Bounds{Bytes: 1}),
	}
	wantContent(t, running, "used", atlas)
	Check(running.Close())
	got = append(got, collect(Bounds{Bytes: 1}))
	if !slices.Equal(got, []int{0, 1, 1, 2}) {
		t.Errorf("got %v", got)
	}
}

func TestEachUseOfOneStoreMarksWhatItReads(t *testing.T) {
	line := newTimeline(t)
	line.write(entry("favourite", atlas))
	server := line.open()
	wantContent(t, server, "favourite", atlas)
	Check(server.Close())
	line.write(entry("other", filled("o", atlasBytes)))

	server.now = line.open().now
	wantContent(t, server, "favourite", atlas)
	Check(server.Trim(atlasBytes * 3 / 2))
	wantContent(t, server, "favourite", atlas)
	wantError(t, server, "other", ErrNotFound)
}

func TestTrimSparesWhatItsOwnStoreIsStaging(t *testing.T) {
	s := Open(t.TempDir())
	staged := stage(s, entry("a", atlas))
	Check(s.Trim(1))
	Must(staged.Publish())
	wantContent(t, Open(s.dir), "a", atlas)
}

func TestTrimRewritesAnIndexThatIsMostlySuperseded(t *testing.T) {
	s := Open(t.TempDir())
	versions := make([]Entry, toleratedRecords+10)
	for i := range versions {
		versions[i] = entry("list", strconv.Itoa(i))
		versions[i].Replaces = true
	}
	Must(s.Write(versions...))
	Check(s.Trim(1 << 30))
	wantContent(t, s, "list", strconv.Itoa(len(versions)-1))
	if size := Must(os.Stat(s.index.file.Name)).Size(); size > 3*recordSize {
		t.Errorf("the index has %d bytes", size)
	}
}
