package migrate_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/tidwall/jsonc"

	"github.com/packcook/packcook/cook"
	"github.com/packcook/packcook/cook/config"
	"github.com/packcook/packcook/cook/standard"
	"github.com/packcook/packcook/internal/author/migrate"
	"github.com/packcook/packcook/internal/author/sidecar"
	"github.com/packcook/packcook/internal/sys/disk"
	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
)

const (
	cube     = "cbe42beb-8975-5096-b3a1-3dda4cb4c077"
	cylinder = "c1111111-0000-5000-8000-000000000001"
)

type game struct {
	*testing.T
	config.Options
}

func newGame(t *testing.T, target pack.Target, files Files) *game {
	dir := t.TempDir()
	files.Write(dir)
	options := config.Options{Project: dir, Target: target, Producers: standard.Producers(), Out: t.TempDir()}
	return &game{T: t, Options: options}
}

func (g *game) migrate(check bool) ([]migrate.Change, pack.Diagnostics) {
	changes, diagnostics, err := migrate.Run(g.Context(), migrate.Options{Project: g.Options, Check: check})
	Check(err)
	return changes, diagnostics
}

func (g *game) files() Files { return Read(g.Project, true) }

// mustMigrate also makes sure that a second run has nothing to do.
func (g *game) mustMigrate() Files {
	g.Helper()
	if _, diagnostics := g.migrate(false); diagnostics.Blocked() {
		g.Fatal(diagnostics.Text())
	}
	once := g.files()
	if changes, diagnostics := g.migrate(false); len(changes) > 0 || diagnostics.Blocked() {
		g.Fatalf("a second run changed %v: %s", changes, diagnostics.Text())
	}
	return once
}

// build returns the text of the build's diagnostics.
func (g *game) build() string { return Must(cook.Build(g.Context(), g.Options)).Diagnostics.Text() }

func quoted(text string) string { return strings.ReplaceAll(text, "'", `"`) }

func packOf(kind, payload string, refs ...string) string {
	const layout = `{'schemaVersion':'1.0.0','kind':'internal-text-package',` +
		`'assets':[{'guid':'%s','kind':'%s','payload':%s,'refs':%s}]}`
	return quoted(fmt.Sprintf(layout, GUID(1), kind, payload, Must(json.Marshal(append([]string{}, refs...)))))
}

var forms = []struct {
	name, kind, old, want string
	target                pack.Target
}{
	{
		name: "a material", kind: "material", target: pack.Studio,
		old: `{'passes':[{'tags':{'a':'b'},'shader':'forgeax::default-unlit','name':'F','queue':2000}],'paramValues':{}}`,
		want: `{'passes':[{'renderState':{'tags':{'a':'b'},'queue':2000},'program':{'module':'forgeax::default-unlit'},` +
			`'name':'F'}],'values':{}}`,
	},
	{
		name: "a pass that has a renderState", kind: "material", target: pack.Current,
		old: `{'passes':[{'shader':'forgeax::a','renderState':{'cullMode':'none'},'tags':{},'queue':1},` +
			`{'queue':2,'renderState':{},'program':{'module':'forgeax::b'}}]}`,
		want: `{'passes':[{'program':{'module':'forgeax::a'},'renderState':{'tags':{},'queue':1,'cullMode':'none'}},` +
			`{'renderState':{'queue':2},'program':{'module':'forgeax::b'}}]}`,
	},
	{
		name: "a scene", kind: "scene", target: pack.Studio,
		old: `{'nodes':[{'localId':0,'components':{'Transform':{'posZ':3,'scaleY':2.50,'posX':1,'quatY':1,'quatW':0},` +
			`'PointLight':{'colorG':0.5,'range':4},'Mine':{'posX':1}}}]}`,
		want: `{'entities':[{'localId':0,'components':{'Transform':{'pos':[1,0,3],'scale':[1,2.50,1],'quat':[0,1,0,0]},` +
			`'PointLight':{'color':[1,0.5,1],'range':4},'Mine':{'posX':1}}}]}`,
	},
	{
		name: "a listed scene for current", kind: "scene", target: pack.Current,
		old:  `{'nodes':[{'localId':7,'components':{}},{'components':{'ChildOf':{'parent':7}},'localId':2}]}`,
		want: `{'entities':{'7':{'components':{}},'2':{'components':{'ChildOf':{'parent':'7'}}}}}`,
	},
}

func TestOldFormsBuildOnceMigrated(t *testing.T) {
	for _, form := range forms {
		t.Run(form.name, func(t *testing.T) {
			g := newGame(t, form.target, Files{"assets/a.pack.json": packOf(form.kind, form.old)})
			if said := g.build(); !strings.Contains(said, "packcook migrate") {
				t.Errorf("the build does not name the command: %q", said)
			}
			Same(t, "the files", g.mustMigrate(), Files{"assets/a.pack.json": packOf(form.kind, form.want)})
			if said := g.build(); strings.Contains(said, "error") {
				t.Error(said)
			}
		})
	}
}

// These fields load, and the runtime then skips them, so the entity would stand at the origin with no material.
func TestFieldsThatTheRuntimeSkipsFailTheBuild(t *testing.T) {
	const scene = `{'entities':[{'localId':0,'components':{'Transform':{'posY':1},'MeshRenderer':{'material':0}}}]}`
	g := newGame(t, pack.Studio, Files{"assets/a.pack.json": packOf("scene", scene, GUID(9))})
	g.ExternalGUIDs = []pack.GUID{pack.MustGUID(GUID(9))}
	said := g.build()
	for _, field := range []string{"obsolete field posY", "obsolete field material"} {
		if !strings.Contains(said, field) {
			t.Errorf("no %s in %q", field, said)
		}
	}
	if got := g.mustMigrate()["assets/a.pack.json"]; !strings.Contains(got, `{"materials":[0]}`) {
		t.Error(got)
	}
}

func TestTheLayoutStays(t *testing.T) {
	windows := func(text string) string { return "\uFEFF" + strings.ReplaceAll(quoted(text), "\n", "\r\n") }
	const old = `{'assets': [{'kind': 'material', 'payload': {
	'passes': [
		{
			// The one pass.
			'shader': 'forgeax::a', // Unlit.
			'tags': {
				'LightMode': 'Forward'
			},
			'queue': 2000
		},
		{ 'shader': 'forgeax::b', 'queue': 1, 'name': 'b' },
	]
}}]}
`
	const want = `{'assets': [{'kind': 'material', 'payload': {
	'passes': [
		{
			// The one pass.
			'program': {
				'module': 'forgeax::a'
			}, // Unlit.
			'renderState': {
				'tags': {
					'LightMode': 'Forward'
				},
				'queue': 2000
			}
		},
		{ 'program': { 'module': 'forgeax::b' }, 'renderState': { 'queue': 1 }, 'name': 'b' },
	]
}}]}
`
	g := newGame(t, pack.Studio, Files{"assets/a.pack.json": windows(old)})
	Same(t, "the files", g.mustMigrate(), Files{"assets/a.pack.json": windows(want)})
}

var token = regexp.MustCompile(`"[^"]*"|[^"{}\[\],:]+|.`)

// scatter puts space, comments and trailing commas between the tokens of a text, and returns the comments too.
func scatter(random *rand.Rand, text string) (scattered string, comments []string) {
	last := ""
	for _, next := range token.FindAllString(text, -1) {
		if next == "}" && last != "{" && random.IntN(4) == 0 {
			scattered += ","
		}
		comment := fmt.Sprintf("note %d, too:", len(comments))
		gaps := []string{"", "", " ", "\n", "\n  ", "\r\n\t", " // " + comment + "\n  ", "/* " + comment + "\n */"}
		gap := gaps[random.IntN(len(gaps))]
		if strings.Contains(gap, comment) {
			comments = append(comments, comment)
		}
		scattered += gap + next
		last = next
	}
	return scattered, comments
}

func TestAnyLayoutKeepsItsMeaningAndItsComments(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, form := range forms {
		files := Files{}
		comments := map[string][]string{}
		for i := range 100 {
			name := fmt.Sprintf("assets/%d.pack.json", i)
			files[name], comments[name] = scatter(random, packOf(form.kind, form.old))
		}
		var want any
		Check(json.Unmarshal([]byte(packOf(form.kind, form.want)), &want))
		for name, text := range newGame(t, form.target, files).mustMigrate() {
			var got any
			if err := json.Unmarshal(jsonc.ToJSON([]byte(text)), &got); err != nil || !reflect.DeepEqual(got, want) {
				t.Fatalf("%s (%v) became\n%s", files[name], err, text)
			}
			for _, comment := range comments[name] {
				if strings.Count(text, comment) != 1 {
					t.Fatalf("%q of %s is not once in\n%s", comment, files[name], text)
				}
			}
		}
	}
}

func oldSidecar(importer string, kinds ...string) string {
	var subAssets []Object
	for i, kind := range kinds {
		subAssets = append(subAssets, Object{"guid": GUID(len(importer)*10 + i), "kind": kind, "sourceIndex": 0})
	}
	return JSON(Object{
		"schemaVersion": 1, "kind": "external-asset-package", "importer": importer,
		"importSettings": Object{}, "subAssets": subAssets,
	})
}

func TestSidecarsKeepTheirGUIDs(t *testing.T) {
	model := NewModel()
	model.Show(model.Quad())
	old := Files{
		"assets/a.png": PNG(4, 1), "assets/a.png.meta.json": oldSidecar("image", "image"),
		"assets/b.glb": model.GLB(), "assets/b.glb.meta.json": oldSidecar("gltf", "mesh", "scene"),
	}
	g := newGame(t, pack.Current, old)
	if said := g.build(); strings.Count(said, "packcook migrate") != 3 {
		t.Errorf("each fault should name the command: %s", said)
	}
	// An import must not take the old kind for an object that is gone.
	options := sidecar.Options{Project: g.Options, Paths: []string{g.Project + "/assets/a.png"}}
	_, diagnostics, _ := sidecar.Import(t.Context(), options)
	if !strings.Contains(diagnostics.Text(), "packcook migrate") {
		t.Errorf("the import said %q", diagnostics.Text())
	}
	Same(t, "the files after an import", g.files(), old)

	g.mustMigrate()
	if said := g.build(); strings.Contains(said, "error") {
		t.Fatal(said)
	}
	loaded := Load(t, g.Out)
	for guid, kind := range map[string]string{GUID(50): "texture", GUID(40): "mesh", GUID(41): "scene"} {
		if got := loaded[guid].Row["kind"]; got != kind {
			t.Errorf("%s is a %v, not a %s", guid, got, kind)
		}
	}
	options.Paths = []string{g.Project + "/assets"}
	changes, _, _ := sidecar.Import(t.Context(), options)
	for _, change := range changes {
		if len(change.Removed)+len(change.Renamed) > 0 {
			t.Errorf("a later import disagrees: %+v", change)
		}
	}
}

func TestWhatNeedsAGuessIsLeft(t *testing.T) {
	const mounted = `{'entities':[],'mounts':[{'localId':0,'source':0,'memberFirst':1,'memberCount':1}]}`
	files := Files{
		"assets/a.pack.json":     packOf("scene", mounted),
		"assets/b.pack.json":     `{"assets": [`,
		"assets/c.glb.meta.json": oldSidecar("gltf", "mesh", "scene"),
		"assets/d.map.meta.json": oldSidecar("tiled", "tileset", "image"),
	}
	g := newGame(t, pack.Current, files)
	_, diagnostics := g.migrate(false)
	for _, cause := range []string{"the scene has mounts", "b.pack.json:1:", `find "c.glb"`, `"tiled" is not built in`} {
		if !strings.Contains(diagnostics.Text(), cause) {
			t.Errorf("no %q in %s", cause, diagnostics.Text())
		}
	}
	Same(t, "the files", g.files(), files)
}

func TestNothingIsLostWhenNothingIsWritten(t *testing.T) {
	files := Files{"assets/a.pack.json": packOf(forms[0].kind, forms[0].old)}
	g := newGame(t, pack.Studio, files)
	if changes, diagnostics := g.migrate(true); len(changes) != 1 || !diagnostics.Blocked() {
		t.Errorf("a check gave %v and %s", changes, diagnostics.Text())
	}
	Same(t, "the files after a check", g.files(), files)

	stop := disk.Intercept(func(op disk.Op) error {
		if op.Kind == "write" {
			return syscall.ENOSPC
		}
		return nil
	})
	changes, diagnostics := g.migrate(false)
	stop()
	if len(changes) > 0 || !strings.Contains(diagnostics.Text(), "could not be written") {
		t.Errorf("a full disk gave %v and %s", changes, diagnostics.Text())
	}
	Same(t, "the files on a full disk", g.files(), files)
}

func TestItsAdviceMakesAGameBuild(t *testing.T) {
	scene := packOf("scene", `{'nodes':[]}`, cube, cylinder, GUID(9))
	g := newGame(t, pack.Studio, Files{
		"assets/.keep":                  "",
		"scenes/main.pack.json":         scene,
		"src/fire.wgsl.meta.json":       `{"importer": "shader"}`,
		"site/pack-index.json":          "[]",
		"site/assets/shipped.pack.json": scene,
	})
	_, advice := g.migrate(false)
	if len(advice) != 1 || !strings.Contains(advice[0].Hint, `"roots": ["assets", "scenes"]`) {
		t.Fatal(advice.Text())
	}
	if g.files()["scenes/main.pack.json"] != scene {
		t.Error("a file outside the roots was changed")
	}

	g.Roots = []string{"assets", "scenes"}
	_, advice = g.migrate(false)
	if len(advice) != 1 || !strings.Contains(advice[0].Hint, `"externalGuids": ["`+GUID(9)+`"]`) {
		t.Fatal(advice.Text())
	}
	g.ExternalGUIDs = []pack.GUID{pack.MustGUID(GUID(9))}
	if said := g.build(); strings.Contains(said, "error") {
		t.Error(said)
	}
	g.Target = pack.Current
	g.mustMigrate()
	if said := g.build(); !strings.Contains(said, cylinder) {
		t.Errorf("only Studio supplies its cylinder, but the build said %q", said)
	}
}
