package e2e

import (
	"bytes"
	"image/jpeg"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	. "github.com/packcook/packcook/internal/testkit/fixture"
)

// A textInput is one file of a small project.
type textInput struct {
	name, text string
	others     Files
	// noComments says that the format has no comments, nor any other syntax of code.
	noComments bool
	// source says that the file gets its sidecar from import.
	source bool
}

// echo is a plugin that ships what it reads for itself.
const echo = `import fs from 'node:fs';
export const cookers = [{ key: 'effect', async cook({ guid }) {
  const name = 'assets/data/' + fs.readdirSync('assets/data')[0];
  const texts = [
    fs.readFileSync(name, 'utf8'),
    await fs.promises.readFile(name),
    await new Promise(done => fs.readFile(name, (_, data) => done(data))),
  ];
  const payload = { texts: texts.map(text => String(text).replace(/^.. typed\n/m, '')) };
  return { guid, payload, refs: [], artifacts: {}, inputFingerprint: 'f' };
} }];`

// textInputs returns one of each sort of text file. Each has a letter beyond ASCII, and where it can, a path.
func textInputs() map[string]textInput {
	inputs := map[string]textInput{}
	for _, group := range []map[string]textInput{jsonInputs(), scriptInputs(), sourceInputs(), modelInputs()} {
		maps.Copy(inputs, group)
	}
	return inputs
}

func jsonInputs() map[string]textInput {
	prop := Asset(1, "prop", Object{"text": "café"}, Cube)
	prop["artifacts"] = Object{"table": Object{"path": "data/table.bin", "mediaType": "application/octet-stream"}}
	roots := []string{"café/data/"}
	inRoots := Files{"café/data/a.pack.json": Pack(Asset(1, "prop", Object{}, GUID(2)), Asset(2, "prop", Object{}))}
	return map[string]textInput{
		"Pack": {name: "assets/a.pack.json", text: Pack(prop), others: Files{"assets/data/table.bin": "table"}},
		"sidecar": {
			name:   "assets/a.meta.json",
			text:   Sidecar(1, "audio", "audio", Object{"source": "data/café.wav"}),
			others: Files{"assets/data/café.wav": Sound("sound")},
		},
		"packcook.json": {
			name:   "packcook.json",
			text:   JSON(Object{"roots": roots, "externalGuids": []string{GUID(9)}}),
			others: inRoots,
		},
		"package.json": {
			name:   "package.json",
			text:   JSON(Object{"forgeax": Object{"assets": Object{"roots": roots}}}),
			others: inRoots,
		},
		"forge.json": {
			name:   "forge.json",
			text:   JSON(Object{"assetRoots": roots}),
			others: Files{"café/data/a.pack.json": Pack(Asset(1, "prop", Object{}))},
		},
		// The gate writes its text.
		"baseline": {name: "baseline.json", others: Files{"assets/a.pack.json": Pack(Asset(1, "prop", Object{}))}},
	}
}

func scriptInputs() map[string]textInput {
	const helper = "export const n = [\n'café'\n];\n"
	script := Reader(1, "\nimport { n } from './data/help';", Cube) + "\n"
	script = strings.Replace(script, `(await readByGuid("`+Cube+`")).value`, "[\n'café'\n]", 1)
	effect := Asset(1, "effect", Object{"passes": []Object{{"program": Object{"module": "game::glow"}}}})
	effect["execution"] = "cooked"
	return map[string]textInput{
		"script": {name: "assets/s.pack.ts", text: script, others: Files{"assets/data/help.ts": helper}},
		"helper": {name: "assets/data/help.ts", text: helper, others: Files{"assets/s.pack.ts": script}},
		"imported JSON": {
			name:   "assets/data/n.json",
			text:   JSON([]string{"café"}),
			others: Files{"assets/s.pack.ts": script, "assets/data/help.ts": "export { default as n } from './n.json';"},
		},
		"WGSL": {
			name: "assets/data/glow.wgsl",
			text: "#define_import_path game::glow\nfn glow() {}\n",
			others: Files{
				"packcook.json":      `{"plugins": ["tools\\echo.mjs"]}`,
				"tools/echo.mjs":     echo,
				"assets/e.pack.json": Pack(effect),
			},
		},
	}
}

func sourceInputs() map[string]textInput {
	model := NewModel()
	model.Show(model.Quad())["name"] = "café"
	var fontAssets []Object
	for i, kind := range []string{"texture", "sampler", "font"} {
		asset := Object{"guid": GUID(i + 1), "kind": kind, "sourceIndex": 0, "sourceKey": "font:" + kind}
		fontAssets = append(fontAssets, asset)
	}
	fontSidecar := Sidecar(0, "font", "", Object{
		"subAssets":      fontAssets,
		"importSettings": Object{"charsetFiles": "chars.txt", "textureSize": "auto", "fontSize": 8},
	})
	return map[string]textInput{
		"glTF": {
			name:   "assets/m.gltf",
			text:   model.GLTF("data/m.bin"),
			others: Files{"assets/data/m.bin": string(model.Bin)},
			source: true,
		},
		"IES": {
			name:       "assets/lamp.ies",
			text:       "IESNA:LM-63-2002\n[LUMINAIRE] café\nTILT=NONE\n1 -1 1 2 1 1 2 0 0 0\n1 1 9\n0 90\n0\n200 100\n",
			noComments: true,
			source:     true,
		},
		"charset": {
			name:       "assets/chars.txt",
			text:       "ca\nfé\n",
			others:     Files{"assets/f.ttf": string(goregular.TTF), "assets/f.ttf.meta.json": fontSidecar},
			noComments: true,
		},
	}
}

// modelInputs are in ASCII, since their formats name no encoding.
func modelInputs() map[string]textInput {
	const (
		obj = "mtllib m.mtl\no lid\nv 0 0 0\nv 1.5 0 0\nv 0 1 0\nvt 0 0\nusemtl wood\nf 1/1 2/1 3/1\n"
		mtl = "newmtl wood\nKd 0.5 0.25 1\n"
		stl = "solid\nfacet\nvertex 0 0 0\nvertex 1.5 0 0\nvertex 0 1 0\nendfacet\nendsolid\n"
	)
	subAssets := []Object{
		{"guid": GUID(1), "kind": "mesh", "sourceIndex": 0, "sourceKey": "mesh:lid"},
		{"guid": GUID(2), "kind": "material", "sourceIndex": 0, "sourceKey": "material:wood"},
	}
	described := Files{
		"assets/m.obj":           obj,
		"assets/m.obj.meta.json": Sidecar(0, "obj", "", Object{"subAssets": subAssets}),
	}
	return map[string]textInput{
		"OBJ": {name: "assets/m.obj", text: obj, others: Files{"assets/m.mtl": mtl}, noComments: true, source: true},
		"MTL": {name: "assets/m.mtl", text: mtl, others: described, noComments: true},
		"STL": {name: "assets/m.stl", text: stl, noComments: true, source: true},
	}
}

// A saving changes a file's name or its text.
type saving struct {
	save func(in *textInput)
	// cause is a pattern for the refusal. It is "" if the result must be that of the clean file.
	cause string
}

func encoded(encode func(string) (string, error)) func(*textInput) {
	return func(in *textInput) { in.text = Must(encode(in.text)) }
}

func replaced(pattern string, with func(string) string) func(*textInput) {
	return func(in *textInput) { in.text = regexp.MustCompile(pattern).ReplaceAllStringFunc(in.text, with) }
}

func inCode(save func(*textInput)) func(*textInput) {
	return func(in *textInput) {
		if !in.noComments {
			save(in)
		}
	}
}

func inJSON(save func(*textInput)) func(*textInput) {
	return func(in *textInput) {
		if extension := path.Ext(in.name); (extension == ".json" || extension == ".gltf") && in.name != "baseline.json" {
			save(in)
		}
	}
}

const lfsPointer = "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n"

func inUTF16(order unicode.Endianness, mark unicode.BOMPolicy) func(*textInput) {
	return encoded(unicode.UTF16(order, mark).NewEncoder().String)
}

func withComment(in *textInput) { in.text = strings.Replace(in.text, "\n", "\n// typed\n", 1) }

func withMergeConflict(in *textInput) {
	in.text = "<<<<<<< HEAD\n" + in.text + "=======\n" + in.text + ">>>>>>> art\n"
}

func withUpperCaseExtension(in *textInput) {
	folder, file := path.Split(in.name)
	stem, extension, _ := strings.Cut(file, ".")
	in.name = folder + stem + "." + strings.ToUpper(extension)
}

var savings = map[string]saving{
	"BOM":                  {save: encoded(unicode.UTF8BOM.NewEncoder().String)},
	"UTF-16LE":             {save: inUTF16(unicode.LittleEndian, unicode.UseBOM)},
	"UTF-16BE":             {save: inUTF16(unicode.BigEndian, unicode.UseBOM)},
	"UTF-16LE with no BOM": {save: inUTF16(unicode.LittleEndian, unicode.IgnoreBOM), cause: "UTF-16"},
	"UTF-16BE with no BOM": {save: inUTF16(unicode.BigEndian, unicode.IgnoreBOM), cause: "UTF-16"},
	"Latin-1":              {save: encoded(charmap.Windows1252.NewEncoder().String), cause: "invalid UTF-8|code page"},
	"CRLF":                 {save: replaced("\n", func(string) string { return "\r\n" })},
	"upper-case GUIDs":     {save: replaced(`[0-9a-f]{8}-[0-9a-f-]{27}`, strings.ToUpper)},
	"backslashes":          {save: replaced(`/?data/`, strings.NewReplacer("/", `\\`).Replace)},
	"comments":             {save: inCode(withComment)},
	"merge conflict":       {save: withMergeConflict, cause: "merge conflict"},
	"LFS pointer":          {save: func(in *textInput) { in.text = lfsPointer }, cause: "git lfs pull"},
	"upper-case extension": {save: withUpperCaseExtension},
	"trailing commas": {
		save: inCode(replaced(`["'}]\n *[]}]`, func(end string) string { return end[:1] + "," + end[1:] })),
	},
	"unescaped backslashes": {
		save:  inJSON(replaced(`data/`, func(string) string { return `data\` })),
		cause: "backslash",
	},
}

// causes are where an input differs from the rest. "-" marks a saving that is not that input's concern.
var causes = map[[2]string]string{
	{"IES", "Latin-1"}:                        "",
	{"packcook.json", "upper-case extension"}: "letter case",
	{"package.json", "upper-case extension"}:  "-", // Nor would npm find it.
	{"forge.json", "upper-case extension"}:    "-", // Nor would the SDK.
	{"helper", "upper-case extension"}:        "letter case",
	{"imported JSON", "upper-case extension"}: "letter case",
	{"charset", "upper-case extension"}:       "letter case",

	// No exporter writes these, and a zero byte is how a binary model is told from a text.
	{"OBJ", "UTF-16LE with no BOM"}: "-",
	{"OBJ", "UTF-16BE with no BOM"}: "-",
	{"MTL", "UTF-16LE with no BOM"}: "-",
	{"MTL", "UTF-16BE with no BOM"}: "-",
	{"STL", "UTF-16LE with no BOM"}: "-",
	{"STL", "UTF-16BE with no BOM"}: "-",
}

// shipped is what a game would load, less the digests of how the sources were spelled.
func shipped(t *testing.T, dir string) string {
	assets := map[string]any{}
	for guid, asset := range Load(t, filepath.Join(dir, "dist")) {
		delete(asset.Artifacts, "scriptable-pack.meta.json")
		assets[guid] = []any{asset.Entry["kind"], asset.Entry["payload"], asset.Entry["refs"], asset.Artifacts}
	}
	return JSON(assets)
}

// result runs each command that reads the input, and returns what each gives or else its refusal.
func (in textInput) result(t *testing.T, sidecar string) (results []string, refusals []string) {
	dir := t.TempDir()
	files := Files{in.name: in.text}
	maps.Copy(files, in.others)
	if in.source {
		files[in.name+".meta.json"] = sidecar
	}
	files.Write(dir)
	run := func(result func(output string) string, args ...string) {
		if output, err := Attempt(dir, packcook, args...); err != nil {
			refusals = append(refusals, output)
		} else {
			results = append(results, result(output))
		}
	}
	if strings.HasPrefix(in.name, "baseline") {
		Run(t, dir, packcook, "build", "--no-cache")
		withoutName := func(output string) string { return strings.ReplaceAll(output, in.name, "") }
		run(withoutName, "diff", "--json", "--catalog", "dist", "--baseline", in.name)
		return results, refusals
	}
	run(func(string) string { return shipped(t, dir) }, "build", "--no-cache")
	if in.source || strings.Contains(strings.ToLower(in.name), ".meta.") {
		run(func(string) string { return "the sidecar fits" }, "import", "--check", in.name)
	}
	return results, refusals
}

func TestInputsAsPeopleSaveThem(t *testing.T) {
	for kind, clean := range textInputs() {
		t.Run(kind, func(t *testing.T) {
			if kind == "WGSL" {
				PutProgramsOnPath(t)
			}
			sidecar := clean.prepare(t)
			want, refusals := clean.result(t, sidecar)
			if len(refusals) > 0 {
				t.Fatal(refusals)
			}
			for how, s := range savings {
				if cause, differs := causes[[2]string{kind, how}]; differs {
					s.cause = cause
				}
				t.Run(how, func(t *testing.T) { s.check(t, clean, sidecar, want) })
			}
		})
	}
}

// prepare lets packcook write what it would in a real project: the text of a baseline, or the sidecar of a source.
func (in *textInput) prepare(t *testing.T) (sidecar string) {
	dir := t.TempDir()
	in.others.Write(dir)
	switch {
	case in.name == "baseline.json":
		Run(t, dir, packcook, "build", "--no-cache")
		Run(t, dir, packcook, "gate", "--no-cache", "--catalog", "dist", "--write-baseline", in.name)
		in.text = Read(dir, false)[in.name]
	case in.source:
		Files{in.name: in.text}.Write(dir)
		Run(t, dir, packcook, "import", in.name)
		// With no source named in it, the sidecar also fits a file whose name is saved otherwise.
		sidecar = regexp.MustCompile(`"source": .*\n`).ReplaceAllString(Read(dir, false)[in.name+".meta.json"], "")
	}
	return sidecar
}

// check expects a saved input to give what the clean one does, or else a refusal that names the file and the cause.
func (s saving) check(t *testing.T, clean textInput, sidecar string, want []string) {
	saved := clean
	s.save(&saved)
	if s.cause == "-" || saved.name == clean.name && saved.text == clean.text {
		t.Skip("this way of saving does not concern this input")
	}
	got, refusals := saved.result(t, sidecar)
	if s.cause == "" && JSON(got) != JSON(want) {
		t.Errorf("want %.300q, got %.300q%s", want, got, refusals)
	}
	if s.cause != "" && len(refusals) == 0 {
		t.Error("it was not refused")
	}
	for _, refusal := range refusals {
		namesFile := strings.Contains(strings.ToLower(refusal), path.Base(clean.name))
		if !namesFile || !regexp.MustCompile(s.cause).MatchString(refusal) {
			t.Errorf("want the file's name and %q, got %s", s.cause, refusal)
		}
	}
}

func TestTheContentOfABinaryFileDecides(t *testing.T) {
	var photo bytes.Buffer
	Check(jpeg.Encode(&photo, Photo(16, 16, 1), nil))
	const video = "\x47\x40\x00\x10\r\n"
	clip := Asset(3, "prop", Object{})
	clip["artifacts"] = Object{"body": Object{"path": "clip.ts", "mediaType": "video/mp2t"}}
	dir := t.TempDir()
	files := Files{"assets/clip.ts": video, "assets/clip.pack.json": Pack(clip), "assets/new.png": photo.String()}
	addTexture(files, "assets/a.jpg", 1, photo.String())
	addTexture(files, "assets/b.PNG", 2, photo.String())
	files.Write(dir)
	Run(t, dir, packcook, "import", "assets")
	Run(t, dir, packcook, "build", "--no-cache")
	assets := Load(t, filepath.Join(dir, "dist"))
	body := func(n int) string { return string(assets[GUID(n)].Artifacts["body"]) }
	if len(assets) != 4 || body(1) != body(2) || body(3) != video {
		t.Errorf("got %v", assets)
	}
}
