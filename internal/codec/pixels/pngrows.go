package pixels

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"github.com/klauspost/compress/flate"
)

// A lattice is the pixels at (x + i·stepX, y + j·stepY). A PNG stores one lattice, or seven if it is interlaced.
type lattice struct{ x, y, stepX, stepY int }

var (
	wholeImage = []lattice{{stepX: 1, stepY: 1}}
	adam7      = []lattice{
		{x: 0, y: 0, stepX: 8, stepY: 8},
		{x: 4, y: 0, stepX: 8, stepY: 8},
		{x: 0, y: 4, stepX: 4, stepY: 8},
		{x: 2, y: 0, stepX: 4, stepY: 4},
		{x: 0, y: 2, stepX: 2, stepY: 4},
		{x: 1, y: 0, stepX: 2, stepY: 2},
		{x: 0, y: 1, stepX: 1, stepY: 2},
	}
)

// columns returns how many pixels the lattice has in each of its rows.
func (l lattice) columns(imageWidth int) int { return (imageWidth - l.x + l.stepX - 1) / l.stepX }

// A pngDecoder inflates a file row by row, straight into the result.
type pngDecoder struct {
	*pngFile
	rows      io.Reader
	expand    rowExpander
	pixelSize int // the bytes in a pixel of the result
	pix       []byte
}

// decode returns pixels of pixelSize bytes, as expand writes them.
func (p *pngFile) decode(pixelSize int, expand rowExpander) ([]byte, error) {
	rows, err := p.inflate()
	if err != nil {
		return nil, err
	}
	decoder := pngDecoder{
		pngFile:   p,
		rows:      rows,
		expand:    expand,
		pixelSize: pixelSize,
		pix:       make([]byte, pixelSize*p.width*p.height),
	}
	lattices := wholeImage
	if p.interlaced {
		lattices = adam7
	}
	for _, l := range lattices {
		if err := decoder.readLattice(l); err != nil {
			return nil, err
		}
	}
	return decoder.pix, nil
}

// inflate returns the filtered rows. It skips zlib's own checksum, since each chunk's has been verified.
func (p *pngFile) inflate() (io.Reader, error) {
	const methodDeflate, presetDictionary = 8, 0x20
	parts := make([]io.Reader, len(p.compressed))
	for i, part := range p.compressed {
		parts[i] = bytes.NewReader(part)
	}
	stream := bufio.NewReaderSize(io.MultiReader(parts...), 64<<10)
	var header [2]byte
	_, err := io.ReadFull(stream, header[:])
	if err != nil || header[0]&0x0f != methodDeflate || header[1]&presetDictionary != 0 {
		return nil, errors.New("pixel data that is not a zlib stream")
	}
	return flate.NewReader(stream), nil
}

func (d *pngDecoder) readLattice(l lattice) error {
	columns := l.columns(d.width)
	if columns == 0 {
		return nil
	}
	rowSize := 1 + (columns*d.bitsPerPixel()+7)/8 // A row starts with the number of its filter.
	row := make([]byte, rowSize)
	above := make([]byte, rowSize)
	var sparse []byte // holds a row whose pixels are not neighbours in the image
	if l.stepX > 1 {
		sparse = make([]byte, d.pixelSize*columns)
	}
	stride := d.pixelSize * d.width
	for y := l.y; y < d.height; y += l.stepY {
		if err := d.readRow(row, above); err != nil {
			return err
		}
		line := d.pix[stride*y:][:stride]
		if sparse == nil {
			d.expand(line, row[1:])
		} else {
			d.expand(sparse, row[1:])
			d.scatter(line, sparse, l)
		}
		row, above = above, row
	}
	return nil
}

// readRow fills row and undoes its filter, which may refer to the row above.
func (d *pngDecoder) readRow(row, above []byte) error {
	_, err := io.ReadFull(d.rows, row)
	if endedEarly(err) {
		return errTruncated
	}
	if err != nil {
		return errors.New("damaged pixel data")
	}
	return unfilter(row[0], row[1:], above[1:], (d.bitsPerPixel()+7)/8)
}

// scatter puts the pixels of sparse at the lattice's columns of line.
func (d *pngDecoder) scatter(line, sparse []byte, l lattice) {
	size := d.pixelSize
	for x := l.x; len(sparse) > 0; x += l.stepX {
		copy(line[size*x:], sparse[:size])
		sparse = sparse[size:]
	}
}
