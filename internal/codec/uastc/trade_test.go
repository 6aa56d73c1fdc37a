package uastc

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"image"
	"slices"
	"testing"

	"github.com/packcook/packcook/internal/codec/ktx2"
	. "github.com/packcook/packcook/internal/testkit/fixture"
)

func trade(picture *image.NRGBA, price int) []byte {
	blocks := make([]byte, Size(picture.Rect.Dx(), picture.Rect.Dy()))
	Trade(blocks, picture, price)
	return blocks
}

func TestATradeIsSmallerAndTheTranscoderReadsIt(t *testing.T) {
	const width, height = 259, 190
	for name, want := range map[string]struct {
		rgba, etc2 float64
		percent    int
	}{
		"photo":      {rgba: 40, etc2: 35.5, percent: 55},
		"normal map": {rgba: 36, etc2: 31, percent: 50},
		"UI art":     {rgba: 48, etc2: 21.5, percent: 95},
		"cut-out":    {rgba: 40, etc2: 36.5, percent: 68},
	} {
		picture := Pictures[name](width, height, 1)
		blocks := trade(picture, 25)
		level := transcode(t, blocks, width, height)
		if !bytes.Equal(level.RGBA, Must(Decode(blocks, width, height)).Pix) {
			t.Errorf("%s: the transcoder and Decode disagree", name)
		}
		rgba := PSNR(picture, level.Image())
		etc2 := PSNR(picture, level.ETC2Image())
		percent := 100 * ktx2.DeflatedSize(blocks) / ktx2.DeflatedSize(encode(picture))
		if rgba < want.rgba || etc2 < want.etc2 || percent > want.percent {
			t.Errorf("%s: %.2f dB, %.2f dB as ETC2, and %d%% of the size; want %v", name, rgba, etc2, percent, want)
		}
	}
}

func TestATradeKeepsOpaqueClearAndSolidBlocks(t *testing.T) {
	// Blocks of each sort lie among each other, and are so alike that any would do for any other.
	picture := Noise(64, 1)
	sortOf := func(i int) int { return (i%64/4 + i/64/4*3) % 5 }
	for i := range 64 * 64 {
		texel := picture.Pix[4*i:][:4]
		for c := range texel {
			texel[c] = 100 + texel[c]>>6
		}
		texel[alpha] = [...]byte{255, 0, 254, 1, 255}[sortOf(i)]
		if sortOf(i) == 4 {
			copy(texel, []byte{byte(100 + i/4%4), 101, 101})
		}
	}
	got := Must(Decode(trade(picture, 1000), 64, 64))
	for i := range 64 * 64 {
		want, texel := picture.Pix[4*i:][:4], got.Pix[4*i:][:4]
		if sortOf(i) < 2 && texel[alpha] != want[alpha] || sortOf(i) == 4 && !slices.Equal(texel, want) {
			t.Fatalf("texel %d is %v, not %v", i, texel, want)
		}
	}
}

// The digest holds on every processor. If it changes, so must the versions of the producers that compress.
func TestTheBytesOfATradeAreFixed(t *testing.T) {
	if got := fmt.Sprintf("%.8x", sha256.Sum256(trade(smoothToRough(), 25))); got != "e7d1461bf79e8b8e" {
		t.Errorf("the digest is %s", got)
	}
}

// FuzzTrade holds the trader to the texels that it believes its blocks to have, since later blocks rely on those.
func FuzzTrade(f *testing.F) {
	for seed := range 4 {
		f.Add(CutOut(8, 16, seed).Pix, uint16(1)<<(3*seed))
		f.Add(NormalMap(8, 16, seed).Pix, uint16(1)<<(3*seed))
	}
	f.Fuzz(func(t *testing.T, pix []byte, price uint16) {
		picture := &image.NRGBA{Pix: pix, Stride: 4 * 8, Rect: image.Rect(0, 0, 8, len(pix)/(4*8))}
		trader := new(trader)
		trader.start(picture, int(price))
		for colours := range blocksOf(picture) {
			written := trader.add(colours)
			if texels, valid := decodeBlock(written.encoded); !valid || texels != written.texels {
				t.Fatalf("block %d decodes to other texels", len(trader.past))
			}
		}
	})
}
