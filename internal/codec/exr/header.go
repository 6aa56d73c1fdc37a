package exr

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"io"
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
	r := &reader{rest: data}
	r.take(len(Signature))
	flags := r.integer()
	attributes := r.attributes()
	f := &File{data: data, coordinatesSize: 4}
	if flags&flagMultiPart != 0 {
		f.coordinatesSize += 4
		// An empty header follows those of the other parts.
		for others := r.attributes(); len(others) > 0; {
			others = r.attributes()
		}
	}
	if r.failed {
		return nil, io.ErrUnexpectedEOF
	}
	if flags&flagDeep != 0 {
		return nil, errors.New("deep data, which has many samples for a pixel")
	}
	f.offsets = r.rest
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
		r := &reader{rest: tiles}
		f.block = image.Pt(r.integer(), r.integer())
		f.coordinatesSize += 12
	}
	if f.block.X <= 0 || f.block.Y <= 0 {
		return errHeader
	}
	return nil
}

// readBox returns an empty rectangle for a box that is damaged.
func readBox(value []byte) image.Rectangle {
	r := &reader{rest: value}
	first := image.Pt(r.integer(), r.integer())
	last := image.Pt(r.integer(), r.integer())
	if r.failed {
		return image.Rectangle{}
	}
	return image.Rectangle{Min: first, Max: last.Add(image.Pt(1, 1))}
}

// A reader takes fields from the front of some bytes. Past their end it gives zeros, and has failed.
type reader struct {
	rest   []byte
	failed bool
}

func (r *reader) take(count int) []byte {
	if count < 0 || count > len(r.rest) {
		r.rest, r.failed = nil, true
		return nil
	}
	taken := r.rest[:count]
	r.rest = r.rest[count:]
	return taken
}

func (r *reader) integer() int {
	field := r.take(4)
	if r.failed {
		return 0
	}
	return int(int32(binary.LittleEndian.Uint32(field)))
}

// name reads text up to a NUL.
func (r *reader) name() string {
	text := r.take(bytes.IndexByte(r.rest, 0))
	r.take(1)
	return string(text)
}

// attributes reads one header, and returns its values by name.
func (r *reader) attributes() map[string][]byte {
	values := map[string][]byte{}
	for name := r.name(); name != ""; name = r.name() {
		r.name() // The name of an attribute settles its type.
		values[name] = r.take(r.integer())
	}
	return values
}
