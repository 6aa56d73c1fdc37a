package etc1s

import (
	"math/bits"
	"slices"
)

const (
	neighborCount = 16

	// Estimates of what each way to name an entry costs.
	runRate      = 2 * bit
	repeatRate   = 4 * bit
	historyRate  = 4 * bit // the front of the history; later places cost more
	missRate     = bit / 2 // not being in the history
	firstUseBits = 16      // shared among an entry's uses

	// A search must stand to gain this much.
	historyMargin  = bit
	codebookMargin = 2 * bit
)

// selectorGraph links each entry of the codebook to those most like it.
type selectorGraph [][neighborCount]uint16

// unary spells each shade with as many set bits as its number, so that the
// bits in which two selectors differ count the steps between their shades.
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

func nearestCodes(codes []uint64, own int) (nearest [neighborCount]uint16) {
	var distances [neighborCount]int
	code, bound := codes[own], 64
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
				distances[at], nearest[at] = distances[at-1], nearest[at-1]
			}
			distances[at], nearest[at] = distance, uint16(part[0]+i)
			bound = distances[neighborCount-1]
		}
	}
	return nearest
}

// pairCosts holds what each two pixels cost, by their four bits of a selector.
type pairCosts [blockPixels / 2][16]int32

func (p *pairCosts) set(c *shadeCosts) {
	for i := range p {
		first := &c[2*i]
		for shade, second := range &c[2*i+1] {
			costs := (*[4]int32)(p[i][shade*4:])
			costs[0], costs[1], costs[2], costs[3] = first[0]+second, first[1]+second, first[2]+second, first[3]+second
		}
	}
}

func (p *pairCosts) of(s selector) int32 {
	return p[0][s&15] + p[1][s>>4&15] + p[2][s>>8&15] + p[3][s>>12&15] + p[4][s>>16&15] + p[5][s>>20&15] + p[6][s>>24&15] + p[7][s>>28]
}

// chooseSelectors gives each block the entry with the best trade of error against bits.
func (e *encoder) chooseSelectors() {
	shared := selectorChooser{encoder: e, palettes: e.metric.palettes(e.endpoints), graph: e.linkSelectors(e.selectors), entries: map[selector]uint16{}}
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
		c.band, c.recent = e.bands[i], newHistory(historySize)
		e.eachRun(c.band, e.selectorOf, c.choose, c.accept)
	})
}

// selectorChooser works through one band.
type selectorChooser struct {
	*encoder
	palettes    []palette
	graph       selectorGraph
	entries     map[selector]uint16
	rates       []int64
	leastRate   int64
	recentRates [historySize]int64

	band     band
	recent   history
	previous uint16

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

func (c *selectorChooser) choose(x, y, length int) uint16 {
	b := &c.block
	c.band.load(b, x, y)
	number := c.band.number(x, y)
	shades := &c.palettes[c.endpointOf[number]]
	var costs shadeCosts
	costs.add(b, shades)
	c.costs.set(&costs)
	ideal, least := costs.best()
	c.weight, c.price = int64(length)*bit, c.band.priceFor(least+b.energy)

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

func (c *selectorChooser) accept(entry uint16, length int) {
	c.previous = entry
	// This many uses bring any entry to the front.
	for range min(length, bits.Len(historySize)) {
		c.recent.use(entry)
	}
}

func (c *selectorChooser) searchHistory() pick {
	best, selectors := worstPick, c.selectors
	for position, entry := range (*[historySize]uint16)(c.recent.entries) {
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
	for best := c.bestOf(worstPick, starts[:]); ; from = uint16(best) {
		if best = c.bestOf(best, c.graph[from][:]); uint16(best) == from {
			return best
		}
	}
}
