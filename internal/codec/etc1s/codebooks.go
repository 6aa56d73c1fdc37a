package etc1s

import "slices"

// Each entry of the endpoint codebook is coded as its difference from the one before. The first starts from this.
var endpointBeforeFirst = endpoint{r: 16, g: 16, b: 16}

// An endpoint codebook has three Huffman tables for colour, then this one.
const tableModel = 3

// colorModel picks the Huffman table for a channel from its previous value: up to 9, up to 21, or more.
func colorModel(previous uint8) int { return (int(previous) + 2) / 12 }

func writeEndpoints(endpoints []endpoint) []byte {
	gray := !slices.ContainsFunc(endpoints, func(e endpoint) bool { return e.r != e.g || e.r != e.b })
	var models [tableModel + 1]*huffmanEncoder
	for i := range models {
		models[i] = newHuffmanEncoder(channelValues)
	}
	var w bitWriter
	putChannel := func(previous, value uint8) {
		models[colorModel(previous)].put(&w, int((value-previous)%channelValues))
	}
	putAll := func() {
		previous := endpointBeforeFirst
		for _, e := range endpoints {
			models[tableModel].put(&w, int((e.table-previous.table)%tableCount))
			putChannel(previous.r, e.r)
			if !gray {
				putChannel(previous.g, e.g)
				putChannel(previous.b, e.b)
			}
			previous = e
		}
	}
	putAll() // The models have no codes yet, so this only counts.
	for _, model := range models {
		model.writeTable(&w)
	}
	w.writeFlag(gray)
	putAll()
	return w.finish()
}

func readEndpoints(r *bitReader, count int) []endpoint {
	var models [tableModel + 1]*huffmanDecoder
	for i := range models {
		models[i] = readHuffmanTable(r)
	}
	gray := r.read(1) == 1
	getChannel := func(previous uint8) uint8 {
		return (previous + uint8(models[colorModel(previous)].get(r))) % channelValues
	}
	endpoints := make([]endpoint, count)
	e := endpointBeforeFirst
	for i := range endpoints {
		e.table = (e.table + uint8(models[tableModel].get(r))) % tableCount
		e.r = getChannel(e.r)
		if gray {
			e.g, e.b = e.r, e.r
		} else {
			e.g = getChannel(e.g)
			e.b = getChannel(e.b)
		}
		endpoints[i] = e
	}
	return endpoints
}

const (
	reservedSelectorBits = 2
	selectorRowBits      = 8
)

// writeSelectors returns the shorter of the codebook's two forms.
func writeSelectors(selectors []selector) []byte {
	raw := writeSelectorsAs(selectors, true)
	coded := writeSelectorsAs(selectors, false)
	if len(raw) <= len(coded) {
		return raw
	}
	return coded
}

// writeSelectorsAs writes each row of a selector raw, or else Huffman codes its difference from the selector before.
func writeSelectorsAs(selectors []selector, raw bool) []byte {
	model := newHuffmanEncoder(1 << selectorRowBits)
	putAll := func(w *bitWriter) {
		for i, s := range selectors {
			for shift := 0; shift < blockSide*selectorRowBits; shift += selectorRowBits {
				if raw || i == 0 {
					w.write(int(uint8(s>>shift)), selectorRowBits)
				} else {
					model.put(w, int(uint8((s^selectors[i-1])>>shift)))
				}
			}
		}
	}
	var w bitWriter
	w.write(0, reservedSelectorBits)
	w.writeFlag(raw)
	if !raw {
		putAll(&bitWriter{}) // This only counts.
		model.writeTable(&w)
	}
	putAll(&w)
	return w.finish()
}

func readSelectors(r *bitReader, count int) []selector {
	if r.read(reservedSelectorBits) != 0 {
		r.fail()
	}
	var model *huffmanDecoder
	raw := r.read(1) == 1
	if !raw {
		model = readHuffmanTable(r)
	}
	selectors := make([]selector, count)
	for i := range selectors {
		for shift := 0; shift < blockSide*selectorRowBits; shift += selectorRowBits {
			if raw || i == 0 {
				selectors[i] |= selector(r.read(selectorRowBits)) << shift
			} else {
				selectors[i] |= selector(uint8(model.get(r))^uint8(selectors[i-1]>>shift)) << shift
			}
		}
	}
	return selectors
}
