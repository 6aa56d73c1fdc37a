package sidecar_test

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/packcook/packcook/cook"
	"github.com/packcook/packcook/cook/producer"
	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
)

const (
	triangleOBJ = "mtllib m.mtl\no lid\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl wood\nf 1/1 2/1 3/1\n"
	triangleSTL = "solid\nfacet\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendfacet\nendsolid\n"
)

func (p *project) expectDescribed(want ...string) {
	p.t.Helper()
	var got []string
	for _, name := range slices.Sorted(maps.Keys(p.files())) {
		if source, ok := strings.CutSuffix(name, pack.SuffixSidecar); ok {
			got = append(got, source)
		}
	}
	if !slices.Equal(got, want) {
		p.t.Errorf("%q have sidecars, want %q", got, want)
	}
}

// built returns the output's files and the diagnostics.
func (p *project) built() (Files, string) {
	result := Must(cook.Build(p.t.Context(), p.Project))
	if result.Diagnostics.Blocked() {
		p.t.Fatal(result.Diagnostics.Text())
	}
	return Read(filepath.Join(p.Project.Project, "dist"), false), result.Diagnostics.Text()
}

func TestAFolderGivesEachModelInItsBestFormat(t *testing.T) {
	glb := NewModel()
	glb.Show(glb.Quad())
	p := newProject(t, Files{
		"kit/GLB format/crate.gltf.glb": glb.GLB(), "kit/OBJ format/Crate.obj": "broken", "kit/crate.stl": triangleSTL,
		"kit/keg.obj": triangleOBJ, "kit/keg.stl": triangleSTL, "kit/m.mtl": "newmtl wood", "other/keg.stl": triangleSTL,
	})
	_, diagnostics := p.imports()
	expectMentions(t, diagnostics.Text(), "Crate.obj: info", "crate.stl: info", "since assets/kit/keg.obj is")
	p.expectDescribed("kit/GLB format/crate.gltf.glb", "kit/keg.obj", "other/keg.stl")
	if _, said := p.built(); said != "" {
		t.Errorf("the build speaks of what was passed over:\n%s", said)
	}

	p.run("kit/crate.stl")
	p.write(Files{"other/keg.obj": triangleOBJ})
	p.move("kit/crate.stl", "kit/stl/crate.stl")
	p.imports()
	p.expectDescribed("kit/GLB format/crate.gltf.glb", "kit/keg.obj", "kit/stl/crate.stl", "other/keg.stl")
}

func TestAFolderOfTwinsGetsOneLine(t *testing.T) {
	files := Files{"kit/obj/m.mtl": "newmtl wood"}
	for _, name := range []string{"a", "b", "c", "d"} {
		files["kit/obj/"+name+".obj"] = triangleOBJ
		files["kit/stl/"+name+".stl"] = triangleSTL
	}
	_, diagnostics := newProject(t, files).imports()
	if len(diagnostics) != 1 {
		t.Fatalf("want one line, got\n%s", diagnostics.Text())
	}
	expectMentions(t, diagnostics.Text(), "kit/stl/a.stl: info", "3 more files")
}

type objPlugin struct{ producer.Producer }

func (objPlugin) Name() string { return "obj" }

func TestAPluginKeepsItsFormat(t *testing.T) {
	before := Files{"a.obj": triangleOBJ, "a.obj.meta.json": Sidecar(1, "obj", "thing", nil), "b.obj": triangleOBJ}
	p := newProject(t, before)
	p.Project.Producers = append(p.Project.Producers, objPlugin{})
	p.run()
	Same(t, "the project", p.files(), before)
}

func TestATextureIsFoundByItsName(t *testing.T) {
	outside := filepath.Join(t.TempDir(), "secret", "wood.png")
	Files{"wood.png": PNG(4, 9)}.Write(filepath.Dir(outside))
	p := imported(t, Files{"kit/models/m.obj": triangleOBJ, "kit/models/m.mtl": "newmtl wood\nmap_Kd " + outside})
	last, said := p.built()
	expectMentions(t, said, "the texture wood.png, which is nowhere")
	// Each of these is nearer than the one before.
	for seed, name := range []string{"other/wood.png", "kit/maps/WOOD.png", "kit/models/wood.png"} {
		p.write(Files{name: PNG(4, seed)})
		warm, _ := p.built()
		Check(os.RemoveAll(filepath.Join(p.Project.Project, "dist")))
		p.forget()
		cold, _ := p.built()
		Same(t, name, warm, cold)
		if len(warm.Differences(last)) == 0 || strings.Contains(JSON(warm), "secret") {
			t.Errorf("%s was not taken, or the author's path ships", name)
		}
		last = warm
	}
	p.remove("other")
	p.remove("kit/models/wood.png")
	p.imports()
	p.expectDescribed("kit/models/m.obj")
}

// The engine numbers all the sub-assets of an OBJ together, and lists no scene.
func TestTheEnginesOBJSidecarKeepsItsGUIDs(t *testing.T) {
	p := newProject(t, Files{"m.obj": triangleOBJ, "m.mtl": "newmtl wood\nmap_Kd a.png", "a.png": PNG(4, 1)})
	var subAssets []Object
	for i, key := range []string{"mesh:lid", "material:wood", "texture:a.png:srgb"} {
		kind, _, _ := strings.Cut(key, ":")
		subAssets = append(subAssets, Object{"guid": GUID(i + 1), "kind": kind, "sourceKey": key, "sourceIndex": i})
	}
	p.write(Files{"m.obj.meta.json": Sidecar(1, "obj", "mesh", Object{"source": "m.obj", "subAssets": subAssets})})
	for range 2 {
		p.built()
		loaded := Load(t, filepath.Join(p.Project.Project, "dist"))
		for _, subAsset := range subAssets {
			if got := loaded[subAsset["guid"].(string)].Row["sourceKey"]; got != subAsset["sourceKey"] {
				t.Errorf("the GUID of %s is that of %v", subAsset["sourceKey"], got)
			}
		}
		p.imports()
	}
}
