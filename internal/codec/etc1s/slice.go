package etc1s

import (
	"encoding/binary"
	"image"
)

// A slice is the colour or the alpha of one level, as a grid of blocks.
type slice struct {
	picture       *image.NRGBA
	alpha         bool
	columns, rows int
	first         int // the number of its first block

	// bitPrice is the squared error that is worth one bit here.
	bitPrice int64
}

func newSlice(picture *image.NRGBA, alpha bool, first int) *slice {
	return &slice{picture: picture, alpha: alpha, first: first, columns: blocksAlong(picture.Rect.Dx()), rows: blocksAlong(picture.Rect.Dy())}
}

func (s *slice) end() int { return s.first + s.columns*s.rows }

// A band is the rows of a slice that one job takes at a time.
type band struct {
	*slice
	top, bottom int
}

func (s *slice) bands() (bands []band) {
	// A band starts without the choices made above it, which costs a few bits.
	const leastBlocks, leastRows = 2048, 16
	rows := max(leastRows, leastBlocks/s.columns)
	for top := 0; top < s.rows; top += rows {
		bands = append(bands, band{s, top, min(top+rows, s.rows)})
	}
	return bands
}

// pixels holds a block's colours, red in the lowest byte.
type pixels [blockPixels]uint32

// read repeats the last row and column where a block overhangs the picture.
func (s *slice) read(p *pixels, column, row int) {
	left, top := column*blockSide, row*blockSide
	lastX, lastY := s.picture.Rect.Dx()-1-left, s.picture.Rect.Dy()-1-top
	for y := range blockSide {
		line := s.picture.Pix[(top+min(y, lastY))*s.picture.Stride+left*4:]
		for x := range blockSide {
			pixel := binary.LittleEndian.Uint32(line[min(x, lastX)*4:])
			if s.alpha {
				pixel = pixel >> 24 * 0x010101
			}
			p[y*blockSide+x] = pixel & 0xffffff
		}
	}
}

// load measures the block of that number.
func (e *encoder) load(b *block, number int) {
	i := 0
	for number >= e.slices[i].end() {
		i++
	}
	s := e.slices[i]
	var p pixels
	s.read(&p, (number-s.first)%s.columns, (number-s.first)/s.columns)
	e.metric.measure(b, &p)
}

// eachRun visits the band's blocks in reading order. A block and its repeats
// to the right are one visit, and share one choice.
func (e *encoder) eachRun(area band, visit func(b *block, x, y, length int)) {
	var p pixels
	var b block
	for y := area.top; y < area.bottom; y++ {
		row := e.surveyOf[area.first+y*area.columns:][:area.columns]
		for x := 0; x < len(row); {
			length := 1
			for x+length < len(row) && row[x+length].repeatsLeft() {
				length++
			}
			area.read(&p, x, y)
			e.metric.measure(&b, &p)
			visit(&b, x, y, length)
			x += length
		}
	}
}

func fill[T any](values []T, value T) {
	for i := range values {
		values[i] = value
	}
}
