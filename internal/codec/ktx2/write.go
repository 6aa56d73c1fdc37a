package ktx2

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/klauspost/compress/zstd"
)

var quick, thorough = deflater(zstd.SpeedDefault), deflater(zstd.SpeedBestCompression)

// deflater keeps a few idle encoders. A thorough one is too large to keep for
// every core, and too slow to warm up for a sync.Pool, which drops them.
func deflater(level zstd.EncoderLevel) func(blocks, file []byte) []byte {
	idle := make(chan *zstd.Encoder, 4)
	return func(blocks, file []byte) []byte {
		var encoder *zstd.Encoder
		select {
		case encoder = <-idle:
		default:
			// Without the first option, blocks that never repeat would not even have their bytes' frequencies coded.
			encoder, _ = zstd.NewWriter(nil, zstd.WithAllLitEntropyCompression(true), // the options are valid
				zstd.WithEncoderLevel(level), zstd.WithEncoderCRC(false), zstd.WithEncoderConcurrency(1))
		}
		file = encoder.EncodeAll(blocks, file)
		select {
		case idle <- encoder:
		default:
		}
		return file
	}
}

// deflate appends a zstd frame. The thorough search takes up to a tenth more off
// blocks that repeat; on a photograph's it would double the cook and gain less.
func deflate(file, blocks []byte) []byte {
	longer := quick(blocks, slices.Grow(file, len(blocks)))
	if len(longer)-len(file) < len(blocks)/2 {
		return thorough(blocks, longer[:len(file)])
	}
	return longer
}

// DeflateMemory is about what Write holds for zstd, besides the file.
const DeflateMemory = 64 << 20

// Write returns a file. levels[0] is the largest. For ETC1S, global and levels
// are BasisLZ data. For UASTC there is no global data, and the levels are plain
// blocks, which Write compresses with zstd.
func Write(h Header, global []byte, levels [][]byte) []byte {
	described := h.describe()
	head := fileHeader{
		Signature: [len(signature)]byte([]byte(signature)), TypeSize: 1, Width: uint32(h.Width), Height: uint32(h.Height),
		Faces: 1, Levels: uint32(len(levels)), Scheme: schemeZstd,
		DescriptorOffset: uint32(fileHeaderSize + levelEntrySize*len(levels)), DescriptorLength: uint32(len(described)),
	}
	file := append(make([]byte, head.DescriptorOffset), described...)
	if h.Model == ETC1S {
		file = append(file, make([]byte, -len(file)&7)...)
		head.Scheme, head.GlobalOffset, head.GlobalLength = schemeBasisLZ, uint64(len(file)), uint64(len(global))
		file = append(file, global...)
	}
	index := make([]levelEntry, len(levels))
	for i, level := range slices.Backward(levels) { // the smallest is stored first
		index[i].Offset = uint64(len(file))
		if h.Model == ETC1S {
			file = append(file, level...)
		} else {
			file, index[i].InflatedLength = deflate(file, level), uint64(len(level))
		}
		index[i].Length = uint64(len(file)) - index[i].Offset
	}
	copy(file, pack(head, index))
	return file
}

func (h Header) describe() []byte {
	d := descriptor{Version: 2, Model: h.Model, Transfer: transferLinear, BlockSidesLessOne: [4]uint8{3, 3}}
	if h.SRGB { // data has no primaries
		d.Transfer, d.Primaries = transferSRGB, primariesBT709
	}
	channels, planeBytes := []uint8{channelRGB}, uint8(16)
	switch {
	case h.Model == ETC1S && h.Alpha:
		channels, planeBytes = []uint8{channelRGB, channelETC1SAlpha}, 8
	case h.Model == ETC1S:
		planeBytes = 8
	case h.Alpha:
		channels = []uint8{channelUASTCRGBA}
	}
	samples := make([]sample, len(channels))
	for i, channel := range channels {
		d.PlaneBytes[i] = planeBytes
		samples[i] = sample{BitOffset: uint16(64 * i), BitsLessOne: 8*planeBytes - 1, Channel: channel, Upper: math.MaxUint32}
	}
	d.TotalSize = uint32(descriptorSize + sampleSize*len(samples))
	d.BlockSize = uint16(d.TotalSize - 4)
	return pack(d, samples)
}

func pack(values ...any) (data []byte) {
	for _, value := range values {
		data, _ = binary.Append(data, binary.LittleEndian, value) // every type here has a fixed size
	}
	return data
}
