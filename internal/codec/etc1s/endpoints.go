package etc1s

import (
	"cmp"
	"slices"
)

const (
	mostEndpoints     = 2400
	endpointEntryBits = 8

	// Estimates of what each way to name an entry costs.
	leftRate      = 5 * bit / 4
	aboveRate     = 13 * bit / 8
	aboveLeftRate = 11 * bit / 4
	deltaRate     = 5 * bit     // the shortest delta; longer ones cost more
	scatterRate   = 2 * bit     // the longest delta, beyond a plain index
	reuseRate     = 5 * bit / 2 // what a later neighbour saves by copying

	deltasTried = 2
)

// clusterEndpoints makes a first codebook from the endpoints of the survey.
func (e *encoder) clusterEndpoints() {
	counts := make([]int32, endpointKeys)
	distinct := 0
	for _, s := range e.surveyOf {
		if counts[s.key()]++; counts[s.key()] == 1 {
			distinct++
		}
	}
	samples := make([]sample, 0, distinct)
	for key, count := range counts {
		if count > 0 {
			var p palette
			e.metric.shade(&p, endpointWithKey(key))
			samples = append(samples, sample{p.vector(), int64(count), count, int32(key)})
		}
	}
	t := e.growTree(samples, mostEndpoints, e.bitPrice, endpointEntryBits)
	entryForKey := counts // no longer needed, and large
	for i, leaf := range t.leaves {
		commonest := slices.MaxFunc(leaf.samples, func(a, b sample) int { return cmp.Compare(a.blocks, b.blocks) })
		e.endpoints = append(e.endpoints, endpointWithKey(int(commonest.key)))
		for _, s := range leaf.samples {
			entryForKey[s.key] = int32(i)
		}
	}
	for number, s := range e.surveyOf {
		e.endpointOf[number] = uint16(entryForKey[s.key()])
	}
}

// vector scales the shades so that squared distance is about the error of a
// block. The outer shades count for less, as fewer pixels take them.
func (p *palette) vector() (v vector) {
	for shade, quarters := range [4]int32{5, 10, 10, 5} {
		c := p.colors[shade]
		for i, value := range [...]int32{c.r, c.g, c.b, c.luma} {
			v[shade*4+i] = int16(value * quarters / 4)
		}
	}
	return v
}

// refitEndpoints fits each entry to its blocks, as if every pixel could take its best shade.
func (e *encoder) refitEndpoints() {
	e.endpoints = refit(&e.workers, e.endpoints, e.endpointOf, func() func(endpoint, []int32) endpoint {
		var b block
		var p profile
		f := fit{metric: e.metric, costOf: p.cost}
		return func(current endpoint, blocks []int32) endpoint {
			p.reset()
			for _, number := range blocks {
				e.loadNumbered(&b, number)
				p.add(&b)
			}
			p.finish()
			f.restart()
			f.try(current)
			f.trySpans(&p, shadePairs)
			f.descend(moves)
			return f.best
		}
	})
}

// refitEndpointsToSelectors fits each entry to the shades that its pixels were given.
func (e *encoder) refitEndpointsToSelectors() {
	e.endpoints = refit(&e.workers, e.endpoints, e.endpointOf, func() func(endpoint, []int32) endpoint {
		var b block
		var masses [4]mass
		f := fit{metric: e.metric, costOf: func(p *palette) (cost int64) {
			for shade, m := range &masses {
				cost += p.cost(shade, m)
			}
			return cost
		}}
		return func(current endpoint, blocks []int32) endpoint {
			masses = [4]mass{}
			for _, number := range blocks {
				e.loadNumbered(&b, number)
				s := e.selectors[e.selectorOf[number]]
				for i, c := range &b.colors {
					masses[s.shade(i)] = masses[s.shade(i)].plus(mass{c, 1})
				}
			}
			f.restart()
			f.try(current)
			f.descend(moves)
			return f.best
		}
	})
}

// chooseEndpoints gives each block the entry with the best trade of error against bits.
func (e *encoder) chooseEndpoints() {
	palettes, before := e.metric.palettes(e.endpoints), slices.Clone(e.endpointOf)
	count := len(e.endpoints)
	deltaRates := make([]int64, count)
	for distance := range deltaRates {
		deltaRates[distance] = min(deltaRate+log2(int64(distance)+1)*6/5, log2(int64(count))+scatterRate)
	}
	e.each(len(e.bands), func(i int) {
		c := endpointChooser{encoder: e, band: e.bands[i], palettes: palettes, before: before, deltaRates: deltaRates, triedAt: make([]int32, count)}
		e.eachRun(c.band, e.endpointOf, c.choose, func(entry uint16, _ int) { c.previous = int(entry) })
	})
}

// endpointChooser works through one band.
type endpointChooser struct {
	*encoder
	band       band
	palettes   []palette
	before     []uint16 // stands in for choices that are yet to come, or that other jobs make
	deltaRates []int64

	previous   int // the entry that a delta starts from
	block      block
	profile    profile
	visit      int32
	triedAt    []int32
	candidates []candidate
}

type candidate struct {
	entry      int
	cost, rate int64
}

const noEntry = -1

// entryAt returns the best guess at the choice for a block.
func (c *endpointChooser) entryAt(x, y int) int {
	if x < 0 || x >= c.band.columns || y < 0 || y >= c.band.rows {
		return noEntry
	}
	number := c.band.number(x, y)
	if y < c.band.top || y >= c.band.bottom {
		return int(c.before[number])
	}
	return int(c.endpointOf[number])
}

// consider adds an entry once, so the cheapest way to code it must come first.
func (c *endpointChooser) consider(entry int, rate int64) {
	if entry != noEntry && c.triedAt[entry] != c.visit {
		c.triedAt[entry] = c.visit
		c.candidates = append(c.candidates, candidate{entry, c.profile.cost(&c.palettes[entry]), rate})
	}
}

func (c *endpointChooser) considerDelta(entry int) {
	if entry >= 0 && entry < len(c.palettes) {
		c.consider(entry, c.deltaRates[max(entry-c.previous, c.previous-entry)])
	}
}

func (c *endpointChooser) choose(x, y, length int) uint16 {
	number := c.band.number(x, y)
	own, left, above := c.entryAt(x, y), c.entryAt(x-1, y), c.entryAt(x, y-1)
	if (own == left || own == above) && c.endpoints[own].key() == c.surveyOf[number].key() {
		// The block's own endpoint is to be had for few bits.
		return uint16(own)
	}
	b := &c.block
	c.band.load(b, x, y)
	c.profile.set(b)
	c.visit++
	c.candidates = c.candidates[:0]
	right, below := c.entryAt(x+length, y), c.entryAt(x, y+1)
	c.consider(left, leftRate)
	c.consider(above, aboveRate)
	c.consider(c.entryAt(x-1, y-1), aboveLeftRate)
	c.considerDelta(own)
	c.considerDelta(right)
	c.considerDelta(below)
	for step := 1; step <= deltasTried; step++ {
		c.considerDelta(c.previous + step)
		c.considerDelta(c.previous - step)
	}

	least := c.candidates[0].cost
	for _, option := range c.candidates {
		least = min(least, option.cost)
	}
	price, bestScore := c.band.priceFor(least+b.energy), int64(1<<62)
	for _, option := range c.candidates {
		// A neighbour that is yet to be coded may then copy this block.
		if option.entry == right {
			option.rate -= reuseRate
		}
		if option.entry == below {
			option.rate -= reuseRate
		}
		if score := option.cost*int64(length)*bit + option.rate*price; score < bestScore {
			own, bestScore = option.entry, score
		}
	}
	return uint16(own)
}
