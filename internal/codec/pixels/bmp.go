package pixels

import (
	"encoding/binary"
	"fmt"
	"slices"
)

// This reader is our own because x/image's has neither runs, nor 16 bits, nor masks.

const (
	bmpFileHeaderSize = 14
	bmpCoreHeaderSize = 12
	bmpInfoHeaderSize = 40
	// bmpAlphaHeaderSize is that of the first header with a mask for alpha.
	bmpAlphaHeaderSize = 56

	bmpPlain      = 0
	bmpRuns8      = 1
	bmpRuns4      = 2
	bmpMasks      = 3
	bmpAlphaMasks = 6
)

type bmpFile struct {
	width, height, depth int
	compression          int
	isTopFirst           bool
	masks                masks
	palette              [256][4]byte
	stored               []byte
}

// isBMP also looks at the size of the header, since two letters are a weak signature.
func isBMP(data []byte) bool {
	sizes := []uint32{bmpCoreHeaderSize, bmpInfoHeaderSize, 52, bmpAlphaHeaderSize, 64, 108, 124}
	return len(data) >= 18 && string(data[:2]) == "BM" && slices.Contains(sizes, binary.LittleEndian.Uint32(data[14:]))
}

func openBMP(data []byte) (*File, error) {
	start := int64(binary.LittleEndian.Uint32(data[10:]))
	headerSize := int(binary.LittleEndian.Uint32(data[bmpFileHeaderSize:]))
	if start < int64(bmpFileHeaderSize+headerSize) || start > int64(len(data)) {
		return nil, errTruncated
	}
	b := &bmpFile{stored: data[start:]}
	if err := b.readHeader(data[bmpFileHeaderSize:start], headerSize); err != nil {
		return nil, err
	}
	// Two bytes can be a run of 255 pixels. A file that skips more than that is not worth the risk of a false size.
	if err := checkSize(b.width, b.height, 128*int64(len(b.stored))); err != nil {
		return nil, err
	}
	return newFile(BMP, b.width, b.height, 5, b.decode), nil
}

// readHeader takes the header, of size bytes, with the masks or the palette that follow it.
func (b *bmpFile) readHeader(header []byte, size int) error {
	number := func(at, length int) int { return int(int32(littleEndian(header[at:][:length]))) }
	entrySize := 3
	b.width, b.height, b.depth = number(4, 2), number(6, 2), number(10, 2)
	if size > bmpCoreHeaderSize {
		entrySize = 4
		b.width, b.height, b.depth = number(4, 4), number(8, 4), number(14, 2)
		b.compression = number(16, 4)
	}
	b.isTopFirst = b.height < 0
	b.height = max(b.height, -b.height)

	depths := map[int][]int{
		bmpPlain: {1, 2, 4, 8, 16, 24, 32}, bmpRuns8: {8}, bmpRuns4: {4}, bmpMasks: {16, 32}, bmpAlphaMasks: {16, 32},
	}
	if !slices.Contains(depths[b.compression], b.depth) {
		return fmt.Errorf("%d bits a pixel with the compression %d, which no common program writes", b.depth, b.compression)
	}
	for i := range b.palette {
		b.palette[i][3] = 0xff
		if at := size + i*entrySize; at+entrySize <= len(header) {
			b.palette[i] = [4]byte{header[at+2], header[at+1], header[at], 0xff}
		}
	}
	return b.readMasks(header, size)
}

func (b *bmpFile) readMasks(header []byte, size int) error {
	b.masks = masksOfDepth(b.depth)
	if b.compression != bmpMasks && b.compression != bmpAlphaMasks {
		return nil
	}
	count := 3
	if size >= bmpAlphaHeaderSize || b.compression == bmpAlphaMasks {
		count = 4
	}
	if len(header) < bmpInfoHeaderSize+4*count {
		return errTruncated
	}
	b.masks = masks{}
	for i := range count {
		b.masks[i] = binary.LittleEndian.Uint32(header[bmpInfoHeaderSize+4*i:])
	}
	return nil
}

func (b *bmpFile) decode() ([]byte, error) {
	stored, depth := b.stored, b.depth
	length := (b.width*depth + 7) / 8
	stride := (length + 3) &^ 3
	if b.compression == bmpRuns8 || b.compression == bmpRuns4 {
		stored, depth = b.expandRuns(), 8
		length, stride = b.width, b.width
	}
	if len(stored) < stride*(b.height-1)+length {
		return nil, errTruncated
	}
	pix := make([]byte, 4*b.width*b.height)
	for y := range b.height {
		row := stored[y*stride:][:length]
		if !b.isTopFirst {
			y = b.height - 1 - y
		}
		b.convertRow(pix[4*b.width*y:][:4*b.width], row, depth)
	}
	if isAllClear(pix) {
		makeOpaque(pix)
	}
	return pix, nil
}

func (b *bmpFile) convertRow(pix, row []byte, depth int) {
	if depth > 8 {
		b.masks.convert(pix, row, depth/8)
		return
	}
	for x := range b.width {
		copy(pix[4*x:], b.palette[packedSample(row, x, depth)][:])
	}
}

// packedSample returns one of a row's samples of at most 8 bits. The first is in the highest bits.
func packedSample(row []byte, x, depth int) byte {
	return row[x*depth/8] << (x * depth % 8) >> (8 - depth)
}

// expandRuns returns a byte for each pixel, or nil if the file ends early. A pixel that is skipped has the index 0.
func (b *bmpFile) expandRuns() []byte {
	const endOfRow, endOfImage, skip = 0, 1, 2
	indices := make([]byte, b.width*b.height)
	x, y := 0, 0
	put := func(index byte) {
		if x < b.width {
			indices[y*b.width+x] = index
		}
		x++
	}
	for packed := b.stored; y < b.height; {
		if len(packed) < 2 {
			return nil
		}
		count, value := int(packed[0]), packed[1:2]
		packed = packed[2:]
		// A literal run is padded to whole words.
		literalSize := (int(value[0])*b.depth + 15) / 16 * 2
		switch {
		case count > 0:
			for i := range count {
				put(packedSample(value, i%(8/b.depth), b.depth))
			}
		case value[0] == endOfRow:
			x, y = 0, y+1
		case value[0] == endOfImage:
			return indices
		case len(packed) < max(literalSize, 2):
			return nil
		case value[0] == skip:
			x, y = x+int(packed[0]), y+int(packed[1])
			packed = packed[2:]
		default:
			for i := range int(value[0]) {
				put(packedSample(packed, i, b.depth))
			}
			packed = packed[literalSize:]
		}
	}
	return indices
}
