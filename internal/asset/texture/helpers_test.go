package texture_test

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/png"
	"math"
	"math/rand/v2"
	"path/filepath"
	"testing"

	"github.com/packcook/packcook/cook"
	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/cook/standard"
	"github.com/packcook/packcook/internal/asset/texture"
	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

var targets = []pack.Target{pack.Current, pack.Studio}

func paint(width, height int, at func(x, y int) [4]byte) *image.NRGBA {
	picture := image.NewNRGBA(image.Rect(0, 0, width, height))
	for i := range width * height {
		*(*[4]byte)(picture.Pix[4*i:]) = at(i%width, i/width)
	}
	return picture
}

// spriteSheet is pixel art: tiles of sixteen unrelated colours.
func spriteSheet(side int) *image.NRGBA {
	colours, tile := Noise(4, 1).Pix, Noise(16, 2).Pix
	return paint(side, side, func(x, y int) [4]byte {
		colour := colours[tile[16*((y+x/16)%16)+x%16]%16*4:]
		return [4]byte{colour[0], colour[1], colour[2], 255}
	})
}

// grass is thin blades of many greens, on black that is clear.
func grass(side int) *image.NRGBA {
	random := rand.New(rand.NewPCG(1, 2))
	picture := image.NewNRGBA(image.Rect(0, 0, side, side))
	for range side / 7 {
		foot, lean := float64(side+random.IntN(side)), 0.6*random.Float64()-0.3
		for y := range side {
			for across := range 2 {
				x := (int(foot+lean*float64(y)) + across) % side
				copy(picture.Pix[picture.PixOffset(x, y):], []byte{byte(40 + x/4), byte(120 + y/2), 40, 255})
			}
		}
	}
	return picture
}

// slope is a 16-bit height map that rises by less than one step of a byte in many texels.
func slope(width, height int) *image.Gray16 {
	picture := image.NewGray16(image.Rect(0, 0, width, height))
	for i := range width * height {
		sample := 20000 + 20*(i%width)
		picture.Pix[2*i], picture.Pix[2*i+1] = byte(sample>>8), byte(sample)
	}
	return picture
}

func coverage(picture *image.NRGBA) float64 {
	passing := 0
	for at := 3; at < len(picture.Pix); at += 4 {
		passing += int(picture.Pix[at] >> 7)
	}
	return float64(passing) / float64(len(picture.Pix)/4)
}

func halfValue(half uint16) float64 {
	if half < 0x400 {
		return math.Ldexp(float64(half), -24)
	}
	return math.Ldexp(float64(0x400+half&0x3ff), int(half>>10)-25)
}

func asPNG(picture image.Image) string {
	var file bytes.Buffer
	Check(png.Encode(&file, picture))
	return file.String()
}

// declare gives a source a sidecar with the nth GUID.
func declare(files Files, n int, name, source string, settings Object) Files {
	files["assets/"+name] = source
	files["assets/"+name+".meta.json"] = Sidecar(n, "image", "texture", Object{"importSettings": settings})
	return files
}

func build(t *testing.T, files Files, options cook.Options) (out string, diagnostics pack.Diagnostics) {
	if options.Project == "" {
		options.Project = t.TempDir()
	}
	options.Producers = standard.Producers()
	files.Write(options.Project)
	result := Must(cook.Build(context.Background(), options))
	return filepath.Join(options.Project, "dist"), result.Diagnostics
}

func load(t *testing.T, files Files, options cook.Options) map[string]Loaded {
	t.Helper()
	out, diagnostics := build(t, files, options)
	if len(diagnostics) > 0 {
		t.Fatal(diagnostics.Text())
	}
	return Load(t, out)
}

// A recorder runs each sub-action, and keeps its key.
type recorder struct {
	producer.Environment
	keys []string
}

func (*recorder) Cores() int { return 1 }

func (r *recorder) Share(ctx context.Context, action producer.SubAction) (producer.Piece, error) {
	r.keys = append(r.keys, fmt.Sprintf("%s %x", action.Name, action.Inputs))
	return action.Run(ctx)
}

func tryCook(file string, settings texture.Settings, target pack.Target) (pack.Asset, error) {
	source, err := texture.Open("a", []byte(file))
	if err != nil {
		return pack.Asset{}, err
	}
	return source.Cook(context.Background(), &producer.Job{Target: target, Environment: new(recorder)}, settings)
}

// cookWith cooks a file with the settings of a sidecar.
func cookWith(t *testing.T, file string, importSettings Object, target pack.Target) pack.Asset {
	t.Helper()
	var settings texture.Settings
	var checker pack.Checker
	settings.Read(&checker, Must(jsondoc.From(importSettings)))
	if len(checker.Diagnostics) > 0 {
		t.Fatal(checker.Diagnostics.Text())
	}
	return Must(tryCook(file, settings, target))
}

func compressed(picture image.Image, settings texture.Settings) string {
	return string(Must(tryCook(asPNG(picture), settings, pack.Current)).Artifacts[0].Data)
}

func sizeOf(asset pack.Asset) image.Point {
	width, _ := asset.Payload.Get("width").Int()
	height, _ := asset.Payload.Get("height").Int()
	return image.Pt(width, height)
}

// levelsOf returns every level that an 8-bit texture ships.
func levelsOf(asset pack.Asset) (levels []*image.NRGBA) {
	body, size := asset.Artifacts[0], sizeOf(asset)
	count, _ := asset.Payload.Get("mips").Get("levelCount").Int()
	for range max(count, 1) {
		level := image.NewNRGBA(image.Rectangle{Max: size})
		if body.Codec.Name == "basis" {
			level = texture.Preview(body.Data, max(size.X, size.Y))
		} else {
			body.Data = body.Data[copy(level.Pix, body.Data):]
		}
		levels = append(levels, level)
		size = image.Pt(max(size.X/2, 1), max(size.Y/2, 1))
	}
	return levels
}
