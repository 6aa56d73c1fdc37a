// Package meshopt decodes the buffer views of glTF's EXT_meshopt_compression.
package meshopt

import (
	"errors"
	"fmt"
)

var errDamaged = errors.New("a damaged stream")

// expansion bounds what a byte of any stream can stand for: two bits for 16 bytes of attributes.
const expansion = 64

// Decode returns count elements of stride bytes. mode and filter are the extension's names.
func Decode(data []byte, count, stride int, mode, filter string) ([]byte, error) {
	if count < 0 || stride < 1 || stride > 256 || count > len(data)*expansion/stride {
		return nil, fmt.Errorf("%d elements of %d bytes in a stream of %d", count, stride, len(data))
	}
	out := make([]byte, count*stride)
	var err error
	switch index := stride == 2 || stride == 4; {
	case mode == "ATTRIBUTES" && stride%4 == 0:
		if err = decodeAttributes(out, data, stride); err == nil {
			err = unfilter(out, stride, filter)
		}
	case mode == "TRIANGLES" && index && count%3 == 0:
		err = decodeTriangles(indexWriter{out, stride}, data, count/3)
	case mode == "INDICES" && index:
		err = decodeSequence(indexWriter{out, stride}, data, count)
	default:
		err = fmt.Errorf("%d elements of %d bytes in the mode %q", count, stride, mode)
	}
	return out, err
}

// open returns what lies between a stream's header byte and its tail, and that tail.
func open(data []byte, header byte, tailSize int) (body, tail []byte, err error) {
	if len(data) <= tailSize || data[0] != header {
		return nil, nil, fmt.Errorf("a stream that is cut short or does not start with %#x", header)
	}
	return data[1 : len(data)-tailSize], data[len(data)-tailSize:], nil
}
