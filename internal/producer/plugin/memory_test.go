package plugin_test

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/packcook/packcook/cook"
	"github.com/packcook/packcook/internal/producer/plugin"
	. "github.com/packcook/packcook/internal/testkit/fixture"
)

// readers returns a game whose rows each read a file of their own, and may list it in sourceDependencies.
func readers(t *testing.T, count int, listed bool) *game {
	files := Files{}
	for n := range count {
		file := fmt.Sprintf("data/%d.txt", n)
		source := Object{"file": file}
		if listed {
			source["listed"] = []string{file}
		}
		files[file] = fmt.Sprint(n)
		files[fmt.Sprintf("assets/%d.pack.json", n)] = row(n, source)
	}
	const value = "fs.existsSync(source.file) && fs.readFileSync(source.file)"
	return newGame(t, Program(t, "node"), cookerOf("", value), files)
}

func TestAListedFileBelongsToItsCookAlone(t *testing.T) {
	g := readers(t, 20, true)
	g.start().cooks(20)
	g.write(Files{"data/0.txt": "edited"})
	if explained := g.start().cooks(1); !strings.Contains(explained, "data/0.txt changed") {
		t.Errorf("--explain says %s", explained)
	}
	g.ships(0, "edited")
}

func TestAnyOtherFileBelongsToThePlugin(t *testing.T) {
	files := Files{"table": "1", "assets/1.pack.json": row(1, Object{}), "assets/2.pack.json": row(2, Object{})}
	g := newGame(t, Program(t, "node"), cookerOf("let table;", "table ??= fs.readFileSync('table')"), files)
	g.Jobs = 1
	g.start().cooks(3)
	g.write(Files{"table": "2"})
	if explained := g.cooks(3); strings.Count(explained, "table changed") != 3 {
		t.Errorf("--explain says %s", explained)
	}
	g.ships(2, "2")
	g.write(Files{"table": "1"})
	g.start().cooks(0)
}

func TestAProcessEndsWhenAListedFileThatItMayHoldChanges(t *testing.T) {
	files := Files{"table": "1", "assets/0.pack.json": row(0, Object{"listed": []string{"table"}})}
	g := newGame(t, Program(t, "node"), cookerOf("let table;", "table ??= fs.readFileSync('table')"), files)
	g.start().cooks(1)
	g.write(Files{"table": "2"})
	g.cooks(1)
	g.ships(0, "2")
}

func TestWhatAPluginRemembersIsStoredOnce(t *testing.T) {
	cacheBytes := func(count int) (total int) {
		g := readers(t, count, false)
		g.start().cooks(count)
		g.start().cooks(0)
		for _, content := range Read(g.BuildCacheRoot, true) {
			total += len(content)
		}
		return total
	}
	few := cacheBytes(50)
	many := cacheBytes(200)
	if many > 5*few {
		t.Errorf("50 rows take %d bytes, and 200 take %d", few, many)
	}
}

func TestTheOutputDoesNotDependOnTheOrderOfCooks(t *testing.T) {
	warm := readers(t, 12, false)
	warm.Jobs = 1
	warm.start().cooks(12)
	warm.write(Files{"data/5.txt": "edited"})
	Must(cook.Build(context.Background(), warm.start().Options))

	cold := warm.elsewhere()
	cold.Jobs = 3
	cold.BuildCacheRoot = ""
	cold.start().cooks(12)
	Same(t, "warm and cold", Read(warm.Out, false), Read(cold.Out, false))
}

func TestAFileThatChangesAResultChangesItsFingerprint(t *testing.T) {
	g := readers(t, 1, false)
	fingerprints := map[any]bool{}
	for _, content := range []string{"one", "two"} {
		g.write(Files{"data/0.txt": content})
		g.start().cooks(1)
		fingerprints[At(Load(t, g.Out)[GUID(0)].Row, "publication", "receipt", "inputFingerprint")] = true
	}
	if len(fingerprints) != 2 {
		t.Errorf("the fingerprints are %v", fingerprints)
	}
}

func TestASaveDuringABuildPoisonsNothing(t *testing.T) {
	for name, file := range map[string]string{"its code": "tools/word.mjs", "its data": "word"} {
		t.Run(name, func(t *testing.T) {
			// Each cook after the first has a new process, since the one before it has read the clock.
			const value = "source.timed ? Date.now() : word + fs.readFileSync('word')"
			original := Files{"tools/word.mjs": "export default 'main'", "word": "main"}
			files := Files{"assets/1.pack.json": row(1, Object{"timed": true}), "assets/2.pack.json": row(2, Object{})}
			maps.Copy(files, original)
			g := newGame(t, Program(t, "node"), cookerOf("import word from './word.mjs';", value), files)
			g.Jobs = 1
			g.Progress = func(done, _ int, _ string) {
				if done == 1 {
					g.write(Files{file: strings.ReplaceAll(original[file], "main", "experiment")})
				}
			}
			g.start().cooks(3)
			g.Progress = nil
			g.write(original)
			Must(cook.Build(context.Background(), g.start().Options))
			g.ships(0, "mainmain")
			g.ships(2, "mainmain")
		})
	}
}

func TestAPluginStartsThroughAShim(t *testing.T) {
	shim := filepath.Join(t.TempDir(), "node")
	Check(os.WriteFile(shim, []byte("#!/bin/sh\nexec \"$(cat .node-version)\" \"$@\"\n"), 0o755))
	g := newGame(t, Program(t, "node"), cookerOf("", "1"), Files{".node-version": Program(t, "node")})
	g.start().cooks(1)
	g.node = shim
	g.start().cooks(0)
}

func TestAPluginThatFailsToStartNamesWhatItLookedAt(t *testing.T) {
	eachNode(t, func(t *testing.T, node string) {
		for before, want := range map[string]string{
			"import './broken.mjs';":                     "tools/broken.mjs",
			"import './absent.mjs';":                     "tools/absent.mjs",
			"import 'absent';":                           "node_modules/absent/package.json",
			"JSON.parse(fs.readFileSync('table.json'));": "table.json",
			"fs.readdirSync('tools'); process.exit(1);":  "tools/*",
		} {
			g := newGame(t, node, cookerOf(before, "1"), Files{"tools/broken.mjs": "export default {"})
			options := plugin.Options{Dir: g.Project, Node: node, Timeout: time.Minute}
			failing := plugin.NewSet([]string{pluginFile}, options)
			_, _, err := failing.Start(context.Background())
			failing.Close()
			if err == nil || !slices.Contains(failing.Code(), want) {
				t.Errorf("%s gives the error %v and the files %q", before, err, failing.Code())
			}
		}
	})
}
