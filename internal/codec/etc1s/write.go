package etc1s

import (
	"encoding/binary"
	"slices"
)

// A sliceEncoder holds the Huffman tables that all slices share.
type sliceEncoder struct {
	sources, deltas, selectors, selectorRuns *huffmanEncoder
	endpointCount, selectorCount             int
}

func newSliceEncoder(endpoints, selectors int) *sliceEncoder {
	return &sliceEncoder{
		sources:       newHuffmanEncoder(sourceRunSymbol + 1),
		deltas:        newHuffmanEncoder(endpoints),
		selectors:     newHuffmanEncoder(selectors + historySize + 1),
		selectorRuns:  newHuffmanEncoder(longSelectorRun + 1),
		endpointCount: endpoints,
		selectorCount: selectors,
	}
}

func (c *sliceEncoder) models() []*huffmanEncoder {
	return []*huffmanEncoder{c.sources, c.deltas, c.selectors, c.selectorRuns}
}

func (c *sliceEncoder) addCounts(other *sliceEncoder) {
	for i, model := range c.models() {
		for symbol, count := range other.models()[i].counts {
			model.counts[symbol] += count
		}
	}
}

func (c *sliceEncoder) writeTables() []byte {
	var w bitWriter
	for _, model := range c.models() {
		model.writeTable(&w)
	}
	w.write(historySize, historySizeBits)
	return w.finish()
}

// encode returns the bits of a slice. Before writeTables it only counts their symbols.
func (c *sliceEncoder) encode(columns int, endpoints, selectors []uint16) []byte {
	var w bitWriter
	squares := endpointSources(columns, endpoints)
	squareColumns := (columns + 1) / 2
	recent := newHistory(historySize)
	var previous uint16
	var sourceRun, selectorRun int
	for y := range len(endpoints) / columns {
		for x := range columns {
			at := y*columns + x
			square := y/2*squareColumns + x/2
			if x%2 == 0 && y%2 == 0 {
				if sourceRun == 0 {
					sourceRun = c.putSources(&w, squares, square)
				}
				sourceRun--
			}
			if squares[square]>>sourceShift(x, y)&3 == fromDelta {
				c.deltas.put(&w, (int(endpoints[at])-int(previous)+c.endpointCount)%c.endpointCount)
			}
			previous = endpoints[at]
			if selectorRun == 0 {
				selectorRun = c.putSelectors(&w, &recent, selectors[at:])
			}
			selectorRun--
		}
	}
	return w.finish()
}

// sourceShift locates a block's two bits in the symbol of its square.
func sourceShift(x, y int) int { return x&1<<1 | y&1<<2 }

// endpointSources returns the symbol of each square of four blocks.
func endpointSources(columns int, endpoints []uint16) []uint8 {
	rows := len(endpoints) / columns
	squareColumns := (columns + 1) / 2
	squares := make([]uint8, squareColumns*((rows+1)/2))
	for y := range rows {
		for x := range columns {
			at := y*columns + x
			source := uint8(fromDelta)
			switch index := endpoints[at]; {
			case x > 0 && endpoints[at-1] == index:
				source = fromLeft
			case y > 0 && endpoints[at-columns] == index:
				source = fromAbove
			case x > 0 && y > 0 && endpoints[at-columns-1] == index:
				source = fromAboveLeft
			}
			squares[y/2*squareColumns+x/2] |= source << sourceShift(x, y)
		}
	}
	return squares
}

// putSources writes the symbol of a square, or a run that repeats the last. It returns how many squares it covered.
func (c *sliceEncoder) putSources(w *bitWriter, squares []uint8, at int) int {
	if at > 0 {
		if run := leading(squares[at:], squares[at-1]); run >= shortestRun {
			c.sources.put(w, sourceRunSymbol)
			w.writeChunked(run-shortestRun, sourceRunChunkBits)
			return run
		}
	}
	c.sources.put(w, int(squares[at]))
	return 1
}

// putSelectors writes the first selector, or a run of the front of the history. It returns how many blocks it covered.
func (c *sliceEncoder) putSelectors(w *bitWriter, recent *history, selectors []uint16) int {
	if run := leading(selectors, recent.entries[0]); run >= shortestRun {
		c.selectors.put(w, c.selectorCount+historySize)
		c.selectorRuns.put(w, min(run-shortestRun, longSelectorRun))
		if run-shortestRun >= longSelectorRun {
			w.writeChunked(run-shortestRun, selectorRunChunkBits)
		}
		return run
	}
	if position := recent.use(selectors[0]); position >= 0 {
		c.selectors.put(w, c.selectorCount+position)
	} else {
		c.selectors.put(w, int(selectors[0]))
	}
	return 1
}

// use updates the history as a decoder will, and returns where the index was, or -1.
func (h *history) use(index uint16) int {
	position := slices.Index(h.entries, index)
	if position < 0 {
		h.add(index)
	} else {
		h.promote(position)
	}
	return position
}

// leading counts the values at the start that equal the given one.
func leading[T comparable](values []T, value T) (count int) {
	for count < len(values) && values[count] == value {
		count++
	}
	return count
}

func (e *encoder) encodeSlice(coder *sliceEncoder, s *slice) []byte {
	return coder.encode(s.columns, e.endpointOf[s.first:s.end()], e.selectorOf[s.first:s.end()])
}

// countSymbols returns a coder that has counted the symbols of all the slices.
func (e *encoder) countSymbols() (*sliceEncoder, error) {
	counters := make([]*sliceEncoder, len(e.slices))
	e.each(len(e.slices), func(i int) {
		counters[i] = newSliceEncoder(len(e.endpoints), len(e.selectors))
		e.encodeSlice(counters[i], e.slices[i])
	})
	if e.err != nil {
		return nil, e.err
	}
	for _, counter := range counters[1:] {
		counters[0].addCounts(counter)
	}
	return counters[0], nil
}

// write codes the chosen codebooks and indices, without further loss.
func (e *encoder) write() (Encoded, error) {
	coder, err := e.countSymbols()
	if err != nil {
		return Encoded{}, err
	}
	tables := coder.writeTables()
	coded := make([][]byte, len(e.slices))
	e.each(len(e.slices), func(i int) { coded[i] = e.encodeSlice(coder, e.slices[i]) })
	if e.err != nil {
		return Encoded{}, e.err
	}

	result := Encoded{Alpha: e.slicesPerLevel == 2}
	var entries []imageEntry
	for level := range slices.Chunk(coded, e.slicesPerLevel) {
		var entry imageEntry
		var offset uint32
		for i, data := range level {
			entry.Slices[i].Offset = offset
			entry.Slices[i].Length = uint32(len(data))
			offset += uint32(len(data))
		}
		entries = append(entries, entry)
		result.Levels = append(result.Levels, slices.Concat(level...))
	}
	result.Global, err = e.writeGlobal(entries, tables)
	return result, err
}

func (e *encoder) writeGlobal(entries []imageEntry, tables []byte) (global []byte, err error) {
	endpoints := writeEndpoints(e.endpoints)
	selectors := writeSelectors(e.selectors)
	header := globalHeader{
		Endpoints:     uint16(len(e.endpoints)),
		Selectors:     uint16(len(e.selectors)),
		EndpointBytes: uint32(len(endpoints)),
		SelectorBytes: uint32(len(selectors)),
		TableBytes:    uint32(len(tables)),
	}
	for _, part := range []any{header, entries, endpoints, selectors, tables} {
		global, err = binary.Append(global, binary.LittleEndian, part)
		if err != nil {
			return nil, err
		}
	}
	return global, nil
}
