package etc1s

import (
	"encoding/binary"
	"image"
)

// A slice is the colour or the alpha of one level, as a grid of blocks.
type slice struct {
	picture       *image.NRGBA
	metric        *metric
	alpha         bool
	columns, rows int
	// first is the number of the slice's first block.
	first int

	// bitPrice is the squared error that is worth one bit here.
	bitPrice int64
}

func newSlice(picture *image.NRGBA, m *metric, alpha bool, first int) *slice {
	return &slice{
		picture: picture,
		metric:  m,
		alpha:   alpha,
		columns: blocksAlong(picture.Rect.Dx()),
		rows:    blocksAlong(picture.Rect.Dy()),
		first:   first,
	}
}

func (s *slice) number(column, row int) int { return s.first + row*s.columns + column }
func (s *slice) end() int                   { return s.number(0, s.rows) }

// A band is the rows of a slice that one job takes at a time.
type band struct {
	*slice
	top, bottom int
}

func (s *slice) bands() (bands []band) {
	// A band starts without the choices made above it, which costs a few bits.
	const (
		leastBlocks = 2048
		leastRows   = 16
	)
	rows := max(leastRows, leastBlocks/s.columns)
	for top := 0; top < s.rows; top += rows {
		bands = append(bands, band{slice: s, top: top, bottom: min(top+rows, s.rows)})
	}
	return bands
}

// pixels holds a block's colours, red in the lowest byte.
type pixels [blockPixels]uint32

// read gives a block of alpha as grey. It repeats the last row and column where a block overhangs the picture.
func (s *slice) read(p *pixels, column, row int) {
	left, top := column*blockSide, row*blockSide
	lastX, lastY := s.picture.Rect.Dx()-1-left, s.picture.Rect.Dy()-1-top
	for y := range blockSide {
		line := s.picture.Pix[(top+min(y, lastY))*s.picture.Stride+left*4:]
		out := (*[blockSide]uint32)(p[y*blockSide:])
		if lastX >= blockSide-1 {
			line = line[:4*blockSide]
			out[0], out[1], out[2], out[3] = word(line), word(line[4:]), word(line[8:]), word(line[12:])
		} else {
			for x := range out {
				out[x] = word(line[min(x, lastX)*4:])
			}
		}
		if s.alpha {
			const gray = 0x010101
			out[0], out[1], out[2], out[3] = out[0]>>24*gray, out[1]>>24*gray, out[2]>>24*gray, out[3]>>24*gray
		} else {
			const rgb = 0xffffff
			out[0], out[1], out[2], out[3] = out[0]&rgb, out[1]&rgb, out[2]&rgb, out[3]&rgb
		}
	}
}

func word(bytes []byte) uint32 { return binary.LittleEndian.Uint32(bytes) }

func (s *slice) load(b *block, column, row int) {
	var p pixels
	s.read(&p, column, row)
	s.metric.measure(b, &p)
}

// loadNumbered finds a block by its number among all slices.
func (e *encoder) loadNumbered(b *block, number int32) {
	i := 0
	for int(number) >= e.slices[i].end() {
		i++
	}
	s := e.slices[i]
	at := int(number) - s.first
	s.load(b, at%s.columns, at/s.columns)
}

// A chooser returns the entry for a run of equal blocks, which starts at a column and a row.
type chooser func(x, y, length int) uint16

// eachRun makes the band's choices in reading order, and tells accept of each. A block and its repeats to the right
// share one choice, and a lone repeat of the block above takes that block's.
func (e *encoder) eachRun(area band, choices []uint16, choose chooser, accept func(choice uint16, length int)) {
	for y := area.top; y < area.bottom; y++ {
		for x := 0; x < area.columns; {
			number := area.number(x, y)
			length := 1
			for x+length < area.columns && e.surveyOf[number+length].is(repeatsLeftFlag) {
				length++
			}
			var choice uint16
			if length == 1 && e.surveyOf[number].is(repeatsAboveFlag) {
				choice = choices[number-area.columns]
			} else {
				choice = choose(x, y, length)
			}
			fill(choices[number:][:length], choice)
			accept(choice, length)
			x += length
		}
	}
}

func fill[T any](values []T, value T) {
	for i := range values {
		values[i] = value
	}
}
