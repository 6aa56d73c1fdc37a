package meshopt

const (
	// groupSize is how many differences share one bit width.
	groupSize = 16
	// A block has as many whole groups of elements as fit both of these.
	maxBlockBytes    = 8192
	maxBlockElements = 256
	// leastTailBytes is the size that the tail is padded to. It ends with the element that comes before the first.
	leastTailBytes = 32
)

// decodeAttributes reads blocks of elements. A block has, for each byte of an element in turn, that byte's differences
// from one element to the next.
func decodeAttributes(out, data []byte, stride int) error {
	body, tail, err := open(data, attributesHeader, max(stride, leastTailBytes))
	if err != nil {
		return err
	}
	var previous [maxStride]byte
	copy(previous[:], tail[len(tail)-stride:])
	blockElements := min(maxBlockBytes/stride/groupSize*groupSize, maxBlockElements)
	for len(out) > 0 {
		count := min(blockElements, len(out)/stride)
		groups := (count + groupSize - 1) / groupSize
		for lane := range stride {
			var deltas [maxBlockElements]byte
			body, err = readGroups(deltas[:groups*groupSize], body)
			if err != nil {
				return err
			}
			value := previous[lane]
			for i, zigzag := range deltas[:count] {
				value += unzigzag(zigzag)
				out[i*stride+lane] = value
			}
			previous[lane] = value
		}
		out = out[count*stride:]
	}
	if len(body) > 0 {
		return errDamaged
	}
	return nil
}

// unzigzag turns 0, 1, 2, 3 and so on into 0, −1, 1, −2, in two's complement.
func unzigzag[T byte | uint32](value T) T { return value>>1 ^ -(value & 1) }

// readGroups fills deltas, which start as zeros. The data starts with two bits for each group, which give its width.
func readGroups(deltas, data []byte) (rest []byte, err error) {
	groups := len(deltas) / groupSize
	widthBytes := (groups + 3) / 4
	if len(data) < widthBytes {
		return nil, errDamaged
	}
	rest = data[widthBytes:]
	for group := range groups {
		code := data[group/4] >> (group % 4 * 2) & 3
		rest, err = readGroup(deltas[group*groupSize:][:groupSize], rest, [4]int{0, 2, 4, 8}[code])
		if err != nil {
			return nil, err
		}
	}
	return rest, nil
}

// readGroup reads differences of one width. Where that is 2 or 4 bits, all ones stands for a whole byte, and those
// bytes follow the group.
func readGroup(deltas, data []byte, bits int) (rest []byte, err error) {
	packedBytes := groupSize * bits / 8
	if len(data) < packedBytes {
		return nil, errDamaged
	}
	packed := data[:packedBytes]
	rest = data[packedBytes:]
	if bits == 0 || bits == 8 {
		copy(deltas, packed)
		return rest, nil
	}
	allOnes := byte(1<<bits - 1)
	for i := range deltas {
		shift := 8 - bits - i*bits%8
		deltas[i] = packed[i*bits/8] >> shift & allOnes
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
