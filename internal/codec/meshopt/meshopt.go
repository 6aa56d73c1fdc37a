// Package meshopt decodes the buffer views of glTF's KHR_meshopt_compression, and of the EXT one that it extends.
//
// A stream is a header byte, a body, and a tail of fixed size. Its mode says whether it holds vertex attributes,
// triangles or other indices, and attributes may then pass through a filter. Any stream may be damaged or hostile: the
// output is at most 1024 times its size, and an error names what was found, as a noun phrase.
package meshopt

import (
	"errors"
	"fmt"
)

var errDamaged = errors.New("a damaged stream")

const (
	// expansion bounds what a byte of any stream can stand for: two bits for 256 bytes of attributes.
	expansion = 1024
	maxStride = 256
)

// The header byte of each mode, whose low half is the version.
const (
	attributesHeader = 0xa0
	sequenceHeader   = 0xd1
	trianglesHeader  = 0xe1
)

// Decode returns count elements of stride bytes. mode and filter are the extension's names.
func Decode(data []byte, count, stride int, mode, filter string) ([]byte, error) {
	if count < 0 || stride < 1 || stride > maxStride || count > len(data)*expansion/stride {
		return nil, fmt.Errorf("%d elements of %d bytes in a stream of %d", count, stride, len(data))
	}
	out := make([]byte, count*stride)
	isIndex := stride == 2 || stride == 4
	switch {
	case mode == "ATTRIBUTES" && stride%4 == 0:
		if err := decodeAttributes(out, data, stride); err != nil {
			return nil, err
		}
		return out, unfilter(out, stride, filter)
	case mode == "TRIANGLES" && isIndex && count%3 == 0:
		return out, decodeTriangles(indexWriter{out: out, width: stride}, data, count/3)
	case mode == "INDICES" && isIndex:
		return out, decodeSequence(indexWriter{out: out, width: stride}, data, count)
	}
	return nil, fmt.Errorf("%d elements of %d bytes in the mode %q", count, stride, mode)
}

// open returns what lies between a stream's header byte and its tail, and that tail.
func open(data []byte, header byte, tailSize int) (body, tail []byte, err error) {
	if len(data) <= tailSize || data[0] != header {
		return nil, nil, fmt.Errorf("a stream that is cut short or does not start with %#x", header)
	}
	tailStart := len(data) - tailSize
	return data[1:tailStart], data[tailStart:], nil
}
