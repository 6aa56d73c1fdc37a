package etc1s

const (
	blockSide   = 4
	blockPixels = blockSide * blockSide

	// A base colour has five bits for each channel, and one of eight intensity tables.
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
			base := value<<3 | value>>2
			for shade, modifier := range modifiers[table] {
				shades[table][value][shade] = uint8(min(max(base+modifier, 0), 255))
			}
		}
	}
	return shades
}()

// An endpoint is a base colour and an intensity table, which make four shades.
type endpoint struct{ r, g, b, table uint8 }

// shades returns the four shades of each channel. The remainders only spare the checks of bounds.
func (e endpoint) shades() (r, g, b *[4]uint8) {
	table := &channelShades[e.table%tableCount]
	return &table[e.r%channelValues], &table[e.g%channelValues], &table[e.b%channelValues]
}

// A selector picks a shade for each pixel of a block: two bits each, in reading order from the least significant.
type selector uint32

func (s selector) shade(pixel int) int { return int(s >> (2 * pixel) & 3) }

// blocksAlong returns how many blocks cover a length in pixels.
func blocksAlong(pixels int) int { return (pixels + blockSide - 1) / blockSide }

// These are the sources of a block's endpoint index. One symbol holds them for a square of four blocks.
const (
	fromLeft = iota
	fromAbove
	fromAboveLeft
	fromDelta
)

const (
	// sourceRunSymbol repeats the last symbol of sources. The length of the run follows in chunks.
	sourceRunSymbol    = 256
	sourceRunChunkBits = 4

	// longSelectorRun is the symbol of a run whose length follows in chunks.
	longSelectorRun      = 63
	selectorRunChunkBits = 7

	// Runs of either kind are stored less this length.
	shortestRun = 3

	historySize     = 64
	historySizeBits = 13
)

// history is the format's approximate move-to-front list of selector indices.
type history struct {
	entries []uint16
	next    int
}

func newHistory(size int) history { return history{entries: make([]uint16, size), next: size / 2} }

// add overwrites the entries of the back half in turn.
func (h *history) add(index uint16) {
	h.entries[h.next] = index
	h.next++
	if h.next == len(h.entries) {
		h.next /= 2
	}
}

// promote moves an entry halfway to the front.
func (h *history) promote(position int) {
	h.entries[position/2], h.entries[position] = h.entries[position], h.entries[position/2]
}

// globalHeader starts the global data. An imageEntry for each level follows, and then the three sections.
type globalHeader struct {
	Endpoints, Selectors                     uint16
	EndpointBytes, SelectorBytes, TableBytes uint32
	ExtendedBytes                            uint32
}

type imageEntry struct {
	Flags uint32
	// Slices has the place of the colour within the level, and then that of the alpha.
	Slices [2]struct{ Offset, Length uint32 }
}
