package exr

import (
	"errors"
	"fmt"
	"image"
	"io"

	"github.com/packcook/packcook/internal/codec/cursor"
)

// A File is an image whose header has been read. It refers to the bytes that Open was given.
type File struct {
	Width, Height int

	data []byte
	// offsets starts with where each block is, in eight bytes.
	offsets  []byte
	channels []channel
	// window is the pixels that are stored, and display those that are seen. The rest of the display is black.
	window, display image.Rectangle
	compression     compression
	// block is the size of a tile, or of the rows that are packed together.
	block image.Point
	// coordinatesSize is the bytes that precede a block's length.
	coordinatesSize int
}

// The flags beside a file's version.
const (
	flagDeep      = 0x800
	flagMultiPart = 0x1000
)

var errHeader = errors.New("a header that is damaged")

// Open reads the header of a file that starts with Signature.
func Open(data []byte) (*File, error) {
	r := cursor.At(data, 0)
	r.Take(len(Signature))
	flags := r.LittleInt32()
	attributes := readAttributes(r)
	f := &File{data: data, coordinatesSize: 4}
	if flags&flagMultiPart != 0 {
		f.coordinatesSize += 4
		// An empty header follows those of the other parts.
		for others := readAttributes(r); len(others) > 0; {
			others = readAttributes(r)
		}
	}
	if r.Failed {
		return nil, io.ErrUnexpectedEOF
	}
	if flags&flagDeep != 0 {
		return nil, errors.New("deep data, which has many samples for a pixel")
	}
	f.offsets = r.Rest
	if err := f.readLayout(attributes); err != nil {
		return nil, err
	}
	var err error
	f.channels, err = readChannels(attributes["channels"])
	return f, err
}

func (f *File) readLayout(attributes map[string][]byte) error {
	f.window = readBox(attributes["dataWindow"])
	f.display = readBox(attributes["displayWindow"])
	if f.window.Empty() || f.display.Empty() || len(attributes["compression"]) != 1 {
		return errHeader
	}
	f.Width, f.Height = f.display.Dx(), f.display.Dy()
	f.compression = compression(attributes["compression"][0])
	rows, ok := rowsOfBlock[f.compression]
	if !ok {
		return fmt.Errorf("the compression %s, not none, RLE, ZIP or PIZ", f.compression)
	}
	f.block = image.Pt(f.window.Dx(), rows)
	if tiles, isTiled := attributes["tiles"]; isTiled {
		r := cursor.At(tiles, 0)
		f.block = image.Pt(r.LittleInt32(), r.LittleInt32())
		f.coordinatesSize += 12
	}
	if f.block.X <= 0 || f.block.Y <= 0 {
		return errHeader
	}
	return nil
}

// readBox returns an empty rectangle for a box that is damaged.
func readBox(value []byte) image.Rectangle {
	r := cursor.At(value, 0)
	first := image.Pt(r.LittleInt32(), r.LittleInt32())
	last := image.Pt(r.LittleInt32(), r.LittleInt32())
	if r.Failed {
		return image.Rectangle{}
	}
	return image.Rectangle{Min: first, Max: last.Add(image.Pt(1, 1))}
}

// readAttributes reads one header, and returns its values by name.
func readAttributes(r *cursor.Reader) map[string][]byte {
	values := map[string][]byte{}
	for name := r.Name(); name != ""; name = r.Name() {
		r.Name() // The name of an attribute settles its type.
		values[name] = r.Take(r.LittleInt32())
	}
	return values
}
