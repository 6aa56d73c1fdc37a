package etc1s

import (
	"math/bits"
	"slices"
)

// bit is the rate of one bit. A rate is a length of code, in sixteenths of a bit.
const bit = 16

// log2 returns a rate. It is linear between powers of two.
func log2(value int64) int64 {
	whole := bits.Len64(uint64(value)) - 1
	return int64(whole)*bit + value*bit>>whole - bit
}

// priceFor lowers the price of a bit for a block that can be coded well, because errors show most in smooth areas.
func (s *slice) priceFor(leastError int64) int64 {
	return min(s.bitPrice, 1+s.bitPrice/4+leastError/8)
}

func countUses(entryOf []uint16, entries int) []int64 {
	uses := make([]int64, entries)
	for _, entry := range entryOf {
		uses[entry]++
	}
	return uses
}

// compact drops the codebook entries that are unused or repeated, and renumbers the references.
func compact[T comparable](entries []T, uses []int64, references []uint16) []T {
	var kept []T
	places := make(map[T]uint16, len(entries))
	renumbered := make([]uint16, len(entries))
	for i, entry := range entries {
		place, known := places[entry]
		if !known && uses[i] > 0 {
			place = uint16(len(kept))
			places[entry] = place
			kept = append(kept, entry)
		}
		renumbered[i] = place
	}
	for i, entry := range references {
		references[i] = renumbered[entry]
	}
	return kept
}

// drawn is true for the given share of block numbers. It looks random, because a regular sample of a regular pattern
// would see only a part of it.
func drawn(number int, share, of int64) bool {
	hash := uint64(number) * 0x9e3779b97f4a7c15
	hash = (hash ^ hash>>32) * 0x9e3779b97f4a7c15
	scaled, _ := bits.Mul64(hash, uint64(of))
	return int64(scaled) < share
}

// mostMembers bounds the time that refitting takes, and keeps a mass from overflowing.
const mostMembers = 48

// members lists the blocks that use each entry: all of them, or a sample.
func members(entryOf []uint16, uses []int64) [][]int32 {
	lists := make([][]int32, len(uses))
	unseen := slices.Clone(uses)
	for entry, count := range uses {
		lists[entry] = make([]int32, 0, min(count, mostMembers))
	}
	for number, entry := range entryOf {
		list := lists[entry]
		vacancies := int64(cap(list) - len(list))
		if drawn(number, vacancies, unseen[entry]) {
			lists[entry] = append(list, int32(number))
		}
		unseen[entry]--
	}
	return lists
}

// refit replaces each entry that is in use with the best for its blocks, and compacts the codebook. A job calls
// newFitter for each batch of entries, so that a fitter may keep its working memory.
func refit[T comparable](w *workers, entries []T, entryOf []uint16, newFitter func() func(T, []int32) T) []T {
	const batch = 32
	uses := countUses(entryOf, len(entries))
	lists := members(entryOf, uses)
	w.eachRange(len(entries), batch, func(from, to int) {
		fitter := newFitter()
		for i := from; i < to; i++ {
			if uses[i] > 0 {
				entries[i] = fitter(entries[i], lists[i])
			}
		}
	})
	return compact(entries, uses, entryOf)
}
