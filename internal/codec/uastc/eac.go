package uastc

// A transcoder to ETC2's alpha centres a table of eight steps on the block's
// range, and stretches it by a multiplier. The hints name both.

type eacHints struct{ table, multiplier uint8 }

// An eacTable has four steps down from the base. Each has a twin upward that is shorter by one.
type eacTable struct {
	index uint8
	down  [4]int

	nearest [64]int8 // the step for a distance, given in halves and offset by 32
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

func chooseEAC(texels *[16]texel) eacHints {
	low, high := 255, 0
	for _, t := range texels {
		low, high = min(low, t.channel(alpha)), max(high, t.channel(alpha))
	}
	best, least := eacHints{13, 1}, 1<<30 // what the specification asks for where alpha is constant
	if low == high {
		return best
	}
	for i := range eacTables {
		table := &eacTables[i]
		span := 2*table.down[3] - 1
		base := low + (2*(high-low)*table.down[3]+span)/(2*span)
		fitting := min((high-low)/span, 15)
		for multiplier := max(fitting, 1); multiplier <= min(fitting+1, 15); multiplier++ {
			loss, toHalves := 0, 2<<16/multiplier
			for _, t := range texels {
				value := t.channel(alpha)
				step := table.nearest[confine(int64((value-base)*toHalves>>16+32), 63)]
				miss := clampByte(base+int(step)*multiplier) - value
				loss += miss * miss
			}
			if loss < least {
				best, least = eacHints{table.index, uint8(multiplier)}, loss
			}
		}
	}
	return best
}
