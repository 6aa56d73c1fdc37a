package adoption

import (
	"encoding/json"
	"flag"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/internal/testkit/wine"
)

var update = flag.Bool("update", false, "rewrite "+goldenFile+" from the output on amd64")

const goldenFile = "testdata/digests.json"

func onAMD64v3(t *testing.T) program {
	binary := filepath.Join(t.TempDir(), "packcook")
	environment := append(slices.Clone(likeRelease), "GOAMD64=v3")
	runIn(t, environment, Checkout(), "go", "build", "-ldflags=-s -w", "-o", binary, "./tools/packcook")
	if output, _ := Attempt(shared, binary, "--version"); strings.Contains(output, "v3 microarchitecture") {
		t.Skip(output)
	}
	return program{binary}
}

func onWindows(t *testing.T) program {
	binary := filepath.Join(t.TempDir(), "packcook.exe")
	environment := append(slices.Clone(likeRelease), "GOOS=windows")
	runIn(t, environment, Checkout(), "go", "build", "-ldflags=-s -w", "-o", binary, "./tools/packcook")
	return wine.Start(t).Command(binary)
}

// digests has one for the index and one for each source, so that a failure names the importer.
func (p program) digests(t *testing.T, sample, generated string) Files {
	digests := Files{}
	// The sample's level is written for the current era only.
	const withoutLevel = "assets/audio assets/materials.pack.json assets/models assets/props assets/sky assets/textures"
	for _, build := range []struct{ name, project, target, roots string }{
		{name: "sample", project: sample, target: "current", roots: "assets"},
		{name: "sample", project: sample, target: "studio-0.3", roots: withoutLevel},
		{name: "generated", project: generated, target: "current", roots: "assets current"},
		{name: "generated", project: generated, target: "studio-0.3", roots: "assets"},
	} {
		out := t.TempDir()
		files := p.cook(t, build.project, strings.Fields("--target "+build.target+" "+build.roots)...)
		files.Write(out)
		// The index names every other file by its content, so its digest covers them all.
		digests[path.Join(build.name, build.target, "index")] = SHA256(files["pack-index.json"])[:16]
		bySource := map[string]Object{}
		for guid, asset := range Load(t, out) {
			source := path.Join(build.name, build.target, asset.Row["sourcePath"].(string))
			if bySource[source] == nil {
				bySource[source] = Object{}
			}
			bySource[source][guid] = asset.Entry
		}
		for source, entries := range bySource {
			digests[source] = SHA256(JSON(entries))[:16]
		}
	}
	return digests
}

func TestGoldenDigests(t *testing.T) {
	start(t)
	sample, generated := sample(t), generated(t)
	if *update {
		Files{goldenFile: JSON(onAMD64(t).digests(t, sample, generated))}.Write(".")
	}
	var golden Files
	Check(json.Unmarshal(Must(os.ReadFile(goldenFile)), &golden))
	builds := map[string]func(*testing.T) program{
		"amd64": onAMD64, "amd64 v3": onAMD64v3, "arm64": onARM64, "windows": onWindows,
	}
	for name, build := range builds {
		t.Run(name, func(t *testing.T) {
			got := build(t).digests(t, sample, generated)
			Same(t, "the output and "+goldenFile+" (if the change is meant, run with -update)", got, golden)
		})
	}
}
