package main

import (
	"errors"
	"fmt"
	"image"
	"maps"
	"math"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/spf13/pflag"

	"github.com/packcook/packcook/internal/asset/texture"
	"github.com/packcook/packcook/internal/codec/pixels"
	"github.com/packcook/packcook/internal/testkit/fixture"
)

var images = pflag.String("images", "",
	"for the basis case, in place of --art, a `DIR` of PNG files named SORT-NAME.png;\n"+
		"the sorts normal and linear are not sRGB")

// A batch is images of one sort, and how to compress them.
type batch struct {
	mode, colorSpace string
	images           fixture.Files
}

// An encoding is a batch's KTX2 files by the names of their sources, and the CPU time that they took.
type encoding struct {
	files fixture.Files
	cpu   time.Duration
}

// benchmarkBasis compares each Basis mode with native basisu, on one core, from file to file, with no mips.
func (w workspace) benchmarkBasis() error {
	dir := *images
	if dir == "" {
		project, err := w.importArt(*art...)
		if err != nil {
			return err
		}
		if dir, err = w.extractTextures(project); err != nil {
			return err
		}
	}
	sorts, err := readSorts(dir)
	if err != nil {
		return err
	}
	if *basisu == "" || len(sorts) == 0 {
		return errors.New("give --basisu, and --art that has textures or --images with files named SORT-NAME.png")
	}
	printHeader("Mode", "Images", "PSNR", "Against basisu (worst image)", "Bits a texel",
		"Size against it (worst image)", "CPU", "Faster by")
	for _, mode := range []string{"uastc", "etc1s"} {
		for _, sort := range slices.Sorted(maps.Keys(sorts)) {
			b := batch{mode: mode, colorSpace: "srgb", images: sorts[sort]}
			if sort == "normal" || sort == "linear" {
				b.colorSpace = "linear"
			}
			cells, err := w.compareBatch(b)
			if err != nil {
				return fmt.Errorf("%s, %s: %w", mode, sort, err)
			}
			labels := []string{"`" + mode + "`", fmt.Sprintf("%d %s", len(b.images), sort)}
			printCells(append(labels, cells...)...)
		}
	}
	return nil
}

// readSorts returns the images of a folder by their sorts.
func readSorts(dir string) (map[string]fixture.Files, error) {
	names, _ := filepath.Glob(filepath.Join(dir, "*-*.png"))
	sorts := map[string]fixture.Files{}
	for _, name := range names {
		data, err := os.ReadFile(name)
		if err != nil {
			return nil, err
		}
		sort, _, _ := strings.Cut(filepath.Base(name), "-")
		if sorts[sort] == nil {
			sorts[sort] = fixture.Files{}
		}
		sorts[sort][filepath.Base(name)] = string(data)
	}
	return sorts, nil
}

func (w workspace) compareBatch(b batch) (cells []string, err error) {
	defer os.RemoveAll(w.scratch())
	b.images.Write(w.scratch("assets"))
	theirs, err := w.encodeWithBasisu(b)
	if err != nil {
		return nil, err
	}
	ours, err := w.encodeWithPackcook(b)
	if err != nil {
		return nil, err
	}
	c := comparison{leastGain: math.Inf(1), mostGrowth: math.Inf(-1)}
	for name, source := range b.images {
		if err := c.add(source, ours.files[name], theirs.files[name]); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	count := float64(len(b.images))
	return []string{
		fmt.Sprintf("%.1f dB", c.quality/count),
		fmt.Sprintf("%+.2f dB (%+.2f)", c.gain/count, c.leastGain),
		fmt.Sprintf("%.2f", 8*c.size/c.texels),
		fmt.Sprintf("%+.1f%% (%+.1f%%)", 100*(c.size/c.theirSize-1), 100*c.mostGrowth),
		fmt.Sprintf("%.0f ms a megatexel", ours.cpu.Seconds()*1e9/c.texels),
		fmt.Sprintf("%.1f×", theirs.cpu.Seconds()/ours.cpu.Seconds()),
	}, nil
}

// A comparison sums how our files of a batch stand against basisu's. Quality and gain are in decibels.
type comparison struct {
	quality, gain, leastGain    float64
	size, theirSize, mostGrowth float64
	texels                      float64
}

func (c *comparison) add(source, ours, theirs string) error {
	original, err := decodeSource([]byte(source))
	if err != nil {
		return err
	}
	quality, ourErr := psnr(original, ours)
	theirQuality, theirErr := psnr(original, theirs)
	if err := errors.Join(ourErr, theirErr); err != nil {
		return err
	}
	c.quality += quality
	c.gain += quality - theirQuality
	c.leastGain = min(c.leastGain, quality-theirQuality)
	c.size += float64(len(ours))
	c.theirSize += float64(len(theirs))
	c.mostGrowth = max(c.mostGrowth, float64(len(ours))/float64(len(theirs))-1)
	c.texels += float64(len(original.Pix) / 4)
	return nil
}

func decodeSource(data []byte) (*image.NRGBA, error) {
	file, err := pixels.Open(data)
	if err != nil {
		return nil, err
	}
	decoded, err := file.Decode()
	if err != nil {
		return nil, err
	}
	return decoded.NRGBA(), nil
}

// psnr counts an exact copy as 99 dB.
func psnr(original *image.NRGBA, file string) (float64, error) {
	decoded := texture.Preview([]byte(file), math.MaxInt)
	if decoded == nil || decoded.Rect != original.Rect {
		return 0, errors.New("there is no KTX2 file of its size")
	}
	return min(fixture.PSNR(original, decoded), 99), nil
}

// encodeWithBasisu encodes the whole batch in one process, so that its start-up counts once.
func (w workspace) encodeWithBasisu(b batch) (encoding, error) {
	out := w.scratch("basisu")
	if err := os.Mkdir(out, 0o777); err != nil {
		return encoding{}, err
	}
	args := []string{"-no_multithreading"}
	for _, name := range slices.Sorted(maps.Keys(b.images)) {
		args = append(args, w.scratch("assets", name))
	}
	taken, err := measure(basisuCommand(b.mode, b.colorSpace, out, args...))
	if err != nil {
		return encoding{}, err
	}
	result := encoding{files: fixture.Files{}, cpu: taken.cpu}
	for name, file := range fixture.Read(out, false) {
		result.files[strings.TrimSuffix(name, ".ktx2")+".png"] = file
	}
	return result, nil
}

// encodeWithPackcook counts a whole build with no cache, start-up included.
func (w workspace) encodeWithPackcook(b batch) (encoding, error) {
	// A texture that never repeats keeps its size, as basisu's does.
	settings := fixture.Object{"importSettings": fixture.Object{
		"compressionMode": b.mode, "colorSpace": b.colorSpace, "addressMode": "clamp-to-edge",
	}}
	sidecars := fixture.Files{}
	for name := range b.images {
		sidecars[name+".meta.json"] = fixture.Sidecar(len(sidecars)+1, "image", "texture", settings)
	}
	sidecars.Write(w.scratch("assets"))
	out := w.scratch("dist")
	build := w.onProject(w.scratch(), "Built", "build", "--no-cache", "--jobs", "1")
	var samples []sample
	for range *runs {
		os.RemoveAll(out)
		taken, err := build()
		if err != nil {
			return encoding{}, err
		}
		samples = append(samples, taken)
	}
	files, err := texturesBySource(fixture.Read(out, false))
	return encoding{files: files, cpu: median(samples, cpu)}, err
}

// texturesBySource returns the KTX2 file of each source in an output.
func texturesBySource(built fixture.Files) (fixture.Files, error) {
	var rows []struct {
		SourcePath string `json:"sourcePath"`
		PackageURL string `json:"packageUrl"`
	}
	if err := json.Unmarshal([]byte(built["pack-index.json"]), &rows); err != nil {
		return nil, err
	}
	textures := fixture.Files{}
	for _, row := range rows {
		var body any
		if err := json.Unmarshal([]byte(built[row.PackageURL]), &body); err != nil {
			return nil, err
		}
		artifact, _ := fixture.At(body, "assets", 0, "artifacts", "body", "path").(string)
		textures[path.Base(row.SourcePath)] = built[path.Join(path.Dir(row.PackageURL), artifact)]
	}
	return textures, nil
}
