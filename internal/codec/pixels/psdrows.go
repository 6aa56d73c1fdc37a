package pixels

import (
	"encoding/binary"
	"errors"
	"math"

	"github.com/packcook/packcook/internal/codec/cursor"
)

// decode returns samples of size bytes. The file has each channel's rows together, one channel after another.
func (p *psdFile) decode(size int) ([]byte, error) {
	rows, err := p.rowReaders()
	if err != nil {
		return nil, err
	}
	width := int(p.Width)
	pix := make([]byte, 0, 4*size*width*int(p.Height))
	planes := make([][]byte, len(rows))
	for channel := range planes {
		planes[channel] = make([]byte, width*int(p.Depth)/8)
	}
	for range p.Height {
		for channel, fill := range rows {
			if !fill(planes[channel]) {
				return nil, errTruncated
			}
		}
		for x := range width {
			pixel := p.pixel(planes, x)
			if size == 1 {
				pix = append(pix, byte(pixel[0]>>8), byte(pixel[1]>>8), byte(pixel[2]>>8), byte(pixel[3]>>8))
				continue
			}
			for _, sample := range pixel {
				pix = binary.LittleEndian.AppendUint16(pix, sample)
			}
		}
	}
	return pix, nil
}

// rowReaders returns, for each channel that is used, a function that fills its next row.
func (p *psdFile) rowReaders() (readers []func(row []byte) bool, err error) {
	const plain, packed = 0, 1
	merged := cursor.At(p.merged, 0)
	compression := merged.Unsigned(2)
	if compression > packed {
		return nil, errors.New("a merged image that is compressed with ZIP, which Photoshop does not write")
	}
	height, lengthSize := int(p.Height), p.lengthSize(2)
	table := cursor.At(merged.Take(compression*lengthSize*height*int(p.Channels)), 0)
	used := p.colors()
	if p.hasAlpha {
		used++
	}
	for range used {
		rows := cursor.At(merged.Rest, 0)
		if compression == plain {
			merged.Take(height * int(p.Width) * int(p.Depth) / 8)
			readers = append(readers, func(row []byte) bool { return copy(row, rows.Take(len(row))) == len(row) })
			continue
		}
		lengths := cursor.At(table.Rest, 0)
		for range height {
			merged.Take(table.Unsigned(lengthSize))
		}
		readers = append(readers, func(row []byte) bool { return unpackBits(row, rows.Take(lengths.Unsigned(lengthSize))) })
	}
	return readers, nil
}

// unpackBits fills a row. A count n from 0 up precedes n+1 bytes, and a negative one precedes a byte to repeat.
func unpackBits(row, packed []byte) bool {
	for len(row) > 0 && len(packed) > 1 {
		count := int(int8(packed[0]))
		packed = packed[1:]
		switch {
		case count >= 0:
			literal := packed[:min(count+1, len(packed))]
			row = row[copy(row, literal):]
			packed = packed[len(literal):]
		case count > math.MinInt8:
			run := row[:min(1-count, len(row))]
			for i := range run {
				run[i] = packed[0]
			}
			row = row[len(run):]
			packed = packed[1:]
		}
	}
	return len(row) == 0
}

// pixel returns red, green, blue and alpha in 16 bits.
func (p *psdFile) pixel(planes [][]byte, x int) [4]uint16 {
	const widen = 0x101
	sample := func(channel int) uint16 {
		if p.Depth == 16 {
			return binary.BigEndian.Uint16(planes[channel][2*x:])
		}
		return widen * uint16(planes[channel][x])
	}
	pixel := [4]uint16{3: math.MaxUint16}
	if p.hasAlpha {
		pixel[3] = sample(p.colors())
	}
	for channel := range 3 {
		switch p.Mode {
		case psdRGB:
			pixel[channel] = sample(channel)
		case psdGrey:
			pixel[channel] = sample(0)
		default:
			pixel[channel] = widen * uint16(p.palette[256*channel+int(planes[0][x])])
		}
		if p.isOnWhite {
			pixel[channel] = offWhite(pixel[channel], pixel[3])
		}
	}
	return pixel
}

// offWhite returns the value that gives blended when it is laid on white with some alpha.
func offWhite(blended, alpha uint16) uint16 {
	if alpha == 0 || alpha == math.MaxUint16 {
		return blended
	}
	darkness := uint32(math.MaxUint16-blended) * math.MaxUint16 / uint32(alpha)
	return math.MaxUint16 - uint16(min(darkness, math.MaxUint16))
}
