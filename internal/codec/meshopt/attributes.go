package meshopt

const groupSize = 16

// decodeAttributes reads blocks of elements. A block has, for each byte of an
// element in turn, that byte's differences from one element to the next.
func decodeAttributes(out, data []byte, stride int) error {
	body, tail, err := open(data, 0xa0, max(stride, 32))
	if err != nil {
		return err
	}
	var previous [256]byte
	copy(previous[:], tail[len(tail)-stride:])
	for blockSize := stride * min(8192/stride&^15, 256); len(out) > 0; out = out[min(blockSize, len(out)):] {
		count := min(blockSize, len(out)) / stride
		for lane := range stride {
			var deltas [256]byte
			var ok bool
			if body, ok = readGroups(deltas[:(count+groupSize-1)&^(groupSize-1)], body); !ok {
				return errDamaged
			}
			value := previous[lane]
			for i, zigzag := range deltas[:count] {
				value += zigzag>>1 ^ -(zigzag & 1)
				out[i*stride+lane] = value
			}
			previous[lane] = value
		}
	}
	if len(body) > 0 {
		return errDamaged
	}
	return nil
}

// readGroups fills deltas, which start as zeros, from groups of 0, 2, 4 or 8
// bits each. In a packed group, all ones stands for a whole byte that follows it.
func readGroups(deltas, data []byte) (rest []byte, ok bool) {
	groups := len(deltas) / groupSize
	if len(data) < (groups+3)/4 {
		return nil, false
	}
	widths, data := data, data[(groups+3)/4:]
	for group := range groups {
		bits := [4]int{0, 2, 4, 8}[widths[group/4]>>(group%4*2)&3]
		if len(data) < 2*bits {
			return nil, false
		}
		packed, sentinel, target := data[:2*bits], byte(1<<bits-1), deltas[group*groupSize:][:groupSize]
		if data = data[2*bits:]; bits%8 == 0 {
			copy(target, packed)
			continue
		}
		for i := range target {
			if target[i] = packed[i*bits/8] >> (8 - bits - i*bits%8) & sentinel; target[i] != sentinel {
				continue
			}
			if len(data) == 0 {
				return nil, false
			}
			target[i], data = data[0], data[1:]
		}
	}
	return data, true
}
