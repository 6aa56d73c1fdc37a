package fbx

import (
	"encoding/binary"
	"fmt"
	"math"
)

const (
	binaryMagic = "Kaydara FBX Binary  \x00\x1a"
	// wideVersion is the first whose records have offsets of 64 bits.
	wideVersion = 7500
	// maxInflation is the most that Deflate can make of one byte.
	maxInflation = 1032
)

// A binaryParser keeps its first error, and reads zeros after that.
type binaryParser struct {
	builder
	data []byte
	at   int
	err  error

	bigEndian bool
	// offsetSize is that of the three numbers which start a record.
	offsetSize uint64
}

func parseBinary(data []byte) (*File, error) {
	p := &binaryParser{builder: builder{names: map[string]string{}}, data: data, at: len(binaryMagic), offsetSize: 4}
	p.bigEndian = p.unsigned(1) != 0
	file := &File{Version: int(p.unsigned(4))}
	if p.err == nil && file.Version < OldestVersion {
		return nil, VersionError(file.Version)
	}
	if file.Version >= wideVersion {
		p.offsetSize = 8
	}
	// Only the empty record ends the top list, so a file that is cut between two records is noticed.
	file.Children = p.list(1, math.MaxUint64)
	if p.err != nil {
		return nil, p.err
	}
	return file, nil
}

func (p *binaryParser) keep(err error) {
	if p.err == nil {
		p.err = err
	}
}

func (p *binaryParser) fail(format string, args ...any) {
	p.keep(fmt.Errorf("at byte %d, %s", p.at, fmt.Sprintf(format, args...)))
}

func (p *binaryParser) bytes(count uint64) []byte {
	if p.err != nil {
		return nil
	}
	if count > uint64(len(p.data)-p.at) {
		p.fail("the file is cut short")
		return nil
	}
	start := p.at
	p.at += int(count)
	return p.data[start:p.at:p.at]
}

func (p *binaryParser) unsigned(size uint64) uint64 {
	var padded [8]byte
	if p.bigEndian {
		copy(padded[8-size:], p.bytes(size))
		return binary.BigEndian.Uint64(padded[:])
	}
	copy(padded[:], p.bytes(size))
	return binary.LittleEndian.Uint64(padded[:])
}

// list reads records up to the empty one, or up to an offset.
func (p *binaryParser) list(depth int, end uint64) []Record {
	height := len(p.records)
	for more := true; more && p.err == nil && uint64(p.at) < end; {
		more = p.record(depth)
	}
	return take(&p.records, height)
}

// record reads one, and reports false if it is the empty record that ends a list.
func (p *binaryParser) record(depth int) bool {
	end := p.unsigned(p.offsetSize)
	valueCount := p.unsigned(p.offsetSize)
	valueBytes := p.unsigned(p.offsetSize)
	name := p.bytes(p.unsigned(1))
	if end == 0 || p.err != nil {
		return false
	}
	p.keep(checkDepth(depth))
	record := Record{Name: p.name(name)}
	if end > uint64(len(p.data)) {
		p.fail("the file is cut short inside the record %q", record.Name)
	}

	valuesStart := p.at
	for ; valueCount > 0 && p.err == nil; valueCount-- {
		p.keep(p.addValue(p.value()))
	}
	record.Values = take(&p.values, 0)
	if read := uint64(p.at - valuesStart); read < valueBytes {
		p.bytes(valueBytes - read)
	}

	record.Children = p.list(depth+1, end)
	if uint64(p.at) > end {
		p.fail("the record %q runs past its own end", record.Name)
	}
	p.bytes(end - uint64(p.at))
	p.keep(p.addRecord(record))
	return true
}

func (p *binaryParser) value() Value {
	switch letter := byte(p.unsigned(1)); letter {
	case 'B', 'C', 'Z':
		return integerValue(int64(p.unsigned(1)))
	case 'Y':
		return integerValue(int64(int16(p.unsigned(2))))
	case 'I':
		return integerValue(int64(int32(p.unsigned(4))))
	case 'L':
		return integerValue(int64(p.unsigned(8)))
	case 'F':
		return fractionValue(float64(math.Float32frombits(uint32(p.unsigned(4)))))
	case 'D':
		return Value{kind: fraction, bits: p.unsigned(8)}
	case 'S', 'R':
		return Value{kind: raw, data: p.bytes(p.unsigned(4))}
	case 'b', 'c', 'i', 'l', 'f', 'd':
		return p.array(letter)
	default:
		p.fail("a value has the unknown type %q", letter)
		return Value{}
	}
}

func (p *binaryParser) array(element byte) Value {
	value := Value{kind: array, element: element, bigEndian: p.bigEndian, bits: p.unsigned(4)}
	encoding := p.unsigned(4)
	value.deflated = encoding == 1
	value.data = p.bytes(p.unsigned(4))
	capacity := uint64(len(value.data))
	if value.deflated {
		capacity *= maxInflation
	}
	switch {
	case encoding > 1:
		p.fail("an array has the unknown encoding %d", encoding)
	case value.bits*uint64(elementSize(element)) > capacity:
		p.fail("an array claims %d numbers in %d bytes", value.bits, len(value.data))
	}
	return value
}
