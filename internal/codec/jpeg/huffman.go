package jpeg

import "math/bits"

// zeroRun is the run of the one code without a value that does not end a block. It stands for sixteen zeros.
const zeroRun = 15

// A huffmanDecoder reads a Huffman-coded scan, by sections F.2.2 and G.2.
//
// Its loops are where most of the time goes. Each works on a copy of the cursor, and stores it back at its end.
type huffmanDecoder struct {
	*scan
	dc, ac [4]*huffmanTable // by member

	// data is followed by zeros, and length counts its bits without them.
	data   []byte
	length uint
	at     cursor
	// previousDC is each member's last DC coefficient, from which the next one is coded as a difference.
	previousDC [4]int32
	// emptyBlocks counts the coming blocks in which a progressive scan has no new coefficient.
	emptyBlocks int
}

func newHuffmanDecoder(s *scan) (*huffmanDecoder, error) {
	d := &huffmanDecoder{scan: s}
	built := map[*huffmanSpec]*huffmanTable{}
	var err error
	table := func(spec *huffmanSpec) *huffmanTable {
		if built[spec] == nil && err == nil {
			built[spec], err = newHuffmanTable(spec)
		}
		return built[spec]
	}
	for i, member := range s.members {
		if s.first == 0 && !s.refines {
			d.dc[i] = table(s.tables.dcHuffman[member.dcSlot])
		}
		if s.last > 0 {
			d.ac[i] = table(s.tables.acHuffman[member.acSlot])
		}
	}
	return d, err
}

func (d *huffmanDecoder) restart(coded []byte) {
	d.data = coded[:len(coded)+overrunRoom]
	d.length = 8 * uint(len(coded))
	d.at = cursor{}
	d.previousDC = [4]int32{}
	d.emptyBlocks = 0
}

func (d *huffmanDecoder) decode(member int, g *grid, index int) bool {
	b := &g.blocks[index]
	valid := true
	switch {
	case d.first > 0 && d.refines:
		valid = d.refineBand(b, &g.nonzero[index])
	case d.first > 0:
		valid = d.readBand(b, &g.nonzero[index])
	case d.refines:
		d.refineDC(b)
	case d.last == 0:
		valid = d.readDC(b, member)
	default:
		valid = d.readDC(b, member) && d.readAC(b, d.ac[member])
	}
	return valid && d.at.consumed() <= d.length
}

func (d *huffmanDecoder) readDC(b *block, member int) bool {
	table := d.dc[member]
	at := d.at.refill(d.data)
	c := table.findShort(at)
	if c.length == 0 {
		c = table.findLong(at)
	}
	d.previousDC[member] += c.value(at)
	b[0] = int16(d.previousDC[member] << (d.shift & 15))
	d.at = at.skip(uint(c.length))
	return c.length != 0 && c.run == 0
}

func (d *huffmanDecoder) refineDC(b *block) {
	var bit uint64
	bit, d.at = d.at.refill(d.data).take(1)
	b[0] |= int16(bit << (d.shift & 15))
}

// overshoot is zigzag with room for a run that passes the end of a block. Like libjpeg, it puts the value of such a
// run in the last place.
var overshoot = func() (places [128]uint8) {
	fill(places[:], 63)
	copy(places[:], zigzag[:])
	return places
}()

// readAC reads all the AC coefficients of a block in a sequential scan.
func (d *huffmanDecoder) readAC(b *block, table *huffmanTable) bool {
	at, data := d.at, d.data
	for k := uint(1); k < 64; k++ {
		at = at.refill(data)
		c := table.findShort(at)
		if c.length == 0 {
			c = table.findLong(at)
			if c.length == 0 {
				return false
			}
		}
		value := c.value(at)
		at = at.skip(uint(c.length))
		if c.mask == 0 && c.run != zeroRun {
			break
		}
		// A run of sixteen zeros needs no case of its own, since it reads as fifteen zeros and a value of 0.
		k += uint(c.run)
		b[overshoot[k&127]&63] = int16(value)
	}
	d.at = at
	return true
}

// readEmptyBlocks reads the number that follows the code for the end of a band. It returns how many more blocks
// are empty after the present one.
func readEmptyBlocks(at cursor, c code) (int, cursor) {
	extra, at := at.take(uint(c.run))
	return 1<<(c.run&15) + int(extra) - 1, at
}

// readBand reads the high bits of a band of AC coefficients, in the first progressive scan that has them.
func (d *huffmanDecoder) readBand(b *block, nonzero *uint64) bool {
	if d.emptyBlocks > 0 {
		d.emptyBlocks--
		return true
	}
	at, table := d.at, d.ac[0]
	for k := uint(d.first); k <= uint(d.last); k++ {
		at = at.refill(d.data)
		c := table.findShort(at)
		if c.length == 0 {
			c = table.findLong(at)
			if c.length == 0 {
				return false
			}
		}
		value := c.value(at)
		at = at.skip(uint(c.length))
		k += uint(c.run)
		if c.mask != 0 {
			b[overshoot[k&127]&63] = int16(value << (d.shift & 15))
			*nonzero |= 1 << (min(k, 63) & 63)
		} else if c.run != zeroRun {
			d.emptyBlocks, at = readEmptyBlocks(at, c)
			break
		}
	}
	d.at = at
	return true
}

// refineBand reads one more bit of each coefficient in a band, by section G.1.2.3.
//
// A code places a coefficient that was zero until now, and its run counts only such zeros. After the code comes one
// correction bit for each nonzero coefficient that the run passes. Working on masks of the two kinds, and applying
// all the corrections at the end, avoids a branch for each coefficient.
func (d *huffmanDecoder) refineBand(b *block, nonzero *uint64) bool {
	known := *nonzero & d.band
	unpassed, zeros := known, d.band&^known
	var corrections uint64
	at, table := d.at, d.ac[0]

	open := d.emptyBlocks == 0
	if !open {
		d.emptyBlocks--
	}
	for open {
		at = at.refill(d.data)
		c := table.findShort(at)
		if c.length == 0 {
			c = table.findLong(at)
		}
		if c.length == 0 || c.mask > 1 {
			return false
		}
		value := c.value(at)
		at = at.skip(uint(c.length))
		if c.mask == 0 && c.run != zeroRun {
			d.emptyBlocks, at = readEmptyBlocks(at, c)
			break
		}
		for range c.run {
			zeros &= zeros - 1
		}
		if zeros == 0 {
			break // The run passes the end of the band.
		}
		target := zeros & -zeros
		zeros ^= target
		b[zigzag[bits.TrailingZeros64(target)&63]&63] = int16(value << (d.shift & 15))
		*nonzero |= target & -uint64(c.mask)

		passed := unpassed & (target - 1)
		unpassed ^= passed
		count := uint(bits.OnesCount64(passed))
		if count > at.count {
			corrections, at = d.appendMany(corrections, at, count)
		} else {
			var more uint64
			more, at = at.take(count)
			corrections = corrections<<(count&63) | more
		}
		open = zeros|unpassed != 0
	}
	if unpassed != 0 {
		corrections, at = d.appendMany(corrections, at, uint(bits.OnesCount64(unpassed)))
	}
	d.at = at
	correct(b, known, corrections, d.shift)
	return true
}

// appendMany reads up to 63 bits, which is more than one refill gives, and puts them after the bits of a list.
func (d *huffmanDecoder) appendMany(list uint64, at cursor, count uint) (uint64, cursor) {
	half := count / 2
	high, at := at.refill(d.data).take(half)
	low, at := at.refill(d.data).take(count - half)
	return (list<<(half&63)|high)<<((count-half)&63) | low, at
}

// correct moves coefficients away from zero by 2^shift. corrections has a bit for each coefficient in the mask known,
// and its lowest bit is for the last of them.
func correct(b *block, known, corrections uint64, shift uint) {
	corrections <<= uint(-bits.OnesCount64(known)) & 63
	step := int16(1) << (shift & 15)
	for ; corrections != 0; corrections <<= 1 {
		coefficient := &b[zigzag[bits.TrailingZeros64(known)&63]&63]
		sign := *coefficient >> 15
		chosen := int16(int64(corrections) >> 63)
		*coefficient += (step&chosen ^ sign) - sign
		known &= known - 1
	}
}
