package jpeg

import "encoding/binary"

// The inverse DCT is the factorisation of Loeffler, Ligtenberg and Moschytz, with twelve multiplications. It runs
// down the columns and then along the rows. Its precision and rounding are libjpeg's, and so are its samples.
//
// Sums wrap at 32 bits. Only a damaged file can make them do so, and the vector code then wraps in the same way.

// The factors, times 2^13. Here c(k) stands for √2·cos(kπ/16).
const (
	factorBits = 13

	evenShared = 4433   // c(6)
	evenOwn2   = 6270   // c(2) − c(6)
	evenOwn6   = -15137 // −c(2) − c(6)

	oddShared = 9633   // c(3)
	oddOwn1   = 12299  // c(1) + c(3) − c(5) − c(7)
	oddOwn3   = 25172  // c(1) + c(3) + c(5) − c(7)
	oddOwn5   = 16819  // c(1) + c(3) − c(5) + c(7)
	oddOwn7   = 2446   // −c(1) + c(3) + c(5) − c(7)
	oddPair17 = -7373  // c(7) − c(3)
	oddPair35 = -20995 // −c(1) − c(3)
	oddPair37 = -16069 // −c(3) − c(5)
	oddPair15 = -3196  // c(5) − c(3)
)

// The columns keep two more bits than a sample has. The rows drop those, and the factor of 8 that the two
// transforms leave. A bias rounds, and that of the rows also moves the samples from around 0 to around 128.
const (
	columnShift = factorBits - 2
	columnBias  = 1 << (columnShift - 1)
	rowShift    = factorBits + 2 + 3
	rowBias     = 1<<(rowShift-1) + 128<<rowShift
)

// inverseDCTPortable writes the samples of a row of blocks, side by side, to eight rows that lie stride apart.
func inverseDCTPortable(dst []byte, stride int, blocks []block, steps *quantizer) {
	var columns [8][8]int32
	for i := range blocks {
		b := &blocks[i]
		if [63]int16(b[1:]) == [63]int16{} {
			writeFlat(dst[8*i:], stride, int32(b[0])*steps[0])
			continue
		}
		transformColumns(&columns, b, steps)
		transformRows(dst[8*i:], stride, &columns)
	}
}

// writeFlat writes a block that has only a DC coefficient, and so has one level.
func writeFlat(dst []byte, stride int, dc int32) {
	column := (dc<<factorBits + columnBias) >> columnShift
	row := uint64(toSample(column<<factorBits+rowBias)) * 0x0101010101010101
	for y := range 8 {
		binary.LittleEndian.PutUint64(dst[y*stride:], row)
	}
}

// transformColumns dequantizes and transforms each column of a block. Most have only their first coefficient.
func transformColumns(columns *[8][8]int32, b *block, steps *quantizer) {
	for x := range 8 {
		at := func(y int) int32 { return int32(b[8*y+x]) * steps[8*y+x] }
		out := &columns[x]
		if b[8+x]|b[16+x]|b[24+x]|b[32+x]|b[40+x]|b[48+x]|b[56+x] != 0 {
			transform(out, columnBias, at(0), at(1), at(2), at(3), at(4), at(5), at(6), at(7))
			continue
		}
		level := at(0)<<factorBits + columnBias
		out[0], out[1], out[2], out[3] = level, level, level, level
		out[4], out[5], out[6], out[7] = level, level, level, level
	}
}

func transformRows(dst []byte, stride int, columns *[8][8]int32) {
	var row [8]int32
	for y := range 8 {
		at := func(x int) int32 { return columns[x][y] >> columnShift }
		transform(&row, rowBias, at(0), at(1), at(2), at(3), at(4), at(5), at(6), at(7))
		samples := (*[8]byte)(dst[y*stride:])
		samples[0], samples[1] = toSample(row[0]), toSample(row[1])
		samples[2], samples[3] = toSample(row[2]), toSample(row[3])
		samples[4], samples[5] = toSample(row[4]), toSample(row[5])
		samples[6], samples[7] = toSample(row[6]), toSample(row[7])
	}
}

// transform is the inverse DCT of eight values. The results are scaled by 2^factorBits, and have bias added.
func transform(out *[8]int32, bias, in0, in1, in2, in3, in4, in5, in6, in7 int32) {
	shared := (in1 + in3 + in5 + in7) * oddShared
	pair17 := (in1 + in7) * oddPair17
	pair35 := (in3 + in5) * oddPair35
	pair37 := (in3+in7)*oddPair37 + shared
	pair15 := (in1+in5)*oddPair15 + shared
	odd0 := in1*oddOwn1 + pair17 + pair15
	odd1 := in3*oddOwn3 + pair35 + pair37
	odd2 := in5*oddOwn5 + pair35 + pair15
	odd3 := in7*oddOwn7 + pair17 + pair37

	rotation := (in2 + in6) * evenShared
	outer := in2*evenOwn2 + rotation
	inner := in6*evenOwn6 + rotation
	sum := (in0+in4)<<factorBits + bias
	difference := (in0-in4)<<factorBits + bias

	out[0], out[7] = sum+outer+odd0, sum+outer-odd0
	out[1], out[6] = difference+inner+odd1, difference+inner-odd1
	out[2], out[5] = difference-inner+odd2, difference-inner-odd2
	out[3], out[4] = sum-outer+odd3, sum-outer-odd3
}

// toSample turns a result of the rows' transform into a byte.
func toSample(scaled int32) byte {
	level := scaled >> rowShift
	if uint32(level) > 255 {
		return byte(^level >> 31) // That is 0 for a negative level, and 255 for a high one.
	}
	return byte(level)
}
