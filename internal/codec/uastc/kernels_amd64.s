//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// Each function here does the arithmetic of its portable namesake. The destination is the last operand, and
// VPSUBD a, b, c computes b − a. A register holds four texels, or a 32-bit number for each of eight.

// order has the numbers of the first eight texels, as VPHADDD leaves them in the lanes.
DATA order<>+0(SB)/8, $0x0706030205040100
GLOBL order<>(SB), RODATA|NOPTR, $8

// unshuffle puts sixteen bytes in the order of their texels, after VPHADDD and two packs.
DATA unshuffle<>+0(SB)/8, $0x0b0a030209080100
DATA unshuffle<>+8(SB)/8, $0x0f0e07060d0c0504
GLOBL unshuffle<>(SB), RODATA|NOPTR, $16

// fanOut copies each of four bytes into the four 16-bit lanes of a texel.
DATA fanOut<>+0(SB)/8, $0x8000800080008000
DATA fanOut<>+8(SB)/8, $0x8001800180018001
DATA fanOut<>+16(SB)/8, $0x8002800280028002
DATA fanOut<>+24(SB)/8, $0x8003800380038003
GLOBL fanOut<>(SB), RODATA|NOPTR, $32

// SPLAT puts 32 bits of a general register in every lane of y, whose lower half is x.
#define SPLAT(register, x, y) \
	VMOVD        register, x \
	VPBROADCASTD x, y

#define CONSTANT(value, x, y) \
	MOVL $value, AX \
	SPLAT(AX, x, y)

// COUNTED sets the lanes of Y12 and Y13 whose texels are among the first CX.
#define COUNTED \
	VPMOVZXBD order<>(SB), Y14 \
	SPLAT(CX, X12, Y12)        \
	SUBL      $8, CX           \
	SPLAT(CX, X13, Y13)        \
	VPCMPGTD  Y14, Y12, Y12    \
	VPCMPGTD  Y14, Y13, Y13

// PROJECT leaves in Y0 and Y1 the places of the texels at SI along the direction in Y2.
#define PROJECT \
	VPMADDWD (SI), Y2, Y0   \
	VPMADDWD 32(SI), Y2, Y3 \
	VPMADDWD 64(SI), Y2, Y1 \
	VPMADDWD 96(SI), Y2, Y4 \
	VPHADDD  Y3, Y0, Y0     \
	VPHADDD  Y4, Y1, Y1

// SCALE multiplies by the whole part in Y3 and the fraction in Y2.
#define SCALE(y) \
	VPMULUDQ Y2, y, Y4         \
	VPSRLQ   $32, y, Y5        \
	VPMULUDQ Y2, Y5, Y5        \
	VPSRLQ   $32, Y4, Y4       \
	VPBLENDD $0xaa, Y5, Y4, Y4 \
	VPMULLD  Y3, y, y          \
	VPADDD   Y4, y, y

// LOOK_UP serves the bytes of X0 that lie in one sixteen of the table. It needs 0x70 in X3, which sets the top bit of
// any other, and 16 in X4.
#define LOOK_UP(part) \
	VMOVDQU  (weightScale_nearest+16*part)(BX), X5 \
	VPADDUSB X3, X0, X2                            \
	VPSHUFB  X2, X5, X5                            \
	VPOR     X5, X1, X1                            \
	VPSUBB   X4, X0, X0

// WEIGH turns the distances in Y0 and Y1, times the scale in AX, into the weights of the line at DI, and leaves those
// in X1. The pack stops at 127 halves, which have the same nearest weight as 128.
#define WEIGH \
	SPLAT(AX, X2, Y2)                 \
	SHRQ         $32, AX              \
	SPLAT(AX, X3, Y3)                 \
	SCALE(Y0)                         \
	SCALE(Y1)                         \
	VPACKSSDW    Y1, Y0, Y0           \
	VEXTRACTI128 $1, Y0, X1           \
	VPACKSSWB    X1, X0, X0           \
	VPSHUFB      unshuffle<>(SB), X0, X0 \
	CONSTANT(0x70707070, X3, Y3)      \
	CONSTANT(0x10101010, X4, Y4)      \
	VPXOR        X1, X1, X1           \
	LOOK_UP(0)                        \
	LOOK_UP(1)                        \
	LOOK_UP(2)                        \
	LOOK_UP(3)                        \
	LOOK_UP(4)                        \
	LOOK_UP(5)                        \
	LOOK_UP(6)                        \
	LOOK_UP(7)                        \
	VMOVDQU      X1, line_weights(DI)

// REDUCE combines the lanes of y, whose lower half is x, and leaves the result in a general register.
#define REDUCE(operation, x, y, register) \
	VEXTRACTI128 $1, y, X5    \
	operation    X5, x, x     \
	VPSHUFD      $0x4e, x, X5 \
	operation    X5, x, x     \
	VPSHUFD      $0xb1, x, X5 \
	operation    X5, x, x     \
	VMOVD        x, register

// func spanAVX2(l *line, texels *[16]texel, count int, along uint64, weights *weightScale)
TEXT ·spanAVX2(SB), NOSPLIT, $0-40
	MOVQ         l+0(FP), DI
	MOVQ         texels+8(FP), SI
	MOVQ         count+16(FP), CX
	MOVQ         along+24(FP), AX
	MOVQ         weights+32(FP), BX
	VMOVQ        AX, X2
	VPBROADCASTQ X2, Y2
	PROJECT

	// The texels that do not count take the place of the first.
	COUNTED
	VPBROADCASTD X0, Y2
	VPBLENDVB    Y12, Y0, Y2, Y0
	VPBLENDVB    Y13, Y1, Y2, Y1

	VPMINSD Y0, Y1, Y2
	VPMAXSD Y0, Y1, Y3
	REDUCE(VPMINSD, X2, Y2, R8)
	REDUCE(VPMAXSD, X3, Y3, CX)
	VPBROADCASTD X2, Y2
	VPSUBD       Y2, Y0, Y0
	VPSUBD       Y2, Y1, Y1

	SUBL    R8, CX
	MOVL    $1, AX
	CMOVLEQ AX, CX
	MOVQ    $(128<<32), AX
	XORL    DX, DX
	DIVQ    CX
	WEIGH
	VZEROUPPER
	RET

// MISS leaves in y the squared errors of four texels, two sums for each. It takes their weights from the front of X1,
// and needs 64 times the low end in Y8, the direction in Y9, and 32 in Y10.
#define MISS(offset, y) \
	VPBROADCASTD X1, y              \
	VPSRLDQ      $4, X1, X1         \
	VPSHUFB      fanOut<>(SB), y, y \
	VPMULLW      Y9, y, y           \
	VPADDW       Y8, y, y           \
	VPADDW       Y10, y, Y11        \
	VPSRLW       $8, Y11, Y11       \
	VPADDW       Y11, y, y          \
	VPSRLW       $6, y, y           \
	VPSUBW       offset(SI), y, y   \
	VPMADDWD     y, y, y

// func snapAVX2(l *line, texels *[16]texel, count int, start, scale int64, weights *weightScale)
TEXT ·snapAVX2(SB), NOSPLIT, $0-48
	MOVQ         l+0(FP), DI
	MOVQ         texels+8(FP), SI
	MOVQ         count+16(FP), CX
	MOVQ         start+24(FP), DX
	MOVQ         weights+40(FP), BX
	VPBROADCASTQ line_low(DI), Y8
	VPBROADCASTQ line_high(DI), Y9
	VPSUBW       Y8, Y9, Y9
	VPSLLW       $6, Y8, Y8
	VMOVDQA      Y9, Y2
	PROJECT

	SPLAT(DX, X2, Y2)
	VPSUBD  Y2, Y0, Y0
	VPSUBD  Y2, Y1, Y1
	VPXOR   Y2, Y2, Y2
	VPMAXSD Y2, Y0, Y0
	VPMAXSD Y2, Y1, Y1
	MOVQ    scale+32(FP), AX
	WEIGH

	VMOVDQU weightScale_value(BX), X2
	VPSHUFB X1, X2, X1
	CONSTANT(0x00200020, X10, Y10)
	MISS(0, Y2)
	MISS(32, Y3)
	MISS(64, Y4)
	MISS(96, Y5)
	VPHADDD Y3, Y2, Y2
	VPHADDD Y5, Y4, Y4
	COUNTED
	VPAND   Y12, Y2, Y2
	VPAND   Y13, Y4, Y4
	VPADDD  Y4, Y2, Y2
	REDUCE(VPADDD, X2, Y2, AX)
	MOVQ    AX, line_loss(DI)
	VZEROUPPER
	RET

#define ADD_SQUARES(offset) \
	VMOVDQU  offset(SI), Y1     \
	VPSUBW   offset(DI), Y1, Y1 \
	VPMADDWD Y1, Y1, Y1         \
	VPADDD   Y1, Y0, Y0

// func blockDistanceAVX2(from, to *[16]texel) int64
TEXT ·blockDistanceAVX2(SB), NOSPLIT, $0-24
	MOVQ  from+0(FP), SI
	MOVQ  to+8(FP), DI
	VPXOR Y0, Y0, Y0
	ADD_SQUARES(0)
	ADD_SQUARES(32)
	ADD_SQUARES(64)
	ADD_SQUARES(96)
	REDUCE(VPADDD, X0, Y0, AX)
	MOVQ  AX, ret+16(FP)
	VZEROUPPER
	RET
