//go:build !noasm

#include "textflag.h"

// Longer rows are left to the processor, which soon sees where they lead.
#define MOST_BYTES 1024

#define FETCH(loop, done) \
	CMPQ BX, DX \
	CMOVQHI DX, BX \
	TESTQ BX, BX \
	JZ done \
	ADDQ AX, BX \
	ANDQ $-64, AX \
loop: \
	PREFETCHT0 (AX) \
	ADDQ $64, AX \
	CMPQ AX, BX \
	JB loop \
done:

// func prefetch(values []float64, indices []int32)
TEXT ·prefetch(SB), NOSPLIT, $0-48
	MOVQ $MOST_BYTES, DX
	MOVQ values_base+0(FP), AX
	MOVQ values_len+8(FP), BX
	SHLQ $3, BX
	FETCH(nextValues, valuesDone)
	MOVQ indices_base+24(FP), AX
	MOVQ indices_len+32(FP), BX
	SHLQ $2, BX
	FETCH(nextIndices, indicesDone)
	RET
