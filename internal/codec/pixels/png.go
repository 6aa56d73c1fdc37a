package pixels

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
)

const pngSignature = "\x89PNG\r\n\x1a\n"

// The colour types of PNG.
const (
	pngGray      = 0
	pngRGB       = 2
	pngPalette   = 3
	pngGrayAlpha = 4
	pngRGBA      = 6
)

// pngChannels gives the number of samples in a pixel of each colour type.
var pngChannels = map[int]int{pngGray: 1, pngRGB: 3, pngPalette: 1, pngGrayAlpha: 2, pngRGBA: 4}

// deflateRatio is the most that one compressed byte can expand to.
const deflateRatio = 1032

// A pngFile holds the chunks that decoding needs. Its slices point into the file.
type pngFile struct {
	width, height int
	depth         int // the bits in a sample
	colorType     int
	channels      int // zero until the header has been read
	interlaced    bool
	palette       []byte
	transparency  []byte
	exif          []byte
	compressed    [][]byte // the parts of one zlib stream
}

// openPNG reads the chunks. An animated PNG gives its default image.
func openPNG(data []byte) (*File, error) {
	var p pngFile
	if err := p.readChunks(data[len(pngSignature):]); err != nil {
		return nil, err
	}
	lacksPalette := p.colorType == pngPalette && len(p.palette) == 0
	if p.channels == 0 || len(p.compressed) == 0 || lacksPalette {
		return nil, errors.New("no header, palette or pixel data")
	}
	mostPixels := int64(len(data)) * deflateRatio * 8 / int64(p.bitsPerPixel())
	if err := checkSize(p.width, p.height, mostPixels); err != nil {
		return nil, err
	}
	file := &File{
		Format:      PNG,
		Width:       p.width,
		Height:      p.height,
		Memory:      4 * int64(p.width) * int64(p.height),
		Orientation: exifOrientation(p.exif),
		decode:      func() ([]byte, error) { return p.decode(4, p.expander()) },
	}
	if p.depth == 16 {
		file.Is16Bit = true
		file.decode16 = func() ([]byte, error) { return p.decode(8, p.expand16) }
	}
	return file, nil
}

func (p *pngFile) bitsPerPixel() int { return p.depth * p.channels }

// readChunks reads up to the end chunk. Like browsers and art tools, it ignores the checksums of the chunks that
// have no bearing on the pixels.
func (p *pngFile) readChunks(rest []byte) error {
	const framing = 12 // a chunk's length, name and checksum
	for len(rest) > 0 {
		if len(rest) < framing || int64(binary.BigEndian.Uint32(rest)) > int64(len(rest)-framing) {
			return errTruncated
		}
		end := 8 + int(binary.BigEndian.Uint32(rest))
		name := string(rest[4:8])
		if name == "IEND" {
			break
		}
		affectsPixels := isCritical(name) || name == "tRNS"
		if affectsPixels && crc32.ChecksumIEEE(rest[4:end]) != binary.BigEndian.Uint32(rest[end:]) {
			return fmt.Errorf("a wrong checksum on its %q chunk", name)
		}
		if err := p.readChunk(name, rest[8:end]); err != nil {
			return err
		}
		rest = rest[end+4:]
	}
	return nil
}

// isCritical reports whether a decoder must understand a chunk, which a capital first letter shows.
func isCritical(chunkName string) bool { return chunkName[0]&0x20 == 0 }

func (p *pngFile) readChunk(name string, content []byte) error {
	switch name {
	case "IHDR":
		return p.readHeader(content)
	case "PLTE":
		p.palette = content
	case "tRNS":
		p.transparency = content
	case "eXIf":
		p.exif = content
	case "IDAT":
		p.compressed = append(p.compressed, content)
	default:
		if isCritical(name) {
			return fmt.Errorf("the unknown critical chunk %q", name)
		}
	}
	return nil
}

func (p *pngFile) readHeader(content []byte) error {
	// The last three bytes are the methods of compression, filtering and interlacing. Only the last has a choice.
	if len(content) != 13 || !bytes.Equal(content[10:12], []byte{0, 0}) || content[12] > 1 {
		return errors.New("a malformed header")
	}
	p.width = int(binary.BigEndian.Uint32(content))
	p.height = int(binary.BigEndian.Uint32(content[4:]))
	p.depth = int(content[8])
	p.colorType = int(content[9])
	p.interlaced = content[12] == 1
	p.channels = pngChannels[p.colorType]
	if p.channels == 0 || !p.hasValidDepth() {
		return fmt.Errorf("%d-bit samples of colour type %d", p.depth, p.colorType)
	}
	return nil
}

func (p *pngFile) hasValidDepth() bool {
	switch p.depth {
	case 1, 2, 4:
		return p.channels == 1
	case 8:
		return true
	case 16:
		return p.colorType != pngPalette
	}
	return false
}
