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
	comment    string // starts a comment; "" if the format has none
	source     bool   // it gets its sidecar from import
}

// echo is a plugin that ships what it reads for itself.
const echo = `import fs from 'node:fs';
export const cookers = [{ key: 'effect', async cook({ guid }) {
  const name = 'assets/data/' + fs.readdirSync('assets/data')[0];
  const texts = [fs.readFileSync(name, 'utf8'), await fs.promises.readFile(name), await new Promise(done => fs.readFile(name, (_, data) => done(data)))];
  return { guid, payload: { texts: texts.map(text => String(text).replace(/^.. typed\n/m, '')) }, refs: [], artifacts: {}, inputFingerprint: 'f' };
} }];`

func textInputs() map[string]textInput {
	model, prop := NewModel(), Asset(1, "prop", Object{"text": "café"}, Cube)
	model.Show(model.Quad())["name"] = "café"
	prop["artifacts"] = Object{"table": Object{"path": "data/table.bin", "mediaType": "application/octet-stream"}}
	effect := Asset(1, "effect", Object{"passes": []Object{{"program": Object{"module": "game::glow"}}}})
	effect["execution"] = "cooked"
	plugin := Files{"packcook.json": `{"plugins": ["tools\\echo.mjs"]}`, "tools/echo.mjs": echo, "assets/e.pack.json": Pack(effect)}
	elsewhere := Files{"café/data/a.pack.json": Pack(Asset(1, "prop", Object{}, GUID(2)), Asset(2, "prop", Object{}))}
	var fontAssets []Object
	for i, kind := range []string{"texture", "sampler", "font"} {
		fontAssets = append(fontAssets, Object{"guid": GUID(i + 1), "kind": kind, "sourceIndex": 0, "sourceKey": "font:" + kind})
	}
	script := strings.Replace(Reader(1, "\nimport { n } from './data/help';", Cube), `(await readByGuid("`+Cube+`")).value`, "[\n'café'\n]", 1) + "\n"
	const helper = "export const n = [\n'café'\n];\n"
	return map[string]textInput{
		"Pack":          {"assets/a.pack.json", Pack(prop), Files{"assets/data/table.bin": "table"}, "//", false},
		"sidecar":       {"assets/a.meta.json", Sidecar(1, "audio", "audio", Object{"source": "data/café.wav"}), Files{"assets/data/café.wav": Sound("sound")}, "//", false},
		"packcook.json": {"packcook.json", JSON(Object{"roots": []string{"café/data/"}, "externalGuids": []string{GUID(9)}}), elsewhere, "//", false},
		"package.json":  {"package.json", JSON(Object{"forgeax": Object{"assets": Object{"roots": []string{"café/data/"}}}}), elsewhere, "//", false},
		"glTF":          {"assets/m.gltf", model.GLTF("data/m.bin"), Files{"assets/data/m.bin": string(model.Bin)}, "//", true},
		"script":        {"assets/s.pack.ts", script, Files{"assets/data/help.ts": helper}, "//", false},
		"helper":        {"assets/data/help.ts", helper, Files{"assets/s.pack.ts": script}, "//", false},
		"imported JSON": {"assets/data/n.json", JSON([]string{"café"}), Files{"assets/s.pack.ts": script, "assets/data/help.ts": "export { default as n } from './n.json';"}, "//", false},
		"WGSL":          {"assets/data/glow.wgsl", "#define_import_path game::glow\nfn glow() {}\n", plugin, "//", false},
		"IES":           {"assets/lamp.ies", "IESNA:LM-63-2002\n[LUMINAIRE] café\nTILT=NONE\n1 -1 1 2 1 1 2 0 0 0\n1 1 9\n0 90\n0\n200 100\n", nil, "", true},
		"charset": {"assets/chars.txt", "ca\nfé\n", Files{
			"assets/f.ttf": string(goregular.TTF), "assets/f.ttf.meta.json": Sidecar(0, "font", "", Object{
				"subAssets": fontAssets, "importSettings": Object{"charsetFiles": "chars.txt", "textureSize": "auto", "fontSize": 8},
			}),
		}, "", false},
		"baseline": {"baseline.json", "", Files{"assets/a.pack.json": Pack(Asset(1, "prop", Object{}))}, "//", false},
	}
}

// A saving changes a file's name or its text. cause is a pattern for the refusal, or "" if the result is that of the clean file.
type saving struct {
	cause string
	save  func(in *textInput)
}

func encoded(encode func(string) (string, error)) func(*textInput) {
	return func(in *textInput) { in.text = Must(encode(in.text)) }
}

func replaced(pattern string, with func(string) string) func(*textInput) {
	return func(in *textInput) { in.text = regexp.MustCompile(pattern).ReplaceAllStringFunc(in.text, with) }
}

func inCode(save func(*textInput)) func(*textInput) {
	return func(in *textInput) {
		if in.comment != "" {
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

var savings = map[string]saving{
	"BOM":                   {"", encoded(unicode.UTF8BOM.NewEncoder().String)},
	"UTF-16LE":              {"", encoded(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String)},
	"UTF-16BE":              {"", encoded(unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String)},
	"UTF-16LE with no BOM":  {"UTF-16", encoded(unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewEncoder().String)},
	"UTF-16BE with no BOM":  {"UTF-16", encoded(unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewEncoder().String)},
	"Latin-1":               {"invalid UTF-8|code page", encoded(charmap.Windows1252.NewEncoder().String)},
	"CRLF":                  {"", replaced("\n", func(string) string { return "\r\n" })},
	"upper-case GUIDs":      {"", replaced(`[0-9a-f]{8}-[0-9a-f-]{27}`, strings.ToUpper)},
	"backslashes":           {"", replaced(`/?data/`, func(part string) string { return strings.ReplaceAll(part, "/", `\\`) })},
	"unescaped backslashes": {"backslash", inJSON(replaced(`data/`, func(string) string { return `data\` }))},
	"comments":              {"", inCode(func(in *textInput) { in.text = strings.Replace(in.text, "\n", "\n"+in.comment+" typed\n", 1) })},
	"trailing commas":       {"", inCode(replaced(`["'}]\n *[]}]`, func(end string) string { return end[:1] + "," + end[1:] }))},
	"merge conflict":        {"merge conflict", func(in *textInput) { in.text = "<<<<<<< HEAD\n" + in.text + "=======\n" + in.text + ">>>>>>> art\n" }},
	"LFS pointer":           {"git lfs pull", func(in *textInput) { in.text = lfsPointer }},
	"upper-case extension": {"", func(in *textInput) {
		folder, file := path.Split(in.name)
		stem, extension, _ := strings.Cut(file, ".")
		in.name = folder + stem + "." + strings.ToUpper(extension)
	}},
}

// causes are where an input differs from the rest. "-" marks a saving that is not that input's concern.
var causes = map[[2]string]string{
	{"IES", "Latin-1"}:                        "",
	{"packcook.json", "upper-case extension"}: "letter case",
	{"package.json", "upper-case extension"}:  "-", // npm would not find it either
	{"helper", "upper-case extension"}:        "letter case",
	{"imported JSON", "upper-case extension"}: "letter case",
	{"charset", "upper-case extension"}:       "letter case",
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
		run(func(output string) string { return strings.ReplaceAll(output, in.name, "") }, "diff", "--json", "--catalog", "dist", "--baseline", in.name)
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
			dir, sidecar := t.TempDir(), ""
			clean.others.Write(dir)
			if kind == "baseline" {
				Run(t, dir, packcook, "build", "--no-cache")
				Run(t, dir, packcook, "gate", "--no-cache", "--catalog", "dist", "--write-baseline", clean.name)
				clean.text = Read(dir, false)[clean.name]
			} else if (Files{clean.name: clean.text}).Write(dir); clean.source {
				Run(t, dir, packcook, "import", clean.name)
				sidecar = regexp.MustCompile(`"source": .*\n`).ReplaceAllString(Read(dir, false)[clean.name+".meta.json"], "")
			}
			want, refusals := clean.result(t, sidecar)
			if len(refusals) > 0 {
				t.Fatal(refusals)
			}
			for how, s := range savings {
				saved := clean
				if cause, differs := causes[[2]string{kind, how}]; differs {
					s.cause = cause
				}
				if s.save(&saved); s.cause == "-" || saved.name == clean.name && saved.text == clean.text {
					continue
				}
				got, refusals := saved.result(t, sidecar)
				if s.cause == "" && JSON(got) != JSON(want) {
					t.Errorf("%s: want %.300q, got %.300q%s", how, want, got, refusals)
				} else if s.cause != "" && len(refusals) == 0 {
					t.Errorf("%s: it was not refused", how)
				}
				for _, refusal := range refusals {
					if !regexp.MustCompile(s.cause).MatchString(refusal) || !strings.Contains(strings.ToLower(refusal), path.Base(clean.name)) {
						t.Errorf("%s: want the file's name and %q, got %s", how, s.cause, refusal)
					}
				}
			}
		})
	}
}

func TestTheContentOfABinaryFileDecides(t *testing.T) {
	var photo bytes.Buffer
	Check(jpeg.Encode(&photo, Photo(16, 16, 1), nil))
	const video = "\x47\x40\x00\x10\r\n"
	clip := Asset(3, "prop", Object{})
	clip["artifacts"] = Object{"body": Object{"path": "clip.ts", "mediaType": "video/mp2t"}}
	dir := t.TempDir()
	Files{
		"assets/a.jpg": photo.String(), "assets/a.jpg.meta.json": Sidecar(1, "image", "texture", nil),
		"assets/b.PNG": photo.String(), "assets/b.PNG.meta.json": Sidecar(2, "image", "texture", nil),
		"assets/clip.ts": video, "assets/clip.pack.json": Pack(clip), "assets/new.png": photo.String(),
	}.Write(dir)
	Run(t, dir, packcook, "import", "assets")
	Run(t, dir, packcook, "build", "--no-cache")
	assets := Load(t, filepath.Join(dir, "dist"))
	if len(assets) != 4 || !bytes.Equal(assets[GUID(1)].Artifacts["body"], assets[GUID(2)].Artifacts["body"]) || string(assets[GUID(3)].Artifacts["body"]) != video {
		t.Errorf("got %v", assets)
	}
}
