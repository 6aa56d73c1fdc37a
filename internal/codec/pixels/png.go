package pixels

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"

	"github.com/klauspost/compress/flate"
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

// deflateRatio is the most that one compressed byte can expand to.
const deflateRatio = 1032

type pngFile struct {
	width, height    int
	depth, colorType int
	channels         int
	interlaced       bool
	palette          []byte
	transparency     []byte
	compressed       []io.Reader
}

// openPNG reads the chunks. Like browsers and art tools, it ignores the
// checksums of the chunks that it does not use. An animated PNG gives its default image.
func openPNG(data []byte) (*File, error) {
	var p pngFile
	for rest := data[len(pngSignature):]; len(rest) > 0; {
		if len(rest) < 12 || int64(binary.BigEndian.Uint32(rest)) > int64(len(rest)-12) {
			return nil, errTruncated
		}
		end := 8 + int(binary.BigEndian.Uint32(rest))
		name, content := string(rest[4:8]), rest[8:end]
		if name == "IEND" {
			break
		}
		critical := name[0]&0x20 == 0
		if (critical || name == "tRNS") && crc32.ChecksumIEEE(rest[4:end]) != binary.BigEndian.Uint32(rest[end:]) {
			return nil, fmt.Errorf("a wrong checksum on its %q chunk", name)
		}
		if err := p.chunk(name, content, critical); err != nil {
			return nil, err
		}
		rest = rest[end+4:]
	}
	if p.channels == 0 || len(p.compressed) == 0 || p.colorType == pngPalette && len(p.palette) == 0 {
		return nil, errors.New("no header, palette or pixel data")
	}
	return newFile(PNG, p.width, p.height, 4, int64(len(data))*deflateRatio*8/int64(p.depth*p.channels), p.decode)
}

func (p *pngFile) chunk(name string, content []byte, critical bool) error {
	switch name {
	case "IHDR":
		return p.header(content)
	case "PLTE":
		p.palette = content
	case "tRNS":
		p.transparency = content
	case "IDAT":
		p.compressed = append(p.compressed, bytes.NewReader(content))
	default:
		if critical {
			return fmt.Errorf("the unknown critical chunk %q", name)
		}
	}
	return nil
}

func (p *pngFile) header(content []byte) error {
	if len(content) != 13 || content[10] != 0 || content[11] != 0 || content[12] > 1 {
		return errors.New("a malformed header")
	}
	p.width, p.height = int(binary.BigEndian.Uint32(content)), int(binary.BigEndian.Uint32(content[4:]))
	p.depth, p.colorType, p.interlaced = int(content[8]), int(content[9]), content[12] == 1
	p.channels = map[int]int{pngGray: 1, pngRGB: 3, pngPalette: 1, pngGrayAlpha: 2, pngRGBA: 4}[p.colorType]
	packed := (p.depth == 1 || p.depth == 2 || p.depth == 4) && p.channels == 1
	if p.channels == 0 || !packed && p.depth != 8 && (p.depth != 16 || p.colorType == pngPalette) {
		return fmt.Errorf("%d-bit samples of colour type %d", p.depth, p.colorType)
	}
	return nil
}

// A pass is the pixels at x + i·stepX, y + j·stepY.
type pass struct{ x, y, stepX, stepY int }

var adam7 = []pass{{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4}, {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}}

// decode inflates row by row straight into the result. It skips zlib's own
// checksum, since each chunk's has been verified.
func (p *pngFile) decode() ([]byte, error) {
	stream := bufio.NewReaderSize(io.MultiReader(p.compressed...), 64<<10)
	var zlib [2]byte
	if _, err := io.ReadFull(stream, zlib[:]); err != nil || zlib[0]&0x0f != 8 || zlib[1]&0x20 != 0 {
		return nil, errors.New("pixel data that is not a zlib stream")
	}
	passes := []pass{{0, 0, 1, 1}}
	if p.interlaced {
		passes = adam7
	}
	rows, expand, pix := flate.NewReader(stream), p.expander(), make([]byte, 4*p.width*p.height)
	for _, pass := range passes {
		if err := p.decodePass(pix, rows, pass, expand); err != nil {
			return nil, err
		}
	}
	return pix, nil
}

func (p *pngFile) decodePass(pix []byte, rows io.Reader, pass pass, expand func(dst, row []byte)) error {
	count, bits := (p.width-pass.x+pass.stepX-1)/pass.stepX, p.depth*p.channels
	if count == 0 {
		return nil
	}
	size := 1 + (count*bits+7)/8 // a row starts with the number of its filter
	row, above := make([]byte, size), make([]byte, size)
	var sparse []byte
	if pass.stepX > 1 {
		sparse = make([]byte, 4*count)
	}
	for y := pass.y; y < p.height; y += pass.stepY {
		if _, err := io.ReadFull(rows, row); errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return errTruncated
		} else if err != nil {
			return errors.New("damaged pixel data")
		}
		if err := unfilter(row[0], row[1:], above[1:], (bits+7)/8); err != nil {
			return err
		}
		if line := pix[4*p.width*y:][:4*p.width]; sparse == nil {
			expand(line, row[1:])
		} else {
			expand(sparse, row[1:])
			for i := range count {
				copy(line[4*(pass.x+i*pass.stepX):], sparse[4*i:4*i+4])
			}
		}
		row, above = above, row
	}
	return nil
}
