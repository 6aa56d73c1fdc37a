package cook_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing/fstest"

	"github.com/packcook/packcook/cook"
	"github.com/packcook/packcook/cook/standard"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// temporaryGame stands for a game's folder.
func temporaryGame(files fstest.MapFS) string {
	dir, err := os.MkdirTemp("", "game")
	if err == nil {
		err = os.CopyFS(dir, files)
	}
	if err != nil {
		panic(err)
	}
	return dir
}

func ExampleBuild() {
	game := temporaryGame(fstest.MapFS{"assets/pixels.pack.json": {Data: []byte(`{
		"schemaVersion": "2.0.0", "kind": "internal-text-package", "assets": [
			{"guid": "0190a000-0000-7000-8000-000000000001", "kind": "sampler", "payload": {"magFilter": "nearest"},
    "refs": []}]}`)}})
	defer os.RemoveAll(game)

	options := cook.Options{Project: game, Producers: standard.Producers(), BuildCacheRoot: filepath.Join(game, ".cache")}
	for range 2 {
		result, err := cook.Build(context.Background(), options)
		if err != nil {
			panic(err)
		}
		fmt.Print(result.Diagnostics.Text()) // the faults of the content, if any
		fmt.Println(result.Authority, "cooked:", len(result.Cooked), "cached:", result.Cached)
	}
	// Output:
	// authoritative cooked: 1 cached: 0
	// authoritative cooked: 0 cached: 1
}

// dialogue imports a text file as an asset of the game's own kind.
type dialogue struct{}

func (dialogue) Name() string    { return "dialogue" }
func (dialogue) Version() string { return "dialogue/1" }

func (dialogue) Produce(_ context.Context, job *cook.Job) ([]pack.Asset, error) {
	payload, err := jsondoc.From(map[string]any{"lines": strings.Split(string(job.Source), "\n")})
	return []pack.Asset{{GUID: job.Document.Assets[0].GUID, Payload: payload}}, err
}

func ExampleProducer() {
	game := temporaryGame(fstest.MapFS{
		"assets/gate.txt": {Data: []byte("Halt!\nWho goes there?")},
		"assets/gate.txt.meta.json": {Data: []byte(`{
			"schemaVersion": "1.0.0", "kind": "external-asset-package", "importer": "dialogue", "importSettings": {},
			"subAssets": [{"guid": "0190a000-0000-7000-8000-000000000002", "kind": "dialogue", "sourceIndex": 0}]}`)},
	})
	defer os.RemoveAll(game)

	result, err := cook.Build(
		context.Background(),
		cook.Options{Project: game, Producers: append(standard.Producers(), dialogue{})},
	)
	if err != nil {
		panic(err)
	}
	for _, row := range result.Entries {
		text, _ := os.ReadFile(filepath.Join(game, "dist", row.PackageURL()))
		body, _ := jsondoc.Parse(text)
		for _, asset := range body.Get("assets").Items() {
			fmt.Println(row.Kind, asset.Get("payload").Get("lines").JSON())
		}
	}
	// Output:
	// dialogue ["Halt!","Who goes there?"]
}
