package etc1s

import (
	"math/bits"
	"slices"
)

const (
	neighborCount = 12

	// These estimate what each way to name an entry costs.
	runRate    = 2 * bit
	repeatRate = 4 * bit
	// historyRate is that of the front of the history. Later places cost more.
	historyRate = 4 * bit
	// missRate is what an entry pays for not being in the history.
	missRate = bit / 2
	// firstUseBits is shared among all the uses of an entry.
	firstUseBits = 16

	// A search must stand to gain this much.
	historyMargin  = bit
	codebookMargin = 5 * bit
)

// selectorGraph links each entry of the codebook to those most like it.
type selectorGraph [][neighborCount]uint16

// unary spells each shade with as many set bits as its number, so that the bits in which two selectors differ count
// the steps between their shades.
func (s selector) unary() uint64 {
	low, high := uint64(s)&0x55555555, uint64(s)>>1&0x55555555
	return (low | high) | high<<1 | (low&high)<<32
}

func (w *workers) linkSelectors(selectors []selector) selectorGraph {
	codes := make([]uint64, len(selectors))
	for i, s := range selectors {
		codes[i] = s.unary()
	}
	graph := make(selectorGraph, len(selectors))
	w.eachRange(len(selectors), 64, func(from, to int) {
		for i := from; i < to; i++ {
			graph[i] = nearestCodes(codes, i)
		}
	})
	return graph
}

// nearestCodes returns the positions of the codes that differ from one in the fewest bits, the nearest first.
func nearestCodes(codes []uint64, own int) (nearest [neighborCount]uint16) {
	var distances [neighborCount]int
	code := codes[own]
	bound := 64
	fill(distances[:], bound)
	// Starting among the entry's relatives in the tree tightens the bound early.
	start := max(own-neighborCount, 0)
	for _, part := range [...][2]int{{start, len(codes)}, {0, start}} {
		for i, other := range codes[part[0]:part[1]] {
			distance := bits.OnesCount64(code ^ other)
			if distance >= bound || distance == 0 {
				continue
			}
			at := neighborCount - 1
			for ; at > 0 && distances[at-1] > distance; at-- {
				distances[at] = distances[at-1]
				nearest[at] = nearest[at-1]
			}
			distances[at] = distance
			nearest[at] = uint16(part[0] + i)
			bound = distances[neighborCount-1]
		}
	}
	return nearest
}

// pairCosts holds what each two pixels cost, by their four bits of a selector.
type pairCosts [blockPixels / 2][16]int32

func (p *pairCosts) setPortable(c *shadeCosts) {
	for i := range p {
		first := &c[2*i]
		for shade, second := range &c[2*i+1] {
			costs := (*[4]int32)(p[i][shade*4:])
			costs[0] = first[0] + second
			costs[1] = first[1] + second
			costs[2] = first[2] + second
			costs[3] = first[3] + second
		}
	}
}

func (p *pairCosts) of(s selector) int32 {
	return p[0][s&15] + p[1][s>>4&15] + p[2][s>>8&15] + p[3][s>>12&15] +
		p[4][s>>16&15] + p[5][s>>20&15] + p[6][s>>24&15] + p[7][s>>28]
}

// chooseSelectors gives each block the entry with the best trade of error against bits.
func (e *encoder) chooseSelectors() {
	shared := selectorChooser{
		encoder:  e,
		palettes: e.metric.palettes(e.endpoints),
		graph:    e.linkSelectors(e.selectors),
		entries:  map[selector]uint16{},
	}
	var total int64
	for _, uses := range e.selectorGuide.expectedUses {
		total += uses
	}
	for i, uses := range e.selectorGuide.expectedUses {
		shared.rates = append(shared.rates, log2(total)-log2(uses)+missRate+firstUseBits*bit/uses)
		shared.entries[e.selectors[i]] = uint16(i)
	}
	shared.leastRate = slices.Min(shared.rates)
	for position := range shared.recentRates {
		shared.recentRates[position] = historyRate + log2(int64(position)+1)*3/5
	}
	e.each(len(e.bands), func(i int) {
		c := shared
		c.band = e.bands[i]
		c.recent = newHistory(historySize)
		e.eachRun(c.band, e.selectorOf, c.choose, c.accept)
	})
}

// A selectorChooser works through one band. Its first fields are the same for all bands, and are only read.
type selectorChooser struct {
	*encoder
	palettes []palette
	graph    selectorGraph
	entries  map[selector]uint16
	// rates has that of naming each entry by its own symbol, and recentRates that of each place in the history.
	rates       []int64
	leastRate   int64
	recentRates [historySize]int64

	band     band
	recent   history
	previous uint16

	// These describe the run that is being chosen for. weight multiplies a cost, and price a rate.
	block         block
	costs         pairCosts
	weight, price int64
}

// A pick is a score with its entry in the low 16 bits, so that the least pick is the best.
type pick int64

const worstPick pick = 1 << 62

func (c *selectorChooser) pick(entry uint16, cost int32, rate int64) pick {
	return pick((int64(cost)*c.weight+rate*c.price)<<16 | int64(entry))
}

// bestOf returns the best of some entries, each coded by its own symbol.
func (c *selectorChooser) bestOf(best pick, entries []uint16) pick {
	selectors, rates := c.selectors, c.rates
	for _, entry := range entries {
		best = min(best, c.pick(entry, c.costs.of(selectors[entry]), rates[entry]))
	}
	return best
}

// choose returns the entry for a run of equal blocks.
func (c *selectorChooser) choose(x, y, length int) uint16 {
	b := &c.block
	c.band.load(b, x, y)
	number := c.band.number(x, y)
	shades := &c.palettes[c.endpointOf[number]]
	var costs shadeCosts
	costs.add(b, shades)
	c.costs.set(&costs)
	ideal, least := costs.best()
	c.weight = int64(length) * bit
	c.price = c.band.priceFor(least + b.energy)

	// Repeats move an entry to the front of the history, where they become a run.
	rate := int64(repeatRate)
	if c.previous == c.recent.entries[0] {
		rate = runRate
	}
	best := c.pick(c.previous, c.costs.of(c.selectors[c.previous]), rate)
	// A search is skipped where not even the ideal selector could win it.
	if best > c.pick(0, int32(least), c.recentRates[0]+historyMargin) {
		best = min(best, c.searchHistory())
	}
	if best > c.pick(0, int32(least), c.leastRate+codebookMargin) {
		best = min(best, c.searchCodebook(ideal, shades))
	}
	return uint16(best)
}

// accept keeps the history as the writer will have it.
func (c *selectorChooser) accept(entry uint16, length int) {
	c.previous = entry
	// This many uses bring any entry to the front.
	for range min(length, bits.Len(historySize)) {
		c.recent.use(entry)
	}
}

func (c *selectorChooser) searchHistory() pick {
	best := worstPick
	selectors := c.selectors
	// Entries move to the front as they are used. Those further back seldom win, and the codebook has them too.
	for position, entry := range (*[historySize / 4]uint16)(c.recent.entries) {
		best = min(best, c.pick(entry, c.costs.of(selectors[entry]), c.recentRates[position]))
	}
	return best
}

// searchCodebook walks the graph from a good guess until no neighbour is better.
func (c *selectorChooser) searchCodebook(ideal selector, shades *palette) pick {
	from, exact := c.entries[ideal]
	if !exact {
		v := shades.shadeVector(&c.block)
		from = c.selectorGuide.entryForLeaf[c.selectorGuide.tree.leafFor(&v)]
	}
	starts := [len(solidSelectors) + 1]uint16{0, 1, 2, 3, from}
	best := c.bestOf(worstPick, starts[:])
	for {
		best = c.bestOf(best, c.graph[from][:])
		if uint16(best) == from {
			return best
		}
		from = uint16(best)
	}
}
