//go:build !purego

package jpeg

import "golang.org/x/sys/cpu"

// Three loops have AVX2 versions, which give exactly the bytes of the portable ones. The functions here check the
// bounds for them, and leave to the portable code whatever does not fill a vector.

func inverseDCT(dst []byte, stride int, blocks []block, steps *quantizer) {
	if !cpu.X86.HasAVX2 {
		inverseDCTPortable(dst, stride, blocks, steps)
		return
	}
	dst = dst[:7*stride+8*len(blocks)]
	inverseDCTAVX2(&dst[0], stride, &blocks[0], len(blocks), steps, &dctVectors)
}

func fillGaps(dst, near, far []byte, leftBias, rightBias int) {
	gaps := (len(near) - 1) &^ 15
	if cpu.X86.HasAVX2 && gaps > 0 {
		fillGapsAVX2(&dst[:2*gaps][0], &near[0], &far[:gaps+1][0], gaps, leftBias, rightBias)
		dst, near, far = dst[2*gaps:], near[gaps:], far[gaps:]
	}
	fillGapsPortable(dst, near, far, leftBias, rightBias)
}

func convertYCbCr(dst, lumas, blues, reds []byte) {
	count := len(lumas) &^ 7
	if cpu.X86.HasAVX2 && count > 0 {
		convertYCbCrAVX2(&dst[:4*count][0], &lumas[0], &blues[:count][0], &reds[:count][0], count)
		dst, lumas, blues, reds = dst[4*count:], lumas[count:], blues[count:], reds[count:]
	}
	convertYCbCrPortable(dst, lumas, blues, reds)
}

// A vector is the content of one register.
type vector [8]int32

func splat(value int32) vector { return vector{value, value, value, value, value, value, value, value} }

// dctConstants has the transform's constants in every lane, since there are too few registers to hold them.
// The assembly names the fields through go_asm.h.
type dctConstants struct {
	evenShared, evenOwn2, evenOwn6             vector
	oddShared                                  vector
	oddOwn1, oddOwn3, oddOwn5, oddOwn7         vector
	oddPair17, oddPair35, oddPair37, oddPair15 vector
	columnBias, rowBias                        vector
}

var dctVectors = dctConstants{
	evenShared: splat(evenShared), evenOwn2: splat(evenOwn2), evenOwn6: splat(evenOwn6),
	oddShared: splat(oddShared),
	oddOwn1:   splat(oddOwn1), oddOwn3: splat(oddOwn3), oddOwn5: splat(oddOwn5), oddOwn7: splat(oddOwn7),
	oddPair17: splat(oddPair17), oddPair35: splat(oddPair35), oddPair37: splat(oddPair37), oddPair15: splat(oddPair15),
	columnBias: splat(columnBias), rowBias: splat(rowBias),
}

//go:noescape
func inverseDCTAVX2(dst *byte, stride int, blocks *block, count int, steps *quantizer, constants *dctConstants)

//go:noescape
func fillGapsAVX2(dst, near, far *byte, gaps, leftBias, rightBias int)

//go:noescape
func convertYCbCrAVX2(dst, lumas, blues, reds *byte, count int)
