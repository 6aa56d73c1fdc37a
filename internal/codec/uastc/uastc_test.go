package uastc

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"image"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/packcook/packcook/internal/codec/ktx2"
	. "github.com/packcook/packcook/internal/testkit/fixture"
)

func encode(picture *image.NRGBA) []byte {
	blocks := make([]byte, Size(picture.Rect.Dx(), picture.Rect.Dy()))
	Encode(blocks, picture)
	return blocks
}

func roundTrip(picture *image.NRGBA) *image.NRGBA {
	return Must(Decode(encode(picture), picture.Rect.Dx(), picture.Rect.Dy()))
}

func transcode(t *testing.T, blocks []byte, width, height int) Transcoded {
	header := ktx2.Header{Model: ktx2.UASTC, Width: width, Height: height, Alpha: true}
	return Transcode(t, ktx2.Write(header, nil, [][]byte{blocks}))[0][0]
}

func TestQualityThroughTheTranscoder(t *testing.T) {
	for name, least := range map[string]struct{ rgba, etc2 float64 }{
		"photo": {48.5, 38.3}, "normal map": {43.4, 32.2}, "UI art": {48.9, 24.8}, "cut-out": {45.8, 38.6},
	} {
		picture := Pictures[name](131, 94, 1)
		level := transcode(t, encode(picture), 131, 94)
		if !bytes.Equal(level.RGBA, roundTrip(picture).Pix) {
			t.Errorf("%s: the transcoder and Decode disagree", name)
		}
		rgba := PSNR(picture, level.Image())
		etc2 := PSNR(picture, level.ETC2Image())
		if rgba < least.rgba || etc2 < least.etc2 {
			t.Errorf("%s: %.2f dB, and %.2f dB as ETC2; want %v", name, rgba, etc2, least)
		}
	}
}

// Random blocks reach the modes, partitions and ends that other encoders use.
func TestEveryModeDecodesAsTheTranscoderDoes(t *testing.T) {
	prepare()
	const perMode = 512
	random := rand.New(rand.NewPCG(1, 2))
	var blocks []byte
	for _, m := range modes {
		for count := 0; count < perMode; {
			s := bitString{low: random.Uint64()<<m.codeBits | uint64(m.code), high: random.Uint64()}
			if _, valid := decodeBlock(s); valid {
				blocks = binary.LittleEndian.AppendUint64(blocks, s.low)
				blocks = binary.LittleEndian.AppendUint64(blocks, s.high)
				count++
			}
		}
	}
	got := Must(Decode(blocks, 4*perMode, 4*len(modes)))
	want := transcode(t, blocks, 4*perMode, 4*len(modes))
	for number := range modes {
		from, to := 4*number*got.Stride, 4*(number+1)*got.Stride
		if !bytes.Equal(got.Pix[from:to], want.RGBA[from:to]) {
			t.Errorf("mode %d differs", number)
		}
	}
}

func TestSolidBlocksAreExactAndCloseAsETC2(t *testing.T) {
	colours := Noise(32, 1)
	picture := image.NewNRGBA(image.Rect(0, 0, 128, 128))
	for i := range 128 * 128 {
		picture.Set(i%128, i/128, colours.At(i%128/4, i/128/4))
	}
	level := transcode(t, encode(picture), 128, 128)
	if etc2 := PSNR(picture, level.ETC2Image()); !bytes.Equal(level.RGBA, picture.Pix) || etc2 < 47 {
		t.Errorf("%.2f dB, and %.2f dB as ETC2", PSNR(picture, level.Image()), etc2)
	}
}

func TestOpaqueClearAndGreyStaySo(t *testing.T) {
	for name, c := range map[string]struct{ opacity, grey int }{
		"opaque": {255, 0}, "clear": {0, 0}, "opaque grey": {255, 1}, "clear grey": {0, 1}, "translucent grey": {-1, 1},
	} {
		constrain := func(pix []byte) []byte {
			for texel := range slices.Chunk(pix, 4) {
				if c.opacity >= 0 {
					texel[alpha] = byte(c.opacity)
				}
				if c.grey == 1 {
					texel[1], texel[2] = texel[0], texel[0]
				}
			}
			return pix
		}
		for _, picture := range []*image.NRGBA{Noise(64, 1), CutOut(64, 64, 2), UIArt(64, 64, 3)} {
			constrain(picture.Pix)
			if got := roundTrip(picture).Pix; !bytes.Equal(got, constrain(slices.Clone(got))) {
				t.Errorf("an image that is %s does not stay so", name)
			}
		}
	}
}

func TestAnySizeEncodesAsIfItsEdgesRepeated(t *testing.T) {
	for i := range 81 {
		width, height := 1+i%9, 1+i/9
		part := Noise(12, i).SubImage(image.Rect(1, 2, 1+width, 2+height)).(*image.NRGBA)
		padded := image.NewNRGBA(image.Rect(0, 0, (width+3)&^3, (height+3)&^3))
		for n := range len(padded.Pix) / 4 {
			x, y := n%padded.Rect.Dx(), n/padded.Rect.Dx()
			padded.Set(x, y, part.At(1+min(x, width-1), 2+min(y, height-1)))
		}
		if !bytes.Equal(encode(part), encode(padded)) {
			t.Errorf("%d×%d differs", width, height)
		}
	}
}

// smoothToRough is smooth at the top and rough at the bottom. No floating point goes into it.
func smoothToRough() *image.NRGBA {
	picture := Noise(64, 1)
	for i := range picture.Pix {
		picture.Pix[i] = byte(i/4%64*(1+i%4)) + picture.Pix[i]>>(7-i/2048)
		if i%4 == alpha && i/4%64 < 32 {
			picture.Pix[i] = 255
		}
	}
	return picture
}

// The digest holds on every processor. If it changes, so must the versions of the producers that compress.
func TestTheBytesAreFixed(t *testing.T) {
	if got := fmt.Sprintf("%.8x", sha256.Sum256(encode(smoothToRough()))); got != "2986c66facd6bfa1" {
		t.Errorf("the digest is %s", got)
	}
}

func TestDecodeRefusesDamage(t *testing.T) {
	for name, blocks := range map[string][]byte{
		"too few blocks":         make([]byte, 15),
		"too many blocks":        make([]byte, 32),
		"the reserved mode":      append([]byte{0x45}, make([]byte, 15)...),
		"a partition past those": append([]byte{0x1d, 0, 0xf0, 0x01}, make([]byte, 12)...),
	} {
		if _, err := Decode(blocks, 4, 4); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, name := range slices.Sorted(maps.Keys(Pictures)) {
		f.Add(encode(Pictures[name](7, 5, 1)), 7, 5)
	}
	f.Fuzz(func(t *testing.T, blocks []byte, width, height int) {
		if picture, err := Decode(blocks, width, height); err == nil && picture.Rect.Size() != image.Pt(width, height) {
			t.Errorf("the size is %v", picture.Rect)
		}
	})
}

// FuzzEncode holds the encoder to the loss that it believes a block to have.
func FuzzEncode(f *testing.F) {
	for seed := range 8 {
		f.Add(Noise(4, seed).Pix)
		f.Add(CutOut(4, 4, seed).Pix)
		f.Add(NormalMap(4, 4, seed).Pix)
	}
	prepare()
	f.Fuzz(func(t *testing.T, pix []byte) {
		var colours [16]uint32
		if _, err := binary.Decode(pix, binary.LittleEndian, &colours); err != nil {
			return
		}
		var e encoder
		decoded, valid := decodeBlock(e.encode(&colours))
		var source [16]texel
		for i, colour := range colours {
			source[i] = texelOf(colour)
		}
		if loss := squaredDistance(source[:], decoded[:]); !valid || loss != e.loss {
			t.Errorf("the loss is %d, not %d", loss, e.loss)
		}
	})
}
