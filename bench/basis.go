package main

import (
	"errors"
	"fmt"
	"image"
	"maps"
	"math"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/spf13/pflag"

	"github.com/packcook/packcook/internal/asset/texture"
	"github.com/packcook/packcook/internal/codec/ktx2"
	"github.com/packcook/packcook/internal/codec/pixels"
	"github.com/packcook/packcook/internal/testkit/fixture"
)

var (
	images    = pflag.String("images", "", "for the basis case, a `DIR` of PNG files named SORT-NAME.png; the sort normal is linear")
	reference = pflag.String("reference", "", "for the basis case, a shell `COMMAND` that encodes each X.png in {in} to X.png.ktx2 in {out}, with {mode} and {colorSpace};\n"+
		"if its last line is a number, that is the milliseconds of CPU to count, so that it can leave out its start-up")
)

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

// benchmarkBasis compares each Basis mode with a reference encoder, from file to file, with no mips.
func (w workspace) benchmarkBasis() error {
	names, _ := filepath.Glob(filepath.Join(*images, "*-*.png"))
	if *images == "" || *reference == "" || len(names) == 0 {
		return errors.New("give --reference, and --images with files named SORT-NAME.png")
	}
	sorts := map[string]fixture.Files{}
	for _, name := range names {
		data, err := os.ReadFile(name)
		if err != nil {
			return err
		}
		sort, _, _ := strings.Cut(filepath.Base(name), "-")
		if sorts[sort] == nil {
			sorts[sort] = fixture.Files{}
		}
		sorts[sort][filepath.Base(name)] = string(data)
	}
	fmt.Print("\n| Mode | Images | PSNR | Against the reference (worst image) | Bits a texel | Size against it (worst image) | CPU | Faster by |\n|---|---|---|---|---|---|---|---|\n")
	for _, mode := range []string{"uastc", "etc1s"} {
		for _, sort := range slices.Sorted(maps.Keys(sorts)) {
			b := batch{mode, "srgb", sorts[sort]}
			if sort == "normal" {
				b.colorSpace = "linear"
			}
			cells, err := w.compareBatch(b)
			if err != nil {
				return fmt.Errorf("%s, %s: %w", mode, sort, err)
			}
			fmt.Printf("| `%s` | %d %s | %s |\n", mode, len(b.images), sort, cells)
		}
	}
	return nil
}

func (w workspace) compareBatch(b batch) (cells string, err error) {
	defer os.RemoveAll(w.path("scratch"))
	b.images.Write(w.path("scratch", "assets"))
	theirs, err := w.encodeWithReference(b)
	if err != nil {
		return "", err
	}
	ours, err := w.encodeWithPackcook(b)
	if err != nil {
		return "", err
	}
	var quality, gain, texels, size, theirSize float64
	leastGain, mostGrowth, count := math.Inf(1), math.Inf(-1), float64(len(b.images))
	for name, source := range b.images {
		original, err := decodeSource([]byte(source))
		if err != nil {
			return "", fmt.Errorf("%s: %w", name, err)
		}
		mine, err1 := psnr(original, ours.files[name])
		other, err2 := psnr(original, theirs.files[name])
		if err := errors.Join(err1, err2); err != nil {
			return "", fmt.Errorf("%s: %w", name, err)
		}
		length, theirLength := float64(len(ours.files[name])), float64(len(theirs.files[name]))
		quality, gain, leastGain = quality+mine/count, gain+(mine-other)/count, min(leastGain, mine-other)
		size, theirSize, mostGrowth = size+length, theirSize+theirLength, max(mostGrowth, length/theirLength-1)
		texels += float64(len(original.Pix) / 4)
	}
	return fmt.Sprintf("%.1f dB | %+.2f dB (%+.2f) | %.2f | %+.1f%% (%+.1f%%) | %.0f ms a megatexel | %.1f×", quality, gain, leastGain,
		8*size/texels, 100*(size/theirSize-1), 100*mostGrowth, ours.cpu.Seconds()*1e9/texels, theirs.cpu.Seconds()/ours.cpu.Seconds()), nil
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
		return 0, errors.New("no KTX2 file of its size")
	}
	return min(fixture.PSNR(original, decoded), 99), nil
}

func (w workspace) encodeWithReference(b batch) (encoding, error) {
	out := w.path("scratch", "reference")
	if err := os.Mkdir(out, 0o777); err != nil {
		return encoding{}, err
	}
	script := strings.NewReplacer("{in}", `"$1"`, "{out}", `"$2"`, "{mode}", b.mode, "{colorSpace}", b.colorSpace).Replace(*reference)
	taken, err := measure(exec.Command("sh", "-c", script, "sh", w.path("scratch", "assets"), out))
	if err != nil {
		return encoding{}, err
	}
	result, output := encoding{fixture.Files{}, taken.cpu}, strings.TrimSpace(taken.output)
	if own, err := strconv.ParseFloat(output[strings.LastIndexByte(output, '\n')+1:], 64); err == nil {
		result.cpu = time.Duration(own * float64(time.Millisecond))
	}
	for name, file := range fixture.Read(out, false) {
		result.files[strings.TrimSuffix(name, ".ktx2")] = file
	}
	return result, nil
}

// encodeWithPackcook counts a whole build with no cache, start-up included.
func (w workspace) encodeWithPackcook(b batch) (encoding, error) {
	sidecars, settings := fixture.Files{}, fixture.Object{"importSettings": fixture.Object{"compressionMode": b.mode, "colorSpace": b.colorSpace}}
	for name := range b.images {
		sidecars[name+".meta.json"] = fixture.Sidecar(len(sidecars)+1, "image", "texture", settings)
	}
	sidecars.Write(w.path("scratch", "assets"))
	out := w.path("scratch", "dist")
	samples := make([]sample, *runs)
	for i := range samples {
		os.RemoveAll(out)
		var err error
		if samples[i], err = w.expecting("Built", "build", "--project", w.path("scratch"), "--no-cache", "--jobs", "1")(); err != nil {
			return encoding{}, err
		}
	}
	built, result := fixture.Read(out, false), encoding{fixture.Files{}, median(samples, cpu)}
	var rows []struct {
		SourcePath string `json:"sourcePath"`
		PackageURL string `json:"packageUrl"`
	}
	err := json.Unmarshal([]byte(built["pack-index.json"]), &rows)
	for _, row := range rows {
		for name, file := range built {
			if path.Dir(name) == path.Dir(row.PackageURL) && ktx2.Is([]byte(file)) {
				result.files[path.Base(row.SourcePath)] = file
			}
		}
	}
	return result, err
}
