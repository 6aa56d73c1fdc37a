package jpeg

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
)

// A scan codes some of the coefficients of some of the components.
type scan struct {
	members []scanMember
	// first and last are the band of coefficients, in zigzag order. Coefficient 0 is called DC, and the others AC.
	first, last int
	// band has bit k set for each coefficient k from first to last.
	band uint64
	// shift is the lowest bit of each coefficient that the scan has. A scan that refines has only that bit.
	shift   uint
	refines bool
	// tables are those that were defined when the scan began.
	tables entropyTables
	// data starts with the scan's coded bytes. A marker ends them, unless the file ends first.
	data []byte
}

// everyCoefficient is the band of a whole block.
const everyCoefficient uint64 = 1<<64 - 1

// A scanMember is a component in a scan, with the slots of its entropy tables.
type scanMember struct {
	component      int
	dcSlot, acSlot int
}

// readFrame reads the frame header of section B.2.2.
func (p *parser) readFrame(marker byte, content []byte) error {
	const fixedSize, componentSize = 6, 3
	if p.components != nil || len(content) < fixedSize || len(content) != fixedSize+componentSize*int(content[5]) {
		return malformed("frame header")
	}
	p.progressive = marker == markerProgressive || marker == markerArithmeticProgressive
	p.arithmetic = marker == markerArithmeticSequential || marker == markerArithmeticProgressive
	p.Height = int(binary.BigEndian.Uint16(content[1:]))
	p.Width = int(binary.BigEndian.Uint16(content[3:]))
	precision, count := content[0], content[5]
	switch {
	case precision != 8:
		return fmt.Errorf("%d-bit samples, where browsers show only 8-bit ones", precision)
	case p.Width == 0 || p.Height == 0:
		return fmt.Errorf("a size of %d×%d", p.Width, p.Height)
	case count != 1 && count != 3 && count != 4:
		return fmt.Errorf("%d colour channels, not 1, 3 or 4", count)
	}
	for fields := range slices.Chunk(content[fixedSize:], componentSize) {
		across, down := nibbles(fields[1])
		if across < 1 || across > 4 || down < 1 || down > 4 {
			return fmt.Errorf("the sampling factors %d×%d", across, down)
		}
		if count == 1 {
			across, down = 1, 1 // Factors only relate one component to another.
		}
		c := component{id: fields[0], across: across, down: down, quantizerSlot: fields[2]}
		p.components = append(p.components, c)
	}
	p.measure()
	return nil
}

// measure works out the sizes that follow from the sampling factors.
func (f *File) measure() {
	for _, c := range f.components {
		f.maxAcross = max(f.maxAcross, c.across)
		f.maxDown = max(f.maxDown, c.down)
	}
	f.unitColumns = divideUp(f.Width, 8*f.maxAcross)
	f.unitRows = divideUp(f.Height, 8*f.maxDown)
	for i := range f.components {
		c := &f.components[i]
		c.width = divideUp(f.Width*c.across, f.maxAcross)
		c.height = divideUp(f.Height*c.down, f.maxDown)
	}
}

// readScan reads the scan header of section B.2.3, and notes where the coded data is.
func (p *parser) readScan(content []byte) error {
	if len(p.scans) == MaxScans {
		return ErrTooManyScans
	}
	if len(content) < 6 || len(content) != 4+2*int(content[0]) {
		return malformed("scan header")
	}
	s := scan{last: 63, tables: p.tables, data: p.rest}
	members, band := content[1:len(content)-3], content[len(content)-3:]
	for fields := range slices.Chunk(members, 2) {
		if err := p.addMember(&s, fields[0], fields[1]); err != nil {
			return err
		}
	}
	// A sequential scan has everything, whatever its header says. Some writers leave zeros there.
	if p.progressive && !s.setBand(band) {
		return malformed("progressive scan header")
	}
	s.band = everyCoefficient << s.first & (everyCoefficient >> (63 - s.last))
	if s.shift == 0 {
		for _, member := range s.members {
			p.finished[member.component] |= s.band
		}
	}
	p.scans = append(p.scans, s)
	return nil
}

func (p *parser) addMember(s *scan, id, slots byte) error {
	for i := range p.components {
		c := &p.components[i]
		// Some writers give every component the same id, and mean them in order.
		taken := slices.ContainsFunc(s.members, func(m scanMember) bool { return m.component == i })
		if c.id != id || taken {
			continue
		}
		if c.quantizer == nil && int(c.quantizerSlot) < len(p.quantizers) {
			c.quantizer = p.quantizers[c.quantizerSlot]
		}
		if c.quantizer == nil {
			return errors.New("no quantization table for a colour channel")
		}
		dcSlot, acSlot := nibbles(slots)
		s.members = append(s.members, scanMember{component: i, dcSlot: dcSlot, acSlot: acSlot})
		return nil
	}
	return errors.New("a scan of a colour channel that the image does not have")
}

// setBand reads the last three bytes of a progressive scan's header, and reports whether section G.1.1.1 allows them.
func (s *scan) setBand(fields []byte) bool {
	const highestShift = 13
	previousShift, shift := nibbles(fields[2])
	s.first, s.last = int(fields[0]), int(fields[1])
	s.shift = uint(shift)
	s.refines = previousShift != 0
	if shift > highestShift || (s.refines && shift != previousShift-1) {
		return false
	}
	if s.first == 0 {
		return s.last == 0
	}
	return s.first <= s.last && s.last < 64 && len(s.members) == 1
}
