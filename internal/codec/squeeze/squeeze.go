// Package squeeze writes Zstandard frames (RFC 8878) of tables of numbers, such as the vertices of a mesh.
//
// Such tables repeat in pieces of 3 to 12 bytes, each of which saves only a few bits. A fast general compressor finds
// few of them, and a thorough one is too slow for a cook. This one is told where the numbers start, so it looks for
// repeats only there, and can afford to choose among them by their price. Any Zstandard decoder reads its frames.
//
// It uses only integers, so a frame is the same on every processor.
package squeeze

import (
	"encoding/binary"
	"math/bits"
)

// A Section is a run of bytes that look alike. It gets statistics of its own.
type Section struct {
	// End is the position after its last byte. It starts where the section before it ends.
	End int
	// Step is the size of one number.
	Step int
	// Piece is the least number of bytes that is worth looking up, from 1 to 7.
	Piece int
	// BlockBytes is how many bytes share one set of code tables, or 0 for as many as may. Few suit values that drift.
	BlockBytes int
}

const (
	magic = 0xFD2FB528
	// fourByteSize is the descriptor of a frame with a window, a size of four bytes and no checksum.
	fourByteSize = 2 << 6
	// The window is how far back a match may reach. Every decoder must take one of 8 MiB.
	leastWindowLog, mostWindowLog = 10, 23
	mostBlockBytes                = 128 << 10
)

// Compress returns one frame of less than 4 GiB of data. The sections must cover the data.
// They affect only the size of the frame, never what it decodes to.
func Compress(data []byte, sections []Section) []byte {
	frame := appendFrameHeader(make([]byte, 0, len(data)/4), len(data))
	if len(data) == 0 {
		return appendBlockHeader(frame, rawBlock, 0, true)
	}

	p := newParser(data)
	defer p.release()
	w := blockWriter{frame: frame, recent: firstOffsets}
	start := 0
	for _, section := range sections {
		p.begin(section, start)
		for start < section.End {
			end := section.blockEnd(start)
			w.write(data[start:end], p.parse(start, end, w.recent), end == len(data))
			start = end
		}
	}
	return w.frame
}

func appendFrameHeader(frame []byte, size int) []byte {
	windowLog := min(max(bits.Len(uint(size)), leastWindowLog), mostWindowLog)
	frame = binary.LittleEndian.AppendUint32(frame, magic)
	frame = append(frame, fourByteSize, byte(windowLog-leastWindowLog)<<3)
	return binary.LittleEndian.AppendUint32(frame, uint32(size))
}

// blockEnd cuts the rest of the section evenly, so that no block is too short to pay for its tables.
func (s Section) blockEnd(start int) int {
	size := mostBlockBytes
	if s.BlockBytes > 0 {
		size = min(s.BlockBytes, size)
	}
	rest := s.End - start
	blocks := (rest + size - 1) / size
	return start + (rest+blocks-1)/blocks
}
