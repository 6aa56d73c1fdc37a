//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// Each function here does the arithmetic of its portable namesake. The destination is the last operand, and
// VPSUBD a, b, c computes b − a.

// transposeBytes turns each half of a register, seen as 4×4 bytes, about its diagonal.
DATA transposeBytes<>+0(SB)/8, $0x0d0905010c080400
DATA transposeBytes<>+8(SB)/8, $0x0f0b07030e0a0602
GLOBL transposeBytes<>(SB), RODATA|NOPTR, $16

// SPLAT puts a 32-bit constant in every lane of y, whose lower half is x.
#define SPLAT(value, x, y) \
	MOVL         $value, AX \
	VMOVD        AX, x      \
	VPBROADCASTD x, y

// DEQUANTIZE loads a row of the block at SI, times the steps at DX.
#define DEQUANTIZE(row, y) \
	VPMOVSXWD (16*row)(SI), y \
	VPMULLD   (32*row)(DX), y, y

// BUTTERFLY writes the sum and the difference of even and odd, shifted down.
#define BUTTERFLY(even, odd, shift, sum, difference) \
	VPADDD odd, even, sum        \
	VPSUBD odd, even, difference \
	VPSRAD $shift, sum, sum      \
	VPSRAD $shift, difference, difference

// ODD_PART reads Y1, Y3, Y5 and Y7, and leaves odd0 to odd3 in Y8 to Y11.
#define ODD_PART \
	VPADDD  Y1, Y7, Y12                          \
	VPADDD  Y3, Y5, Y13                          \
	VPADDD  Y3, Y7, Y14                          \
	VPADDD  Y1, Y5, Y15                          \
	VPADDD  Y12, Y13, Y8                         \
	VPMULLD dctConstants_oddShared(R8), Y8, Y8   \
	VPMULLD dctConstants_oddPair17(R8), Y12, Y12 \
	VPMULLD dctConstants_oddPair35(R8), Y13, Y13 \
	VPMULLD dctConstants_oddPair37(R8), Y14, Y14 \
	VPMULLD dctConstants_oddPair15(R8), Y15, Y15 \
	VPADDD  Y8, Y14, Y14                         \
	VPADDD  Y8, Y15, Y15                         \
	ODD(Y1, dctConstants_oddOwn1, Y12, Y15, Y8)  \
	ODD(Y3, dctConstants_oddOwn3, Y13, Y14, Y9)  \
	ODD(Y5, dctConstants_oddOwn5, Y13, Y15, Y10) \
	ODD(Y7, dctConstants_oddOwn7, Y12, Y14, Y11)

#define ODD(in, own, firstPair, secondPair, out) \
	VPMULLD own(R8), in, out    \
	VPADDD  firstPair, out, out \
	VPADDD  secondPair, out, out

// EVEN_PART reads Y0, Y2, Y4 and Y6, and leaves in Y12 to Y15 what odd0 to odd3 are added to and taken from.
// On the way, Y2 is outer, Y6 is inner, Y1 is sum and Y3 is difference.
#define EVEN_PART(bias) \
	VPADDD  Y2, Y6, Y1                          \
	VPMULLD dctConstants_evenShared(R8), Y1, Y1 \
	VPMULLD dctConstants_evenOwn2(R8), Y2, Y2   \
	VPMULLD dctConstants_evenOwn6(R8), Y6, Y6   \
	VPADDD  Y1, Y2, Y2                          \
	VPADDD  Y1, Y6, Y6                          \
	VPSLLD  $const_factorBits, Y0, Y0           \
	VPSLLD  $const_factorBits, Y4, Y4           \
	VPADDD  bias(R8), Y0, Y0                    \
	VPADDD  Y4, Y0, Y1                          \
	VPSUBD  Y4, Y0, Y3                          \
	VPADDD  Y2, Y1, Y12                         \
	VPADDD  Y6, Y3, Y13                         \
	VPSUBD  Y6, Y3, Y14                         \
	VPSUBD  Y2, Y1, Y15

// TRANSFORM does eight transforms at once, one in each lane of Y0 to Y7.
#define TRANSFORM(bias, shift) \
	ODD_PART                           \
	EVEN_PART(bias)                    \
	BUTTERFLY(Y12, Y8, shift, Y0, Y7)  \
	BUTTERFLY(Y13, Y9, shift, Y1, Y6)  \
	BUTTERFLY(Y14, Y10, shift, Y2, Y5) \
	BUTTERFLY(Y15, Y11, shift, Y3, Y4)

// TRANSPOSE_HALVES transposes the 4×4 values in each half of a to d, into e to h.
#define TRANSPOSE_HALVES(a, b, c, d, e, f, g, h) \
	VPUNPCKLDQ  b, a, e \
	VPUNPCKHDQ  b, a, g \
	VPUNPCKLDQ  d, c, a \
	VPUNPCKHDQ  d, c, b \
	VPUNPCKHQDQ a, e, f \
	VPUNPCKLQDQ a, e, e \
	VPUNPCKHQDQ b, g, h \
	VPUNPCKLQDQ b, g, g

// JOIN_HALVES puts the lower halves of a and b in low, and their upper halves in high.
#define JOIN_HALVES(a, b, low, high) \
	VPERM2I128 $0x20, b, a, low \
	VPERM2I128 $0x31, b, a, high

// PACK clamps a to d to bytes, and leaves in a the four bytes of each lane side by side.
#define PACK(a, b, c, d, order) \
	VPACKSSDW b, a, a \
	VPACKSSDW d, c, c \
	VPACKUSWB c, a, a \
	VPSHUFB   order, a, a

// STORE_ROWS writes the four rows in x and y at base. BX is the stride, and R9 is three times that.
#define STORE_ROWS(x, y, base) \
	VMOVQ   x, (base)       \
	VMOVHPS x, (base)(BX*1) \
	VMOVQ   y, (base)(BX*2) \
	VMOVHPS y, (base)(R9*1)

// func inverseDCTAVX2(dst *byte, stride int, blocks *block, count int, steps *quantizer, constants *dctConstants)
TEXT ·inverseDCTAVX2(SB), NOSPLIT, $0-48
	MOVQ dst+0(FP), DI
	MOVQ stride+8(FP), BX
	MOVQ blocks+16(FP), SI
	MOVQ count+24(FP), CX
	MOVQ steps+32(FP), DX
	MOVQ constants+40(FP), R8
	LEAQ (BX)(BX*2), R9

nextBlock:
	DEQUANTIZE(0, Y0)
	DEQUANTIZE(1, Y1)
	DEQUANTIZE(2, Y2)
	DEQUANTIZE(3, Y3)
	DEQUANTIZE(4, Y4)
	DEQUANTIZE(5, Y5)
	DEQUANTIZE(6, Y6)
	DEQUANTIZE(7, Y7)
	TRANSFORM(dctConstants_columnBias, const_columnShift)

	TRANSPOSE_HALVES(Y0, Y1, Y2, Y3, Y8, Y9, Y10, Y11)
	TRANSPOSE_HALVES(Y4, Y5, Y6, Y7, Y12, Y13, Y14, Y15)
	JOIN_HALVES(Y8, Y12, Y0, Y4)
	JOIN_HALVES(Y9, Y13, Y1, Y5)
	JOIN_HALVES(Y10, Y14, Y2, Y6)
	JOIN_HALVES(Y11, Y15, Y3, Y7)
	TRANSFORM(dctConstants_rowBias, const_rowShift)

	// Each register is now a column. Y0 gets the left half of every row, and Y4 the right half.
	VBROADCASTI128 transposeBytes<>(SB), Y8
	PACK(Y0, Y1, Y2, Y3, Y8)
	PACK(Y4, Y5, Y6, Y7, Y8)
	VPUNPCKHDQ     Y4, Y0, Y1
	VPUNPCKLDQ     Y4, Y0, Y0
	VEXTRACTI128   $1, Y0, X2
	VEXTRACTI128   $1, Y1, X3
	LEAQ           (DI)(BX*4), AX
	STORE_ROWS(X0, X1, DI)
	STORE_ROWS(X2, X3, AX)

	ADDQ $128, SI
	ADDQ $8, DI
	DECQ CX
	JNZ  nextBlock
	VZEROUPPER
	RET

// BLEND loads sixteen words of three parts near and one part far, from offset samples on.
#define BLEND(offset, y) \
	VPMOVZXBW offset(SI), y  \
	VPMOVZXBW offset(DX), Y2 \
	VPADDW    y, Y2, Y2      \
	VPADDW    y, y, y        \
	VPADDW    Y2, y, y

// INTERPOLATE turns y into (2·y + Y2 + bias) / 16, where Y2 is the sum of y and its neighbour.
#define INTERPOLATE(y, bias) \
	VPADDW y, y, y    \
	VPADDW Y2, y, y   \
	VPADDW bias, y, y \
	VPSRLW $4, y, y

// func fillGapsAVX2(dst, near, far *byte, gaps, leftBias, rightBias int)
TEXT ·fillGapsAVX2(SB), NOSPLIT, $0-48
	MOVQ         dst+0(FP), DI
	MOVQ         near+8(FP), SI
	MOVQ         far+16(FP), DX
	MOVQ         gaps+24(FP), CX
	VMOVQ        leftBias+32(FP), X8
	VMOVQ        rightBias+40(FP), X9
	VPBROADCASTW X8, Y8
	VPBROADCASTW X9, Y9

nextGaps:
	BLEND(0, Y0)
	BLEND(1, Y1)
	VPADDW  Y0, Y1, Y2
	INTERPOLATE(Y0, Y9)
	INTERPOLATE(Y1, Y8)
	VPSLLW  $8, Y1, Y1
	VPOR    Y1, Y0, Y0
	VMOVDQU Y0, (DI)

	ADDQ $16, SI
	ADDQ $16, DX
	ADDQ $32, DI
	SUBQ $16, CX
	JNZ  nextGaps
	VZEROUPPER
	RET

// ADD_LUMA adds the level in Y3 to a product, and scales the sum down to a sample.
#define ADD_LUMA(y) \
	VPADDD Y3, y, y \
	VPSRAD $16, y, y

// func convertYCbCrAVX2(dst, lumas, blues, reds *byte, count int)
TEXT ·convertYCbCrAVX2(SB), NOSPLIT, $0-40
	MOVQ           dst+0(FP), DI
	MOVQ           lumas+8(FP), SI
	MOVQ           blues+16(FP), BX
	MOVQ           reds+24(FP), DX
	MOVQ           count+32(FP), CX
	SPLAT(const_redPerCr, X7, Y7)
	SPLAT(const_greenPerCb, X8, Y8)
	SPLAT(const_greenPerCr, X9, Y9)
	SPLAT(const_bluePerCb, X10, Y10)
	SPLAT(128, X11, Y11)
	SPLAT(0x8000, X12, Y12)
	SPLAT(255, X13, Y13)
	VBROADCASTI128 transposeBytes<>(SB), Y14
	XORQ           AX, AX

nextPixels:
	VPMOVZXBD (SI)(AX*1), Y3
	VPMOVZXBD (BX)(AX*1), Y4
	VPMOVZXBD (DX)(AX*1), Y5
	VPSLLD    $16, Y3, Y3
	VPADDD    Y12, Y3, Y3
	VPSUBD    Y11, Y4, Y4
	VPSUBD    Y11, Y5, Y5

	// Red, green and blue go to Y0, Y1 and Y2.
	VPMULLD Y7, Y5, Y0
	VPMULLD Y8, Y4, Y1
	VPMULLD Y9, Y5, Y5
	VPADDD  Y5, Y1, Y1
	VPMULLD Y10, Y4, Y2
	ADD_LUMA(Y0)
	ADD_LUMA(Y1)
	ADD_LUMA(Y2)
	PACK(Y0, Y1, Y2, Y13, Y14)
	VMOVDQU Y0, (DI)(AX*4)

	ADDQ $8, AX
	CMPQ AX, CX
	JB   nextPixels
	VZEROUPPER
	RET
