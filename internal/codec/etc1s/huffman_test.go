package etc1s

import (
	"math/rand/v2"
	"testing"
)

func TestHuffmanCodesAreCompleteAndRoundTrip(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for name, countOf := range map[string]func(symbol int) int{
		"even":     func(int) int { return 5 },
		"sparse":   func(symbol int) int { return symbol % 200 / 197 },
		"random":   func(int) int { return random.IntN(1 << random.IntN(12)) },
		"too deep": func(symbol int) int { return 1 << 28 >> symbol },
	} {
		coder := newHuffmanEncoder(3000)
		var used []int
		for symbol := range coder.counts {
			coder.counts[symbol] = countOf(symbol)
			if coder.counts[symbol] > 0 {
				used = append(used, symbol)
			}
		}
		var w bitWriter
		coder.writeTable(&w)
		space := 0
		for _, symbol := range used {
			coder.put(&w, symbol)
			space += 1 << longestCode >> coder.lengths[symbol]
		}
		// Transcoders refuse a code that leaves some bit patterns unused.
		if space != 1<<longestCode {
			t.Errorf("%s: the codes fill %d of %d", name, space, 1<<longestCode)
		}
		r := &bitReader{bytes: w.finish()}
		table := readHuffmanTable(r)
		for _, want := range used {
			if got := table.get(r); got != want || r.damaged {
				t.Fatalf("%s: read %d, want %d", name, got, want)
			}
		}
	}
}
