package ktx2

import (
	"encoding/binary"
	"math"
	"slices"
)

// Write returns a file. levels[0] is the largest. For ETC1S, global and levels
// are BasisLZ data. For UASTC there is no global data, and the levels are plain
// blocks, which Write compresses with zstd.
func Write(h Header, global []byte, levels [][]byte) []byte {
	described := h.describe()
	head := fileHeader{
		Signature:        [len(signature)]byte([]byte(signature)),
		TypeSize:         1,
		Width:            uint32(h.Width),
		Height:           uint32(h.Height),
		Faces:            1,
		Levels:           uint32(len(levels)),
		Scheme:           schemeZstd,
		DescriptorOffset: uint32(fileHeaderSize + levelEntrySize*len(levels)),
		DescriptorLength: uint32(len(described)),
	}
	// The header and the level index are filled in last, when the offsets are known.
	file := append(make([]byte, head.DescriptorOffset), described...)
	if h.Model == ETC1S {
		padding := -len(file) & 7
		file = append(file, make([]byte, padding)...)
		head.Scheme = schemeBasisLZ
		head.GlobalOffset = uint64(len(file))
		head.GlobalLength = uint64(len(global))
		file = append(file, global...)
	}
	index := make([]levelEntry, len(levels))
	for i, level := range slices.Backward(levels) { // The smallest level is stored first.
		index[i].Offset = uint64(len(file))
		if h.Model == ETC1S {
			file = append(file, level...)
		} else {
			file = deflate(file, level)
			index[i].InflatedLength = uint64(len(level))
		}
		index[i].Length = uint64(len(file)) - index[i].Offset
	}
	copy(file, pack(head, index))
	return file
}

// describe returns the data format descriptor.
func (h Header) describe() []byte {
	d := descriptor{Version: 2, Model: h.Model, BlockSidesLessOne: [4]uint8{3, 3}}
	d.label(h.SRGB)
	planeBytes := uint8(16)
	if h.Model == ETC1S {
		planeBytes = 8
	}
	channels := []uint8{channelRGB}
	switch {
	case h.Alpha && h.Model == ETC1S:
		channels = []uint8{channelRGB, channelETC1SAlpha}
	case h.Alpha:
		channels = []uint8{channelUASTCRGBA}
	}
	samples := make([]sample, len(channels))
	for i, channel := range channels {
		d.PlaneBytes[i] = planeBytes
		samples[i] = sample{
			BitOffset:   uint16(64 * i),
			BitsLessOne: 8*planeBytes - 1,
			Channel:     channel,
			Upper:       math.MaxUint32,
		}
	}
	d.TotalSize = uint32(descriptorSize + sampleSize*len(samples))
	d.BlockSize = uint16(d.TotalSize - 4)
	return pack(d, samples)
}

func (d *descriptor) label(srgb bool) {
	d.Transfer, d.Primaries = transferLinear, 0 // Data has no primaries.
	if srgb {
		d.Transfer, d.Primaries = transferSRGB, primariesBT709
	}
}

func pack(values ...any) (data []byte) {
	for _, value := range values {
		data, _ = binary.Append(data, binary.LittleEndian, value) // Every type here has a fixed size.
	}
	return data
}
