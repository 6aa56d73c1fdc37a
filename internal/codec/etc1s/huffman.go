package etc1s

import (
	"cmp"
	"math/bits"
	"slices"
)

const (
	symbolCountBits = 14
	longestCode     = 16

	// A table's code lengths are themselves Huffman coded.
	lengthCountBits   = 5
	lengthCodeBits    = 3
	longestLengthCode = 1<<lengthCodeBits - 1
	firstRunSymbol    = longestCode + 1
)

// lengthCodeOrder is the order in which a table gives the lengths of the code for its lengths.
var lengthCodeOrder = [...]int{17, 18, 19, 20, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15, 16}

// lengthRuns describes the symbols from firstRunSymbol on. Each stands for a run of zeros or of the previous length.
var lengthRuns = [...]struct {
	zeros               bool
	shortest, extraBits int
}{
	{zeros: true, shortest: 3, extraBits: 3},
	{zeros: true, shortest: 11, extraBits: 7},
	{shortest: 3, extraBits: 2},
	{shortest: 7, extraBits: 7},
}

// A huffmanEncoder is given the same symbols twice. It counts them until writeTable fixes their codes, and writes them
// afterwards.
type huffmanEncoder struct {
	counts  []int
	lengths []uint8
	codes   []uint16
}

func newHuffmanEncoder(symbols int) *huffmanEncoder {
	return &huffmanEncoder{counts: make([]int, symbols)}
}

func (h *huffmanEncoder) put(w *bitWriter, symbol int) {
	if h.codes == nil {
		h.counts[symbol]++
	} else {
		w.write(int(h.codes[symbol]), int(h.lengths[symbol]))
	}
}

// fixCodes assigns canonical codes as Deflate does.
func (h *huffmanEncoder) fixCodes(longest int) {
	h.lengths = codeLengths(h.counts, longest)
	h.codes = make([]uint16, len(h.lengths))
	var code int
	var length uint8
	for _, symbol := range symbolsByLength(h.lengths) {
		code <<= h.lengths[symbol] - length
		length = h.lengths[symbol]
		h.codes[symbol] = bits.Reverse16(uint16(code)) >> (16 - length)
		code++
	}
}

// writeTable fixes the codes, and writes their lengths.
func (h *huffmanEncoder) writeTable(w *bitWriter) {
	h.fixCodes(longestCode)
	used := h.lengths
	for used[len(used)-1] == 0 {
		used = used[:len(used)-1]
	}
	lengthCoder := newHuffmanEncoder(len(lengthCodeOrder))
	putLengths(&bitWriter{}, lengthCoder, used)
	lengthCoder.fixCodes(longestLengthCode)
	order := lengthCodeOrder[:]
	for lengthCoder.lengths[order[len(order)-1]] == 0 {
		order = order[:len(order)-1]
	}
	w.write(len(used), symbolCountBits)
	w.write(len(order), lengthCountBits)
	for _, symbol := range order {
		w.write(int(lengthCoder.lengths[symbol]), lengthCodeBits)
	}
	putLengths(w, lengthCoder, used)
}

// putLengths uses the longest kind of run that fits at each place.
func putLengths(w *bitWriter, coder *huffmanEncoder, lengths []uint8) {
	for at := 0; at < len(lengths); {
		length := lengths[at]
		same := leading(lengths[at:], length)
		symbol := int(length)
		covered := 1
		var extra, extraBits int
		repeats := at > 0 && lengths[at-1] == length
		for i, run := range lengthRuns {
			if run.zeros == (length == 0) && (run.zeros || repeats) && same >= run.shortest {
				extra = min(same-run.shortest, 1<<run.extraBits-1)
				extraBits = run.extraBits
				symbol = firstRunSymbol + i
				covered = run.shortest + extra
			}
		}
		coder.put(w, symbol)
		w.write(extra, extraBits)
		at += covered
	}
}

// codeLengths gives a complete prefix code, or one code of one bit where there are fewer than two symbols, since
// transcoders refuse an empty table.
func codeLengths(counts []int, longest int) []uint8 {
	lengths := make([]uint8, len(counts))
	var used []int
	for symbol, count := range counts {
		if count > 0 {
			used = append(used, symbol)
		}
	}
	if len(used) == 0 {
		used = []int{0}
	}
	if len(used) == 1 {
		lengths[used[0]] = 1
		return lengths
	}
	slices.SortFunc(used, func(a, b int) int { return cmp.Or(counts[a]-counts[b], a-b) })
	// Treating the rarest symbols as commoner flattens a tree that is too deep.
	for floor := 1; ; floor *= 2 {
		weights := make([]int, len(used), 2*len(used))
		for i, symbol := range used {
			weights[i] = max(counts[symbol], floor)
		}
		if depths := leafDepths(weights); slices.Max(depths) <= longest {
			for i, symbol := range used {
				lengths[symbol] = uint8(depths[i])
			}
			return lengths
		}
	}
}

// leafDepths builds a Huffman tree over ascending weights. Branches are appended to them in ascending order too, so the
// lightest node is always the next leaf or the next branch.
func leafDepths(weights []int) []int {
	leaves := len(weights)
	parents := make([]int, 2*leaves-1)
	for leaf, branch := 0, leaves; len(weights) < len(parents); {
		sum := 0
		for range 2 {
			next := &branch
			if leaf < leaves && (branch == len(weights) || weights[leaf] <= weights[branch]) {
				next = &leaf
			}
			sum += weights[*next]
			parents[*next] = len(weights)
			*next++
		}
		weights = append(weights, sum)
	}
	depths := make([]int, len(parents))
	for node := len(parents) - 2; node >= 0; node-- {
		depths[node] = depths[parents[node]] + 1
	}
	return depths[:leaves]
}

// symbolsByLength lists the symbols that have a code, in the order of their codes.
func symbolsByLength(lengths []uint8) []int {
	var byLength [longestCode + 1][]int
	for symbol, length := range lengths {
		byLength[length] = append(byLength[length], symbol)
	}
	return slices.Concat(byLength[1:]...)
}

// A huffmanDecoder reads a canonical code bit by bit. It is simple rather than fast, since no build decodes much.
type huffmanDecoder struct {
	perLength [longestCode + 1]int
	symbols   []int
}

func newHuffmanDecoder(lengths []uint8) *huffmanDecoder {
	h := &huffmanDecoder{symbols: symbolsByLength(lengths)}
	for _, length := range lengths {
		h.perLength[length]++
	}
	return h
}

func (h *huffmanDecoder) get(r *bitReader) int {
	var rank, offset int
	for _, count := range h.perLength[1:] {
		offset = offset<<1 | r.read(1)
		if offset < count {
			return h.symbols[rank+offset]
		}
		rank += count
		offset -= count
	}
	return r.fail()
}

func readHuffmanTable(r *bitReader) *huffmanDecoder {
	symbols := r.read(symbolCountBits)
	if symbols == 0 {
		return &huffmanDecoder{}
	}
	var lengthCodes [len(lengthCodeOrder)]uint8
	sent := r.read(lengthCountBits)
	if sent > len(lengthCodeOrder) {
		sent = r.fail()
	}
	for _, symbol := range lengthCodeOrder[:sent] {
		lengthCodes[symbol] = uint8(r.read(lengthCodeBits))
	}
	return newHuffmanDecoder(readLengths(r, newHuffmanDecoder(lengthCodes[:]), symbols))
}

// readLengths undoes putLengths.
func readLengths(r *bitReader, coder *huffmanDecoder, symbols int) (lengths []uint8) {
	var previous uint8
	for len(lengths) < symbols && !r.damaged {
		symbol := coder.get(r)
		count := 1
		if symbol < firstRunSymbol {
			previous = uint8(symbol)
		} else {
			run := lengthRuns[symbol-firstRunSymbol]
			count = run.shortest + r.read(run.extraBits)
			if run.zeros {
				previous = 0
			} else if previous == 0 {
				r.fail()
			}
		}
		for range count {
			lengths = append(lengths, previous)
		}
	}
	if len(lengths) != symbols {
		r.fail()
	}
	return lengths
}
