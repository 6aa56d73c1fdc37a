package meshopt

import (
	"math/bits"
	"slices"
)

const (
	// groupSize is how many differences share one bit width.
	groupSize = 16
	// A block has as many whole groups of elements as fit both of these.
	maxBlockBytes    = 8192
	maxBlockElements = 256
	// channelBytes is how many bytes of an element share one way to apply their differences.
	channelBytes = 4
)

// leastTailBytes is the size that the tail of each version is padded to.
var leastTailBytes = [2]int{32, 24}

// A lane has the differences of one byte of an element, from each element of a block to the next.
type lane [maxBlockElements]byte

// decodeAttributes reads blocks of elements. A block has a lane for each byte of an element in turn.
//
// The tail ends with the element that comes before the first. Version 1 adds the mode of each channel to that, and
// starts each block with two bits for the layout of each lane.
func decodeAttributes(out, data []byte, stride int) error {
	version := 0
	if len(data) > 0 && data[0] == attributesHeader+1 {
		version = 1
	}
	channels := stride / channelBytes
	tailBytes := stride + version*channels
	body, tail, err := open(data, attributesHeader+byte(version), max(tailBytes, leastTailBytes[version]))
	if err != nil {
		return err
	}
	previous := tail[len(tail)-tailBytes:]
	var modes, layouts [maxStride / channelBytes]byte
	copy(modes[:], previous[stride:])
	blockElements := min(maxBlockBytes/stride/groupSize*groupSize, maxBlockElements)
	for block := range slices.Chunk(out, blockElements*stride) {
		if len(body) < version*channels {
			return errDamaged
		}
		body = body[copy(layouts[:version*channels], body):]
		for channel := range channels {
			var lanes [channelBytes]lane
			for i := range lanes {
				if body, err = lanes[i].read(body, len(block)/stride, version, layouts[channel]>>(2*i)&3); err != nil {
					return err
				}
			}
			at := channel * channelBytes
			if err := applyLanes(block[at:], previous[at:], stride, &lanes, modes[channel]); err != nil {
				return err
			}
		}
		previous = block[len(block)-stride:]
	}
	if len(body) > 0 {
		return errDamaged
	}
	return nil
}

// read fills the first count differences, which start as zeros.
func (l *lane) read(data []byte, count, version int, layout byte) (rest []byte, err error) {
	const narrow, wide, allZero = 0, 1, 2
	deltas := l[:(count+groupSize-1)/groupSize*groupSize]
	switch {
	case version == 0:
		return readGroups(deltas, data, [4]int{0, 2, 4, 8})
	case layout == narrow:
		return readGroups(deltas, data, [4]int{0, 1, 2, 4})
	case layout == wide:
		return readGroups(deltas, data, [4]int{1, 2, 4, 8})
	case layout == allZero:
		return data, nil
	case len(data) < count:
		return nil, errDamaged
	}
	return data[copy(l[:count], data):], nil
}

// applyLanes writes one channel of each element. out and previous start at that channel.
func applyLanes(out, previous []byte, stride int, lanes *[channelBytes]lane, mode byte) error {
	const ofBytes, ofShorts, ofBits = 0, 1, 2
	for i, at := 0, 0; at < len(out); i, at = i+1, at+stride {
		deltas := [channelBytes]byte{lanes[0][i], lanes[1][i], lanes[2][i], lanes[3][i]}
		value := out[at:][:channelBytes]
		switch mode & 3 {
		case ofBytes:
			for j := range value {
				value[j] = previous[j] + unzigzag(deltas[j])
			}
		case ofShorts:
			putWord(value[:2], wordOf(previous[:2])+unzigzag(wordOf(deltas[:2])))
			putWord(value[2:], wordOf(previous[2:4])+unzigzag(wordOf(deltas[2:])))
		case ofBits:
			putWord(value, wordOf(previous[:4])^bits.RotateLeft32(wordOf(deltas[:]), -int(mode>>4)))
		default:
			return errDamaged
		}
		previous = value
	}
	return nil
}

// wordOf and putWord are for little-endian numbers of any length up to four bytes.
func wordOf(data []byte) (word uint32) {
	for i, part := range data {
		word |= uint32(part) << (8 * i)
	}
	return word
}

func putWord(data []byte, word uint32) {
	for i := range data {
		data[i] = byte(word >> (8 * i))
	}
}

// unzigzag turns 0, 1, 2, 3 and so on into 0, −1, 1, −2, in two's complement.
func unzigzag[T byte | uint32](value T) T { return value>>1 ^ -(value & 1) }

// readGroups fills deltas, which start as zeros. The data starts with two bits for each group, which give its width.
func readGroups(deltas, data []byte, widths [4]int) (rest []byte, err error) {
	groups := len(deltas) / groupSize
	widthBytes := (groups + 3) / 4
	if len(data) < widthBytes {
		return nil, errDamaged
	}
	rest = data[widthBytes:]
	for group := range groups {
		code := data[group/4] >> (group % 4 * 2) & 3
		rest, err = readGroup(deltas[group*groupSize:][:groupSize], rest, widths[code])
		if err != nil {
			return nil, err
		}
	}
	return rest, nil
}

// readGroup reads differences of one width. Where that is 1, 2 or 4 bits, all ones stands for a whole byte, and those
// bytes follow the group.
func readGroup(deltas, data []byte, width int) (rest []byte, err error) {
	packedBytes := groupSize * width / 8
	if len(data) < packedBytes {
		return nil, errDamaged
	}
	packed := data[:packedBytes]
	rest = data[packedBytes:]
	if width == 0 || width == 8 {
		copy(deltas, packed)
		return rest, nil
	}
	allOnes := byte(1<<width - 1)
	for i := range deltas {
		shift := 8 - width - i*width%8
		if width == 1 {
			shift = i % 8 // Single bits run from the lowest up.
		}
		deltas[i] = packed[i*width/8] >> shift & allOnes
		if deltas[i] != allOnes {
			continue
		}
		if len(rest) == 0 {
			return nil, errDamaged
		}
		deltas[i] = rest[0]
		rest = rest[1:]
	}
	return rest, nil
}
