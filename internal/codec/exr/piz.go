package exr

import (
	"encoding/binary"
	"image"
	"math/bits"

	"github.com/packcook/packcook/internal/codec/cursor"
)

// A pizDecoder undoes PIZ, which ranks a block's 16-bit words among those that occur, takes a wavelet transform of each
// channel's ranks, and gives the result a Huffman code.
type pizDecoder struct {
	huffman    huffman
	words      []uint16
	wordOfRank [1 << 16]uint16
}

func (p *pizDecoder) decode(rows, packed []byte, channels []channel, size image.Point) bool {
	r := cursor.At(packed, 0)
	highestRank := p.readRanks(r)
	coded := r.Take(r.LittleInt32())
	p.words = resized(p.words, len(rows)/2)
	if r.Failed || !p.huffman.decode(p.words, coded) {
		return false
	}

	rowLength := len(rows) / size.Y
	words := p.words
	column := 0
	for _, c := range channels {
		// The two words of a wide sample are transformed apart.
		step := c.size() / 2
		stride := step * size.X
		for part := range step {
			plane := wavelet{words: words[part:], size: size, step: step, stride: stride, isNarrow: highestRank < 1<<14}
			plane.invert()
		}
		for y := range size.Y {
			row := rows[y*rowLength+column:]
			for x, rank := range words[y*stride:][:stride] {
				binary.LittleEndian.PutUint16(row[2*x:], p.wordOfRank[rank])
			}
		}
		words = words[stride*size.Y:]
		column += 2 * stride
	}
	return true
}

// readRanks reads a span of the bitmap of the words that occur. Zero always does.
func (p *pizDecoder) readRanks(r *cursor.Reader) (highest int) {
	span := r.LittleInt32()
	first, last := span&0xffff, span>>16&0xffff
	clear(p.wordOfRank[:])
	if last >= 1<<13 {
		r.Failed = true
		return 0
	}
	for i, flags := range r.Take(max(last-first+1, 0)) {
		for ; flags != 0; flags &= flags - 1 {
			if word := 8*(first+i) + bits.TrailingZeros8(flags); word != 0 {
				highest++
				p.wordOfRank[highest] = uint16(word)
			}
		}
	}
	return highest
}

// A wavelet is the Haar transform of a plane of words, which lie step apart in rows that lie stride apart.
type wavelet struct {
	words        []uint16
	size         image.Point
	step, stride int
	// isNarrow says that the ranks fit in 14 bits, so that the transform did without wrapping round.
	isNarrow bool
}

// invert goes from the coarsest level to the finest.
func (w *wavelet) invert() {
	for half := 1 << bits.Len(uint(min(w.size.X, w.size.Y))) >> 2; half >= 1; half >>= 1 {
		right, below := half*w.step, half*w.stride
		y := 0
		for ; y+2*half <= w.size.Y; y += 2 * half {
			at := y * w.stride
			for range w.size.X / (2 * half) {
				w.part(at, at+below)
				w.part(at+right, at+right+below)
				w.part(at, at+right)
				w.part(at+below, at+below+right)
				at += 2 * right
			}
			// An odd column, and below an odd row, was transformed in one direction only.
			if w.size.X&half != 0 {
				w.part(at, at+below)
			}
		}
		if w.size.Y&half != 0 {
			for x := range w.size.X / (2 * half) {
				at := y*w.stride + 2*x*right
				w.part(at, at+right)
			}
		}
	}
}

// part turns the mean and the difference at two places back into the values that they were taken of.
func (w *wavelet) part(first, second int) {
	mean, difference := w.words[first], w.words[second]
	if w.isNarrow {
		value := mean + difference&1 + uint16(int16(difference)>>1)
		w.words[first], w.words[second] = value, value-difference
		return
	}
	value := mean - difference>>1
	w.words[first], w.words[second] = difference+value-1<<15, value
}
