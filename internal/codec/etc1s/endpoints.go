package etc1s

import (
	"cmp"
	"slices"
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
	t := e.growTree(samples, int(2400), splitPrice{e.bitPrice * 20, e.bitPrice * 20 / 100})
	e.entryForKey = make([]uint16, endpointKeys)
	for i, leaf := range t.leaves {
		commonest := slices.MaxFunc(leaf.samples, func(a, b sample) int { return cmp.Compare(a.blocks, b.blocks) })
		e.endpoints = append(e.endpoints, endpointWithKey(int(commonest.key)))
		for _, s := range leaf.samples {
			e.entryForKey[s.key] = uint16(i)
		}
	}
	for number, s := range e.surveyOf {
		e.endpointOf[number] = e.entryForKey[s.key()]
	}
}

// vector scales the shades so that squared distance is about the error of a
// block. The outer shades count for less, as fewer pixels take them.
func (p *palette) vector() (v vector) {
	for shade, quarters := range [4]int32{int32(5), 10, 10, int32(5)} {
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
				e.load(&b, int(number))
				p.add(&b)
			}
			p.finish()
			f.restart()
			f.try(current)
			f.trySpans(&p, shadePairs)
			f.descend(moves)
			return f.best
		}
	}, e.entryForKey)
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
				e.load(&b, int(number))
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
		deltaRates[distance] = min(60+log2(int64(distance)+1)*12/10, log2(int64(count))+32)
	}
	e.each(len(e.bands), func(i int) {
		c := endpointChooser{encoder: e, band: e.bands[i], palettes: palettes, before: before, deltaRates: deltaRates, triedAt: make([]int32, count)}
		e.eachRun(c.band, c.choose)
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
	number := c.band.first + y*c.band.columns + x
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

func (c *endpointChooser) choose(b *block, x, y, length int) {
	c.profile.set(b)
	c.visit++
	c.candidates = c.candidates[:0]
	number := c.band.first + y*c.band.columns + x
	own, right, below := c.entryAt(x, y), c.entryAt(x+length, y), c.entryAt(x, y+1)
	c.consider(c.entryAt(x-1, y), 20)
	c.consider(c.entryAt(x, y-1), 26)
	c.consider(c.entryAt(x-1, y-1), 44)
	c.considerDelta(own)
	c.considerDelta(right)
	c.considerDelta(below)
	for step := 1; step <= int(2); step++ {
		c.considerDelta(c.previous + step)
		c.considerDelta(c.previous - step)
	}
	for step := 1; step <= int(1); step++ {
		c.considerDelta(own + step)
		c.considerDelta(own - step)
	}
	ideal := endpointWithKey(c.surveyOf[number].key())
	for _, m := range moves[:10] {
		c.considerDelta(int(c.entryForKey[ideal.moved(m).key()]))
	}

	least := c.candidates[0].cost
	for _, option := range c.candidates {
		least = min(least, option.cost)
	}
	price, bestScore := c.band.priceFor(least+b.energy)*100/100, int64(1<<62)
	for _, option := range c.candidates {
		// A neighbour that is yet to be coded may then copy this block.
		if option.entry == right {
			option.rate -= 40
		}
		if option.entry == below {
			option.rate -= 40
		}
		if score := option.cost*int64(length)*bit + option.rate*price; score < bestScore {
			c.previous, bestScore = option.entry, score
		}
	}
	fill(c.endpointOf[number:][:length], uint16(c.previous))
}
