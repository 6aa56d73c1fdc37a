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
	command := exec.CommandContext(ctx, "sh", append([]string{"-c", fmt.Sprintf(`ulimit -d %d && exec "$0" "$@"`, mebibytes<<10), packcook}, args...)...)
	command.Dir, command.Env = dir, append(os.Environ(), "GOMAXPROCS=2")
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

func claimedArchive(size int64) string {
	var header bytes.Buffer
	Check(tar.NewWriter(&header).WriteHeader(&tar.Header{Name: "pack-index.json", Size: size}))
	return string(Must(zstd.NewWriter(nil)).EncodeAll(header.Bytes(), nil))
}

// claimedKTX2 has the header of a texture of one row, and no data.
func claimedKTX2(width uint32) string {
	header := Must(binary.Append([]byte("\xabKTX 20\xbb\r\n\x1a\n"), binary.LittleEndian, []uint32{0, 1, width, 1, 0, 0, 1, 1, 0}))
	return string(append(header, make([]byte, 128)...))
}

// magnifiedFont has an em of 16 units, so that its glyphs are a hundred ems tall.
func magnifiedFont() string {
	file := slices.Clone(goregular.TTF)
	_, entry, _ := bytes.Cut(file, []byte("head"))
	binary.BigEndian.PutUint16(file[binary.BigEndian.Uint32(entry[4:])+18:], 16)
	return string(file)
}

func TestPastEachLimit(t *testing.T) {
	nested := func(levels int) string { return strings.Repeat("[", levels) + strings.Repeat("]", levels) }
	described := func(name, content, importer, kind string, settings Object) Files {
		return Files{"assets/" + name: content, "assets/" + name + ".meta.json": Sidecar(1, importer, kind, Object{"importSettings": settings})}
	}
	script := func(code string) Files {
		return Files{"assets/a.pack.ts": Reader(1, code, GUID(2)), "assets/b.pack.json": Pack(Asset(2, "prop", Object{}))}
	}
	plugin := func(code string) Files {
		return Files{"packcook.json": `{"plugins": ["p.sh"]}`, "p.sh": "#!/bin/sh\n" + code, "assets/a.pack.json": Pack()}
	}
	build := []string{"build", "--no-cache"}
	for name, c := range map[string]struct {
		files  Files
		sparse map[string]int64
		args   []string
		want   string
	}{
		"a source":            {described("s.wav", "", "audio", "audio", Object{}), map[string]int64{"assets/s.wav": 4<<30 + 1}, build, "limit of 4096 MiB"},
		"an import":           {Files{"s.glb": ""}, map[string]int64{"s.glb": 4<<30 + 1}, []string{"import", "s.glb"}, "limit of 4096 MiB"},
		"a declaration":       {Files{"assets/a.pack.json": ""}, map[string]int64{"assets/a.pack.json": 512<<20 + 1}, build, "limit of 512 MiB"},
		"the settings":        {Files{"packcook.json": ""}, map[string]int64{"packcook.json": 512<<20 + 1}, build, "limit of 512 MiB"},
		"an index":            {Files{"dist/pack-index.json": ""}, map[string]int64{"dist/pack-index.json": 512<<20 + 1}, []string{"verify", "--catalog", "dist"}, "limit of 512 MiB"},
		"an archive":          {Files{"a.tar.zst": claimedArchive(64<<30 + 1)}, nil, []string{"verify", "--catalog", "a.tar.zst"}, "limit of 64 GiB"},
		"nesting":             {Files{"assets/a.pack.json": nested(257)}, nil, build, "limit of 256 levels"},
		"far more nesting":    {Files{"assets/a.pack.json": nested(1e6)}, nil, build, "limit of 256 levels"},
		"a model's nesting":   {Files{"m.gltf": `{"asset": {"version": "2.0"}, "extras": ` + nested(1e6) + "}"}, nil, []string{"import", "m.gltf"}, "limit of 256 levels"},
		"an output's nesting": {script("let n = []; for (let i = 0; i < 300; i++) n = [n];"), nil, build, "limit of 256 levels"},
		"imported nesting":    {Files{"assets/a.pack.ts": Reader(1, "import n from './n.json';", Cube), "assets/n.json": nested(1e6)}, nil, build, "limit of 256 levels"},
		"a script's nesting":  {script("const n = " + nested(1e6)), nil, build, "limit of 1024 levels"},
		"an image's area":     {described("a.png", claimedPNG(23171), "image", "texture", Object{}), nil, build, "at most 536870912 pixels"},
		"an image's side":     {described("a.png", blankPNG(16385, 1, 0), "image", "texture", Object{}), nil, build, "at most 16384 pixels"},
		"a KTX2 file's side":  {described("a.ktx2", claimedKTX2(16385), "image", "texture", Object{}), nil, build, "16384"},
		"an empty accessor":   {emptyPoints(1, 1, 1e9), nil, build, "elements with no data"},
		"a mesh":              {emptyPoints(1, 100, 1e6), nil, build, "4 GiB"},
		"a model":             {emptyPoints(200, 1, 1e6), nil, build, "16 GiB of memory"},
		"an atlas":            {described("f.ttf", string(goregular.TTF), "font", "font", Object{"textureSize": 16385}), nil, build, "from 1 to 16384"},
		"a glyph":             {described("f.ttf", magnifiedFont(), "font", "font", Object{}), nil, build, "more than 1024 texels"},
		"levels of detail":    {Files{"assets/a.pack.json": Pack(Asset(1, "mesh", Object{"vertices": make([]int, 12), "lods": slices.Repeat([]Object{{}}, 100_000)}))}, nil, build, "at most 7 levels"},
		"an IES file":         {described("a.ies", strings.Repeat(" ", 32<<20+1), "ies", "ies-profile", Object{}), nil, build, "at most 32 MiB"},
		"a script's time":     {script("for (;;);"), nil, append(build, "--script-timeout", "300ms"), "--script-timeout"},
		"a script's memory":   {script("const n = []; for (;;) n.push(new Uint8Array(1 << 20));"), nil, append(build, "--script-memory", "64MiB"), "--script-memory"},
		"a script's stack":    {script("const n = (function f() { return f() + 1; })();"), nil, build, "stack"},
		"a plugin's time":     {plugin("while read -r line; do :; done"), nil, append(build, "--script-timeout", "300ms"), "a time-out"},
		"a plugin's blob":     {plugin(`read -r line; echo '{"op":"result","blobs":[4294967297]}'; read -r line`), nil, build, "limit of 4 GiB"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			c.files.Write(dir)
			for name, size := range c.sparse {
				Check(os.Truncate(filepath.Join(dir, name), size))
			}
			if c.files["p.sh"] != "" {
				Check(os.Chmod(filepath.Join(dir, "p.sh"), 0o755))
			} else if c.files["assets/m.glb"] != "" {
				Run(t, dir, packcook, "import", "assets")
			}
			command := capped(t, dir, 400, c.args...)
			output, _ := command.CombinedOutput()
			// The runtime exits with 2 when it runs out of memory, as a bad setting does.
			if !strings.Contains(string(output), c.want) || !strings.Contains(string(output), "hint: ") || command.ProcessState.ExitCode() < 1 || strings.Contains(string(output), "goroutine ") {
				t.Errorf("want a refusal with %q, got %v\n%.600s", c.want, command.ProcessState, output)
			}
		})
	}
}

func TestPastTheLimitsOfAReleasesFiles(t *testing.T) {
	for pattern, mebibytes := range map[string]int64{"*.pack.json": 512, "*.bin": 4096} {
		dir := t.TempDir()
		Files{"assets/s.wav": Sound("sound"), "assets/s.wav.meta.json": Sidecar(1, "audio", "audio", nil)}.Write(dir)
		Run(t, dir, packcook, "build", "--no-cache")
		Check(os.Truncate(Must(filepath.Glob(filepath.Join(dir, "dist/assets/*", pattern)))[0], mebibytes<<20+1))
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
		"an endless answer": func(w http.ResponseWriter, _ *http.Request) {
			for chunk, err := make([]byte, 1<<16), error(nil); err == nil; {
				_, err = w.Write(chunk)
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := httptest.NewServer(handler)
			defer server.Close()
			buildsDegraded(t, "remote-cache-degraded", "--build-cache-root", "cache", "--remote-cache", server.URL)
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
	for want, request := range map[int]*http.Request{http.StatusRequestEntityTooLarge: withBody, http.StatusRequestHeaderFieldsTooLarge: withHeader} {
		response := Must(http.DefaultClient.Do(request))
		if response.Body.Close(); response.StatusCode != want {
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
	dir, files := t.TempDir(), Files{}
	for n := range 64 {
		name := fmt.Sprintf("assets/%d.png", n)
		files[name], files[name+".meta.json"] = blankPNG(1024, 1024, n), Sidecar(n, "image", "texture", nil)
	}
	files.Write(dir)
	catalog := listen(t, capped(t, dir, 240, serveArgs...))
	Run(t, dir, packcook, "verify", "--catalog", catalog)
	if rows := strings.Count(get(catalog), `"kind":"texture"`); rows < 64 {
		t.Errorf("%d textures are served", rows)
	}
}
