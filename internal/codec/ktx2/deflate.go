package ktx2

import (
	"slices"

	"github.com/klauspost/compress/zstd"
)

// DeflateMemory is about what Write holds for zstd, besides the file.
const DeflateMemory = 64 << 20

// A deflater keeps a few idle encoders of one level. A thorough encoder is too large to keep for every core, and too
// slow to warm up for a sync.Pool, which drops what it holds.
type deflater struct {
	level zstd.EncoderLevel
	idle  chan *zstd.Encoder
}

const mostIdleEncoders = 4

var (
	quick    = deflater{level: zstd.SpeedDefault, idle: make(chan *zstd.Encoder, mostIdleEncoders)}
	thorough = deflater{level: zstd.SpeedBestCompression, idle: make(chan *zstd.Encoder, mostIdleEncoders)}
)

// appendFrame appends the blocks to a file, as one zstd frame.
func (d deflater) appendFrame(file, blocks []byte) []byte {
	var encoder *zstd.Encoder
	select {
	case encoder = <-d.idle:
	default:
		// Only an invalid option can fail.
		encoder, _ = zstd.NewWriter(nil,
			// Without this, blocks that never repeat would not even have the frequencies of their bytes coded.
			zstd.WithAllLitEntropyCompression(true),
			zstd.WithEncoderLevel(d.level),
			zstd.WithEncoderCRC(false),
			zstd.WithEncoderConcurrency(1),
		)
	}
	file = encoder.EncodeAll(blocks, file)
	select {
	case d.idle <- encoder:
	default:
	}
	return file
}

// DeflatedSize returns about how many bytes zstd makes of some data.
func DeflatedSize(data []byte) int { return len(quick.appendFrame(nil, data)) }

// deflate appends a zstd frame. The thorough search takes up to a tenth more off blocks that repeat. On those of a
// photograph it would double the time and gain less, so it runs only where the quick one has halved the size.
func deflate(file, blocks []byte) []byte {
	longer := quick.appendFrame(slices.Grow(file, len(blocks)), blocks)
	if len(longer)-len(file) < len(blocks)/2 {
		return thorough.appendFrame(longer[:len(file)], blocks)
	}
	return longer
}
