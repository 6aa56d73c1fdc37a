package rules

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/cook/standard"
	. "github.com/packcook/packcook/internal/testkit/fixture"
)

func TestTheRulesNameNoImporter(t *testing.T) {
	var words []string
	for _, one := range standard.Producers() {
		if importer, ok := one.(producer.Importer); ok {
			words = append(words, importer.Name())
			for _, extension := range importer.Extensions() {
				words = append(words, strings.TrimPrefix(extension, "."))
			}
		}
	}
	literal := regexp.MustCompile(`(?i)"\.?(` + strings.Join(words, "|") + `)"`)
	files := Read(filepath.Join(Checkout(), "rules"), false)
	if len(files) == 0 {
		t.Skip("the rules are out of reach")
	}
	for name, text := range files {
		if found := literal.FindString(text); found != "" {
			t.Errorf("rules/%s names %s", name, found)
		}
	}
}

// To the rules, a model with a made-up extension is the source of an importer that they have never heard of.
func (w *workspace) testAnUnknownFormat(t *testing.T) {
	m := NewModel()
	m.Show(m.Quad())
	w.write(Files{
		"novel/BUILD.bazel":   buildFile(rule("pack", "pack", everything)),
		"novel/models/m.gltf": m.GLTF("../buffers/m.bin"),
		"novel/buffers/m.bin": string(m.Bin),
	})
	Run(t, w.Dir, packcook, "import", "novel/models/m.gltf")
	for _, name := range []string{"novel/models/m.gltf", "novel/models/m.gltf.meta.json"} {
		renamed := strings.NewReplacer("m.gltf", "m.novel")
		w.write(Files{renamed.Replace(name): renamed.Replace(w.text(name))})
		Check(os.Remove(w.path(name)))
	}
	const images = 20
	for n := range images {
		name := fmt.Sprintf("novel/%d.png", n)
		w.write(Files{name: PNG(4, n), name + ".meta.json": Sidecar(n+1, "image", "texture", nil)})
	}

	run := w.build(t, "//novel:pack")
	w.matchesCommand(t, "novel/pack", "novel")
	if inventories, _ := run.Count("PackInventory"); inventories > 4 {
		t.Errorf("%d inventories each have the whole target as inputs", inventories)
	}
	for _, spawn := range run.Spawns {
		sources := 0
		for _, input := range spawn.Inputs {
			if strings.HasPrefix(input.Path, "novel/") {
				sources++
			}
		}
		if spawn.Mnemonic == "PackCook" && sources != 2 {
			t.Errorf("a cook should have only a sidecar and its source, but has %v", spawn.Inputs)
		}
	}

	m.Bin[len(m.Bin)-2]++
	w.write(Files{"novel/buffers/m.bin": string(m.Bin)})
	wantRan(t, w.build(t, "//novel:pack"), 1, 1)
	w.matchesCommand(t, "novel/pack", "novel")
}

// This model names its texture by a path on its author's machine, so the importer has to search the target's files.
func (w *workspace) testATextureFoundByName(t *testing.T) {
	const triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nusemtl wall\nf 1/1 2/2 3/3\n"
	w.write(Files{
		"found/BUILD.bazel":              buildFile(rule("pack", "pack", `srcs = glob(["assets/**"])`, `project = "found"`)),
		"found/assets/models/wall.obj":   "mtllib wall.mtl\n" + triangle,
		"found/assets/models/wall.mtl":   "newmtl wall\nmap_Kd C:\\art\\Wall.PNG\n",
		"found/assets/textures/wall.png": PNG(4, 1),
	})
	Run(t, w.path("found"), packcook, "import", "assets/models/wall.obj")
	for _, change := range []Files{
		{},
		{"found/assets/textures/wall.png": PNG(4, 2)},
		{"found/assets/models/wall.png": PNG(4, 3)}, // A nearer file takes over.
	} {
		w.write(change)
		wantRan(t, w.build(t, "//found:pack"), 1, 1)
		w.matchesCommand(t, "found/pack", "--project", "found")
	}
}
