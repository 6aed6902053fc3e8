//go:build !purego

#include "textflag.h"
#include "neon_arm64.h"

#define LANES S4
#define DOUBLE 0
#define WITHIN(x, number, signs) WITHIN_SINGLE(x, number, signs)

TEXT ·tile32(SB), NOSPLIT, $0-73
	TILE

TEXT ·hadamardHead32(SB), NOSPLIT, $0-24
	VMOVQ $0xbf8000003f800000, $0xbf8000003f800000, V30 // 1, −1, 1, −1
	VMOVQ $0x3f8000003f800000, $0xbf800000bf800000, V31 // 1, 1, −1, −1
	HEAD

TEXT ·joinFour32(SB), NOSPLIT, $0-24
	JOIN_FOUR

TEXT ·joinHalves32(SB), NOSPLIT, $0-16
	JOIN_HALVES

#undef LANES
#undef DOUBLE
#undef WITHIN

#define LANES D2
#define DOUBLE 1
#define WITHIN(x, number, signs) WITHIN_DOUBLE(x, number, signs)

TEXT ·tile64(SB), NOSPLIT, $0-73
	TILE

TEXT ·hadamardHead64(SB), NOSPLIT, $0-24
	VMOVQ $0x3ff0000000000000, $0xbff0000000000000, V31 // 1, −1
	HEAD

TEXT ·joinFour64(SB), NOSPLIT, $0-24
	JOIN_FOUR

TEXT ·joinHalves64(SB), NOSPLIT, $0-16
	JOIN_HALVES
