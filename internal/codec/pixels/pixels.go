// Package pixels decodes image files to tightly packed RGBA, top row first,
// with straight alpha and no colour conversion.
package pixels

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"io"
)

// MaxPixels is the area past which an image is refused undecoded: twice 16384×16384.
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
)

// An Image has four channels: bytes, or little-endian binary16 from Radiance.
type Image struct {
	Width, Height int
	Pix           []byte
}

// NRGBA returns an 8-bit image as the standard library's type, with the same memory.
func (im *Image) NRGBA() *image.NRGBA {
	return &image.NRGBA{Pix: im.Pix, Stride: 4 * im.Width, Rect: image.Rect(0, 0, im.Width, im.Height)}
}

// A File is an image whose header has been read.
type File struct {
	Format        Format
	Width, Height int
	// Memory is about the most that Decode holds at once.
	Memory int64

	decode func() ([]byte, error)
}

// Open reads an image's header. The content decides the format, whatever the file is called.
func Open(data []byte) (*File, error) {
	switch {
	case bytes.HasPrefix(data, []byte(pngSignature)):
		return openPNG(data)
	case bytes.HasPrefix(data, []byte("\xff\xd8\xff")):
		return openJPEG(data)
	case len(data) > 12 && string(data[:4]) == "RIFF" && string(data[8:12]) == "WEBP":
		return openWebP(data)
	case bytes.HasPrefix(data, []byte("#?")):
		return openRadiance(data)
	}
	return nil, ErrFormat
}

// newFile refuses an image that is empty or too large, or that has more pixels
// than its bytes could encode, so that a tiny file cannot claim gigabytes.
func newFile(format Format, width, height, bytesPerPixel int, mostPixels int64, decode func() ([]byte, error)) (*File, error) {
	area := int64(width) * int64(height)
	switch {
	case width <= 0 || height <= 0:
		return nil, fmt.Errorf("a size of %d×%d", width, height)
	case width > MaxPixels || height > MaxPixels || area > MaxPixels:
		return nil, fmt.Errorf("%w: %d×%d", ErrTooLarge, width, height)
	case area > mostPixels:
		return nil, errTruncated
	}
	return &File{format, width, height, area * int64(bytesPerPixel), decode}, nil
}

// Decode returns the pixels.
func (f *File) Decode() (*Image, error) {
	pix, err := f.decode()
	if err != nil {
		return nil, err
	}
	return &Image{f.Width, f.Height, pix}, nil
}

func readError(err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		return errTruncated
	}
	return err
}
