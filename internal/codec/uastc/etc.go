package uastc

// etcHints are for a transcoder to ETC1. It splits a block in two halves, takes each one's mean for its base colour,
// and adds to that one of four steps of brightness for each texel. It searches for nothing: the hints make its choices.
type etcHints struct {
	// flip is 1 for upper and lower halves, and 0 for left and right.
	flip uint8
	// differential is 1 for bases of five bits that are close to each other, and 0 for any two of four bits.
	differential uint8
	// tables has each half's position in etcSteps.
	tables [2]uint8
	// bias is the code of one of etcBiases.
	bias uint8
}

func (h etcHints) fields() uint64 {
	return uint64(h.flip | h.differential<<1 | h.tables[0]<<2 | h.tables[1]<<5)
}

// etcSteps gives each table's small and large step. Either may be added or subtracted.
var etcSteps = [8][2]int{{2, 8}, {5, 17}, {9, 29}, {13, 42}, {18, 60}, {24, 80}, {33, 106}, {47, 183}}

// An etcBias moves the bases of the two halves, by -1, 0 or 1 in every channel.
type etcBias struct {
	code  uint8
	moves [2]int
}

var etcBiases = [...]etcBias{
	{code: 13, moves: [2]int{0, 0}},
	{code: 0, moves: [2]int{-1, -1}},
	{code: 26, moves: [2]int{1, 1}},
	{code: 27, moves: [2]int{-1, 0}},
	{code: 28, moves: [2]int{1, -1}},
	{code: 29, moves: [2]int{0, 1}},
	{code: 30, moves: [2]int{0, -1}},
	{code: 31, moves: [2]int{1, 0}},
}

// etcHalves lists the texels of each half, for each flip.
var etcHalves = [2][2][8]uint8{
	{{0, 1, 4, 5, 8, 9, 12, 13}, {2, 3, 6, 7, 10, 11, 14, 15}},
	{{0, 1, 2, 3, 4, 5, 6, 7}, {8, 9, 10, 11, 12, 13, 14, 15}},
}

// A lossByTable has a lane of 21 bits for each of the eight tables, so three additions sum the losses of them all.
type lossByTable struct{ first, second, third uint64 }

// stepLoss is the squared error of a texel, by its distance in brightness from the base. Its second half is for black
// and white, which a step may overshoot at no cost.
var stepLoss [2 * 256]lossByTable

// etcBases gives the colour of a base, by its number of bits less four and its value.
var etcBases [2][32]uint8

func prepareETC() {
	for i := range stepLoss {
		var words [3]uint64
		for table, steps := range etcSteps {
			distance := i % 256
			miss := min(abs(distance-steps[0]), abs(distance-steps[1]))
			if i >= 256 && distance <= steps[1] {
				miss = 0
			}
			words[table/3] |= uint64(miss*miss) << (table % 3 * 21)
		}
		stepLoss[i] = lossByTable{first: words[0], second: words[1], third: words[2]}
	}
	for differential := range etcBases {
		for value := range 16 << differential {
			etcBases[differential][value] = uint8(widen(value, uint(4+differential), 8))
		}
	}
}

// An etcHalf is eight texels.
type etcHalf struct {
	sum        texel
	brightness [8]int
	// extremes has 256 for a texel that is nearly black or white, which selects the second half of stepLoss.
	extremes [8]int
	// extreme is not 0 if any texel is so.
	extreme int
	base    [3]int
}

// chooseETC returns the hints for a block's decoded texels. biased says that its mode has room for a bias.
func chooseETC(texels *[16]texel, biased bool) (h etcHints) {
	var halves [2]etcHalf
	h.flip = split(texels, &halves)
	halves[0].quantize(31)
	halves[1].quantize(31)
	if withinReach(&halves[0].base, &halves[1].base) {
		h.differential = 1
	} else {
		halves[0].quantize(15)
		halves[1].quantize(15)
	}
	// A bias gains little, but for black and white, which a base cannot reach without one.
	if biased && halves[0].extreme|halves[1].extreme != 0 {
		h.chooseBias(&halves)
		return h
	}
	h.bias = etcBiases[0].code
	for n := range halves {
		if biased {
			halves[n].base = halves[n].moved(0, h.differential)
		}
		h.tables[n] = halves[n].rate(&halves[n].base, h.differential).table()
	}
	return h
}

// split divides a block in the way that sets its halves' means further apart.
func split(texels *[16]texel, halves *[2]etcHalf) (flip uint8) {
	var quarters [4]texel
	for n, i := range [4]int{0, 2, 8, 10} {
		quarters[n] = texels[i]&rgb + texels[i+1]&rgb + texels[i+4]&rgb + texels[i+5]&rgb
	}
	sums := [2][2]texel{
		{quarters[0] + quarters[2], quarters[1] + quarters[3]},
		{quarters[0] + quarters[1], quarters[2] + quarters[3]},
	}
	if squaredDistance(sums[1][:1], sums[1][1:]) > squaredDistance(sums[0][:1], sums[0][1:]) {
		flip = 1
	}
	for n := range halves {
		half := &halves[n]
		half.sum = sums[flip][n]
		for i, place := range &etcHalves[flip][n] {
			total := int(uint16(texels[place&15] * (ones & rgb) >> 32)) // The product's third lane sums the colours.
			brightness := (total + 1) / 3
			half.brightness[i] = brightness
			half.extremes[i] = ((brightness + 4) ^ (brightness - 4)) & 256
			half.extreme |= half.extremes[i]
		}
	}
	return flip
}

// chooseBias rates each half with its base moved down, left alone and moved up, and takes the best pair of moves.
func (h *etcHints) chooseBias(halves *[2]etcHalf) {
	var moved [2][3][3]int
	var ratings [2][3]rating
	for n := range halves {
		for move := range 3 {
			moved[n][move] = halves[n].moved(move-1, h.differential)
			ratings[n][move] = halves[n].rate(&moved[n][move], h.differential)
		}
	}
	least := 1 << 30
	for _, bias := range &etcBiases {
		firstMove, secondMove := bias.moves[0]+1, bias.moves[1]+1
		first, second := ratings[0][firstMove], ratings[1][secondMove]
		loss := first.loss() + second.loss()
		if loss < least && (h.differential == 0 || withinReach(&moved[0][firstMove], &moved[1][secondMove])) {
			least = loss
			h.bias = bias.code
			h.tables = [2]uint8{first.table(), second.table()}
		}
	}
}

// withinReach reports whether the second base can be stored as a difference from the first.
func withinReach(first, second *[3]int) bool {
	return uint((second[0]-first[0]+4)|(second[1]-first[1]+4)|(second[2]-first[2]+4)) < 8
}

// quantize sets the base to the mean colour, on a scale from 0 to limit.
func (h *etcHalf) quantize(limit int) {
	for c := range h.base {
		h.base[c] = (h.sum.channel(c)*limit + 1020) / (8 * 255)
	}
}

// moved returns the base under a bias. It first steps in from either end of the range, as a transcoder does.
func (h *etcHalf) moved(move int, differential uint8) (base [3]int) {
	limit := int64(16)<<differential - 1
	for c, value := range h.base {
		base[c] = 1 + int(confine(int64(value-1), limit-2)) + move
	}
	return base
}

// A rating is a loss above three bits that name a table, so the least of several ratings names the best table.
type rating int

func (r rating) loss() int    { return int(r >> 3) }
func (r rating) table() uint8 { return uint8(r & 7) }

// rate returns the loss of a half with a base, and the table that gives it.
func (h *etcHalf) rate(base *[3]int, differential uint8) rating {
	colours := &etcBases[differential&1]
	r, g, b := int(colours[base[0]&31]), int(colours[base[1]&31]), int(colours[base[2]&31])
	brightness := (r + g + b + 1) / 3
	var first, second, third uint64
	for i := range h.brightness {
		loss := &stepLoss[(abs(h.brightness[i]-brightness)|h.extremes[i])&511]
		first += loss.first
		second += loss.second
		third += loss.third
	}
	// Each shift moves one lane to just above the three bits of its table.
	const lane = (1<<21 - 1) << 3
	best := min(
		first<<3&lane, first>>18&lane|1, first>>39&lane|2,
		second<<3&lane|3, second>>18&lane|4, second>>39&lane|5,
		third<<3&lane|6, third>>18&lane|7,
	)
	// No step mends an error of tint, so that is added whatever the table.
	r, g, b = h.sum.channel(0)-8*r, h.sum.channel(1)-8*g, h.sum.channel(2)-8*b
	tintLoss := ((r-g)*(r-g) + (g-b)*(g-b) + (b-r)*(b-r)) / 72
	return rating(int(best) + tintLoss<<3)
}

// solidETC returns the hints of a solid block, which spell an ETC1 block out. It tries every step of every table.
func solidETC(colour texel) (fields uint64) {
	least := 1 << 30
	for differential := 1; differential >= 0; differential-- {
		limit := 16<<differential - 1
		for table, steps := range etcSteps {
			for selector, step := range [4]int{-steps[1], -steps[0], steps[0], steps[1]} {
				candidate := differential | table<<1 | selector<<4
				loss := 0
				for c := range 3 {
					base := (clampByte(colour.channel(c)-step)*limit + 127) / 255
					candidate |= base << (6 + 5*c)
					miss := clampByte(int(etcBases[differential][base])+step) - colour.channel(c)
					loss += miss * miss
				}
				if loss < least {
					least = loss
					fields = uint64(candidate)
				}
			}
		}
	}
	return fields
}
