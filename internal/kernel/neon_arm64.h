// The bodies of the routines. Before using one, define LANES (the arrangement of a vector), DOUBLE (0 or 1) and WITHIN.

// Go's assembler lacks these three. Their operands are register numbers: d = n op m.
#define VECTOR(opcode, m, n, d) WORD $(opcode | (DOUBLE<<22) | (m<<16) | (n<<5) | d)
#define PLUS(m, n, d) VECTOR(0x4e20d400, m, n, d)
#define MINUS(m, n, d) VECTOR(0x4ea0d400, m, n, d)
#define TIMES(m, n, d) VECTOR(0x6e20dc00, m, n, d)

// NEXT_ROW points to the row after prior, or to the same one if there are no more than count.
#define NEXT_ROW(count, prior, to) \
	CMP  $count, R0; \
	CSEL GT, R8, ZR, to; \
	ADD  prior, to, to

#define CLEAR(a, b, c, d) \
	VEOR a.B16, a.B16, a.B16; \
	VEOR b.B16, b.B16, b.B16; \
	VEOR c.B16, c.B16, c.B16; \
	VEOR d.B16, d.B16, d.B16

#define ADD_ROW(row, element, a, b, c, d) \
	VLD1R.P (row)(R9), [element.LANES]; \
	VFMLA   V24.LANES, element.LANES, a.LANES; \
	VFMLA   V25.LANES, element.LANES, b.LANES; \
	VFMLA   V26.LANES, element.LANES, c.LANES; \
	VFMLA   V27.LANES, element.LANES, d.LANES

// STORE_ROW leaves for done after the last row. R13 is 0 if beta is.
#define STORE_ROW(first, a, b, c, d) \
	TIMES(30, first, first); \
	TIMES(30, (first+1), (first+1)); \
	TIMES(30, (first+2), (first+2)); \
	TIMES(30, (first+3), (first+3)); \
	CBZ    R13, 6(PC); \
	VLD1   (R11), [V24.B16, V25.B16, V26.B16, V27.B16]; \
	VFMLA  V24.LANES, V31.LANES, a.LANES; \
	VFMLA  V25.LANES, V31.LANES, b.LANES; \
	VFMLA  V26.LANES, V31.LANES, c.LANES; \
	VFMLA  V27.LANES, V31.LANES, d.LANES; \
	VST1   [a.B16, b.B16, c.B16, d.B16], (R11); \
	ADD    R12, R11; \
	SUB    $1, R0; \
	CBZ    R0, done

// TILE keeps six rows of a panel in V0 to V23.
#define TILE \
	MOVD rows+0(FP), R0; \
	MOVD depth+8(FP), R7; \
	MOVD a+16(FP), R1; \
	MOVD aRow+24(FP), R8; \
	MOVD aStep+32(FP), R9; \
	MOVD b+40(FP), R10; \
	MOVD c+48(FP), R11; \
	MOVD cRow+56(FP), R12; \
	MOVD factors+64(FP), R14; \
	MOVBU accumulate+72(FP), R13; \
	NEXT_ROW(1, R1, R2); \
	NEXT_ROW(2, R2, R3); \
	NEXT_ROW(3, R3, R4); \
	NEXT_ROW(4, R4, R5); \
	NEXT_ROW(5, R5, R6); \
	CLEAR(V0, V1, V2, V3); \
	CLEAR(V4, V5, V6, V7); \
	CLEAR(V8, V9, V10, V11); \
	CLEAR(V12, V13, V14, V15); \
	CLEAR(V16, V17, V18, V19); \
	CLEAR(V20, V21, V22, V23); \
step: \
	VLD1.P 64(R10), [V24.B16, V25.B16, V26.B16, V27.B16]; \
	ADD_ROW(R1, V28, V0, V1, V2, V3); \
	ADD_ROW(R2, V29, V4, V5, V6, V7); \
	ADD_ROW(R3, V30, V8, V9, V10, V11); \
	ADD_ROW(R4, V31, V12, V13, V14, V15); \
	ADD_ROW(R5, V28, V16, V17, V18, V19); \
	ADD_ROW(R6, V29, V20, V21, V22, V23); \
	SUB   $1, R7; \
	CBNZ  R7, step; \
	VLD2R (R14), [V30.LANES, V31.LANES]; \
	STORE_ROW(0, V0, V1, V2, V3); \
	STORE_ROW(4, V4, V5, V6, V7); \
	STORE_ROW(8, V8, V9, V10, V11); \
	STORE_ROW(12, V12, V13, V14, V15); \
	STORE_ROW(16, V16, V17, V18, V19); \
	STORE_ROW(20, V20, V21, V22, V23); \
done: \
	RET

// FOUR does two stages of the Hadamard transform across four vectors.
#define FOUR(a, b, c, d) \
	PLUS(b, a, 24); \
	MINUS(b, a, 25); \
	PLUS(d, c, 26); \
	MINUS(d, c, 27); \
	PLUS(26, 24, a); \
	PLUS(27, 25, b); \
	MINUS(26, 24, c); \
	MINUS(27, 25, d)

// A stage within a vector adds ±1 times each element to its partner, which is exact.
// V30 and V31 hold those signs, for partners 4 and 8 bytes apart.
#define WITHIN_SINGLE(x, number, signs) \
	TIMES(signs, number, number); \
	VREV64 x.S4, V28.S4; \
	VFMLA  x.S4, V30.S4, V28.S4; \
	VEXT   $8, V28.B16, V28.B16, x.B16; \
	VFMLA  V28.S4, V31.S4, x.S4

#define WITHIN_DOUBLE(x, number, signs) \
	TIMES(signs, number, 28); \
	VEXT  $8, V28.B16, V28.B16, x.B16; \
	VFMLA V28.D2, V31.D2, x.D2

#define LOAD_FOUR(first, a, b, c, d) \
	VLD1.P 64(R0), [a.B16, b.B16, c.B16, d.B16]; \
	VLD1.P 64(R1), [V16.B16, V17.B16, V18.B16, V19.B16]; \
	WITHIN(a, first, 16); \
	WITHIN(b, (first+1), 17); \
	WITHIN(c, (first+2), 18); \
	WITHIN(d, (first+3), 19); \
	FOUR(first, (first+1), (first+2), (first+3))

// HEAD multiplies x by signs and transforms each run of sixteen vectors.
#define HEAD \
	MOVD x+0(FP), R0; \
	MOVD signs+8(FP), R1; \
	MOVD bytes+16(FP), R2; \
	MOVD R0, R3; \
run: \
	LOAD_FOUR(0, V0, V1, V2, V3); \
	LOAD_FOUR(4, V4, V5, V6, V7); \
	LOAD_FOUR(8, V8, V9, V10, V11); \
	LOAD_FOUR(12, V12, V13, V14, V15); \
	FOUR(0, 4, 8, 12); \
	FOUR(1, 5, 9, 13); \
	FOUR(2, 6, 10, 14); \
	FOUR(3, 7, 11, 15); \
	VST1.P [V0.B16, V1.B16, V2.B16, V3.B16], 64(R3); \
	VST1.P [V4.B16, V5.B16, V6.B16, V7.B16], 64(R3); \
	VST1.P [V8.B16, V9.B16, V10.B16, V11.B16], 64(R3); \
	VST1.P [V12.B16, V13.B16, V14.B16, V15.B16], 64(R3); \
	SUB  $256, R2; \
	CBNZ R2, run; \
	RET

// JOIN_FOUR does the two stages that join each four runs of gap bytes.
#define JOIN_FOUR \
	MOVD x+0(FP), R0; \
	MOVD bytes+8(FP), R4; \
	MOVD gap+16(FP), R5; \
group: \
	ADD  R5, R0, R1; \
	ADD  R5, R1, R2; \
	ADD  R5, R2, R3; \
	MOVD R5, R6; \
line: \
	VLD1 (R0), [V0.B16, V1.B16]; \
	VLD1 (R1), [V2.B16, V3.B16]; \
	VLD1 (R2), [V4.B16, V5.B16]; \
	VLD1 (R3), [V6.B16, V7.B16]; \
	FOUR(0, 2, 4, 6); \
	FOUR(1, 3, 5, 7); \
	VST1.P [V0.B16, V1.B16], 32(R0); \
	VST1.P [V2.B16, V3.B16], 32(R1); \
	VST1.P [V4.B16, V5.B16], 32(R2); \
	VST1.P [V6.B16, V7.B16], 32(R3); \
	SUB  $32, R6; \
	CBNZ R6, line; \
	MOVD R3, R0; \
	SUB  R5<<2, R4; \
	CBNZ R4, group; \
	RET

// JOIN_HALVES does the last stage.
#define JOIN_HALVES \
	MOVD x+0(FP), R0; \
	MOVD gap+8(FP), R2; \
	ADD  R2, R0, R1; \
line: \
	VLD1 (R0), [V0.B16, V1.B16]; \
	VLD1 (R1), [V2.B16, V3.B16]; \
	PLUS(2, 0, 4); \
	PLUS(3, 1, 5); \
	MINUS(2, 0, 6); \
	MINUS(3, 1, 7); \
	VST1.P [V4.B16, V5.B16], 32(R0); \
	VST1.P [V6.B16, V7.B16], 32(R1); \
	SUB  $32, R2; \
	CBNZ R2, line; \
	RET
