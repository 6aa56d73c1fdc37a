// Package jpeg decodes JPEG files, as ITU-T T.81 defines them, to RGBA.
//
// It reads the 8-bit DCT processes: sequential and progressive, with Huffman or arithmetic coding, and with any
// sampling factors. The colours may be grey, YCbCr, RGB, CMYK or YCCK. Where the standard leaves a choice, as in the
// rounding of the transform and the interpolation of chroma, the choice is libjpeg's, because that is what browsers
// and art tools show. All arithmetic is on integers, so the pixels are the same on every processor.
//
// Faults that lose no picture data are passed over: a missing end marker, junk between segments, and Huffman tables
// that are left out. A file that lacks picture data is an error, and never a partly grey image. The text of an error
// is a phrase for what was found, such as "a file that is cut short".
//
// Parse reads the markers. Decode then turns each scan's bits into blocks of coefficients, the blocks into rows of
// samples, and the samples into pixels.
package jpeg

import (
	"errors"
	"fmt"
)

// MaxScans bounds the scans of a progressive file. Each one visits the whole image, however few bytes it has.
// Encoders write about ten.
const MaxScans = 256

// Errors to test for with errors.Is.
var (
	ErrTruncated    = errors.New("a file that is cut short")
	ErrTooManyScans = fmt.Errorf("more scans than the limit of %d", MaxScans)

	errDamaged = errors.New("damaged pixel data")
)

// A File is a JPEG whose markers have been read. It refers to the bytes that Parse was given, which must not change.
// It may be decoded any number of times, and from several goroutines at once.
type File struct {
	Width, Height int
	// Exif is the file's EXIF data, in the layout of a TIFF file, or nil.
	Exif []byte

	progressive, arithmetic bool
	colors                  colorSpace
	components              []component
	scans                   []scan

	// The image is tiled by units. A unit has across×down blocks of each component, and covers 8·maxAcross by
	// 8·maxDown pixels. The standard calls it a minimum coded unit.
	maxAcross, maxDown    int
	unitColumns, unitRows int
}

// A component is one channel of the image, which may have fewer samples than the image has pixels.
type component struct {
	id            byte
	across, down  int // the sampling factors
	width, height int // in samples
	quantizerSlot byte
	// quantizer is the table that was in the slot at the component's first scan. It is nil until then.
	quantizer *quantizer
}

// A block holds the quantized coefficients of 8×8 samples, row by row.
type block [64]int16

// A quantizer holds the step of each coefficient of a block.
type quantizer [64]int32

// zigzag gives the place in a block of each coefficient, in the order that a file stores them.
var zigzag = [64]uint8{
	0, 1, 8, 16, 9, 2, 3, 10, 17, 24, 32, 25, 18, 11, 4, 5,
	12, 19, 26, 33, 40, 48, 41, 34, 27, 20, 13, 6, 7, 14, 21, 28,
	35, 42, 49, 56, 57, 50, 43, 36, 29, 22, 15, 23, 30, 37, 44, 51,
	58, 59, 52, 45, 38, 31, 39, 46, 53, 60, 61, 54, 47, 55, 62, 63,
}

// streams reports whether one scan has the whole image. Each row of units can then become pixels as soon as it is
// read. Otherwise every coefficient is kept until the last scan.
func (f *File) streams() bool { return !f.progressive && len(f.scans) == 1 }

// longestScan returns the most bytes that one scan can have.
func (f *File) longestScan() int {
	longest := 0
	for i := range f.scans {
		longest = max(longest, len(f.scans[i].data))
	}
	return longest
}

// Memory returns about the most bytes that Decode holds at once, its result included.
func (f *File) Memory() int64 {
	const (
		coefficientBytes = 2*64 + 8 // a block, and its mask of nonzero coefficients
		sampleBytes      = 2 * 64   // a block's samples, for two rows of units
	)
	total := 4*int64(f.Width)*int64(f.Height) + int64(f.longestScan())
	for _, c := range f.components {
		blocksInRow := int64(f.unitColumns * c.across * c.down)
		total += blocksInRow * (sampleBytes + coefficientBytes*int64(f.keptUnitRows()))
	}
	return total
}

// keptUnitRows returns how many rows of units have their coefficients in memory at once.
func (f *File) keptUnitRows() int {
	if f.streams() {
		return 1
	}
	return f.unitRows
}

// Decode returns opaque RGBA pixels, top row first.
func (f *File) Decode() ([]byte, error) {
	grids := make([]grid, len(f.components))
	for i := range grids {
		grids[i] = f.newGrid(&f.components[i])
	}
	reader := newScanReader(f, grids)
	if f.streams() {
		return f.decodeByRows(reader, grids)
	}
	for i := range f.scans {
		if err := reader.readAll(&f.scans[i]); err != nil {
			return nil, err
		}
	}
	picture := newPicture(f)
	for unitRow := range f.unitRows {
		picture.addUnitRow(grids, unitRow)
	}
	return picture.pix, nil
}

func (f *File) decodeByRows(reader *scanReader, grids []grid) ([]byte, error) {
	if err := reader.begin(&f.scans[0]); err != nil {
		return nil, err
	}
	picture := newPicture(f)
	for unitRow := range f.unitRows {
		if err := reader.readRow(unitRow); err != nil {
			return nil, err
		}
		picture.addUnitRow(grids, unitRow)
		for _, g := range grids {
			clear(g.blocks)
		}
	}
	return picture.pix, nil
}

// A grid holds the blocks of one component, padded to whole units. If it has fewer rows than the component, they
// are used in turn.
type grid struct {
	columns, rows int
	blocks        []block
	// nonzero has, for each block of a progressive file, bit k set if the kth coefficient in zigzag order is not 0.
	nonzero []uint64
}

func (f *File) newGrid(c *component) grid {
	g := grid{columns: f.unitColumns * c.across, rows: f.keptUnitRows() * c.down}
	g.blocks = make([]block, g.columns*g.rows)
	if f.progressive {
		g.nonzero = make([]uint64, len(g.blocks))
	}
	return g
}

// rowStart returns the index of the first block in one of the component's rows of blocks.
func (g *grid) rowStart(row int) int { return row % g.rows * g.columns }

func divideUp(a, b int) int { return (a + b - 1) / b }
