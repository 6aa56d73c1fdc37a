package worker

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/packcook/packcook/internal/codec/protofields"
	"github.com/packcook/packcook/internal/format/diag"
	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
)

// Field numbers of Bazel's worker_protocol.proto.
const (
	requestArguments  = 1
	requestInputs     = 2
	requestSandboxDir = 6
	inputPath         = 1
	responseExitCode  = 1
	responseOutput    = 2
)

// A sandbox is a folder in which a test plays Bazel's part. A file's path in the project is also Bazel's name for it.
type sandbox struct {
	t   *testing.T
	dir string
}

func newSandbox(t *testing.T, files Files) sandbox {
	s := sandbox{t: t, dir: t.TempDir()}
	files.Write(s.dir)
	return s
}

func (s sandbox) text(name string) string {
	return string(Must(os.ReadFile(filepath.Join(s.dir, name))))
}

// run sends a worker one request, and returns whether it succeeded and what it printed.
func (s sandbox) run(arguments string, inputs ...string) (ok bool, output string) {
	request := protofields.AppendBytes(nil, requestSandboxDir, []byte(s.dir))
	for argument := range strings.FieldsSeq(arguments + " --target current") {
		request = protofields.AppendBytes(request, requestArguments, []byte(argument))
	}
	for _, input := range inputs {
		described := protofields.AppendBytes(nil, inputPath, []byte(input))
		request = protofields.AppendBytes(request, requestInputs, described)
	}
	requests := bytes.NewReader(protowire.AppendBytes(nil, request))
	var responses bytes.Buffer
	status := Main(context.Background(), []string{"--persistent_worker"}, requests, &responses, io.Discard)
	if status != 0 {
		s.t.Fatalf("the worker's exit status is %d", status)
	}

	ok = true
	response, _ := protowire.ConsumeBytes(responses.Bytes())
	Check(protofields.Each(response, func(field protowire.Number, number uint64, content []byte) error {
		switch field {
		case responseExitCode:
			ok = number == 0
		case responseOutput:
			output = string(content)
		}
		return nil
	}))
	return ok, output
}

func (s sandbox) must(arguments string, inputs ...string) {
	s.t.Helper()
	if ok, output := s.run(arguments, inputs...); !ok {
		s.t.Fatalf("%s: %s", arguments, output)
	}
}

func sourceFlags(files ...string) (flags string) {
	for _, file := range files {
		flags += " --path " + file + " --file " + file
	}
	return flags
}

// cookFlags start the cook of a declaration, whose outputs are NAME.tree and NAME.manifest.
func cookFlags(name string) string {
	const flags = "cook --rule //:pack --label //:%[1]s --declaration %[1]s --out %[1]s.tree --manifest %[1]s.manifest "
	return fmt.Sprintf(flags, name)
}

// cook runs the cook of the first file, with all the files as its sources.
func (s sandbox) cook(flags string, files ...string) {
	s.t.Helper()
	s.must(cookFlags(files[0])+flags+sourceFlags(files...), files...)
}

// finalize returns the errors of some cooked declarations, or "".
func (s sandbox) finalize(declarations ...string) string {
	var manifests []string
	for _, name := range declarations {
		manifests = append(manifests, name+".manifest")
	}
	const flags = "finalize --out builtins --index index --warnings warnings "
	if ok, output := s.run(flags+strings.Join(manifests, " "), manifests...); !ok {
		return output
	}
	return ""
}

func wantText(t *testing.T, got string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(got, want) {
			t.Errorf("want %q in:\n%s", want, got)
		}
	}
}

func TestUndeclaredPathsAreRefused(t *testing.T) {
	s := newSandbox(t, Files{
		"a.wav":           Sound("a"),
		"a.wav.meta.json": Sidecar(1, "audio", "audio", nil),
		"b.meta.json":     Sidecar(2, "audio", "audio", Object{"source": "a.wav"}),
	})
	ok, output := s.run(cookFlags("a.wav.meta.json")+sourceFlags("a.wav.meta.json", "a.wav"), "a.wav.meta.json")
	_, err := os.Stat(filepath.Join(s.dir, "a.wav.meta.json.manifest"))
	if ok || err == nil {
		t.Error("an argument that is no input should fail the action, and leave no manifest")
	}
	wantText(t, output, "a.wav is not a declared input")

	s.cook("", "a.wav.meta.json", "a.wav")
	if faults := s.finalize("a.wav.meta.json"); faults != "" {
		t.Error(faults)
	}
	// The source is there on disk, but this cook must not see it. That fault fails finalize.
	s.cook("", "b.meta.json")
	wantText(t, s.finalize("b.meta.json"), "b.meta.json:", `add data = ["a.wav"] to //:pack`)
}

func TestAnInventoryAsksEachImporterForItsFiles(t *testing.T) {
	model := NewModel()
	model.Show(model.Quad())
	files := Files{
		"a.png":             PNG(4, 1),
		"a.png.meta.json":   Sidecar(1, "image", "texture", nil),
		"m.other":           model.GLTF("m.bin"),
		"m.other.meta.json": Sidecar(2, "gltf", "mesh", nil),
		"m.bin":             string(model.Bin),
	}
	s := newSandbox(t, files)
	names := []string{"a.png", "a.png.meta.json", "m.other", "m.other.meta.json", "m.bin"}
	s.must("inventory --unused unused --declaration a.png.meta.json --closure a "+
		"--declaration m.other.meta.json --closure m"+sourceFlags(names...), names...)

	if strings.Trim(s.text("a"), "\x00") != "" || s.text("unused") != "a.png\n" {
		t.Errorf("the image has the closure %q, and the unused inputs are %q", s.text("a"), s.text("unused"))
	}
	if closure := s.text("m"); !strings.Contains(closure, files["m.bin"]) || strings.Contains(closure, "accessors") {
		t.Errorf("the model's closure should have its buffer, and not its source: %q", closure)
	}
}

func TestAScriptDoesWithoutAFileOnlyIfTheRuleSaysSo(t *testing.T) {
	const script = `import fs from 'node:fs';
import { definePackageId } from '@forgeax/engine/pack/source';
const text = () => fs.existsSync('t.txt') ? fs.readFileSync('t.txt', 'utf8') : 'the fallback';
export default { schemaVersion: '2.0.0', packageId: definePackageId(%q),
  build: () => ({ ok: true, value: { out: { kind: 'prop', text: text() } } }) };`
	s := newSandbox(t, Files{"s/a.pack.ts": fmt.Sprintf(script, GUID(1)), "s/t.txt": "the file"})
	Check(os.Symlink(Program(t, "node"), filepath.Join(s.dir, "node")))
	const node = "--js node --node node "
	shipped := func() string {
		tree := filepath.Join(s.dir, "s/a.pack.ts.tree")
		defer os.RemoveAll(tree)
		return fmt.Sprint(Read(tree, false))
	}

	s.cook(node, "s/a.pack.ts")
	wantText(t, s.finalize("s/a.pack.ts"), `add reads = {"s/a.pack.ts": ["s/t.txt"]} to //:pack`, `"s/t.txt?"`)
	s.cook(node, "s/a.pack.ts", "s/t.txt")
	wantText(t, shipped(), "the file")
	s.cook(node+"--absent s/t.txt", "s/a.pack.ts")
	wantText(t, shipped(), "the fallback")
}

func TestAMissedAssetGetsItsLineUnlessTheRuleHasIt(t *testing.T) {
	const line = `add reads = {"a.pack.ts": ["b.pack.json"]} to //:pack`
	broken := Asset(2, "prop", Object{})
	broken["artifacts"] = Object{"body": Object{"path": "gone.bin", "mediaType": "application/octet-stream"}}
	s := newSandbox(t, Files{"a.pack.ts": Reader(1, "const n = 1;", GUID(2)), "b.pack.json": Pack(broken)})
	s.cook("", "b.pack.json")
	s.cook("", "a.pack.ts")
	wantText(t, s.finalize("a.pack.ts", "b.pack.json"), line, "gone.bin")

	const reads = "--read-manifest b.pack.json.manifest --read-tree b.pack.json.tree"
	s.must(cookFlags("a.pack.ts")+reads+sourceFlags("a.pack.ts"), "a.pack.ts", "b.pack.json.manifest")
	if faults := s.finalize("a.pack.ts", "b.pack.json"); strings.Contains(faults, line) {
		t.Errorf("the rule has the line already:\n%s", faults)
	}
}

func TestScriptsThatReadEachOtherAreCalledACycle(t *testing.T) {
	const script = `import { definePackageId } from '@forgeax/engine/pack/source';
export default { schemaVersion: '2.0.0', packageId: definePackageId(%q),
  build: async ({ readByGuid }) => ({ ok: true, value: { out: (await readByGuid(%q)).unwrap() } }) };`
	reading := func(own, other int) string {
		output, _ := pack.Derive(pack.MustGUID(GUID(other)), "out")
		return fmt.Sprintf(script, GUID(own), output)
	}
	s := newSandbox(t, Files{"a.pack.ts": reading(1, 2), "b.pack.ts": reading(2, 1)})
	names := []string{"a.pack.ts", "b.pack.ts"}
	for _, name := range names {
		s.cook("", name)
	}
	wantText(t, s.finalize(names...), string(diag.ContentCycle), "a.pack.ts, b.pack.ts")
}

func TestAnInventoryFindsATextureByItsName(t *testing.T) {
	subAssets := []Object{
		{"guid": GUID(1), "kind": "mesh", "sourceKey": "mesh:Mesh_0", "sourceIndex": 0},
		{"guid": GUID(2), "kind": "material", "sourceKey": "material:x", "sourceIndex": 0},
		{"guid": GUID(3), "kind": "texture", "sourceKey": "texture:wood.png:srgb", "sourceIndex": 0},
	}
	files := Files{
		"a/m.obj":           "mtllib m.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl x\nf 1/1 2/1 3/1",
		"a/m.obj.meta.json": Sidecar(1, "obj", "mesh", Object{"subAssets": subAssets}),
		"a/m.mtl":           `newmtl x` + "\n" + `map_Kd C:\Users\ann\wood.png`,
		"a/maps/wood.png":   PNG(4, 1),
		"b/wood.png":        PNG(4, 2),
	}
	s := newSandbox(t, files)
	names := []string{"a/m.obj", "a/m.obj.meta.json", "a/m.mtl", "a/maps/wood.png", "b/wood.png"}
	s.must("inventory --unused unused --declaration a/m.obj.meta.json --closure m"+sourceFlags(names...), names...)
	wantText(t, s.text("m"), files["a/m.mtl"], files["a/maps/wood.png"])
	if s.text("unused") != "b/wood.png\n" {
		t.Errorf("the unused inputs are %q", s.text("unused"))
	}
	own := []string{"a/m.obj.meta.json", "a/m.obj"}
	s.must(cookFlags(own[0])+"--closure m"+sourceFlags(own...), append(own, "m")...)
	if said := s.finalize(own[0]) + s.text("warnings"); said != "" {
		t.Errorf("the cook did not find the texture in its closure: %s", said)
	}
}
