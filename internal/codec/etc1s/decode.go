package etc1s

import (
	"encoding/binary"
	"errors"
	"fmt"
	"image"
)

// Decode returns one level. Width and height are that level's own, in pixels. Damaged data gives an error or wrong
// pixels, never a panic.
func Decode(e Encoded, level, width, height int) (*image.NRGBA, error) {
	if err := checkSize(width, height); err != nil {
		return nil, err
	}
	if level < 0 || level >= len(e.Levels) {
		return nil, fmt.Errorf("there is no level %d among %d", level, len(e.Levels))
	}
	d, err := readGlobal(e.Global, len(e.Levels))
	if err != nil {
		return nil, err
	}
	entry := d.entries[level]
	if entry.Flags != 0 {
		return nil, errors.New("ETC1S video frames are not supported")
	}
	places := entry.Slices[:]
	if !e.Alpha {
		places = places[:1]
	}
	result := image.NewNRGBA(image.Rect(0, 0, width, height))
	for i, place := range places {
		rest := e.Levels[level]
		_, reached := take(&rest, place.Offset)
		coded, whole := take(&rest, place.Length)
		if !reached || !whole || !d.decodeSlice(&bitReader{bytes: coded}, result, i == 1) {
			return nil, fmt.Errorf("ETC1S level %d is damaged", level)
		}
	}
	return result, nil
}

// take removes bytes from the start of data, if it has that many.
func take(data *[]byte, length uint32) (taken []byte, ok bool) {
	if uint64(length) > uint64(len(*data)) {
		return nil, false
	}
	taken = (*data)[:length]
	*data = (*data)[length:]
	return taken, true
}

// A decoder is the content of the global data.
type decoder struct {
	entries   []imageEntry
	endpoints []endpoint
	selectors []selector

	sources, deltas, selectorSymbols, selectorRuns *huffmanDecoder
	historySize                                    int
}

var errDamagedGlobal = errors.New("the BasisLZ global data is damaged")

func readGlobal(data []byte, levels int) (*decoder, error) {
	var header globalHeader
	d := &decoder{entries: make([]imageEntry, levels)}
	for _, part := range []any{&header, d.entries} {
		length, err := binary.Decode(data, binary.LittleEndian, part)
		if err != nil {
			return nil, errDamagedGlobal
		}
		data = data[length:]
	}
	section := func(length uint32) *bitReader {
		bytes, whole := take(&data, length)
		return &bitReader{bytes: bytes, damaged: !whole}
	}
	endpoints := section(header.EndpointBytes)
	selectors := section(header.SelectorBytes)
	tables := section(header.TableBytes)
	d.endpoints = readEndpoints(endpoints, int(header.Endpoints))
	d.selectors = readSelectors(selectors, int(header.Selectors))
	d.sources = readHuffmanTable(tables)
	d.deltas = readHuffmanTable(tables)
	d.selectorSymbols = readHuffmanTable(tables)
	d.selectorRuns = readHuffmanTable(tables)
	d.historySize = tables.read(historySizeBits)
	empty := len(d.endpoints) == 0 || len(d.selectors) == 0 || d.historySize == 0
	if empty || endpoints.damaged || selectors.damaged || tables.damaged {
		return nil, errDamagedGlobal
	}
	return d, nil
}

// decodeSlice paints the colour or the alpha of a picture, and reports whether the data was sound.
func (d *decoder) decodeSlice(r *bitReader, picture *image.NRGBA, alpha bool) bool {
	columns := blocksAlong(picture.Rect.Dx())
	s := sliceDecoder{decoder: d, r: r, recent: newHistory(d.historySize)}
	squares := make([]int, (columns+1)/2)
	above, row := make([]int, columns), make([]int, columns) // These hold the endpoint indices of two rows.
	index := 0
	for y := range blocksAlong(picture.Rect.Dy()) {
		for x := range columns {
			if x%2 == 0 && y%2 == 0 {
				squares[x/2] = s.nextSources()
			}
			switch source := squares[x/2] >> sourceShift(x, y) & 3; {
			case source == fromDelta:
				index = (index + d.deltas.get(r)) % len(d.endpoints)
			case source == fromLeft && x > 0: // The index stays.
			case source == fromAbove && y > 0:
				index = above[x]
			case source == fromAboveLeft && x > 0 && y > 0:
				index = above[x-1]
			default:
				r.fail()
			}
			row[x] = index
			paint(picture, x*blockSide, y*blockSide, d.endpoints[index], d.selectors[s.nextSelector()], alpha)
		}
		if r.damaged {
			return false
		}
		above, row = row, above
	}
	return true
}

// A sliceDecoder holds the runs and the history that carry from block to block.
type sliceDecoder struct {
	*decoder
	r                                   *bitReader
	recent                              history
	lastSources, sourceRun, selectorRun int
}

func (s *sliceDecoder) nextSources() int {
	if s.sourceRun > 0 {
		s.sourceRun--
		return s.lastSources
	}
	if symbol := s.sources.get(s.r); symbol == sourceRunSymbol {
		s.sourceRun = s.r.readChunked(sourceRunChunkBits) + shortestRun - 1
	} else {
		s.lastSources = symbol
	}
	return s.lastSources
}

func (s *sliceDecoder) nextSelector() int {
	if s.selectorRun > 0 {
		s.selectorRun--
		return int(s.recent.entries[0])
	}
	symbol := s.selectorSymbols.get(s.r)
	switch position := symbol - len(s.selectors); {
	case position < 0:
		s.recent.add(uint16(symbol))
		return symbol
	case position < s.historySize:
		index := s.recent.entries[position]
		s.recent.promote(position)
		return int(index)
	case position == s.historySize:
		run := s.selectorRuns.get(s.r)
		if run == longSelectorRun {
			run = s.r.readChunked(selectorRunChunkBits)
		}
		s.selectorRun = run + shortestRun - 1
		return int(s.recent.entries[0])
	}
	return s.r.fail()
}

func paint(picture *image.NRGBA, left, top int, e endpoint, s selector, alpha bool) {
	r, g, b := e.shades()
	for y := range min(blockSide, picture.Rect.Dy()-top) {
		for x := range min(blockSide, picture.Rect.Dx()-left) {
			pixel := picture.Pix[picture.PixOffset(left+x, top+y):][:4]
			shade := s.shade(y*blockSide + x)
			if alpha {
				pixel[3] = g[shade]
			} else {
				pixel[0], pixel[1], pixel[2], pixel[3] = r[shade], g[shade], b[shade], 255
			}
		}
	}
}
