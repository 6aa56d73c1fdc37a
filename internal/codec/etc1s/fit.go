package etc1s

import "math/bits"

// A profile orders pixels by tone, so that trying an endpoint on them takes
// the same few steps however many they are.
type profile struct {
	bins     [256]mass
	occupied [4]uint64
	ranks    [4]int    // how many bins are occupied before each word of occupied
	darkest  [257]mass // the sum of that many occupied bins
	total    mass

	lowest, highest int32
}

// add collects pixels for the next call of finish.
func (p *profile) add(b *block) {
	for i, tone := range &b.tones {
		p.bins[tone] = p.bins[tone].plus(mass{b.colors[i], 1})
		p.occupied[tone/64] |= 1 << (tone % 64)
	}
}

func (p *profile) reset() { p.occupied = [4]uint64{} }

func (p *profile) finish() {
	var total mass
	rank, tone := 0, 0
	for i, word := range p.occupied {
		p.ranks[i] = rank
		if rank == 0 {
			p.lowest = int32(i*64 + bits.TrailingZeros64(word))
		}
		for ; word != 0; word &= word - 1 {
			tone = i*64 + bits.TrailingZeros64(word)
			total, p.bins[uint8(tone)] = total.plus(p.bins[uint8(tone)]), mass{}
			rank++
			p.darkest[rank] = total
		}
	}
	p.total, p.highest = total, int32(tone)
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
	a, b, c := p.nearerFirst(t[0], t[1]), p.nearerFirst(t[1], t[2]), p.nearerFirst(t[2], t[3])
	return shades.cost(0, *a) + shades.cost(1, b.minus(*a)) + shades.cost(2, c.minus(*b)) + shades.cost(3, p.total.minus(*c))
}

// A fit is a search for the endpoint of the least cost.
type fit struct {
	metric *metric
	costOf func(*palette) int64

	best   endpoint
	cost   int64
	shades palette
}

func (f *fit) restart() { f.cost = 1 << 62 }

func (f *fit) try(e endpoint) bool {
	f.metric.shade(&f.shades, e)
	cost := f.costOf(&f.shades)
	if cost >= f.cost {
		return false
	}
	f.best, f.cost = e, cost
	return true
}

// A move leads from an endpoint to a near one.
type move struct{ r, g, b, table int8 }

// grayMoves is how many of moves, from the first, keep the hue.
const grayMoves = 4

var moves = []move{
	{1, 1, 1, 0}, {-1, -1, -1, 0}, {0, 0, 0, 1}, {0, 0, 0, -1},
	{1, 0, 0, 0}, {-1, 0, 0, 0}, {0, 1, 0, 0}, {0, -1, 0, 0}, {0, 0, 1, 0}, {0, 0, -1, 0},
	{1, 1, 1, 1}, {-1, -1, -1, -1}, {1, 1, 1, -1}, {-1, -1, -1, 1},
	{1, 1, 0, 0}, {-1, -1, 0, 0}, {0, 1, 1, 0}, {0, -1, -1, 0}, {1, 0, 1, 0}, {-1, 0, -1, 0},
}

func (e endpoint) moved(m move) endpoint {
	step := func(value uint8, by int8, limit int) uint8 { return uint8(min(max(int(value)+int(by), 0), limit-1)) }
	return endpoint{step(e.r, m.r, channelValues), step(e.g, m.g, channelValues), step(e.b, m.b, channelValues), step(e.table, m.table, tableCount)}
}

// descend makes moves until none of them lowers the cost.
func (f *fit) descend(moves []move) {
	for i, untried := 0, len(moves); untried > 0; i, untried = (i+1)%len(moves), untried-1 {
		for next := f.best.moved(moves[i]); next != f.best && f.try(next); next = f.best.moved(moves[i]) {
			untried = len(moves)
		}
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
		f.try(nearestEndpoint(mean, (p.lowest+p.highest-modifiers[table][pair[0]]-modifiers[table][pair[1]])/2-tone, table))
	}
}

// trySingleShades tries every way to meet the mean with one shade, which
// reaches colours between those of five bits.
func (f *fit) trySingleShades(p *profile) {
	mean, _ := f.mean(p)
	for table := range modifiers {
		for _, modifier := range modifiers[table] {
			f.try(nearestEndpoint(mean, -modifier, table))
		}
	}
}

func (f *fit) mean(p *profile) (color, int32) {
	count, sum := p.total.count, p.total.sum
	mean, tone := f.metric.color(uint8((sum.r+count/2)/count), uint8((sum.g+count/2)/count), uint8((sum.b+count/2)/count))
	return mean, int32(tone)
}

func nearestEndpoint(c color, offset int32, table int) endpoint {
	quantize := func(value int32) uint8 { return uint8((min(max(value+offset, 0), 255)*(channelValues-1) + 127) / 255) }
	return endpoint{quantize(c.r), quantize(c.g), quantize(c.b), uint8(table)}
}
