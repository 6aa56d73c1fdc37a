package etc1s

import "math/bits"

// A profile orders pixels by tone, so that trying an endpoint on them takes the same few steps however many they are.
// Fill it with reset, any number of adds, and finish.
type profile struct {
	// bins has the pixels of each tone until finish, which leaves them all empty again.
	bins [256]mass
	// occupied has a bit for each tone that some pixel has, and ranks counts those bits before each of its words.
	occupied [4]uint64
	ranks    [4]int
	// darkest[n] sums the pixels of the n darkest occupied tones.
	darkest [257]mass
	total   mass

	lowest, highest int32
}

// add collects pixels for the next call of finish.
func (p *profile) add(b *block) {
	for i, tone := range &b.tones {
		p.bins[tone] = p.bins[tone].plus(mass{sum: b.colors[i], count: 1})
		p.occupied[tone/64] |= 1 << (tone % 64)
	}
}

func (p *profile) reset() { p.occupied = [4]uint64{} }

func (p *profile) finish() {
	var total mass
	var rank, tone int
	for i, word := range p.occupied {
		p.ranks[i] = rank
		if rank == 0 {
			p.lowest = int32(i*64 + bits.TrailingZeros64(word))
		}
		for ; word != 0; word &= word - 1 {
			tone = i*64 + bits.TrailingZeros64(word)
			total = total.plus(p.bins[uint8(tone)])
			p.bins[uint8(tone)] = mass{}
			rank++
			p.darkest[rank] = total
		}
	}
	p.total = total
	p.highest = int32(tone)
}

func (p *profile) set(b *block) {
	p.reset()
	p.add(b)
	p.finish()
}

// nearerFirst sums the pixels that are nearer to the first of two ascending tones.
func (p *profile) nearerFirst(first, second uint8) *mass {
	middle := uint8((uint(first) + uint(second)) / 2)
	return &p.darkest[p.ranks[middle/64]+bits.OnesCount64(p.occupied[middle/64]<<(63-middle%64))]
}

// cost is that of giving each pixel the shade that is nearest in tone.
func (p *profile) cost(shades *palette) int64 {
	t := &shades.tones
	upTo0 := p.nearerFirst(t[0], t[1])
	upTo1 := p.nearerFirst(t[1], t[2])
	upTo2 := p.nearerFirst(t[2], t[3])
	return shades.splitCost(upTo0, upTo1, upTo2, &p.total)
}

// splitCostPortable takes the pixels that have at most the first shade, at most the second, and so on.
func (p *palette) splitCostPortable(upTo0, upTo1, upTo2, all *mass) int64 {
	return p.cost(0, *upTo0) +
		p.cost(1, upTo1.minus(*upTo0)) +
		p.cost(2, upTo2.minus(*upTo1)) +
		p.cost(3, all.minus(*upTo2))
}

// A fit is a search for the endpoint of the least cost.
type fit struct {
	metric *metric
	costOf func(*palette) int64

	best endpoint
	cost int64
	// shades is room for the palette of the endpoint that is being tried.
	shades palette
}

func (f *fit) restart() { f.cost = 1 << 62 }

// try reports whether an endpoint is the best so far.
func (f *fit) try(e endpoint) bool {
	f.metric.shade(&f.shades, e)
	cost := f.costOf(&f.shades)
	if cost >= f.cost {
		return false
	}
	f.best = e
	f.cost = cost
	return true
}

// A move leads from an endpoint to a near one.
type move struct{ r, g, b, table int8 }

// These are how many of moves, from the first, are the simplest, and keep the hue.
const (
	simpleMoves = 4
	grayMoves   = 8
)

var moves = []move{
	{1, 1, 1, 0}, {-1, -1, -1, 0}, {0, 0, 0, 1}, {0, 0, 0, -1},
	{1, 1, 1, 1}, {-1, -1, -1, -1}, {1, 1, 1, -1}, {-1, -1, -1, 1},
	{1, 0, 0, 0}, {-1, 0, 0, 0}, {0, 1, 0, 0}, {0, -1, 0, 0}, {0, 0, 1, 0}, {0, 0, -1, 0},
	{1, 1, 0, 0}, {-1, -1, 0, 0}, {0, 1, 1, 0}, {0, -1, -1, 0}, {1, 0, 1, 0}, {-1, 0, -1, 0},
}

// moved stops at the ends of each range.
func (e endpoint) moved(m move) endpoint {
	step := func(value uint8, by int8, limit int) uint8 { return uint8(min(max(int(value)+int(by), 0), limit-1)) }
	return endpoint{
		r:     step(e.r, m.r, channelValues),
		g:     step(e.g, m.g, channelValues),
		b:     step(e.b, m.b, channelValues),
		table: step(e.table, m.table, tableCount),
	}
}

// descend takes the moves in turn, each for as long as it lowers the cost, until a whole round brings nothing.
func (f *fit) descend(moves []move) {
	untried := len(moves)
	for i := 0; untried > 0; i = (i + 1) % len(moves) {
		for next := f.best.moved(moves[i]); next != f.best && f.try(next); next = f.best.moved(moves[i]) {
			untried = len(moves)
		}
		untried--
	}
}

// shadePairs are the ways to put two shades at the ends of a range of tones.
var shadePairs = [][2]int{{0, 3}, {1, 2}, {0, 2}, {1, 3}, {0, 1}, {2, 3}}

// trySpans tries, for each pair of shades, the endpoint that spans the profile's tones with it.
func (f *fit) trySpans(p *profile, pairs [][2]int) {
	mean, tone := f.mean(p)
	for _, pair := range pairs {
		width := func(table int) int32 { return modifiers[table][pair[1]] - modifiers[table][pair[0]] }
		table := 0
		for table < tableCount-1 && width(table)+width(table+1) < 2*(p.highest-p.lowest) {
			table++
		}
		baseTone := (p.lowest + p.highest - modifiers[table][pair[0]] - modifiers[table][pair[1]]) / 2
		f.try(nearestEndpoint(mean, baseTone-tone, table))
	}
}

// trySingleShades tries every way to meet the mean with one shade, which reaches colours between those of five bits.
func (f *fit) trySingleShades(p *profile) {
	mean, _ := f.mean(p)
	for table := range modifiers {
		for _, modifier := range modifiers[table] {
			f.try(nearestEndpoint(mean, -modifier, table))
		}
	}
}

// mean returns the mean color of a profile's pixels, and its tone.
func (f *fit) mean(p *profile) (color, int32) {
	count := p.total.count
	average := func(sum int32) uint8 { return uint8((sum + count/2) / count) }
	mean, tone := f.metric.color(average(p.total.sum.r), average(p.total.sum.g), average(p.total.sum.b))
	if f.looksGray(p.total) {
		mean, _ = f.metric.color(tone, tone, tone)
	}
	return mean, int32(tone)
}

// looksGray reports whether pixels that are seen have so little hue that the least step of a base would overdo it.
// The eye finds blotches of green and pink in grey, where it would not miss a faint tint.
func (f *fit) looksGray(m mass) bool {
	const faintHue = 5
	hue := max(m.sum.r, m.sum.g, m.sum.b) - min(m.sum.r, m.sum.g, m.sum.b)
	return f.metric == &perceptualMetric && hue <= faintHue*m.count
}

// startFor returns where to start refitting an endpoint to some pixels, and the moves that it may make.
func (f *fit) startFor(pixels mass, current endpoint) (endpoint, []move) {
	if !f.looksGray(pixels) {
		return current, moves
	}
	return endpoint{r: current.g, g: current.g, b: current.g, table: current.table}, moves[:grayMoves]
}

// nearestEndpoint returns the endpoint whose base is nearest to a color that is made brighter by offset.
func nearestEndpoint(c color, offset int32, table int) endpoint {
	quantize := func(value int32) uint8 { return uint8((min(max(value+offset, 0), 255)*(channelValues-1) + 127) / 255) }
	return endpoint{r: quantize(c.r), g: quantize(c.g), b: quantize(c.b), table: uint8(table)}
}
