// Package pixels decodes image files to tightly packed RGBA.
//
// A result has its top row first and straight alpha. No colour profile or gamma is applied, so a sample is the number
// that the file stores, and a transparent pixel keeps its colour. The pixels are the same on every processor.
//
// Reading has two steps. Open checks the header and says how much memory the image needs, so that a caller can wait
// for room or refuse it. Decode then does the work.
package pixels

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"io"

	"github.com/packcook/packcook/internal/codec/exr"
	"github.com/packcook/packcook/internal/codec/jpeg"
)

// MaxPixels is the area past which an image is refused undecoded. It is twice 16384×16384.
const MaxPixels = 1 << 29

// Errors to test for with errors.Is.
var (
	ErrFormat   = errors.New("not a known image format")
	ErrTooLarge = errors.New("too many pixels")

	errTruncated = errors.New("a file that is cut short")
)

// A Format is a kind of image file.
type Format string

// The formats that decode.
const (
	PNG      Format = "PNG"
	JPEG     Format = "JPEG"
	WebP     Format = "WebP"
	Radiance Format = "Radiance HDR"
	OpenEXR  Format = "OpenEXR"
	TGA      Format = "TGA"
	BMP      Format = "BMP"
	TIFF     Format = "TIFF"
	GIF      Format = "GIF"
	PSD      Format = "PSD"
)

// An Image has four channels, whose type depends on where it came from. Decode gives bytes, or little-endian
// binary16 for a Radiance or OpenEXR file. Decode16 gives little-endian 16-bit integers.
type Image struct {
	Width, Height int
	Pix           []byte
}

// NRGBA returns an 8-bit image as the standard library's type, with the same memory.
func (im *Image) NRGBA() *image.NRGBA {
	return &image.NRGBA{Pix: im.Pix, Stride: 4 * im.Width, Rect: image.Rect(0, 0, im.Width, im.Height)}
}

// A File is an image whose header has been read. It refers to the bytes that Open was given, which must not change.
// It may be decoded any number of times, and from several goroutines at once.
type File struct {
	Format Format
	// Width and Height are the size as stored, before any Orientation is applied.
	Width, Height int
	// Memory is about the most that Decode holds at once. Decode16 holds twice as much.
	Memory int64
	// Orientation is what the file's EXIF data asks for, or Upright if it has none. Decoding does not apply it.
	Orientation Orientation
	// Is16Bit reports integer samples of 16 bits. Decode keeps the high byte of each, and Decode16 keeps both.
	Is16Bit bool

	decode   func() ([]byte, error)
	decode16 func() ([]byte, error) // used only if Is16Bit
}

// Open reads an image's header. The content decides the format, whatever the file is called.
func Open(data []byte) (*File, error) {
	switch {
	case bytes.HasPrefix(data, []byte(pngSignature)):
		return openPNG(data)
	case bytes.HasPrefix(data, []byte(jpeg.Signature)):
		return openJPEG(data)
	case len(data) > 12 && string(data[:4]) == "RIFF" && string(data[8:12]) == "WEBP":
		return openWebP(data)
	case bytes.HasPrefix(data, []byte("#?")):
		return openRadiance(data)
	case bytes.HasPrefix(data, []byte(exr.Signature)):
		return openEXR(data)
	case bytes.HasPrefix(data, []byte("GIF8")):
		return openGIF(data)
	case bytes.HasPrefix(data, []byte(psdSignature)):
		return openPSD(data)
	case isTIFF(data):
		return openTIFF(data)
	case isBMP(data):
		return openBMP(data)
	}
	if header, ok := readTGAHeader(data); ok {
		return openTGA(header, data)
	}
	return nil, ErrFormat
}

// newFile describes an upright image whose decoding holds some bytes for each pixel.
func newFile(format Format, width, height int, bytesHeld int64, decode func() ([]byte, error)) *File {
	return &File{
		Format:      format,
		Width:       width,
		Height:      height,
		Memory:      bytesHeld * int64(width) * int64(height),
		Orientation: Upright,
		decode:      decode,
	}
}

// checkSize refuses an image that is empty or too large. It also refuses one with more than mostPixels, which is
// what the file's bytes could encode, so that a tiny file cannot claim gigabytes.
func checkSize(width, height int, mostPixels int64) error {
	area := int64(width) * int64(height)
	switch {
	case width <= 0 || height <= 0:
		return fmt.Errorf("a size of %d×%d", width, height)
	case width > MaxPixels || height > MaxPixels || area > MaxPixels:
		return fmt.Errorf("%w: %d×%d", ErrTooLarge, width, height)
	case area > mostPixels:
		return errTruncated
	}
	return nil
}

// Decode returns the pixels, with 8 bits a channel unless the file is Radiance or OpenEXR.
func (f *File) Decode() (*Image, error) {
	return f.image(f.decode)
}

// Decode16 returns the pixels of a file that Is16Bit, as little-endian integers from 0 to 65535.
func (f *File) Decode16() (*Image, error) {
	if !f.Is16Bit {
		return nil, errors.New("an image that does not have 16 bits a sample")
	}
	return f.image(f.decode16)
}

func (f *File) image(decode func() ([]byte, error)) (*Image, error) {
	pix, err := decode()
	if err != nil {
		return nil, err
	}
	return &Image{Width: f.Width, Height: f.Height, Pix: pix}, nil
}

// readError gives every format the same words for a file that ends early.
func readError(err error) error {
	if endedEarly(err) {
		return errTruncated
	}
	return err
}

func endedEarly(err error) bool {
	return errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF)
}
