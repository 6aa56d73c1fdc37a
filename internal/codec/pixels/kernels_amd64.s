//go:build !purego

#include "textflag.h"

// Each function here does the arithmetic of its portable namesake. The destination is the last operand, and
// VPSUBW a, b, c computes b − a.

// func unfilterPaethAVX2(row, above *byte, count, step int)
//
// It takes a pixel at a time, in 16-bit lanes: left in X0, corner in X1, up in X2 and the pixel itself in X3. With a
// step of 3 the fourth lane is never stored.
TEXT ·unfilterPaethAVX2(SB), NOSPLIT, $0-32
	MOVQ      row+0(FP), DI
	MOVQ      above+8(FP), SI
	MOVQ      count+16(FP), CX
	MOVQ      step+24(FP), DX
	VPXOR     X0, X0, X0
	VPXOR     X1, X1, X1

pixel:
	VMOVD     (DI), X3
	VPMOVZXBW X3, X3
	VMOVD     (SI), X2
	VPMOVZXBW X2, X2
	VPMINSW   X0, X2, X4     // low
	VPMAXSW   X0, X2, X5     // high
	VPADDW    X1, X1, X6
	VPSUBW    X2, X1, X7
	VPADDW    X7, X6, X6
	VPSUBW    X0, X6, X6     // pivot
	VPCMPGTW  X6, X5, X7
	VPCMPGTW  X4, X6, X6
	VPBLENDVB X7, X1, X4, X4
	VPBLENDVB X6, X4, X5, X4
	VPADDB    X3, X4, X0
	VMOVDQA   X2, X1
	VPACKUSWB X0, X0, X4
	VPEXTRW   $0, X4, (DI)
	VPEXTRB   $2, X4, 2(DI)
	CMPQ      DX, $3
	JEQ       next
	VPEXTRB   $3, X4, 3(DI)

next:
	ADDQ      DX, DI
	ADDQ      DX, SI
	DECQ      CX
	JNZ       pixel
	RET

// spread gives each of four pixels a fourth byte of zero.
DATA spread<>+0(SB)/8, $0x8005040380020100
DATA spread<>+8(SB)/8, $0x800b0a0980080706
GLOBL spread<>(SB), RODATA|NOPTR, $16

// func expandRGBAVX2(dst, row *byte, count int)
TEXT ·expandRGBAVX2(SB), NOSPLIT, $0-24
	MOVQ           dst+0(FP), DI
	MOVQ           row+8(FP), SI
	MOVQ           count+16(FP), CX
	VBROADCASTI128 spread<>(SB), Y1
	VPCMPEQD       Y2, Y2, Y2
	VPSLLD         $24, Y2, Y2

eightPixels:
	VMOVDQU     (SI), X0
	VINSERTI128 $1, 12(SI), Y0, Y0
	VPSHUFB     Y1, Y0, Y0
	VPOR        Y2, Y0, Y0
	VMOVDQU     Y0, (DI)
	ADDQ        $24, SI
	ADDQ        $32, DI
	SUBQ        $8, CX
	JNZ         eightPixels
	VZEROUPPER
	RET
