//go:build !purego

package pixels

import "golang.org/x/sys/cpu"

// Two loops have AVX2 versions, which give exactly the bytes of the portable ones. The functions here check the bounds
// for them, and finish the end of a row, where a vector would read too far.

func unfilterPaeth(row, above []byte, step int) {
	count := len(row)/step - 1
	if !cpu.X86.HasAVX2 || count < 1 || step != 3 && step != 4 {
		unfilterPaethPortable(row, above, step)
		return
	}
	above = above[:len(row)]
	unfilterPaethAVX2(&row[0], &above[0], count, step)
	for i := count * step; i < len(row); i++ {
		row[i] += byte(paeth(int32(row[i-step]), int32(above[i]), int32(above[i-step])))
	}
}

func expandRGB(dst, row []byte) {
	const overread = 4
	count := min(len(dst)/4, (len(row)-overread)/3) &^ 7
	if cpu.X86.HasAVX2 && count > 0 {
		expandRGBAVX2(&dst[0], &row[0], count)
		dst, row = dst[4*count:], row[3*count:]
	}
	expandRGBPortable(dst, row)
}

//go:noescape
func unfilterPaethAVX2(row, above *byte, count, step int)

//go:noescape
func expandRGBAVX2(dst, row *byte, count int)
