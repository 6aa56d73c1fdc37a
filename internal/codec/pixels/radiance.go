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

func openRadiance(data []byte) (*File, error) {
	line := func() string {
		var text []byte
		text, data, _ = bytes.Cut(data, []byte("\n"))
		return strings.TrimSpace(string(text))
	}
	for header := line(); header != ""; header = line() {
		if format, ok := strings.CutPrefix(header, "FORMAT="); ok && strings.TrimSpace(format) != "32-bit_rle_rgbe" {
			return nil, fmt.Errorf("the pixel format %.40q, not 32-bit_rle_rgbe", format)
		}
	}
	var width, height int
	var vertical, horizontal string
	resolution := line()
	if _, err := fmt.Sscan(resolution, &vertical, &height, &horizontal, &width); err != nil || vertical != "-Y" && vertical != "+Y" || horizontal != "+X" {
		return nil, fmt.Errorf("the resolution line %.40q, not -Y <height> +X <width>", resolution)
	}
	return newFile(Radiance, width, height, 8, int64(len(data))*pixelsPerRadianceByte, func() ([]byte, error) {
		return decodeRadiance(data, width, height, vertical == "+Y")
	})
}

func decodeRadiance(data []byte, width, height int, bottomFirst bool) (pix []byte, err error) {
	const halfOne = 0x3c00
	pix, row, halves := make([]byte, 8*width*height), make([]byte, 4*width), rgbeHalves()
	for y := range height {
		if len(data) >= 4 && data[0] == 2 && data[1] == 2 && int(binary.BigEndian.Uint16(data[2:])) == width && width >= 8 && width < 1<<15 {
			data, err = readRuns(row, data[4:])
		} else {
			data, err = readFlat(row, data)
		}
		if err != nil {
			return nil, err
		}
		if bottomFirst {
			y = height - 1 - y
		}
		for x, dst := 0, pix[8*width*y:]; x < width; x++ {
			rgbe := row[4*x : 4*x+4]
			scale := &halves[rgbe[3]]
			binary.LittleEndian.PutUint64(dst[8*x:], uint64(scale[rgbe[0]])|uint64(scale[rgbe[1]])<<16|uint64(scale[rgbe[2]])<<32|halfOne<<48)
		}
	}
	return pix, nil
}

// readRuns reads a row whose channels are run-length coded one after another.
func readRuns(row, data []byte) ([]byte, error) {
	for channel := range 4 {
		for at := channel; at < len(row); {
			if len(data) < 2 {
				return nil, errTruncated
			}
			count, stored, step := int(data[0]), int(data[0]), 1
			if count > 128 {
				count, stored, step = count-128, 1, 0
			}
			if count == 0 || at+4*(count-1) >= len(row) {
				return nil, errBadRun
			} else if len(data) <= stored {
				return nil, errTruncated
			}
			for i := range count {
				row[at+4*i] = data[1+i*step]
			}
			at, data = at+4*count, data[1+stored:]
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
	return data[copy(row, data):], nil
}

// rgbeHalves maps an exponent and a mantissa to the binary16 of
// (mantissa + 0.5) × 2^(exponent − 136), as the engine reads them.
var rgbeHalves = sync.OnceValue(func() *[256][256]uint16 {
	const largest = 0x7bff // 65504; infinity would spoil any lighting computed from the image
	var table [256][256]uint16
	for exponent := 1; exponent < 256; exponent++ {
		for mantissa := range 256 {
			// The value is significand × 2^(field − 25), with the significand's top bit at 2^10.
			significand, field := 2*mantissa+1, exponent-137+25
			for significand < 1<<10 {
				significand, field = significand<<1, field-1
			}
			if field >= 1 {
				table[exponent][mantissa] = uint16(min(field<<10+significand-1<<10, largest))
			} else {
				table[exponent][mantissa] = uint16((significand>>-field + 1) >> 1) // subnormal; ties round up
			}
		}
	}
	return &table
})
