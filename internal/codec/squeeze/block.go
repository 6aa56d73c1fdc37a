package squeeze

import (
	"encoding/binary"
	"slices"

	"github.com/klauspost/compress/huff0"
)

// The types of blocks, and likewise of their literals.
const (
	rawBlock        = 0
	compressedBlock = 2
)

// A blockWriter appends the blocks of a frame.
type blockWriter struct {
	frame []byte
	// recent is what a decoder has after those blocks.
	recent offsets

	// The rest is kept only to save allocations.
	body, literals                         []byte
	literalCodes, offsetCodes, lengthCodes []code
	huffman                                huff0.Scratch
}

func appendBlockHeader(frame []byte, blockType, size int, isLast bool) []byte {
	header := uint64(size<<3 | blockType<<1)
	if isLast {
		header |= 1
	}
	return appendLittleEndian(frame, header, 3)
}

func appendLittleEndian(data []byte, value uint64, size int) []byte {
	return binary.LittleEndian.AppendUint64(data, value)[:len(data)+size]
}

// write appends a block of content. What follows its last sequence is literal.
func (w *blockWriter) write(content []byte, sequences []sequence, isLast bool) {
	recent := w.split(content, sequences)
	w.body = w.appendSequences(w.appendLiterals(w.body[:0]))
	if len(w.body) >= len(content) {
		w.frame = append(appendBlockHeader(w.frame, rawBlock, len(content), isLast), content...)
		return
	}
	w.frame = append(appendBlockHeader(w.frame, compressedBlock, len(w.body), isLast), w.body...)
	w.recent = recent
}

// split fills in the literals and the codes of a block, and returns the offsets that are recent after it.
func (w *blockWriter) split(content []byte, sequences []sequence) offsets {
	w.literals = w.literals[:0]
	w.literalCodes = slices.Grow(w.literalCodes[:0], len(sequences))
	w.offsetCodes = slices.Grow(w.offsetCodes[:0], len(sequences))
	w.lengthCodes = slices.Grow(w.lengthCodes[:0], len(sequences))
	recent := w.recent
	for _, s := range sequences {
		w.literals = append(w.literals, content[:s.literals]...)
		content = content[s.literals+s.length:]
		w.literalCodes = append(w.literalCodes, literalLengths.codeOf(s.literals))
		w.offsetCodes = append(w.offsetCodes, offsetCode(recent.valueOf(s.offset, s.literals)))
		w.lengthCodes = append(w.lengthCodes, matchLengths.codeOf(s.length))
		recent = recent.after(s.offset, s.literals)
	}
	w.literals = append(w.literals, content...)
	return recent
}

// appendLiterals writes them with a Huffman code, or as they are if that saves nothing.
func (w *blockWriter) appendLiterals(body []byte) []byte {
	count := len(w.literals)
	// The format of the header gives the bits of its two sizes. Only the shortest goes with a single stream.
	compress, format, sizeBits := huff0.Compress4X, 3, 18
	switch {
	case count < 1<<10:
		compress, format, sizeBits = huff0.Compress1X, 0, 10
	case count < 1<<14:
		format, sizeBits = 2, 14
	}
	w.huffman.Reuse = huff0.ReusePolicyNone
	coded, _, err := compress(w.literals, &w.huffman)
	if err != nil {
		const longSize = 3
		return append(appendLittleEndian(body, uint64(count<<4|longSize<<2|rawBlock), 3), w.literals...)
	}
	header := uint64(len(coded))<<(4+sizeBits) | uint64(count<<4|format<<2|compressedBlock)
	return append(appendLittleEndian(body, header, (4+2*sizeBits)/8), coded...)
}

func (w *blockWriter) appendSequences(body []byte) []byte {
	count := len(w.offsetCodes)
	body = appendSequenceCount(body, count)
	if count == 0 {
		return body
	}
	literals := newStateCoder(w.literalCodes, 9)
	offsets := newStateCoder(w.offsetCodes, 8)
	lengths := newStateCoder(w.lengthCodes, 9)
	modesAt := len(body)
	body = append(body, 0)
	for i, coder := range []*stateCoder{literals, offsets, lengths} {
		var mode byte
		body, mode = coder.appendTable(body)
		body[modesAt] |= mode << (6 - 2*i)
	}

	// All of this is in the reverse of the order in which a decoder reads it.
	stream := &bitWriter{data: body}
	for i := count - 1; i >= 0; i-- {
		literal, offset, length := w.literalCodes[i], w.offsetCodes[i], w.lengthCodes[i]
		if i < count-1 {
			offsets.step(stream, offset.symbol)
			lengths.step(stream, length.symbol)
			literals.step(stream, literal.symbol)
		}
		stream.put(literal.extra, literal.width)
		stream.put(length.extra, length.width)
		stream.put(offset.extra, offset.width)
	}
	lengths.stop(stream)
	offsets.stop(stream)
	literals.stop(stream)
	// One set bit tells the stream from the padding.
	stream.put(1, 1)
	return stream.finish()
}

func appendSequenceCount(body []byte, count int) []byte {
	const leastOfTwoBytes, leastOfThreeBytes = 0x80, 0x7F00
	switch {
	case count < leastOfTwoBytes:
		return append(body, byte(count))
	case count < leastOfThreeBytes:
		return append(body, leastOfTwoBytes|byte(count>>8), byte(count))
	}
	return binary.LittleEndian.AppendUint16(append(body, 0xFF), uint16(count-leastOfThreeBytes))
}
