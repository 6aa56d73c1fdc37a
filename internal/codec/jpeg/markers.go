package jpeg

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
)

// A marker is the byte 0xff and then one of these codes, from table B.1.
const (
	markerTemporary             = 0x01
	markerBaseline              = 0xc0
	markerExtended              = 0xc1
	markerProgressive           = 0xc2
	markerHuffmanTables         = 0xc4
	markerArithmeticSequential  = 0xc9
	markerArithmeticProgressive = 0xca
	markerConditioning          = 0xcc
	markerLastFrame             = 0xcf
	markerFirstRestart          = 0xd0
	markerLastRestart           = 0xd7
	markerEnd                   = 0xd9
	markerScan                  = 0xda
	markerQuantizers            = 0xdb
	markerRestartInterval       = 0xdd
	markerJFIF                  = 0xe0
	markerExif                  = 0xe1
	markerAdobe                 = 0xee

	// noMarker stands for the end of the data. No marker has this code, since 0xff 0x00 encodes a data byte.
	noMarker = 0
)

// Signature is the marker that every JPEG starts with.
const Signature = "\xff\xd8"

func isRestart(marker byte) bool { return marker >= markerFirstRestart && marker <= markerLastRestart }

// cutAtFF splits data at its first run of 0xff bytes, and returns the code that follows the run. If the data ends
// before there is such a code, found is false.
func cutAtFF(data []byte) (before []byte, code byte, after []byte, found bool) {
	start := bytes.IndexByte(data, 0xff)
	if start < 0 {
		return data, 0, nil, false
	}
	for i := start + 1; i < len(data); i++ {
		if data[i] != 0xff {
			return data[:start], data[i], data[i+1:], true
		}
	}
	return data[:start], 0, nil, false
}

// nextSegment passes over coded data, restart markers and junk. It returns the next marker and what follows it.
func nextSegment(data []byte) (marker byte, rest []byte) {
	for {
		_, code, after, found := cutAtFF(data)
		if !found {
			return noMarker, nil
		}
		if code != 0 && code != markerTemporary && !isRestart(code) {
			return code, after
		}
		data = after
	}
}

// A parser holds the state that segments set for the scans that follow them.
type parser struct {
	File
	// rest is the part of the file that has not been read.
	rest []byte

	tables     entropyTables
	quantizers [4]*quantizer
	// finished has, for each component, bit k set once the lowest bit of its kth coefficient has been in a scan.
	finished [4]uint64

	hasJFIF, hasAdobe bool
	adobeTransform    byte
}

// Parse reads a file's markers, and checks all that can be checked without decoding its pixels.
func Parse(data []byte) (*File, error) {
	rest, ok := bytes.CutPrefix(data, []byte(Signature))
	if !ok {
		return nil, errors.New("a file that is not a JPEG")
	}
	p := &parser{rest: rest, tables: defaultTables}
	if err := p.readSegments(); err != nil {
		return nil, err
	}
	blocks := 0
	for _, c := range p.components {
		if c.quantizer == nil {
			return nil, errors.New("a colour channel with no pixel data")
		}
		blocks += divideUp(c.width, 8) * divideUp(c.height, 8)
	}
	// Huffman coding spends at least one bit on each block, so a tiny file cannot claim gigabytes.
	if !p.arithmetic && blocks/8 > len(data) {
		return nil, ErrTruncated
	}
	p.colors = p.colorSpace()
	return &p.File, nil
}

// readSegments reads until the scans hold the whole image, or to the end marker. What comes later is ignored.
func (p *parser) readSegments() error {
	for !p.complete() {
		marker, rest := nextSegment(p.rest)
		if marker == markerEnd && len(p.scans) == 0 {
			return errors.New("no pixel data")
		}
		if marker == markerEnd {
			return nil
		}
		if len(rest) < 2 {
			return ErrTruncated
		}
		// The length counts its own two bytes. Some writers give an empty segment a length of 0.
		length := max(2, int(binary.BigEndian.Uint16(rest)))
		if length > len(rest) {
			return ErrTruncated
		}
		p.rest = rest[length:]
		if err := p.readSegment(marker, rest[2:length]); err != nil {
			return err
		}
	}
	return nil
}

// complete reports whether the scans so far have every bit of every coefficient.
func (p *parser) complete() bool {
	for i := range p.components {
		if p.finished[i] != everyCoefficient {
			return false
		}
	}
	return len(p.components) > 0
}

func (p *parser) readSegment(marker byte, content []byte) error {
	switch marker {
	case markerBaseline, markerExtended, markerProgressive, markerArithmeticSequential, markerArithmeticProgressive:
		return p.readFrame(marker, content)
	case markerScan:
		return p.readScan(content)
	case markerQuantizers:
		return p.readQuantizers(content)
	case markerHuffmanTables:
		return p.tables.readHuffman(content)
	case markerConditioning:
		return p.tables.readConditioning(content)
	case markerRestartInterval:
		if len(content) != 2 {
			return malformed("restart interval")
		}
		p.tables.restartInterval = int(binary.BigEndian.Uint16(content))
	case markerJFIF, markerExif, markerAdobe:
		p.readMetadata(marker, content)
	default:
		if marker >= markerBaseline && marker <= markerLastFrame {
			return errors.New("the lossless or hierarchical kind of JPEG, which browsers do not show either")
		}
	}
	return nil
}

func malformed(what string) error { return fmt.Errorf("a malformed %s", what) }

func (p *parser) readMetadata(marker byte, content []byte) {
	const adobeTransformAt = 11
	exif, isExif := bytes.CutPrefix(content, []byte("Exif\x00\x00"))
	switch {
	case len(p.scans) > 0: // Only what precedes the pixels describes them.
	case marker == markerJFIF && bytes.HasPrefix(content, []byte("JFIF\x00")):
		p.hasJFIF = true
	case marker == markerExif && isExif && p.Exif == nil:
		p.Exif = exif
	case marker == markerAdobe && bytes.HasPrefix(content, []byte("Adobe")) && len(content) > adobeTransformAt:
		p.hasAdobe = true
		p.adobeTransform = content[adobeTransformAt]
	}
}

// colorSpace follows the conventions of JFIF and of Adobe, since the standard itself says nothing of colour.
func (p *parser) colorSpace() colorSpace {
	c := p.components
	switch {
	case len(c) == 1:
		return gray
	case len(c) == 4 && p.hasAdobe && p.adobeTransform != 0:
		return ycck
	case len(c) == 4:
		return cmyk
	case p.hasJFIF:
		return yCbCr
	case p.hasAdobe && p.adobeTransform == 0:
		return rgb
	case !p.hasAdobe && c[0].id == 'R' && c[1].id == 'G' && c[2].id == 'B':
		return rgb
	}
	return yCbCr
}

// readQuantizers reads the tables of section B.2.4.1, whose steps have one byte or two.
func (p *parser) readQuantizers(content []byte) error {
	for len(content) > 0 {
		precision, slot := nibbles(content[0])
		stepSize := 1 + min(precision, 1)
		steps := content[1:]
		if slot >= len(p.quantizers) || len(steps) < 64*stepSize {
			return malformed("quantization table")
		}
		table := new(quantizer)
		for k, place := range zigzag {
			if stepSize == 1 {
				table[place] = int32(steps[k])
			} else {
				table[place] = int32(binary.BigEndian.Uint16(steps[2*k:]))
			}
		}
		p.quantizers[slot] = table
		content = steps[64*stepSize:]
	}
	return nil
}

func nibbles(b byte) (high, low int) { return int(b >> 4), int(b & 15) }
