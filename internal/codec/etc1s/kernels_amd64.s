//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// Each function here does the arithmetic of its portable namesake. The destination is the last operand, and
// VPSUBD a, b, c computes b − a. No axis of a color passes 15 bits, so VPMADDWD can stand in for the slow VPMULLD.

// SPLAT puts a 32-bit constant in every lane of y, whose lower half is x.
#define SPLAT(value, x, y) \
	MOVL         $value, AX \
	VMOVD        AX, x      \
	VPBROADCASTD x, y

// TOTAL sums the lanes of X0 into AX.
#define TOTAL \
	VPSHUFD $0x4e, X0, X1 \
	VPADDD  X1, X0, X0    \
	VPSHUFD $0xb1, X0, X1 \
	VPADDD  X1, X0, X0    \
	VMOVD   X0, AX

// WEIGH mixes the channels in Y1 to Y3 by three weights in 256ths, and rounds with the 128 in Y8.
#define WEIGH(r, g, b, y) \
	VPMADDWD r, Y1, y  \
	VPMADDWD g, Y2, Y6 \
	VPMADDWD b, Y3, Y7 \
	VPADDD   Y8, y, y  \
	VPADDD   Y6, Y7, Y6 \
	VPADDD   Y6, y, y  \
	VPSRLD   $8, y, y

#define ADD_SQUARES(y) \
	VPMADDWD y, y, Y6 \
	VPADDD   Y6, Y0, Y0

// MEASURE fills in half of the block at DI, and adds to the energy in Y0. It needs 255 in Y9.
#define MEASURE(half) \
	VMOVDQU      (32*half)(SI), Y1                \
	VPSRLD       $8, Y1, Y2                       \
	VPSRLD       $16, Y1, Y3                      \
	VPAND        Y9, Y1, Y1                       \
	VPAND        Y9, Y2, Y2                       \
	VPAND        Y9, Y3, Y3                       \
	WEIGH(Y10, Y11, Y12, Y4)                      \
	WEIGH(Y13, Y14, Y15, Y5)                      \
	VEXTRACTI128 $1, Y5, X6                       \
	VPACKUSDW    X6, X5, X5                       \
	VPACKUSWB    X5, X5, X5                       \
	VMOVQ        X5, (block_tones+8*half)(DI)     \
	ADD_SQUARES(Y1)                               \
	ADD_SQUARES(Y2)                               \
	ADD_SQUARES(Y3)                               \
	ADD_SQUARES(Y4)                               \
	VPUNPCKLDQ   Y2, Y1, Y5                       \
	VPUNPCKHDQ   Y2, Y1, Y6                       \
	VPUNPCKLDQ   Y4, Y3, Y7                       \
	VPUNPCKHDQ   Y4, Y3, Y4                       \
	VPUNPCKLQDQ  Y7, Y5, Y1                       \
	VPUNPCKHQDQ  Y7, Y5, Y2                       \
	VPUNPCKLQDQ  Y4, Y6, Y3                       \
	VPUNPCKHQDQ  Y4, Y6, Y4                       \
	VPERM2I128   $0x20, Y2, Y1, Y5                \
	VPERM2I128   $0x20, Y4, Y3, Y6                \
	VPERM2I128   $0x31, Y2, Y1, Y1                \
	VPERM2I128   $0x31, Y4, Y3, Y3                \
	VMOVDQU      Y5, (block_colors+128*half)(DI)    \
	VMOVDQU      Y6, (block_colors+128*half+32)(DI) \
	VMOVDQU      Y1, (block_colors+128*half+64)(DI) \
	VMOVDQU      Y3, (block_colors+128*half+96)(DI)

// func measureAVX2(m *metric, b *block, p *pixels)
TEXT ·measureAVX2(SB), NOSPLIT, $0-24
	MOVQ         m+0(FP), BX
	MOVQ         b+8(FP), DI
	MOVQ         p+16(FP), SI
	SPLAT(128, X8, Y8)
	SPLAT(255, X9, Y9)
	VPBROADCASTD metric_r(BX), Y10
	VPBROADCASTD metric_g(BX), Y11
	VPBROADCASTD metric_b(BX), Y12
	VPBROADCASTD (metric_r+4)(BX), Y13
	VPBROADCASTD (metric_g+4)(BX), Y14
	VPBROADCASTD (metric_b+4)(BX), Y15
	VPXOR        Y0, Y0, Y0
	MEASURE(0)
	MEASURE(1)
	VEXTRACTI128 $1, Y0, X1
	VPADDD       X1, X0, X0
	TOTAL
	MOVQ         AX, block_energy(DI)
	VZEROUPPER
	RET

// func addCostsAVX2(c *shadeCosts, b *block, p *palette)
TEXT ·addCostsAVX2(SB), NOSPLIT, $0-24
	MOVQ c+0(FP), DI
	MOVQ b+8(FP), SI
	MOVQ p+16(FP), BX

	// Each half of Y4 gets twice the red and green of the four shades, and each of Y5 twice their blue and luma.
	VBROADCASTI128 palette_colors(BX), Y0
	VBROADCASTI128 (palette_colors+16)(BX), Y1
	VBROADCASTI128 (palette_colors+32)(BX), Y2
	VBROADCASTI128 (palette_colors+48)(BX), Y3
	VPACKSSDW      Y1, Y0, Y0
	VPACKSSDW      Y3, Y2, Y2
	VPADDW         Y0, Y0, Y0
	VPADDW         Y2, Y2, Y2
	VSHUFPS        $0x88, Y2, Y0, Y4
	VSHUFPS        $0xdd, Y2, Y0, Y5
	VBROADCASTI128 palette_squares(BX), Y6
	XORL           CX, CX

twoPixels:
	VMOVDQU   block_colors(SI)(CX*1), Y0
	VPACKSSDW Y0, Y0, Y0
	VPSHUFD   $0x55, Y0, Y1
	VPSHUFD   $0x00, Y0, Y0
	VPMADDWD  Y4, Y0, Y0
	VPMADDWD  Y5, Y1, Y1
	VPADDD    (DI)(CX*1), Y6, Y2
	VPSUBD    Y0, Y2, Y2
	VPSUBD    Y1, Y2, Y2
	VMOVDQU   Y2, (DI)(CX*1)
	ADDQ      $32, CX
	CMPQ      CX, $256
	JB        twoPixels
	VZEROUPPER
	RET

// func setPairsAVX2(p *pairCosts, c *shadeCosts)
TEXT ·setPairsAVX2(SB), NOSPLIT, $0-16
	MOVQ      p+0(FP), DI
	MOVQ      c+8(FP), SI
	MOVQ      $0x0101010100000000, AX
	VMOVQ     AX, X4
	VPMOVZXBD X4, Y4
	SPLAT(2, X5, Y5)
	VPADDD    Y4, Y5, Y5
	MOVL      $8, CX

pair:
	// Y4 picks the second pixel's shades 0 and 1, four times each, and Y5 its shades 2 and 3.
	VBROADCASTI128 (SI), Y0
	VBROADCASTI128 16(SI), Y1
	VPERMILPS      Y4, Y1, Y2
	VPERMILPS      Y5, Y1, Y3
	VPADDD         Y0, Y2, Y2
	VPADDD         Y0, Y3, Y3
	VMOVDQU        Y2, (DI)
	VMOVDQU        Y3, 32(DI)
	ADDQ           $32, SI
	ADDQ           $64, DI
	DECL           CX
	JNZ            pair
	VZEROUPPER
	RET

// func dotAVX2(v, w *vector) int32
TEXT ·dotAVX2(SB), NOSPLIT, $0-20
	MOVQ     v+0(FP), SI
	MOVQ     w+8(FP), DI
	VMOVDQU  (SI), X0
	VMOVDQU  16(SI), X1
	VPMADDWD (DI), X0, X0
	VPMADDWD 16(DI), X1, X1
	VPADDD   X1, X0, X0
	TOTAL
	MOVL     AX, ret+16(FP)
	RET

// SHADE_COST takes the mass at SI, less the sum in X2 and the count in R8, which it then replaces. It adds the products
// with the shade's color to Y0, and that with its square to DX.
#define SHADE_COST(shade) \
	VMOVDQU   mass_sum(SI), X3                  \
	VPSUBD    X2, X3, X4                        \
	VMOVDQA   X3, X2                            \
	VPMOVSXDQ X4, Y4                            \
	VPMOVSXDQ (palette_colors+16*shade)(BX), Y5 \
	VPMULDQ   Y4, Y5, Y4                        \
	VPADDQ    Y4, Y0, Y0                        \
	MOVLQSX   mass_count(SI), AX                \
	MOVQ      AX, CX                            \
	SUBQ      R8, AX                            \
	MOVQ      CX, R8                            \
	MOVLQSX   (palette_squares+4*shade)(BX), CX \
	IMULQ     CX, AX                            \
	ADDQ      AX, DX

// func splitCostAVX2(p *palette, upTo0, upTo1, upTo2, all *mass) int64
TEXT ·splitCostAVX2(SB), NOSPLIT, $0-48
	MOVQ  p+0(FP), BX
	VPXOR Y0, Y0, Y0
	VPXOR X2, X2, X2
	XORL  R8, R8
	XORL  DX, DX
	MOVQ  upTo0+8(FP), SI
	SHADE_COST(0)
	MOVQ  upTo1+16(FP), SI
	SHADE_COST(1)
	MOVQ  upTo2+24(FP), SI
	SHADE_COST(2)
	MOVQ  all+32(FP), SI
	SHADE_COST(3)

	VEXTRACTI128 $1, Y0, X1
	VPADDQ       X1, X0, X0
	VPSHUFD      $0x4e, X0, X1
	VPADDQ       X1, X0, X0
	VMOVQ        X0, AX
	SUBQ         AX, DX
	SUBQ         AX, DX
	MOVQ         DX, ret+40(FP)
	VZEROUPPER
	RET
