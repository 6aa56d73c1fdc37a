package pixels

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"testing"
)

// lettered returns an image in which every byte of a pixel is one letter.
func lettered(width int, letters string, pixelSize int) *Image {
	im := &Image{Width: width, Height: len(letters) / width}
	for _, letter := range []byte(letters) {
		im.Pix = append(im.Pix, bytes.Repeat([]byte{letter}, pixelSize)...)
	}
	return im
}

func TestOrient(t *testing.T) {
	// The stored rows are "abc" and "def".
	displayed := map[Orientation][]string{
		Upright:         {"abc", "def"},
		MirrorLeftRight: {"cba", "fed"},
		HalfTurn:        {"fed", "cba"},
		MirrorTopBottom: {"def", "abc"},
		Transpose:       {"ad", "be", "cf"},
		TurnRight:       {"da", "eb", "fc"},
		Transverse:      {"fc", "eb", "da"},
		TurnLeft:        {"cf", "be", "ad"},
	}
	for orientation, rows := range displayed {
		var letters string
		for _, row := range rows {
			letters += row
		}
		for _, pixelSize := range []int{4, 8} {
			got := lettered(3, "abcdef", pixelSize).Orient(orientation)
			want := lettered(len(rows[0]), letters, pixelSize)
			if got.Width != want.Width || got.Height != want.Height || !bytes.Equal(got.Pix, want.Pix) {
				t.Errorf("orientation %d: got %d×%d %q, want %q", orientation, got.Width, got.Height, got.Pix, rows)
			}
		}
	}
}

func TestOppositeTurnsCancelAcrossStrips(t *testing.T) {
	stored := &Image{Width: 131, Height: 70, Pix: noise(rand.New(rand.NewPCG(1, 2)), 4*131*70)}
	if got := stored.Orient(TurnRight).Orient(TurnLeft); !bytes.Equal(got.Pix, stored.Pix) {
		t.Error("the pixels differ")
	}
}

// exifData has a field for the image's width, and then one for its orientation.
func exifData(order binary.AppendByteOrder, orientation Orientation) []byte {
	data := []byte("II*\x00")
	if order == binary.BigEndian {
		data = []byte("MM\x00*")
	}
	data = order.AppendUint32(data, 8)
	data = order.AppendUint16(data, 2)
	for _, field := range [][2]uint16{{0x0100, 3}, {0x0112, uint16(orientation)}} {
		data = order.AppendUint16(data, field[0])
		data = order.AppendUint16(data, 3)
		data = order.AppendUint32(data, 1)
		data = order.AppendUint16(data, field[1])
		data = order.AppendUint16(data, 0)
	}
	return data
}

// withExif returns a file of each format that can carry the EXIF data.
func withExif(exif []byte) map[Format][]byte {
	jpeg := smallJPEG()
	segment := slices.Concat([]byte{0xff, 0xe1, 0, byte(2 + len(exifPrefix) + len(exif))}, []byte(exifPrefix), exif)
	png := pngShape{width: 2, height: 1, colorType: pngRGB, depth: 8}.random(rand.New(rand.NewPCG(1, 2)))

	// The WebP has only the header of a lossless image of 1×1, whose odd length is padded.
	webp := []byte("WEBPVP8L\x05\x00\x00\x00\x2f\x00\x00\x00\x00\x00EXIF")
	webp = append(binary.LittleEndian.AppendUint32(webp, uint32(len(exif))), exif...)
	return map[Format][]byte{
		JPEG: slices.Concat(jpeg[:2], segment, jpeg[2:]),
		PNG:  slices.Concat(png[:afterPNGHeader], chunk("eXIf", exif), png[afterPNGHeader:]),
		WebP: append(binary.LittleEndian.AppendUint32([]byte("RIFF"), uint32(len(webp))), webp...),
	}
}

func TestOrientationIsRead(t *testing.T) {
	expect := func(exif []byte, want Orientation) {
		t.Helper()
		for format, data := range withExif(exif) {
			if file, err := Open(data); err != nil || file.Orientation != want {
				t.Errorf("%s with %q: got %+v, %v, want orientation %d", format, exif, file, err, want)
			}
		}
	}
	expect(exifData(binary.LittleEndian, TurnRight), TurnRight)
	expect(exifData(binary.BigEndian, TurnLeft), TurnLeft)
	expect(exifData(binary.BigEndian, 9), Upright)
	whole := exifData(binary.LittleEndian, HalfTurn)
	for length := range len(whole) {
		expect(whole[:length], Upright)
	}
}
