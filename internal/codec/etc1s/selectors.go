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

// nearestSelector rounds each place of a shade vector to a shade.
func nearestSelector(v *vector) (s selector) {
	for i, place := range v {
		s |= selector(min(max((place-shadeStep/2)/shadeStep, 0), 3)) << (2 * i)
	}
	return s
}

// drawByContrast draws one block from each stretch of blocks, and returns samples that have no vectors yet. A wrong
// shade costs the square of a block's contrast, which counts once in its chance and once in its weight.
func drawByContrast(blocks int, contrastOf func(number int) int64) (samples []sample) {
	var total int64
	for number := range blocks {
		total += contrastOf(number)
	}
	interval := 1 + total/mostSamples
	var stretch int64
	var chosen int
	for number := range blocks {
		contrast := contrastOf(number)
		if contrast == 0 {
			continue
		}
		stretch += contrast
		if drawn(number, contrast, stretch) {
			chosen = number
		}
		if stretch >= interval {
			own := contrastOf(chosen)
			samples = append(samples, sample{weight: stretch * own, blocks: int32(stretch / own), key: int32(chosen)})
			stretch = 0
		}
	}
	return samples
}

// sampleSelectors returns the shade vectors of a sample of the blocks that are not solid.
func (e *encoder) sampleSelectors() []sample {
	palettes := e.metric.palettes(e.endpoints)
	contrastOf := func(number int) int64 {
		if e.surveyOf[number].is(solidFlag) {
			return 0
		}
		tones := &palettes[e.endpointOf[number]].tones
		return 1 + int64(tones[3]-tones[0])/3
	}
	samples := drawByContrast(len(e.surveyOf), contrastOf)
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
	entries := slices.Clone(solidSelectors[:])
	uses := make([]int64, len(solidSelectors))
	const blocksPerSolid = 256 // This is a guess, as solid blocks were not sampled.
	fill(uses, 1+int64(len(e.surveyOf))/blocksPerSolid)
	for _, leaf := range t.leaves {
		entries = append(entries, nearestSelector(&leaf.center))
		uses = append(uses, max(leaf.blocks, 1))
	}
	// Two leaves may round to one selector, so places follows each to its entry in the compacted codebook.
	places := make([]uint16, len(entries))
	for i := range places {
		places[i] = uint16(i)
	}
	e.selectors = compact(entries, uses, places)
	merged := make([]int64, len(e.selectors))
	for i, place := range places {
		merged[place] += uses[i]
	}
	e.selectorGuide = selectorGuide{tree: t, entryForLeaf: places[len(solidSelectors):], expectedUses: merged}
}

// selectorGuide is what clustering knows that helps blocks to choose.
type selectorGuide struct {
	tree         *tree
	entryForLeaf []uint16
	expectedUses []int64
}

// shadeCosts holds what each shade costs each pixel, less the pixel's energy.
type shadeCosts [blockPixels][4]int32

func (c *shadeCosts) addPortable(b *block, p *palette) {
	for i, pixel := range &b.colors {
		costs := &c[i]
		twice := pixel.plus(pixel)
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
		// The shade rides in the low two bits, so that finding the least takes no branch.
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
