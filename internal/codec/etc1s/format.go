package etc1s

const (
	blockSide   = 4
	blockPixels = blockSide * blockSide

	channelValues = 32
	tableCount    = 8
)

// modifiers holds, for each intensity table, what each shade adds to the base colour.
var modifiers = [tableCount][4]int32{
	{-8, -2, 2, 8}, {-17, -5, 5, 17}, {-29, -9, 9, 29}, {-42, -13, 13, 42},
	{-60, -18, 18, 60}, {-80, -24, 24, 80}, {-106, -33, 33, 106}, {-183, -47, 47, 183},
}

// channelShades holds the four 8-bit shades of each table and 5-bit base value.
var channelShades = func() (shades [tableCount][channelValues][4]uint8) {
	for table := range shades {
		for value := range int32(channelValues) {
			for shade, modifier := range modifiers[table] {
				shades[table][value][shade] = uint8(min(max((value<<3|value>>2)+modifier, 0), 255))
			}
		}
	}
	return shades
}()

// An endpoint is a base colour and an intensity table, which make four shades.
type endpoint struct{ r, g, b, table uint8 }

func (e endpoint) shades() (r, g, b *[4]uint8) {
	table := &channelShades[e.table%tableCount]
	return &table[e.r%channelValues], &table[e.g%channelValues], &table[e.b%channelValues]
}

// A selector picks a shade for each pixel of a block: two bits each, in
// reading order from the least significant.
type selector uint32

func (s selector) shade(pixel int) int { return int(s >> (2 * pixel) & 3) }

// blocksAlong returns how many blocks cover a length in pixels.
func blocksAlong(pixels int) int { return (pixels + blockSide - 1) / blockSide }

// Where a block's endpoint index comes from. A symbol holds these for a
// square of four blocks.
const (
	fromLeft = iota
	fromAbove
	fromAboveLeft
	fromDelta
)

const (
	sourceRunSymbol    = 256
	sourceRunChunkBits = 4

	longSelectorRun      = 63
	selectorRunChunkBits = 7

	shortestRun = 3

	historySize     = 64
	historySizeBits = 13
)

// history is the format's approximate move-to-front list of selector indices.
type history struct {
	entries []uint16
	next    int
}

func newHistory(size int) history { return history{make([]uint16, size), size / 2} }

func (h *history) add(index uint16) {
	h.entries[h.next] = index
	if h.next++; h.next == len(h.entries) {
		h.next /= 2
	}
}

func (h *history) promote(position int) {
	h.entries[position/2], h.entries[position] = h.entries[position], h.entries[position/2]
}

// globalHeader starts the global data. An imageEntry for each level follows,
// then the three sections.
type globalHeader struct {
	Endpoints, Selectors                     uint16
	EndpointBytes, SelectorBytes, TableBytes uint32
	ExtendedBytes                            uint32
}

type imageEntry struct {
	Flags  uint32
	Slices [2]struct{ Offset, Length uint32 } // colour, then alpha
}
