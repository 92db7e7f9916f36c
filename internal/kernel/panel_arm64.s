//go:build !noasm

#include "go_asm.h"
#include "textflag.h"

// A row of the tile is four vectors; V16 to V19 hold a row of B.
#define ZERO(a, b, c, d) \
	VEOR a.B16, a.B16, a.B16; \
	VEOR b.B16, b.B16, b.B16; \
	VEOR c.B16, c.B16, c.B16; \
	VEOR d.B16, d.B16, d.B16

#define STEP(pointer, x, a, b, c, d) \
	VLD1R (pointer), [x.S4];   \
	ADD   R6, pointer;         \
	VFMLA x.S4, V16.S4, a.S4;  \
	VFMLA x.S4, V17.S4, b.S4;  \
	VFMLA x.S4, V18.S4, c.S4;  \
	VFMLA x.S4, V19.S4, d.S4

#define LOAD(a, b, c, d) \
	VLD1 (R15), [a.S4, b.S4, c.S4, d.S4]; \
	ADD  R4, R15

#define STORE(a, b, c, d) \
	VST1 [a.S4, b.S4, c.S4, d.S4], (R1); \
	ADD  R4, R1

// func sumNEON(p *panel)
TEXT ·sumNEON(SB), NOSPLIT, $0-8
	MOVD  p+0(FP), R0
	MOVD  panel_c(R0), R1
	MOVD  panel_a(R0), R2
	MOVD  panel_cStride(R0), R4
	MOVD  panel_aRowStride(R0), R5
	MOVD  panel_aStep(R0), R6
	MOVD  panel_bStride(R0), R7
	MOVD  panel_rows(R0), R8
	MOVBU panel_accumulate(R0), R9
	LSL   $2, R4
	LSL   $2, R5
	LSL   $2, R6
	LSL   $2, R7

next:
	MOVD panel_b(R0), R3
	MOVD panel_depth(R0), R10
	MOVD R2, R11
	MOVD R1, R15
	ZERO(V0, V1, V2, V3)
	CMP  $4, R8
	BLT  one

	ADD R5, R11, R12
	ADD R5, R12, R13
	ADD R5, R13, R14
	ADD R5, R14, R2
	ZERO(V4, V5, V6, V7)
	ZERO(V8, V9, V10, V11)
	ZERO(V12, V13, V14, V15)
	CBZ R9, fourLoop
	LOAD(V0, V1, V2, V3)
	LOAD(V4, V5, V6, V7)
	LOAD(V8, V9, V10, V11)
	LOAD(V12, V13, V14, V15)

fourLoop:
	VLD1 (R3), [V16.S4, V17.S4, V18.S4, V19.S4]
	ADD  R7, R3
	STEP(R11, V20, V0, V1, V2, V3)
	STEP(R12, V21, V4, V5, V6, V7)
	STEP(R13, V22, V8, V9, V10, V11)
	STEP(R14, V23, V12, V13, V14, V15)
	SUBS $1, R10
	BNE  fourLoop
	STORE(V0, V1, V2, V3)
	STORE(V4, V5, V6, V7)
	STORE(V8, V9, V10, V11)
	STORE(V12, V13, V14, V15)
	SUBS $4, R8
	BNE  next
	RET

one:
	ADD R5, R2
	CBZ R9, oneLoop
	LOAD(V0, V1, V2, V3)

oneLoop:
	VLD1 (R3), [V16.S4, V17.S4, V18.S4, V19.S4]
	ADD  R7, R3
	STEP(R11, V20, V0, V1, V2, V3)
	SUBS $1, R10
	BNE  oneLoop
	STORE(V0, V1, V2, V3)
	SUBS $1, R8
	BNE  next
	RET
