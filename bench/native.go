package main

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"image"
	"image/png"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/spf13/pflag"

	"github.com/packcook/packcook/internal/sys/parallel"
	"github.com/packcook/packcook/internal/testkit/fixture"
)

var (
	gltfpack = pflag.String("gltfpack", onPath("gltfpack"), "the native gltfpack `PROGRAM`, to time beside real art")
	basisu   = pflag.String("basisu", onPath("basisu"), "the native basisu `PROGRAM`, to time beside real art")
)

// onPath returns "" for a program that is not installed.
func onPath(name string) string {
	found, _ := exec.LookPath(name)
	return found
}

// natives returns gltfpack on each model of a project, and then that together with basisu on each distinct texture.
// Neither has a cache, so they have only a cold run.
func (w workspace) natives(project string) ([]*contender, error) {
	if *gltfpack == "" {
		return nil, nil
	}
	out := w.scratch("out")
	packModels := func() (commands []*exec.Cmd) {
		for i, model := range modelsIn(project) {
			packed := filepath.Join(out, fmt.Sprintf("%d.glb", i))
			commands = append(commands, exec.Command(*gltfpack, "-cc", "-i", model, "-o", packed))
		}
		return commands
	}
	native := func(name string, commands func() []*exec.Cmd) *contender {
		run := func() (sample, error) { return measureAll(out, commands()) }
		return &contender{name: name, project: project, trials: [scenarios]trial{cold: run}, rounds: *runs, mayFail: true}
	}
	contenders := []*contender{native("gltfpack", packModels)}
	if *basisu == "" {
		return contenders, nil
	}
	textures, err := w.extractTextures(project)
	if err != nil {
		return nil, err
	}
	// ForgeaX chooses the mode by the colour space. gltfpack's files still hold the images, so these go elsewhere and
	// are not weighed.
	both := func() (commands []*exec.Cmd) {
		for _, b := range []batch{{mode: "etc1s", colorSpace: "srgb"}, {mode: "uastc", colorSpace: "linear"}} {
			names, _ := filepath.Glob(filepath.Join(textures, b.colorSpace+"-*.png"))
			for _, name := range names {
				commands = append(commands, basisuCommand(b.mode, b.colorSpace, w.scratch(), "-mipmap", name))
			}
		}
		return append(commands, packModels()...)
	}
	contenders = append(contenders, native("gltfpack and basisu", both))
	return contenders, nil
}

// basisuCommand has the settings of ForgeaX v0.3.28, which are the quickest.
func basisuCommand(mode, colorSpace, out string, more ...string) *exec.Cmd {
	effort := map[string][]string{"etc1s": {"-q", "128", "-comp_level", "0"}, "uastc": {"-uastc", "-uastc_level", "0"}}
	args := []string{"-ktx2", "-individual", "-" + colorSpace, "-output_path", out}
	return exec.Command(*basisu, slices.Concat(args, effort[mode], more)...)
}

// measureAll runs commands that write into out, as many at once as there are cores. Its peak is that of the largest.
func measureAll(out string, commands []*exec.Cmd) (total sample, err error) {
	if err := os.MkdirAll(out, 0o777); err != nil {
		return total, err
	}
	samples := make([]sample, len(commands))
	start := time.Now()
	err = parallel.Each(context.Background(), runtime.NumCPU(), len(commands), func(i int) (err error) {
		samples[i], err = measure(commands[i])
		return err
	})
	total.wall = time.Since(start)
	for _, s := range samples {
		total.cpu += s.cpu
		total.peakBytes = max(total.peakBytes, s.peakBytes)
	}
	return total, err
}

// modelsIn returns the glTF files of a project, the largest first.
func modelsIn(project string) []string {
	sizes := map[string]int64{}
	_ = filepath.WalkDir(filepath.Join(project, "assets"), func(name string, _ fs.DirEntry, _ error) error {
		isModel := strings.HasSuffix(name, ".glb") || strings.HasSuffix(name, ".gltf")
		if info, err := os.Stat(name); err == nil && isModel {
			sizes[name] = info.Size()
		}
		return nil // A folder that cannot be read fails the build.
	})
	return slices.SortedFunc(maps.Keys(sizes), func(a, b string) int {
		return cmp.Or(cmp.Compare(sizes[b], sizes[a]), cmp.Compare(a, b))
	})
}

// A plainBody is what extractTextures reads of a Pack v2 file.
type plainBody struct {
	Assets []struct {
		Payload struct {
			Width      int    `json:"width"`
			Height     int    `json:"height"`
			Format     string `json:"format"`
			ColorSpace string `json:"colorSpace"`
		} `json:"payload"`
		Artifacts map[string]struct {
			Path string `json:"path"`
		} `json:"artifacts"`
	} `json:"assets"`
}

// extractTextures writes each distinct 8-bit texture of a project as COLORSPACE-NAME.png, and returns their folder.
// It takes them from a plain build, which has those that are embedded in models too.
func (w workspace) extractTextures(project string) (dir string, err error) {
	defer os.RemoveAll(w.scratch())
	build := w.onProject(project, "Built", "build", "--no-cache", "--target", "studio-0.3", "--out", w.scratch())
	if _, err := build(); err != nil {
		return "", err
	}
	built := fixture.Read(w.scratch("assets"), false)
	textures := fixture.Files{}
	for name, text := range built {
		var body plainBody
		if !strings.HasSuffix(name, ".pack.json") {
			continue
		}
		if err := json.Unmarshal([]byte(text), &body); err != nil {
			return "", fmt.Errorf("%s: %w", name, err)
		}
		for _, asset := range body.Assets {
			texture, file := asset.Payload, path.Base(asset.Artifacts["body"].Path)
			if !strings.HasPrefix(texture.Format, "rgba8unorm") || !strings.HasSuffix(file, ".bin") {
				continue
			}
			bounds := image.Rect(0, 0, texture.Width, texture.Height)
			picture := &image.NRGBA{Pix: []byte(built[file]), Stride: 4 * texture.Width, Rect: bounds}
			var encoded bytes.Buffer
			if err := png.Encode(&encoded, picture); err != nil {
				return "", err
			}
			textures[texture.ColorSpace+"-"+strings.TrimSuffix(file, ".bin")+".png"] = encoded.String()
		}
	}
	dir = w.path("art-textures")
	err = os.RemoveAll(dir)
	textures.Write(dir)
	return dir, err
}
