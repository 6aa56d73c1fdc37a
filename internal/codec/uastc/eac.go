package uastc

// eacHints are for a transcoder to ETC2's alpha. It centres a table of eight steps on the block's range, and stretches
// that by a multiplier.
type eacHints struct{ table, multiplier uint8 }

// An eacTable has four steps down from the base. Each has a twin upward that is shorter by one.
type eacTable struct {
	index uint8
	down  [4]int

	// nearest has the step for a distance, which is given in halves and offset by 32.
	nearest [64]int8
}

// eacTables are those of the sixteen that differ enough to be worth trying.
var eacTables = [...]eacTable{
	{index: 13, down: [4]int{1, 2, 3, 10}},
	{index: 2, down: [4]int{2, 5, 8, 13}},
	{index: 11, down: [4]int{2, 5, 7, 10}},
	{index: 14, down: [4]int{4, 6, 8, 9}},
}

func prepareEAC() {
	for i := range eacTables {
		table := &eacTables[i]
		var steps []uint8
		for _, down := range table.down {
			steps = append(steps, uint8(16-down), uint8(16+down-1))
		}
		var nearest [len(table.nearest)]uint8
		fillNearest(nearest[:], steps)
		for distance, step := range nearest {
			table.nearest[distance] = int8(steps[step]) - 16
		}
	}
}

// chooseEAC tries each table with the two multipliers that come closest to spanning the block's alpha.
func chooseEAC(texels *[16]texel) eacHints {
	low, high := 255, 0
	for _, t := range texels {
		low = min(low, t.channel(alpha))
		high = max(high, t.channel(alpha))
	}
	best := eacHints{table: 13, multiplier: 1} // The specification asks for these where alpha is constant.
	if low == high {
		return best
	}
	least := 1 << 30
	for i := range eacTables {
		table := &eacTables[i]
		span := 2*table.down[3] - 1
		base := low + (2*(high-low)*table.down[3]+span)/(2*span)
		fitting := min((high-low)/span, 15)
		for multiplier := max(fitting, 1); multiplier <= min(fitting+1, 15); multiplier++ {
			if loss := table.loss(texels, base, multiplier); loss < least {
				best = eacHints{table: table.index, multiplier: uint8(multiplier)}
				least = loss
			}
		}
	}
	return best
}

// loss sums the squared errors of alpha when each texel takes its nearest step.
func (table *eacTable) loss(texels *[16]texel, base, multiplier int) (loss int) {
	toHalves := 2 << 16 / multiplier // This has 16 bits of fraction.
	for _, t := range texels {
		value := t.channel(alpha)
		distance := (value - base) * toHalves >> 16
		step := table.nearest[confine(int64(distance+32), 63)]
		miss := clampByte(base+int(step)*multiplier) - value
		loss += miss * miss
	}
	return loss
}
