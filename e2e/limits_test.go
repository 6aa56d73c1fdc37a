package e2e

import (
	"archive/tar"
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"image"
	"image/png"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gofrs/flock"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/image/font/gofont/goregular"

	. "github.com/packcook/packcook/internal/testkit/fixture"
)

// capped returns the command under a cap on its writable memory, and a time-out that only a hang reaches.
func capped(t *testing.T, dir string, mebibytes int, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	t.Cleanup(cancel)
	script := fmt.Sprintf(`ulimit -d %d && exec "$0" "$@"`, mebibytes<<10)
	command := exec.CommandContext(ctx, "sh", append([]string{"-c", script, packcook}, args...)...)
	command.Dir = dir
	command.Env = append(os.Environ(), "GOMAXPROCS=2")
	return command
}

func blankPNG(width, height, shade int) string {
	var file bytes.Buffer
	picture := image.NewGray(image.Rect(0, 0, width, height))
	picture.Pix[0] = byte(shade)
	Check((&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&file, picture))
	return file.String()
}

// claimedPNG has the header of a square image, and hardly any data.
func claimedPNG(side uint32) string {
	file := []byte(blankPNG(1, 1, 0))
	binary.BigEndian.PutUint32(file[16:], side)
	binary.BigEndian.PutUint32(file[20:], side)
	binary.BigEndian.PutUint32(file[29:], crc32.ChecksumIEEE(file[12:29]))
	return string(file)
}

// emptyPoints is a model whose primitives all share one accessor with no data.
func emptyPoints(meshes, primitives, points int) Files {
	m := NewModel()
	positions := m.Add("accessors", Object{"componentType": 5126, "type": "VEC3", "count": points})
	for range meshes {
		m.Show(slices.Repeat([]Object{{"mode": 0, "attributes": Object{"POSITION": positions}}}, primitives)...)
	}
	return Files{"assets/m.glb": m.GLB()}
}

// claimedArchive has the header of a file of a size, and no data.
func claimedArchive(size int64) string {
	var header bytes.Buffer
	Check(tar.NewWriter(&header).WriteHeader(&tar.Header{Name: "pack-index.json", Size: size}))
	return string(Must(zstd.NewWriter(nil)).EncodeAll(header.Bytes(), nil))
}

// claimedKTX2 has the header of a texture of one row, and no data.
func claimedKTX2(width uint32) string {
	fields := []uint32{0, 1, width, 1, 0, 0, 1, 1, 0}
	header := Must(binary.Append([]byte("\xabKTX 20\xbb\r\n\x1a\n"), binary.LittleEndian, fields))
	return string(append(header, make([]byte, 128)...))
}

// magnifiedFont has an em of 16 units, so that its glyphs are a hundred ems tall.
func magnifiedFont() string {
	file := slices.Clone(goregular.TTF)
	_, entry, _ := bytes.Cut(file, []byte("head"))
	binary.BigEndian.PutUint16(file[binary.BigEndian.Uint32(entry[4:])+18:], 16)
	return string(file)
}

func nested(levels int) string { return strings.Repeat("[", levels) + strings.Repeat("]", levels) }

// described is a source with its sidecar.
func described(name, content, importer, kind string, settings Object) Files {
	sidecar := Sidecar(1, importer, kind, Object{"importSettings": settings})
	return Files{"assets/" + name: content, "assets/" + name + ".meta.json": sidecar}
}

// withScript is a project whose script starts with some code.
func withScript(code string) Files {
	return Files{"assets/a.pack.ts": Reader(1, code, GUID(2)), "assets/b.pack.json": Pack(Asset(2, "prop", Object{}))}
}

// withPlugin is a project whose plugin is a shell script.
func withPlugin(code string) Files {
	return Files{"packcook.json": `{"plugins": ["p.sh"]}`, "p.sh": "#!/bin/sh\n" + code, "assets/a.pack.json": Pack()}
}

func buildWith(flags ...string) []string { return append([]string{"build", "--no-cache"}, flags...) }

// An excess is an input that is past one limit.
type excess struct {
	files Files
	// sparse has the sizes to which some of the files are extended, with no data.
	sparse map[string]int64
	// args is the command. The default is a build.
	args []string
	// want is a part of the refusal.
	want string
}

func excessiveFiles() map[string]excess {
	return map[string]excess{
		"a source": {
			files:  described("s.wav", "", "audio", "audio", Object{}),
			sparse: map[string]int64{"assets/s.wav": 4<<30 + 1},
			want:   "limit of 4096 MiB",
		},
		"an import": {
			files:  Files{"s.glb": ""},
			sparse: map[string]int64{"s.glb": 4<<30 + 1},
			args:   []string{"import", "s.glb"},
			want:   "limit of 4096 MiB",
		},
		"a declaration": {
			files:  Files{"assets/a.pack.json": ""},
			sparse: map[string]int64{"assets/a.pack.json": 512<<20 + 1},
			want:   "limit of 512 MiB",
		},
		"the settings": {
			files:  Files{"packcook.json": ""},
			sparse: map[string]int64{"packcook.json": 512<<20 + 1},
			want:   "limit of 512 MiB",
		},
		"an index": {
			files:  Files{"dist/pack-index.json": ""},
			sparse: map[string]int64{"dist/pack-index.json": 512<<20 + 1},
			args:   []string{"verify", "--catalog", "dist"},
			want:   "limit of 512 MiB",
		},
		"an archive": {
			files: Files{"a.tar.zst": claimedArchive(64<<30 + 1)},
			args:  []string{"verify", "--catalog", "a.tar.zst"},
			want:  "limit of 64 GiB",
		},
		"nesting": {files: Files{"assets/a.pack.json": nested(257)}, want: "limit of 256 levels"},
		"far more nesting": {
			files: Files{"assets/a.pack.json": nested(1e6)},
			want:  "limit of 256 levels",
		},
		"a model's nesting": {
			files: Files{"m.gltf": `{"asset": {"version": "2.0"}, "extras": ` + nested(1e6) + "}"},
			args:  []string{"import", "m.gltf"},
			want:  "limit of 256 levels",
		},
	}
}

func excessiveArt() map[string]excess {
	return map[string]excess{
		"an image's area": {
			files: described("a.png", claimedPNG(23171), "image", "texture", Object{}),
			want:  "at most 536870912 pixels",
		},
		"an image's side": {
			files: described("a.png", blankPNG(16385, 1, 0), "image", "texture", Object{}),
			want:  "at most 16384 pixels",
		},
		"a KTX2 file's side": {
			files: described("a.ktx2", claimedKTX2(16385), "image", "texture", Object{}),
			want:  "16384",
		},
		"an empty accessor": {files: emptyPoints(1, 1, 1e9), want: "elements with no data"},
		"a mesh":            {files: emptyPoints(1, 100, 1e6), want: "4 GiB"},
		"a model":           {files: emptyPoints(200, 1, 1e6), want: "GiB of memory to cook, and the limit is 16"},
		"an atlas": {
			files: described("f.ttf", string(goregular.TTF), "font", "font", Object{"textureSize": 16385}),
			want:  "from 1 to 16384",
		},
		"a glyph": {
			files: described("f.ttf", magnifiedFont(), "font", "font", Object{}),
			want:  "more than 1024 texels",
		},
		"levels of detail": {
			files: Files{"assets/a.pack.json": Pack(Asset(1, "mesh", Object{
				"vertices": make([]int, 12),
				"lods":     slices.Repeat([]Object{{}}, 100_000),
			}))},
			want: "at most 7 levels",
		},
		"an IES file": {
			files:  described("a.ies", "", "ies", "ies-profile", Object{}),
			sparse: map[string]int64{"assets/a.ies": 1 << 30},
			want:   "limit of 32 MiB",
		},
	}
}

func excessiveCode() map[string]excess {
	return map[string]excess{
		"an output's nesting": {
			files: withScript("let n = []; for (let i = 0; i < 300; i++) n = [n];"),
			want:  "limit of 256 levels",
		},
		"imported nesting": {
			files: Files{"assets/a.pack.ts": Reader(1, "import n from './n.json';", Cube), "assets/n.json": nested(1e6)},
			want:  "limit of 256 levels",
		},
		"a script's nesting": {
			files: withScript("const n = " + nested(1e6)),
			want:  "limit of 1024 levels",
		},
		"a script's time": {
			files: withScript("for (;;);"),
			args:  buildWith("--script-timeout", "300ms"),
			want:  "--script-timeout",
		},
		"a script's memory": {
			files: withScript("const n = []; for (;;) n.push(new Uint8Array(1 << 20));"),
			args:  buildWith("--script-memory", "64MiB"),
			want:  "--script-memory",
		},
		"a script's stack": {
			files: withScript("const n = (function f() { return f() + 1; })();"),
			want:  "stack",
		},
		"a plugin's time": {
			files: withPlugin("while read -r line; do :; done"),
			args:  buildWith("--script-timeout", "300ms"),
			want:  "a time-out",
		},
		"a plugin's blob": {
			files: withPlugin(`read -r line; echo '{"op":"result","blobs":[4294967297]}'; read -r line`),
			want:  "limit of 4 GiB",
		},
	}
}

func TestPastEachLimit(t *testing.T) {
	for _, excesses := range []map[string]excess{excessiveFiles(), excessiveArt(), excessiveCode()} {
		for name, e := range excesses {
			t.Run(name, e.wantRefusal)
		}
	}
}

func (e excess) wantRefusal(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	e.files.Write(dir)
	for name, size := range e.sparse {
		Check(os.Truncate(filepath.Join(dir, name), size))
	}
	if e.files["p.sh"] != "" {
		Check(os.Chmod(filepath.Join(dir, "p.sh"), 0o755))
	}
	if e.files["assets/m.glb"] != "" {
		Run(t, dir, packcook, "import", "assets")
	}
	if e.args == nil {
		e.args = buildWith()
	}
	command := capped(t, dir, 400, e.args...)
	printed, _ := command.CombinedOutput()
	output := string(printed)
	explained := strings.Contains(output, e.want) && strings.Contains(output, "hint: ")
	// The runtime exits with 2 when it runs out of memory, as a bad setting does, so only the text tells them apart.
	crashed := strings.Contains(output, "goroutine ")
	if !explained || crashed || command.ProcessState.ExitCode() < 1 {
		t.Errorf("want a refusal with %q, got %v\n%.600s", e.want, command.ProcessState, output)
	}
}

func TestPastTheLimitsOfAReleasesFiles(t *testing.T) {
	for pattern, mebibytes := range map[string]int64{"*.pack.json": 512, "*.bin": 4096} {
		dir := t.TempDir()
		Files{"assets/s.wav": Sound("sound"), "assets/s.wav.meta.json": Sidecar(1, "audio", "audio", nil)}.Write(dir)
		Run(t, dir, packcook, "build", "--no-cache")
		Check(os.Truncate(Must(filepath.Glob(filepath.Join(dir, "dist/assets", pattern)))[0], mebibytes<<20+1))
		output, err := capped(t, dir, 400, "verify", "--catalog", "dist").CombinedOutput()
		if err == nil || !strings.Contains(string(output), fmt.Sprintf("limit of %d MiB", mebibytes)) {
			t.Errorf("%s: %v: %.600s", pattern, err, output)
		}
	}
}

func TestPastTheLimitOfErrors(t *testing.T) {
	dir := t.TempDir()
	Files{"assets/a.pack.json": Pack(slices.Repeat([]Object{{"guid": "none"}}, 10_000)...)}.Write(dir)
	output, _ := capped(t, dir, 400, "build", "--no-cache").CombinedOutput()
	if errors := strings.Count(string(output), "[pack-malformed-pack]"); errors != 20 {
		t.Errorf("%d errors: %.600s", errors, output)
	}
}

func TestPastTheLimitOfAWorkRequest(t *testing.T) {
	command := capped(t, t.TempDir(), 400, "action", "--persistent_worker")
	command.Stdin = bytes.NewReader(binary.AppendUvarint(nil, 1<<30+1))
	if output, err := command.CombinedOutput(); err == nil || !strings.Contains(string(output), "past the limit of") {
		t.Errorf("%v: %.600s", err, output)
	}
}

// buildsDegraded builds an image that is large enough for the remote cache, and expects success with one warning.
func buildsDegraded(t *testing.T, warning string, flags ...string) {
	t.Helper()
	dir := t.TempDir()
	Files{"assets/a.png": PNG(128, 1), "assets/a.png.meta.json": Sidecar(1, "image", "texture", nil)}.Write(dir)
	output, err := capped(t, dir, 400, append([]string{"build"}, flags...)...).CombinedOutput()
	if err != nil || strings.Count(string(output), warning) != 1 {
		t.Errorf("%v: %.600s", err, output)
	}
}

func TestPastTheLimitsOfTheRemoteCache(t *testing.T) {
	for name, handler := range map[string]http.HandlerFunc{
		"no answer": func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() },
		"an endless answer": func(w http.ResponseWriter, r *http.Request) {
			chunk := make([]byte, 1<<16)
			// A write in answer to HEAD never fails, so only the context tells that the client has gone.
			for r.Context().Err() == nil {
				_, _ = w.Write(chunk)
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := httptest.NewServer(handler)
			defer server.Close()
			buildsDegraded(t, "remote-cache-degraded", "--build-cache-root", "cache", "--remote-cache", server.URL,
				"--remote-upload") // Only an upload waits for the server.
		})
	}
}

func TestPastTheWaitForTheCachesLock(t *testing.T) {
	t.Parallel()
	root := t.TempDir()
	Files{"packcook-v1/lock": ""}.Write(root)
	lock := flock.New(filepath.Join(root, "packcook-v1", "lock"))
	Check(lock.Lock())
	defer lock.Close()
	buildsDegraded(t, "build-cache-degraded", "--build-cache-root", root)
}

func TestPastTheLimitsOfTheDevServer(t *testing.T) {
	dir := t.TempDir()
	Files{"assets/a.pack.json": Pack(Asset(1, "prop", Object{}))}.Write(dir)
	catalog := listen(t, capped(t, dir, 400, serveArgs...))
	withBody := Must(http.NewRequest(http.MethodPost, catalog, strings.NewReader(strings.Repeat("x", 4<<10+1))))
	withHeader := Must(http.NewRequest(http.MethodGet, catalog, nil))
	withHeader.Header.Set("Cookie", strings.Repeat("x", 70<<10))
	for want, request := range map[int]*http.Request{
		http.StatusRequestEntityTooLarge:       withBody,
		http.StatusRequestHeaderFieldsTooLarge: withHeader,
	} {
		response := Must(http.DefaultClient.Do(request))
		response.Body.Close()
		if response.StatusCode != want {
			t.Errorf("want %d, got %s", want, response.Status)
		}
	}
	var connections []net.Conn
	for range 1024 + 8 {
		connections = append(connections, Must(net.Dial("tcp", Must(url.Parse(catalog)).Host)))
	}
	for _, connection := range connections {
		connection.Close()
	}
	if !strings.Contains(get(catalog), GUID(1)) {
		t.Error("it should serve again once the crowd has gone")
	}
}

// Decoded, the textures take 256 MiB.
func TestServingManyLargeTexturesTakesLittleMemory(t *testing.T) {
	dir := t.TempDir()
	files := Files{}
	for n := range 64 {
		addTexture(files, fmt.Sprintf("assets/%d.png", n), n, blankPNG(1024, 1024, n))
	}
	files.Write(dir)
	catalog := listen(t, capped(t, dir, 240, serveArgs...))
	Run(t, dir, packcook, "verify", "--catalog", catalog)
	if rows := strings.Count(get(catalog), `"kind":"texture"`); rows < 64 {
		t.Errorf("%d textures are served", rows)
	}
}
