package pixels

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"
	"sync"
)

// pixelsPerRadianceByte allows runs of 127 at two bytes for each of four channels.
const pixelsPerRadianceByte = 16

var errBadRun = errors.New("a run past the end of its row")

// A radianceFile is a picture of RGBE pixels, which have three mantissas and a shared exponent.
type radianceFile struct {
	width, height int
	bottomFirst   bool
	rows          []byte
}

// openRadiance reads the header, which is lines of text up to an empty one, and then a line with the size.
func openRadiance(data []byte) (*File, error) {
	nextLine := func() string {
		var text []byte
		text, data, _ = bytes.Cut(data, []byte("\n"))
		return strings.TrimSpace(string(text))
	}
	for line := nextLine(); line != ""; line = nextLine() {
		format, ok := strings.CutPrefix(line, "FORMAT=")
		if ok && strings.TrimSpace(format) != "32-bit_rle_rgbe" {
			return nil, fmt.Errorf("the pixel format %.40q, not 32-bit_rle_rgbe", format)
		}
	}
	var r radianceFile
	if err := r.readResolution(nextLine()); err != nil {
		return nil, err
	}
	r.rows = data
	if err := checkSize(r.width, r.height, int64(len(r.rows))*pixelsPerRadianceByte); err != nil {
		return nil, err
	}
	return newFile(Radiance, r.width, r.height, 8, r.decode), nil
}

func (r *radianceFile) readResolution(line string) error {
	var vertical, horizontal string
	_, err := fmt.Sscan(line, &vertical, &r.height, &horizontal, &r.width)
	r.bottomFirst = vertical == "+Y"
	if err != nil || (vertical != "-Y" && !r.bottomFirst) || horizontal != "+X" {
		return fmt.Errorf("the resolution line %.40q, not -Y <height> +X <width>", line)
	}
	return nil
}

func (r *radianceFile) decode() ([]byte, error) {
	stride := 8 * r.width
	pix := make([]byte, stride*r.height)
	row := make([]byte, 4*r.width)
	rest := r.rows
	for y := range r.height {
		var err error
		rest, err = readRGBERow(row, rest)
		if err != nil {
			return nil, err
		}
		if r.bottomFirst {
			y = r.height - 1 - y
		}
		convertRGBE(pix[stride*y:], row)
	}
	return pix, nil
}

// readRGBERow fills row from the start of data, and returns what follows it.
func readRGBERow(row, data []byte) ([]byte, error) {
	// A row of runs starts with 2, 2 and its width. The format has such rows only within these widths.
	width := len(row) / 4
	mayHaveRuns := width >= 8 && width < 1<<15
	if mayHaveRuns && bytes.HasPrefix(data, []byte{2, 2, byte(width >> 8), byte(width)}) {
		return readRuns(row, data[4:])
	}
	return readFlat(row, data)
}

// readRuns reads a row whose channels are run-length coded one after another.
func readRuns(row, data []byte) ([]byte, error) {
	for channel := range 4 {
		for at := channel; at < len(row); {
			if len(data) < 2 {
				return nil, errTruncated
			}
			// A count of up to 128 precedes that many values. A greater one precedes a single value to repeat.
			count := int(data[0])
			stored := count
			step := 1
			if count > 128 {
				count -= 128
				stored = 1
				step = 0
			}
			if count == 0 || at+4*(count-1) >= len(row) {
				return nil, errBadRun
			}
			if len(data) <= stored {
				return nil, errTruncated
			}
			for i := range count {
				row[at+4*i] = data[1+i*step]
			}
			at += 4 * count
			data = data[1+stored:]
		}
	}
	return data, nil
}

// readFlat reads a row of plain pixels, as narrow images and simple writers have.
func readFlat(row, data []byte) ([]byte, error) {
	if len(data) < len(row) {
		return nil, errTruncated
	}
	for at := 0; at < len(row); at += 4 {
		if data[at] == 1 && data[at+1] == 1 && data[at+2] == 1 {
			return nil, errors.New("the run-length coding of before 1991")
		}
	}
	copy(row, data)
	return data[len(row):], nil
}

// convertRGBE writes a row's pixels to dst as opaque binary16 RGBA.
func convertRGBE(dst, row []byte) {
	const halfOne = 0x3c00
	halves := rgbeHalves()
	for x := range len(row) / 4 {
		rgbe := row[4*x : 4*x+4]
		scale := &halves[rgbe[3]]
		r, g, b := uint64(scale[rgbe[0]]), uint64(scale[rgbe[1]]), uint64(scale[rgbe[2]])
		binary.LittleEndian.PutUint64(dst[8*x:], r|g<<16|b<<32|halfOne<<48)
	}
}

// rgbeHalves holds rgbeHalf for each exponent and mantissa. An exponent of 0 means black.
var rgbeHalves = sync.OnceValue(func() *[256][256]uint16 {
	var table [256][256]uint16
	for exponent := 1; exponent < 256; exponent++ {
		for mantissa := range 256 {
			table[exponent][mantissa] = rgbeHalf(exponent, mantissa)
		}
	}
	return &table
})

// rgbeHalf returns the binary16 of (mantissa + 0.5) × 2^(exponent − 136), which is how the engine reads a sample.
func rgbeHalf(exponent, mantissa int) uint16 {
	// The largest finite value is 65504. Infinity would spoil any lighting that is computed from the image.
	const largest = 0x7bff

	// The value is significand × 2^(field − 25), with the significand's top bit moved to 2^10.
	significand := 2*mantissa + 1
	field := exponent - 137 + 25
	for significand < 1<<10 {
		significand <<= 1
		field--
	}
	if field < 1 {
		return uint16((significand>>-field + 1) >> 1) // The value is subnormal, and ties round up.
	}
	return uint16(min(field<<10+significand-1<<10, largest))
}
