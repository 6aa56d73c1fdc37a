package etc1s

import (
	"math/rand/v2"
	"testing"
)

func TestKernelsEqualThePortableCode(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var costs, wantCosts shadeCosts
	var masses [4]mass
	for round := range 20000 {
		m := []*metric{&plainMetric, &perceptualMetric}[round%2]
		var p pixels
		var v, w vector
		for i := range p {
			p[i] = []uint32{0, 0xffffff, random.Uint32(), random.Uint32()}[random.IntN(4)]
			v[i], w[i] = int16(random.IntN(8192)-4096), int16(random.IntN(8192)-4096)
		}
		var b, wantBlock block
		m.measure(&b, &p)
		m.measurePortable(&wantBlock, &p)

		var shades palette
		m.shade(&shades, endpointWithKey(random.IntN(endpointKeys)))
		costs.add(&b, &shades)
		wantCosts.addPortable(&b, &shades)
		var pairs, wantPairs pairCosts
		pairs.set(&costs)
		wantPairs.setPortable(&costs)

		// The masses grow from round to round, until their costs need more than 32 bits.
		for i, c := range b.colors {
			for shade := i % 4; shade < 4; shade++ {
				masses[shade] = masses[shade].plus(mass{sum: c, count: 1})
			}
		}
		cost := shades.splitCost(&masses[0], &masses[1], &masses[2], &masses[3])
		wantCost := shades.splitCostPortable(&masses[0], &masses[1], &masses[2], &masses[3])

		agree := map[string]bool{
			"measure": b == wantBlock, "add": costs == wantCosts, "set": pairs == wantPairs,
			"splitCost": cost == wantCost, "dot": v.dot(&w) == v.dotPortable(&w),
		}
		for kernel, agrees := range agree {
			if !agrees {
				t.Fatalf("%s differs in round %d", kernel, round)
			}
		}
	}
}
