package etc1s

import "slices"

const (
	// shadeStep is the distance between two shades in a block's vector.
	shadeStep = 32

	mostSamples       = 20480
	selectorEntryBits = 21

	// A small texture gets a small codebook, which would otherwise be most of its file.
	baseSelectors     = 256
	blocksPerSelector = 8
	mostSelectors     = 2700
)

// solidSelectors start every codebook, so solid blocks need not be sampled.
var solidSelectors = [...]selector{0x00000000, 0x55555555, 0xaaaaaaaa, 0xffffffff}

// shadeVector places each pixel among the shades, by tone.
func (p *palette) shadeVector(b *block) (v vector) {
	const scale = 8
	var slopes [3]int32
	for i := range slopes {
		slopes[i] = shadeStep << scale / max(int32(p.tones[i+1])-int32(p.tones[i]), 1)
	}
	t0, t1, t2, t3 := int32(p.tones[0]), int32(p.tones[1]), int32(p.tones[2]), int32(p.tones[3])
	// Where clipping makes two shades alike, pixels go to the outer one.
	t2 = min(t2, t3-1)
	for i, tone := range &b.tones {
		t := int32(tone)
		place := (min(t, t1)-t0)*slopes[0] + (min(max(t, t1), t2)-t1)*slopes[1] + max(t-t2, 0)*slopes[2]
		v[i] = int16(min(max(place>>scale, -shadeStep/2), 3*shadeStep+shadeStep/2) + shadeStep)
	}
	return v
}

func nearestSelector(v *vector) (s selector) {
	for i, place := range v {
		s |= selector(min(max((place-shadeStep/2)/shadeStep, 0), 3)) << (2 * i)
	}
	return s
}

// sampleSelectors draws a block from each stretch of blocks. A wrong shade costs
// the square of a block's contrast: once in its chance, and once in its weight.
func (e *encoder) sampleSelectors() []sample {
	palettes := e.metric.palettes(e.endpoints)
	contrastOf := func(number int) int64 {
		if e.surveyOf[number].is(solidFlag) {
			return 0
		}
		tones := &palettes[e.endpointOf[number]].tones
		return 1 + int64(tones[3]-tones[0])/3
	}
	var total int64
	for number := range e.surveyOf {
		total += contrastOf(number)
	}
	var samples []sample
	var stretch int64
	chosen, interval := 0, 1+total/mostSamples
	for number := range e.surveyOf {
		if contrast := contrastOf(number); contrast > 0 {
			if stretch += contrast; drawn(number, contrast, stretch) {
				chosen = number
			}
			if stretch >= interval {
				contrast = contrastOf(chosen)
				samples, stretch = append(samples, sample{weight: stretch * contrast, blocks: int32(stretch / contrast), key: int32(chosen)}), 0
			}
		}
	}
	e.eachRange(len(samples), 512, func(from, to int) {
		var b block
		for i := from; i < to; i++ {
			number := samples[i].key
			e.loadNumbered(&b, number)
			samples[i].vector = palettes[e.endpointOf[number]].shadeVector(&b)
		}
	})
	return samples
}

// clusterSelectors makes a first codebook, and estimates how often each entry will be used.
func (e *encoder) clusterSelectors() {
	samples := e.sampleSelectors()
	if len(samples) == 0 {
		samples = []sample{{weight: 1}}
	}
	price := e.bitPrice * shadeStep * shadeStep / e.metric.grayError
	limit := min(mostSelectors, baseSelectors+len(e.surveyOf)/blocksPerSelector)
	t := e.growTree(samples, limit, price, selectorEntryBits)
	entries, uses := slices.Clone(solidSelectors[:]), make([]int64, len(solidSelectors))
	const blocksPerSolid = 256 // a guess, as they were not sampled
	fill(uses, 1+int64(len(e.surveyOf))/blocksPerSolid)
	for _, leaf := range t.leaves {
		entries, uses = append(entries, nearestSelector(&leaf.center)), append(uses, max(leaf.blocks, 1))
	}
	places := make([]uint16, len(entries))
	for i := range places {
		places[i] = uint16(i)
	}
	e.selectors = compact(entries, uses, places)
	merged := make([]int64, len(e.selectors))
	for i, place := range places {
		merged[place] += uses[i]
	}
	e.selectorGuide = selectorGuide{t, places[len(solidSelectors):], merged}
}

// selectorGuide is what clustering knows that helps blocks to choose.
type selectorGuide struct {
	tree         *tree
	entryForLeaf []uint16
	expectedUses []int64
}

// shadeCosts holds what each shade costs each pixel, less the pixel's energy.
type shadeCosts [blockPixels][4]int32

func (c *shadeCosts) add(b *block, p *palette) {
	for i, pixel := range &b.colors {
		costs, twice := &c[i], pixel.plus(pixel)
		costs[0] += p.squares[0] - twice.dot(p.colors[0])
		costs[1] += p.squares[1] - twice.dot(p.colors[1])
		costs[2] += p.squares[2] - twice.dot(p.colors[2])
		costs[3] += p.squares[3] - twice.dot(p.colors[3])
	}
}

// best returns the selector of the least cost, and that cost.
func (c *shadeCosts) best() (s selector, cost int64) {
	for i := range c {
		costs := &c[i]
		least := min(int64(costs[0])<<2, int64(costs[1])<<2|1, int64(costs[2])<<2|2, int64(costs[3])<<2|3)
		s |= selector(least&3) << (2 * i)
		cost += least >> 2
	}
	return s, cost
}

// refitSelectors fits each entry to its blocks.
func (e *encoder) refitSelectors() {
	palettes := e.metric.palettes(e.endpoints)
	e.selectors = refit(&e.workers, e.selectors, e.selectorOf, func() func(selector, []int32) selector {
		var b block
		return func(_ selector, blocks []int32) selector {
			var costs shadeCosts
			for _, number := range blocks {
				e.loadNumbered(&b, number)
				costs.add(&b, &palettes[e.endpointOf[number]])
			}
			s, _ := costs.best()
			return s
		}
	})
}
