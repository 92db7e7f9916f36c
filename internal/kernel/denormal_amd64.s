//go:build !noasm

#include "textflag.h"

// func floatMode() (mode uint32)
TEXT ·floatMode(SB), NOSPLIT, $0-4
	STMXCSR mode+0(FP)
	RET

// func setFloatMode(mode uint32)
TEXT ·setFloatMode(SB), NOSPLIT, $0-4
	LDMXCSR mode+0(FP)
	RET
