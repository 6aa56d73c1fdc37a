package jpeg

import "slices"

// An entropyDecoder turns the bytes of a scan into coefficients.
type entropyDecoder interface {
	// restart forgets what earlier blocks predict, and takes the bytes of the next restart interval. The slice has
	// room for overrunRoom zeros after its end.
	restart(coded []byte)
	// decode adds what the scan says of one member's next block to the block at an index of that member's grid.
	// It reports whether the data was valid, and there was enough of it.
	decode(member int, g *grid, index int) bool
}

// overrunRoom is more bytes than the Huffman codes of one block can have. It lets a decoder read on without looking
// for the end of its data, and check once for each block.
const overrunRoom = 512

// A scanReader visits the blocks of a scan in the order that they are coded.
type scanReader struct {
	file  *File
	grids []grid
	// coded is the buffer for the bytes of one restart interval.
	coded []byte

	scan    *scan
	decoder entropyDecoder
	// columns and rows count the scan's units. In a scan of one component, a unit is a single block.
	columns, rows int
	// places lists the blocks of a unit.
	places []place

	// marker ended the present restart interval, and rest is what follows it.
	marker byte
	rest   []byte
	// unitsLeft counts down to the next restart, and restarts counts those so far.
	unitsLeft, restarts int
}

// A place is one of the blocks of a unit.
type place struct {
	member int
	grid   *grid
	// In the unit at (column, row), the block is at (column·across + x, row·down + y).
	across, down int
	x, y         int
	// index is the block's place in the grid, for the next unit to be read.
	index int
}

func newScanReader(f *File, grids []grid) *scanReader {
	return &scanReader{file: f, grids: grids, coded: make([]byte, 0, f.longestScan()+overrunRoom)}
}

func (r *scanReader) readAll(s *scan) error {
	if err := r.begin(s); err != nil {
		return err
	}
	for row := range r.rows {
		if err := r.readRow(row); err != nil {
			return err
		}
	}
	return nil
}

// begin prepares to read a scan's rows.
func (r *scanReader) begin(s *scan) error {
	r.scan = s
	r.rest = s.data
	r.restarts = 0
	r.layOut()
	if r.file.arithmetic {
		r.decoder = newArithmeticDecoder(s)
		return r.loadInterval()
	}
	decoder, err := newHuffmanDecoder(s)
	if err != nil {
		return err
	}
	r.decoder = decoder
	return r.loadInterval()
}

// layOut finds the shape of the scan's units, by section A.2.
func (r *scanReader) layOut() {
	r.places = r.places[:0]
	r.columns, r.rows = r.file.unitColumns, r.file.unitRows
	for i, member := range r.scan.members {
		c := &r.file.components[member.component]
		across, down := c.across, c.down
		if len(r.scan.members) == 1 {
			across, down = 1, 1
			r.columns, r.rows = divideUp(c.width, 8), divideUp(c.height, 8)
		}
		g := &r.grids[member.component]
		for y := range down {
			for x := range across {
				r.places = append(r.places, place{member: i, grid: g, across: across, down: down, x: x, y: y})
			}
		}
	}
}

// readRow reads one row of the scan's units.
func (r *scanReader) readRow(row int) error {
	places := r.places
	for i := range places {
		p := &places[i]
		p.index = p.grid.rowStart(row*p.down+p.y) + p.x
	}
	for range r.columns {
		if r.unitsLeft == 0 {
			if err := r.restart(); err != nil {
				return err
			}
		}
		r.unitsLeft--
		for i := range places {
			p := &places[i]
			if !r.decoder.decode(p.member, p.grid, p.index) {
				return r.failure()
			}
			p.index += p.across
		}
	}
	return nil
}

// restart moves on to the next interval. The markers count to eight over and over, which shows when one is lost.
func (r *scanReader) restart() error {
	if r.marker != markerFirstRestart+byte(r.restarts%8) {
		return r.failure()
	}
	r.restarts++
	return r.loadInterval()
}

// failure returns the error for data that does not hold the blocks that it should.
func (r *scanReader) failure() error {
	if r.marker == noMarker {
		return ErrTruncated
	}
	return errDamaged
}

// loadInterval gives the decoder the bytes up to the next marker, without the zero that follows each 0xff.
func (r *scanReader) loadInterval() error {
	coded := r.coded[:0]
	for {
		plain, code, rest, found := cutAtFF(r.rest)
		coded = append(coded, plain...)
		r.rest = rest
		r.marker = code
		if !found || code != 0 {
			break
		}
		coded = append(coded, 0xff)
	}
	// Any bytes are valid arithmetic code, so only a marker shows that none are missing.
	if r.file.arithmetic && r.marker == noMarker {
		return ErrTruncated
	}
	r.coded = slices.Grow(coded, overrunRoom)
	clear(r.coded[len(coded) : len(coded)+overrunRoom])
	r.decoder.restart(r.coded)

	r.unitsLeft = r.scan.tables.restartInterval
	if r.unitsLeft == 0 {
		r.unitsLeft = r.columns * r.rows
	}
	return nil
}
