package preview

import (
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"math"
	"math/bits"
	"strings"

	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/asset/texture"
	"github.com/packcook/packcook/internal/codec/ktx2"
	"github.com/packcook/packcook/internal/codec/resample"
	"github.com/packcook/packcook/internal/release"
	"github.com/packcook/packcook/internal/release/raster"
	"github.com/packcook/packcook/pack"
)

// A Texture is a shipped texture or sky, whose levels are decoded when they are asked for.
type Texture struct {
	Size image.Point
	// Stored counts the levels that ship, and Levels also those that the runtime makes.
	Stored, Levels int

	content resample.Content
	isSky   bool
	data    []byte
	// layout is nil if data is a KTX2 file.
	layout *layout
}

// OpenTexture reads a loaded texture or equirect.
func OpenTexture(r *release.Release, a *release.Asset) (*Texture, error) {
	shipped, err := r.Shipped(a)
	if err != nil {
		return nil, err
	}
	return TextureOf(a.Kind, shipped)
}

// TextureOf takes an asset of either target. Of an array or a volume, it shows only the first image.
func TextureOf(assetKind string, asset *pack.Asset) (*Texture, error) {
	described := release.TextureIn(assetKind, asset.Payload)
	if described == nil || len(asset.Artifacts) == 0 {
		return nil, errors.New("it is no texture")
	}
	body := &asset.Artifacts[0]
	if named := asset.Artifact("body", "atlas"); named != nil {
		body = named
	}
	t := &Texture{Size: image.Pt(described.Width, described.Height), isSky: assetKind == kind.Equirect, data: body.Data}
	if described.ColorSpace != "linear" || t.isSky {
		t.content = resample.Color
	}
	if body.Codec.Name == "basis" {
		return t, t.openKTX2()
	}
	t.layout = layoutOf(described.Format)
	if t.layout == nil {
		return nil, fmt.Errorf("packcook has no decoder for the format %s", described.Format)
	}
	if min(t.Size.X, t.Size.Y) < 1 || max(t.Size.X, t.Size.Y) > kind.MaxTextureSide {
		return nil, errors.New("it has no valid size")
	}
	t.countRawLevels(asset, described.Mipmap)
	return t, nil
}

func (t *Texture) openKTX2() error {
	file, err := ktx2.Open(t.data)
	if err != nil {
		return err
	}
	if file.Model == ktx2.UASTCHDR {
		return errors.New("packcook has no decoder for UASTC HDR")
	}
	t.Size = image.Pt(file.Width, file.Height)
	t.Stored = len(file.Stored)
	t.Levels = t.Stored
	return nil
}

func (t *Texture) countRawLevels(asset *pack.Asset, hasMips bool) {
	t.Stored, t.Levels = 1, 1
	if dimension := asset.Payload.Get("shape").Get("viewDimension").Text(); dimension != "" && dimension != "2d" {
		return
	}
	fullChain := bits.Len(uint(max(t.Size.X, t.Size.Y)))
	if packed, stated := asset.Payload.Get("mips").Get("levelCount").Int(); stated {
		t.Stored = min(max(packed, 1), fullChain)
		t.Levels = t.Stored
	} else if hasMips {
		t.Levels = fullChain
	}
}

// SizeOf returns the size of a level. Level 0 is the largest.
func (t *Texture) SizeOf(level int) image.Point {
	return image.Pt(max(t.Size.X>>level, 1), max(t.Size.Y>>level, 1))
}

// Level decodes a level. A sky is tone-mapped, after being brightened by some stops.
// The picture may share the texture's memory, so it must not be changed.
func (t *Texture) Level(level int, stops float64) (*image.NRGBA, error) {
	if level < 0 || level >= t.Levels {
		return nil, fmt.Errorf("it has no level %d", level)
	}
	size := t.SizeOf(level)
	switch {
	case level >= t.Stored:
		return t.Scaled(size, stops)
	case t.layout != nil:
		return t.rawLevel(level, stops)
	}
	if picture := texture.Preview(t.data, max(size.X, size.Y)); picture != nil {
		return picture, nil
	}
	return nil, errors.New("its KTX2 file is damaged")
}

// Scaled returns the texture at any size, from the smallest shipped level that is as large.
func (t *Texture) Scaled(size image.Point, stops float64) (*image.NRGBA, error) {
	level := 0
	for level+1 < t.Stored && t.SizeOf(level+1).X >= size.X && t.SizeOf(level+1).Y >= size.Y {
		level++
	}
	picture, err := t.Level(level, stops)
	if err != nil {
		return nil, err
	}
	return resample.Resize(picture, size, t.content), nil
}

// Within returns the texture with no side longer than some length. It looks at only a few texels for each pixel, so
// its time hardly follows the texture's size.
func (t *Texture) Within(side int) (*image.NRGBA, error) {
	const samplesAcross = 3
	size := resample.Fit(t.Size, side)
	if t.layout == nil || t.Size.X <= samplesAcross*size.X {
		return t.Scaled(size, 0)
	}
	if len(t.data) < t.Size.X*t.Size.Y*t.layout.texelBytes() {
		return nil, errShort
	}
	sparse := *t
	sparse.Size = size.Mul(samplesAcross)
	sparse.Stored, sparse.Levels = 1, 1
	texelBytes := t.layout.texelBytes()
	sparse.data = make([]byte, 0, sparse.Size.X*sparse.Size.Y*texelBytes)
	for y := range sparse.Size.Y {
		row := t.data[y*t.Size.Y/sparse.Size.Y*t.Size.X*texelBytes:]
		for x := range sparse.Size.X {
			sparse.data = append(sparse.data, row[x*t.Size.X/sparse.Size.X*texelBytes:][:texelBytes]...)
		}
	}
	return sparse.Scaled(size, 0)
}

var errShort = errors.New("its file is too short for its size")

// A layout is that of an uncompressed texel.
type layout struct {
	// channels has, for each that is stored, its place among red, green, blue and alpha.
	channels     []int
	channelBytes int
}

func (l *layout) texelBytes() int { return len(l.channels) * l.channelBytes }

// layoutOf reads a WebGPU format, and returns nil for one that is compressed or packed.
func layoutOf(format string) *layout {
	places := map[string][]int{"r": {0}, "rg": {0, 1}, "rgba": {0, 1, 2, 3}, "bgra": {2, 1, 0, 3}}
	for ending, channelBytes := range map[string]int{"8unorm": 1, "8unorm-srgb": 1, "16float": 2, "32float": 4} {
		if letters, ok := strings.CutSuffix(format, ending); ok && places[letters] != nil {
			return &layout{channels: places[letters], channelBytes: channelBytes}
		}
	}
	return nil
}

func (t *Texture) rawLevel(level int, stops float64) (*image.NRGBA, error) {
	l := t.layout
	start := 0
	for larger := range level {
		start += t.SizeOf(larger).X * t.SizeOf(larger).Y * l.texelBytes()
	}
	size := t.SizeOf(level)
	end := start + size.X*size.Y*l.texelBytes()
	if end > len(t.data) {
		return nil, errShort
	}
	stored := t.data[start:end]
	if l.channelBytes == 1 && len(l.channels) == 4 && l.channels[0] == 0 {
		return &image.NRGBA{Pix: stored, Stride: 4 * size.X, Rect: image.Rectangle{Max: size}}, nil
	}
	picture := image.NewNRGBA(image.Rectangle{Max: size})
	gain := float32(math.Exp2(stops))
	for texel := picture.Pix; len(texel) > 0; texel = texel[4:] {
		texel[3] = 255
		for _, place := range l.channels {
			value := l.read(stored)
			stored = stored[l.channelBytes:]
			if !t.isSky {
				texel[place] = byte(255*min(max(value, 0), 1) + 0.5)
			} else if place < 3 {
				texel[place] = raster.EncodeSRGB(toneMap(gain * value))
			}
		}
	}
	return picture, nil
}

// read returns the value of the channel that some bytes start with.
func (l *layout) read(stored []byte) float32 {
	switch l.channelBytes {
	case 1:
		return float32(stored[0]) / 255
	case 2:
		// The bits of a half float, moved to their places in a float, give its value divided by this.
		const scale = 1 << 112
		half := uint32(binary.LittleEndian.Uint16(stored))
		return math.Float32frombits(half>>15<<31|half&0x7fff<<13) * scale
	}
	return math.Float32frombits(binary.LittleEndian.Uint32(stored))
}

// toneMap is Narkowicz's fit of the ACES filmic curve.
func toneMap(light float32) float32 {
	x := min(max(light, 0), 1e4) * 0.6
	return x * (2.51*x + 0.03) / (x*(2.43*x+0.59) + 0.14)
}
