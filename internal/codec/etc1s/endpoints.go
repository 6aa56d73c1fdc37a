package etc1s

import (
	"cmp"
	"slices"
)

const (
	mostEndpoints     = 2400
	endpointEntryBits = 8

	// These estimate what each way to name an entry costs.
	leftRate      = 5 * bit / 4
	aboveRate     = 13 * bit / 8
	aboveLeftRate = 11 * bit / 4
	// deltaRate is that of the shortest delta. Longer ones cost more, up to scatterRate beyond a plain index.
	deltaRate   = 5 * bit
	scatterRate = 2 * bit
	// reuseRate is what a later neighbour saves by copying a block's entry.
	reuseRate = 5 * bit / 2

	// deltasTried is how many entries on either side of the previous one a block considers.
	deltasTried = 1
)

// clusterEndpoints makes a first codebook from the endpoints of the survey.
func (e *encoder) clusterEndpoints() {
	counts := make([]int32, endpointKeys)
	distinct := 0
	for _, s := range e.surveyOf {
		counts[s.key()]++
		if counts[s.key()] == 1 {
			distinct++
		}
	}
	samples := make([]sample, 0, distinct)
	for key, count := range counts {
		if count > 0 {
			var p palette
			e.metric.shade(&p, endpointWithKey(key))
			samples = append(samples, sample{vector: p.vector(), weight: int64(count), blocks: count, key: int32(key)})
		}
	}
	t := e.growTree(samples, mostEndpoints, e.bitPrice, endpointEntryBits)
	entryForKey := counts // The counts are no longer needed, and their room is large.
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

// vector scales the shades so that squared distance is about the error of a block. The outer shades count for less, as
// fewer pixels take them.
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
			start, allowed := f.startFor(p.total, current)
			f.try(start)
			f.trySpans(&p, shadePairs)
			f.descend(allowed)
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
					masses[s.shade(i)] = masses[s.shade(i)].plus(mass{sum: c, count: 1})
				}
			}
			f.restart()
			start, allowed := f.startFor(masses[0].plus(masses[1]).plus(masses[2]).plus(masses[3]), current)
			f.try(start)
			f.descend(allowed)
			return f.best
		}
	})
}

// chooseEndpoints gives each block the entry with the best trade of error against bits.
func (e *encoder) chooseEndpoints() {
	palettes := e.metric.palettes(e.endpoints)
	before := slices.Clone(e.endpointOf)
	count := len(e.endpoints)
	deltaRates := make([]int64, count)
	for distance := range deltaRates {
		deltaRates[distance] = min(deltaRate+log2(int64(distance)+1)*6/5, log2(int64(count))+scatterRate)
	}
	e.each(len(e.bands), func(i int) {
		c := endpointChooser{
			encoder:    e,
			band:       e.bands[i],
			palettes:   palettes,
			before:     before,
			deltaRates: deltaRates,
			triedAt:    make([]int32, count),
		}
		e.eachRun(c.band, e.endpointOf, c.choose, func(entry uint16, _ int) { c.previous = int(entry) })
	})
}

// An endpointChooser works through one band.
type endpointChooser struct {
	*encoder
	band     band
	palettes []palette
	// before has the earlier choices. They stand in for those outside the band, which other jobs are changing.
	before []uint16
	// deltaRates is indexed by the distance between two entries.
	deltaRates []int64

	// previous is the entry that a delta starts from.
	previous int
	block    block
	profile  profile
	// visit numbers the blocks, and triedAt has the last visit that considered each entry.
	visit   int32
	triedAt []int32
	options []option
}

// An option is an entry that a block could take, with its cost in error and its rate in bits.
type option struct {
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
		c.options = append(c.options, option{entry: entry, cost: c.profile.cost(&c.palettes[entry]), rate: rate})
	}
}

func (c *endpointChooser) considerDelta(entry int) {
	if entry >= 0 && entry < len(c.palettes) {
		c.consider(entry, c.deltaRates[max(entry-c.previous, c.previous-entry)])
	}
}

// choose returns the entry for a run of equal blocks.
func (c *endpointChooser) choose(x, y, length int) uint16 {
	number := c.band.number(x, y)
	own, left, above := c.entryAt(x, y), c.entryAt(x-1, y), c.entryAt(x, y-1)
	if (own == left || own == above) && c.endpoints[own].key() == c.surveyOf[number].key() {
		// The block's own endpoint is to be had for few bits.
		return uint16(own)
	}
	c.band.load(&c.block, x, y)
	c.profile.set(&c.block)
	c.visit++
	c.options = c.options[:0]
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
	return uint16(c.bestOption(length, right, below))
}

// bestOption weighs error against bits. right and below are the likely entries of the neighbours that are yet to be
// coded, which may then copy this block's.
func (c *endpointChooser) bestOption(length, right, below int) (entry int) {
	least := c.options[0].cost
	for _, o := range c.options {
		least = min(least, o.cost)
	}
	price := c.band.priceFor(least + c.block.energy)
	bestScore := int64(1 << 62)
	for _, o := range c.options {
		if o.entry == right {
			o.rate -= reuseRate
		}
		if o.entry == below {
			o.rate -= reuseRate
		}
		if score := o.cost*int64(length)*bit + o.rate*price; score < bestScore {
			entry = o.entry
			bestScore = score
		}
	}
	return entry
}
