package cook_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/packcook/packcook/cook"
	"github.com/packcook/packcook/internal/author/sidecar"
	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
)

// house returns a model with one image inside it, which a seed decides.
func house(name string, seed int) *Model {
	m := NewModel()
	image := m.Add("images", Object{"bufferView": m.View([]byte(PNG(16, seed))), "mimeType": "image/png"})
	texture := m.Add("textures", Object{"source": image, "sampler": m.Add("samplers", Object{"wrapS": 33071})})
	quad := m.Quad()
	quad["material"] = m.Add("materials",
		Object{"pbrMetallicRoughness": Object{"baseColorTexture": Object{"index": texture}}})
	m.Show(quad)["name"] = name
	return m
}

// add writes files, and gives the new ones their sidecars.
func (g *game) add(files Files) {
	g.write(files)
	_, _, err := sidecar.Import(g.t.Context(), sidecar.Options{Project: g.Options, Paths: []string{g.path("assets")}})
	Check(err)
}

func houses(count int) Files {
	files := Files{}
	for n := range count {
		files[fmt.Sprintf("assets/house%d.glb", n)] = house(fmt.Sprint("House", n), 1).GLB()
	}
	return files
}

// referred returns the sources of the assets of a kind that any material refers to.
func (g *game) referred(kind string) []string {
	loaded := Load(g.t, g.Out)
	sources := map[string]string{}
	for _, asset := range loaded {
		for _, ref := range asset.Entry["refs"].([]any) {
			if row := loaded[ref.(string)].Row; asset.Row["kind"] == "material" && row["kind"] == kind {
				sources[ref.(string)] = row["sourcePath"].(string)
			}
		}
	}
	return slices.Sorted(maps.Values(sources))
}

func TestEqualTexturesAndSamplersAreOne(t *testing.T) {
	eachTarget(t, nil, func(g *game) {
		g.add(houses(5))
		g.cooks(5)
		textures, samplers := len(g.referred("texture")), g.referred("sampler")
		if textures != 1 || len(samplers) != 1 {
			t.Errorf("the materials refer to %d textures and to the samplers of %v", textures, samplers)
		}
		kinds, texelFiles := map[any]int{}, 0
		for _, asset := range Load(t, g.Out) {
			kinds[asset.Row["kind"]]++
		}
		for _, content := range g.output() {
			if content == string(Noise(16, 1).Pix) {
				texelFiles++
			}
		}
		if kinds["texture"] != 5 || kinds["material"] != 5 || texelFiles != 1 {
			t.Errorf("%v load, from %d files of texels", kinds, texelFiles)
		}
		before := stamps(g.Out)
		g.cooks(0)
		Same(t, "the output after no change", stamps(g.Out), before)
	})
}

func TestAddingAModelChangesNoOtherFile(t *testing.T) {
	g := newGame(t, nil)
	g.add(houses(3))
	g.cooks(3)
	before := g.output()
	g.add(Files{"assets/a.glb": house("First by name", 1).GLB()})
	g.cooks(1)
	for name := range before {
		if _, kept := g.output()[name]; !kept {
			t.Errorf("%s is gone", name)
		}
	}
}

func TestATextureWithItsOwnSidecarSurvives(t *testing.T) {
	g := newGame(t, nil)
	g.add(houses(2))
	settings := Object{"colorSpace": "srgb", "mipmap": "auto", "use": "color", "opaque": true,
		"addressMode": "clamp-to-edge"}
	const lastGUID = "ffffffff-0000-7000-8000-000000000001"
	own := strings.Replace(Sidecar(1, "image", "texture", Object{"importSettings": settings}), GUID(1), lastGUID, 1)
	g.write(Files{"assets/atlas.png": PNG(16, 1), "assets/atlas.png.meta.json": own})
	g.cooks(3)
	if got := g.referred("texture"); !slices.Equal(got, []string{"assets/atlas.png"}) {
		t.Errorf("the materials refer to the textures of %v", got)
	}
}

func TestASettingKeepsAModelApart(t *testing.T) {
	g := newGame(t, nil)
	g.add(houses(3))
	const name = "assets/house0.glb.meta.json"
	text := string(Must(os.ReadFile(g.path(name))))
	g.write(Files{name: strings.Replace(text, `"importSettings": {`, `"importSettings": {"fold": false,`, 1)})
	g.cooks(3)
	if got := g.referred("texture"); len(got) != 2 || got[0] != "assets/house0.glb" {
		t.Errorf("the materials refer to the textures of %v", got)
	}
}

func TestWarmEqualsColdAsSharersComeAndGo(t *testing.T) {
	g := newGame(t, nil)
	random := rand.New(rand.NewPCG(18, 0))
	for range 25 {
		name := fmt.Sprintf("assets/house%d.glb", random.IntN(4))
		if random.IntN(3) == 0 {
			Check(os.RemoveAll(g.path(name)))
			Check(os.RemoveAll(g.path(name + ".meta.json")))
		} else {
			g.add(Files{name: house(name, random.IntN(2)).GLB()})
		}
		g.build()
		g.matchesCold()
	}
}

func TestALiveGenerationIsFoldedToo(t *testing.T) {
	g := newGame(t, nil)
	g.add(houses(3))
	proposal := Must(g.live().Cook(t.Context(), g.Options, cook.Demand{}))
	Check(proposal.Commit())
	referred := map[pack.GUID]bool{}
	for _, row := range proposal.Entries {
		Check(Must(proposal.Open(row.PackageURL())).Close())
		for _, ref := range row.Refs {
			referred[ref.GUID] = referred[ref.GUID] || row.Kind == "material"
		}
	}
	maps.DeleteFunc(referred, func(_ pack.GUID, byMaterial bool) bool { return !byMaterial })
	if len(referred) != 2 {
		t.Errorf("the materials refer to %d assets, not to one texture and one sampler", len(referred))
	}
}

func TestAMoveChangesOnlyTheIndex(t *testing.T) {
	g := newGame(t, starter())
	g.cooks(4)
	before := g.output()
	Check(os.Rename(g.path("assets/art"), g.path("assets/moved")))
	g.cooks(0)
	if changed := g.output().Differences(before); !slices.Equal(changed, []string{"pack-index.json"}) {
		t.Errorf("the move changed %v", changed)
	}
}

func TestAnOutputWithAFolderForEachDeclarationIsCleared(t *testing.T) {
	g := newGame(t, starter())
	old := "a-0123456789abcdef/" + SHA256("")[:32] + ".pack.json"
	Files{"assets/" + old: "{}", ".packcook.ledger": old}.Write(g.Out)
	g.cooks(4)
	g.matchesCold()
}

// dancer returns a model with a clip of each name.
func dancer(clips ...string) string {
	m := house("Dancer", 1)
	for _, name := range clips {
		sampler := Object{
			"input":  m.Accessor("SCALAR", []float32{0, 1}, Object{"min": []int{0}, "max": []int{1}}),
			"output": m.Accessor("VEC3", []float32{0, 0, 0, float32(len(name)), 0, 0}),
		}
		channel := Object{"sampler": 0, "target": Object{"node": 0, "path": "translation"}}
		m.Add("animations", Object{"name": name, "samplers": []Object{sampler}, "channels": []Object{channel}})
	}
	return m.GLB()
}

func (g *game) bodies() map[string][]string {
	kinds := map[string][]string{}
	for _, asset := range Load(g.t, g.Out) {
		url := asset.Row["packageUrl"].(string)
		kinds[url] = append(kinds[url], asset.Row["kind"].(string))
	}
	return kinds
}

func TestEachClipHasABodyThatOrderDoesNotChange(t *testing.T) {
	eachTarget(t, nil, func(g *game) {
		g.add(Files{"assets/d.glb": dancer("Walk", "Run", "Shuffle")})
		g.cooks(1)
		before := g.bodies()
		for _, kinds := range before {
			if slices.Contains(kinds, "animation-clip") && len(kinds) > 1 || len(before) != 4 {
				t.Fatalf("the bodies hold %v", before)
			}
		}
		g.add(Files{"assets/d.glb": dancer("Shuffle", "Walk", "Run")})
		g.cooks(1)
		if after := g.bodies(); !slices.Equal(slices.Sorted(maps.Keys(after)), slices.Sorted(maps.Keys(before))) {
			t.Errorf("the bodies went from %v to %v", before, after)
		}
	})
}

func TestAssetsThatLoadTogetherShareABody(t *testing.T) {
	// Each of the first 50 refers to one of the last 50, so the order of the file would part every pair.
	assets := []Object{Asset(200, "large", Object{"text": strings.Repeat("x", 40_000)})}
	for n := 1; n <= 50; n++ {
		assets = append(assets, Asset(n, "prop", Object{}, GUID(n+50)))
	}
	for n := 51; n <= 100; n++ {
		assets = append(assets, Asset(n, "prop", Object{}))
	}
	g := newGame(t, Files{"assets/a.pack.json": Pack(assets...)})
	g.cooks(1)
	loaded := Load(t, g.Out)
	for n := 1; n <= 50; n++ {
		if loaded[GUID(n)].Row["packageUrl"] != loaded[GUID(n+50)].Row["packageUrl"] {
			t.Fatalf("the asset %d is apart from its ref", n)
		}
	}
	if bodies := g.bodies(); len(bodies) != 5 || len(bodies[loaded[GUID(200)].Row["packageUrl"].(string)]) != 1 {
		t.Errorf("the bodies hold %v", bodies)
	}
}
