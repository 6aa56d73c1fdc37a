package windows

import (
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/packcook/packcook/internal/sys/disk"
	. "github.com/packcook/packcook/internal/testkit/fixture"
)

func TestImportFollowsARename(t *testing.T) {
	g := newGame(t, Files{"assets/old walls/café.png": PNG(16, 1)})
	g.run("import", "assets")
	before := slices.Collect(maps.Keys(g.build()))
	Check(os.Rename(g.name("assets/old walls/café.png"), g.name("assets/wall.png")))
	g.run("import", "assets")
	after := g.build()
	if len(after) != 1 || after[before[0]].Row["sourcePath"] != "assets/wall.png" {
		t.Errorf("the GUID %s is not with its image: %v", before[0], after)
	}
}

func TestARebuildWaitsForTheIndex(t *testing.T) {
	g := newGame(t, texture("assets/a.png", 1, 1))
	g.build()
	index := Must(os.Open(g.name("dist/pack-index.json")))
	texture("assets/a.png", 1, 2).Write(g.dir)
	// The reader lets go only once the build has come to the index.
	go func() {
		defer index.Close()
		for t.Context().Err() == nil {
			if _, err := os.Stat(g.name("dist/.packcook.index")); err == nil {
				break
			}
			time.Sleep(5 * time.Millisecond)
		}
		time.Sleep(200 * time.Millisecond)
	}()
	g.build()
	g.wantAsFresh()
}

func TestAnIndexThatStaysOpenIsNamed(t *testing.T) {
	g := newGame(t, texture("assets/a.png", 1, 1))
	g.build()
	before := Read(g.name("dist"), false)
	index := Must(os.Open(g.name("dist/pack-index.json")))
	defer index.Close()
	texture("assets/a.png", 1, 2).Write(g.dir)
	printed, err := g.tryBuild()
	blamesReader := strings.Contains(printed, "pack-index.json: another program has it open")
	if err == nil || !blamesReader || strings.Contains(printed, "space") {
		t.Errorf("the build ends with %v, and says %s", err, printed)
	}
	Same(t, "the output", Read(g.name("dist"), false), before)
}

func TestOldOutputIsPruned(t *testing.T) {
	g := newGame(t, texture("assets/a.png", 1, 1))
	g.build()
	texture("assets/a.png", 1, 2).Write(g.dir)
	g.build()
	g.wantAsFresh()

	// A file that a server is sending fails no build, and goes with the next.
	sent := Must(os.Open(g.name("dist/assets/" + Must(os.ReadDir(g.name("dist/assets")))[0].Name())))
	texture("assets/a.png", 1, 3).Write(g.dir)
	g.build()
	Must(os.Stat(sent.Name()))
	Check(sent.Close())
	g.build()
	g.wantAsFresh()
}

func TestADeadUsersFilesLeaveTheCache(t *testing.T) {
	g := newGame(t, texture("assets/a.png", 1, 1))
	g.build()
	var store string
	for name := range Read(g.cache, true) {
		if before, _, isObject := strings.Cut(name, "objects/"); isObject {
			store = before
		}
	}
	dead := Files{store + "users/0123456789abcdef": "", store + "staging/0123456789abcdef-0123456789abcdef": "half"}
	dead.Write(g.cache)
	texture("assets/a.png", 1, 2).Write(g.dir)
	g.build()
	for name := range Read(g.cache, true) {
		if strings.HasPrefix(name, store+"users/") || strings.HasPrefix(name, store+"staging/") {
			t.Errorf("%s has stayed", name)
		}
	}
}

func TestAFileThatIsBeingReadCanBeSaved(t *testing.T) {
	g := newGame(t, Files{"a.png": "old", "a.tmp": "new"})
	reading := Must(disk.OpenToRead(g.name("a.png")))
	Check(os.Rename(g.name("a.png"), g.name("a.bak")))
	Check(os.Rename(g.name("a.tmp"), g.name("a.png")))
	Check(os.Remove(g.name("a.bak")))
	Check(reading.Close())
	Same(t, "the folder", Read(g.dir, true), Files{"a.png": "new"})
}

// library returns a folder on another drive than the projects', with a texture and a script that imports a helper.
func library(t *testing.T) string {
	drive := os.Getenv("PACKCOOK_OTHER_DRIVE")
	if drive == "" {
		t.Skip("PACKCOOK_OTHER_DRIVE names no folder on a second drive")
	}
	dir := folder(t, drive)
	texture("walls/b.png", 2, 2).Write(dir)
	Files{"n.ts": "export const n = 7;", "r.pack.ts": Reader(3, "import { n } from './n';", GUID(4))}.Write(dir)
	Files{"p.pack.json": Pack(Asset(4, "prop", Object{"hp": 1}))}.Write(dir)
	return dir
}

func TestARootOnAnotherDrive(t *testing.T) {
	g := newGame(t, texture("assets/a.png", 1, 1))
	other := library(t)
	Files{"new.png": PNG(16, 5)}.Write(other)
	g.run("import", "assets", other)
	assets := g.build("assets", other)
	if len(assets) != 5 {
		t.Fatalf("the output has %d assets, want 5", len(assets))
	}
	texture("walls/b.png", 2, 3).Write(other)
	if edited := g.build("assets", other); JSON(edited[GUID(2)].Entry) == JSON(assets[GUID(2)].Entry) {
		t.Error("an edit on the other drive was not cooked")
	}
}
