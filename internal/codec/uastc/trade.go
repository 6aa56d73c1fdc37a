package uastc

import (
	"image"
	"math/bits"
	"slices"
	"sync"
	"unsafe"
)

// These estimate, in bits, what zstd spends on the parts of a block.
const (
	// longerMatchBits is for a match that takes in one more block.
	longerMatchBits = 2
	// matchBits is for a new match, besides the bits of its distance in blocks.
	matchBits = 12
	// endsBits is for the mode, the hints and the ends of a line, spelled out.
	endsBits = 62
	// plainBits is for a whole block, spelled out.
	plainBits = 124
)

// An opacity sorts blocks by their alpha. A block borrows only from its own sort, so that what is opaque stays opaque
// and what is clear stays clear.
type opacity uint8

const (
	allOpaque opacity = iota
	allClear
	mixed
)

// Trade is like Encode, but accepts more error wherever that makes the blocks smaller under zstd. price is the summed
// squared error that one bit is worth.
//
// A block is cheap if it repeats an earlier one, and fairly cheap if it repeats the ends of an earlier one's line.
// So the bytes depend on how an image is divided among calls, and larger parts compress better.
func Trade(out []byte, picture *image.NRGBA, price int) {
	t := traders.Get().(*trader)
	defer traders.Put(t)
	t.start(picture, price)
	for colours := range blocksOf(picture) {
		out = writeBlock(out, t.add(colours).encoded)
	}
}

// TradeMemory is about what Trade allocates for a number of blocks.
func TradeMemory(blocks int) int64 {
	return int64(unsafe.Sizeof(trader{})) + int64(blocks)*int64(unsafe.Sizeof(pastBlock{}))
}

// A pastBlock is a block that has been written.
type pastBlock struct {
	encoded bitString
	texels  [16]texel
	opacity opacity
	head    head
}

// A trader encodes blocks in their order, each by the least sum of its error and the price of its bits.
type trader struct {
	encoder
	fullPrice int64
	across    int
	past      []pastBlock
	// byLook and byEnds find the latest block that is like the present one. They hold its position plus one.
	byLook, byEnds [1 << 15]int32
	// copiedFrom is how far back the previous block was copied from, or 0.
	copiedFrom int

	// The rest is about the present block. Unlike the encoder's source, whole has alpha even where that is opaque.
	whole   [16]texel
	opacity opacity
	isSolid bool
	price   int64
	offer   offer
}

// An offer is one way to write a block.
type offer struct {
	score, loss int64
	// copyFrom is how far back the block lies that this one repeats. If it is 0, block is what to write.
	copyFrom int
	block    block
	// endsFrom is how far back the block lies whose head this one repeats, or 0.
	endsFrom int
}

// traders are kept between calls, since fresh memory for the past would cost a tenth of the time.
var traders = sync.Pool{New: func() any { return new(trader) }}

// start forgets all but the memory of the last image.
func (t *trader) start(picture *image.NRGBA, price int) {
	prepare()
	width, height := picture.Rect.Dx(), picture.Rect.Dy()
	past := slices.Grow(t.past[:0], Size(width, height)/blockBytes)
	*t = trader{fullPrice: int64(price), across: (width + 3) / 4, past: past}
}

// add encodes the next block.
func (t *trader) add(colours *[16]uint32) *pastBlock {
	t.load(colours)
	if t.isSolid {
		t.addSolid()
	} else {
		t.gatherOffers()
		t.accept()
	}
	return &t.past[len(t.past)-1]
}

func (t *trader) gatherOffers() {
	look := t.look()
	t.offerCopy(t.copiedFrom)
	t.offerCopy(1)
	t.offerCopy(t.across)
	t.offerCopy(t.distanceTo(t.byLook[look]))
	t.byLook[look] = int32(len(t.past) + 1)

	const leastLineBits = 48 // No line costs less, so a copy that scores below this has won.
	if t.offer.score > t.price*leastLineBits {
		t.offerLines()
	}
}

// addSolid keeps a block of one colour exact, since it may be a swatch of a palette.
func (t *trader) addSolid() {
	if left := t.earlier(1); left != nil && left.texels == t.whole {
		t.copiedFrom = 1
		t.past = append(t.past, *left)
		return
	}
	t.copiedFrom = 0
	t.past = append(t.past, pastBlock{encoded: packSolid(t.whole[0]), texels: t.whole, opacity: t.opacity})
}

// load takes in a block, and sets the price of its bits. That is lower in smooth areas, where errors show most.
func (t *trader) load(colours *[16]uint32) {
	var some, all uint32 = 0, 1<<32 - 1
	for i, colour := range colours {
		t.whole[i] = texelOf(colour)
		some |= colour
		all &= colour
	}
	t.isSolid = some == all
	t.source = t.whole
	switch {
	case all>>24 == 255:
		t.opacity = allOpaque
		for i := range t.source {
			t.source[i] &= rgb
		}
	case some>>24 == 0:
		t.opacity = allClear
	default:
		t.opacity = mixed
	}
	if t.isSolid {
		return
	}
	t.spread.measure(t.source[:])
	t.price = min(t.fullPrice, t.fullPrice/16+t.spread.total()/48)
	t.offer.score = 1 << 62
}

// coarseness returns how many low bits of a colour do not count towards likeness. It follows the root of the price.
func (t *trader) coarseness() uint { return uint(bits.Len64(uint64(8*t.price)) / 2) }

// look returns a hash that blocks share if their quarters have about the same colours.
func (t *trader) look() uint64 {
	shift := t.coarseness() + 2 // A quarter sums four texels.
	var hash uint64
	for _, i := range [4]int{0, 2, 8, 10} {
		quarter := t.whole[i] + t.whole[i+1] + t.whole[i+4] + t.whole[i+5]
		hash = mix(hash, uint64(quarter>>shift&(ones*(0x3ff>>shift))))
	}
	return hash >> 49
}

func mix(hash, word uint64) uint64 { return (bits.RotateLeft64(hash, 29) ^ word) * 0x9e3779b97f4a7c15 }

// distanceTo turns an entry of a table into a distance, or into 0 if it is empty.
func (t *trader) distanceTo(entry int32) int {
	if entry == 0 {
		return 0
	}
	return len(t.past) + 1 - int(entry)
}

// earlier returns the block at a distance, or nil if there is none that the present block may borrow from.
func (t *trader) earlier(distance int) *pastBlock {
	if distance == 0 || distance > len(t.past) {
		return nil
	}
	if b := &t.past[len(t.past)-distance]; b.opacity == t.opacity {
		return b
	}
	return nil
}

func matchCost(distance int) int64 { return matchBits + int64(bits.Len(uint(distance))) }

func (t *trader) offerCopy(distance int) {
	original := t.earlier(distance)
	if original == nil {
		return
	}
	rate := matchCost(distance)
	if distance == t.copiedFrom {
		rate = longerMatchBits
	}
	if rate*t.price >= t.offer.score {
		return
	}
	loss := blockDistance(&t.whole, &original.texels)
	if score := loss + rate*t.price; score < t.offer.score {
		t.offer.score = score
		t.offer.loss = loss
		t.offer.copyFrom = distance
	}
}

// accept writes the best offer.
func (t *trader) accept() {
	best := &t.offer
	t.copiedFrom = best.copyFrom
	if best.copyFrom > 0 {
		t.past = append(t.past, *t.earlier(best.copyFrom))
		return
	}
	lender := t.earlier(best.endsFrom)
	t.past = append(t.past, pastBlock{opacity: t.opacity})
	next := &t.past[len(t.past)-1]
	best.block.texels(&next.texels)
	if lender != nil {
		next.head = lender.head
	} else {
		next.head = headOf(&best.block, &next.texels)
	}
	next.encoded = best.block.pack(next.head.colourHints, next.head.alphaHints)
	if best.block.mode.partitions == nil {
		for _, slot := range t.slotsOf(&best.block) {
			t.byEnds[slot] = int32(len(t.past))
		}
	}
}
