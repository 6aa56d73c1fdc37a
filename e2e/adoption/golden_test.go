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
)

var update = flag.Bool("update", false, "rewrite "+goldenFile+" from the output on amd64")

const goldenFile = "testdata/digests.json"

func onAMD64v3(t *testing.T) program {
	binary := filepath.Join(t.TempDir(), "packcook")
	runIn(t, append(slices.Clone(likeRelease), "GOAMD64=v3"), Checkout(), "go", "build", "-ldflags=-s -w", "-o", binary, "./tools/packcook")
	if output, _ := Attempt(shared, binary, "--version"); strings.Contains(output, "v3 microarchitecture") {
		t.Skip(output)
	}
	return program{binary}
}

// digests has one for the index and one for each declaration's folder, so that a failure names the importer.
func (p program) digests(t *testing.T, sample, generated string) Files {
	digests := Files{}
	for _, build := range []struct{ name, project, target, roots string }{
		{"sample", sample, "current", "assets"},
		// Its level is written for the other era.
		{"sample", sample, "studio-0.3", "assets/audio assets/materials.pack.json assets/models assets/props assets/sky assets/textures"},
		{"generated", generated, "current", "assets current"},
		{"generated", generated, "studio-0.3", "assets"},
	} {
		folders := map[string]Files{}
		for file, content := range p.cook(t, build.project, strings.Fields("--target "+build.target+" "+build.roots)...) {
			folder, _, _ := strings.Cut(strings.TrimPrefix(file, "assets/"), "/")
			if folders[folder] == nil {
				folders[folder] = Files{}
			}
			folders[folder][file] = SHA256(content)
		}
		for folder, files := range folders {
			digests[path.Join(build.name, build.target, folder)] = SHA256(JSON(files))[:16]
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
	for name, build := range map[string]func(*testing.T) program{"amd64": onAMD64, "amd64 v3": onAMD64v3, "arm64": onARM64} {
		t.Run(name, func(t *testing.T) {
			Same(t, "the output and "+goldenFile+" (if the change is meant, run with -update)", build(t).digests(t, sample, generated), golden)
		})
	}
}
