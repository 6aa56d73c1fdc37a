//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// Each function here does the arithmetic of its portable namesake. The destination is the last operand.

// func filterAcrossSSE(result *texel, source []texel, columns []footprint) (inBounds bool)
TEXT ·filterAcrossSSE(SB), NOSPLIT, $0-57
	MOVQ result+0(FP), DI
	MOVQ source_base+8(FP), R8
	MOVQ source_len+16(FP), R9
	MOVQ columns_base+32(FP), BX
	MOVQ columns_len+40(FP), R10

column:
	MOVQ  footprint_first(BX), SI
	MOVQ  footprint_weights(BX), DX
	MOVQ  (footprint_weights+8)(BX), CX
	MOVQ  R9, AX
	SUBQ  SI, AX
	JB    outside
	CMPQ  CX, AX
	JA    outside
	SHLQ  $4, SI
	ADDQ  R8, SI
	XORPS X0, X0
	TESTQ CX, CX
	JZ    store

tap:
	MOVSS  (DX), X1
	SHUFPS $0, X1, X1
	MOVUPS (SI), X2
	MULPS  X1, X2
	ADDPS  X2, X0
	ADDQ   $4, DX
	ADDQ   $texel__size, SI
	DECQ   CX
	JNZ    tap

store:
	MOVUPS X0, (DI)
	ADDQ   $texel__size, DI
	ADDQ   $footprint__size, BX
	DECQ   R10
	JNZ    column
	MOVB   $1, inBounds+56(FP)
	RET

outside:
	MOVB $0, inBounds+56(FP)
	RET

// func addRowSSE(sums, row *texel, count int, weight float32)
TEXT ·addRowSSE(SB), NOSPLIT, $0-28
	MOVQ   sums+0(FP), DI
	MOVQ   row+8(FP), SI
	MOVQ   count+16(FP), CX
	MOVSS  weight+24(FP), X1
	SHUFPS $0, X1, X1

next:
	MOVUPS (SI), X2
	MOVUPS (DI), X0
	MULPS  X1, X2
	ADDPS  X2, X0
	MOVUPS X0, (DI)
	ADDQ   $texel__size, SI
	ADDQ   $texel__size, DI
	DECQ   CX
	JNZ    next
	RET
