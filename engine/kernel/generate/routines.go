package main

import "strings"

// routine describes a loop for some types of lane. Its texts are instructions, with the words of lane.words.
type routine struct {
	family string
	lanes  []lane
	bits   shape

	perStep int // the lanes in a step, if not as many as fill a vector
	steps   int // the steps in a turn, if not four

	setup, before, step, after, finish string // before and after are around each turn's steps
}

// shape is how many bits one lane takes in each slice.
type shape struct{ out, xs, ys int }

// same stands for the size of the routine's own lane.
const same = -1

var (
	unary   = shape{same, same, 0}
	binary  = shape{same, same, same}
	toMask  = shape{1, same, same}
	reduces = shape{0, same, 1}
)

// routines is the table. The entries of a family are together.
var routines = []routine{
	comparison("equal", integers, `VMOVDQU <x>, Y0; VPCMPEQ<i> <y>, Y0, Y0`),
	comparison("equal", floats, `VMOVDQU <x>, Y1; VMOVDQU <y>, Y2; VCMP<f> $0, Y2, Y1, Y0
		VCMP<f> $3, Y1, Y1, Y1; VCMP<f> $3, Y2, Y2, Y2; VPAND Y1, Y2, Y1; VPOR Y1, Y0, Y0`), // equal, or both NaN
	comparison("less", integers, `VMOVDQU <y>, Y0; VPCMPGT<i> <x>, Y0, Y0`),
	comparison("less", floats, `VMOVDQU <x>, Y1; VCMP<f> $9, <y>, Y1, Y0
		VCMP<f> $7, Y1, Y1, Y1; VPAND Y1, Y0, Y0`), // x is not NaN, and not at least y
	{
		// ys holds the two bounds.
		family: "within", lanes: []lane{i32, i64}, bits: shape{0, same, 0},
		setup: `VPBROADCAST<i> (DX), Y8; VPBROADCAST<i> <size>(DX), Y9; VPXOR Y0, Y0, Y0`,
		step: `VMOVDQU <x>, Y1; VPCMPGT<i> Y1, Y8, Y2; VPCMPGT<i> Y9, Y1, Y1
			VPOR Y1, Y2, Y1; VPOR Y1, Y0, Y0`,
		finish: `VPMOVMSKB Y0, AX`,
	},

	{
		family: "toBits", lanes: []lane{i8}, bits: shape{1, 8, 0},
		setup: `VPXOR Y8, Y8, Y8`,
		step:  `VPCMPEQB <x>, Y8, Y0; VPMOVMSKB Y0, AX; NOTL AX; MOVL AX, (4*k)(DI)`,
	},
	{
		family: "toBools", lanes: []lane{i8}, bits: shape{8, 0, 1},
		setup: spreadSetup + `; SPLAT($0x0101010101010101, Y10)`,
		step:  spreadToBytes + `; VPMINUB Y10, Y1, Y1; VMOVDQU Y1, <out>`,
	},
	{
		// ys is a table of the positions of the bits in each byte. Y8 is the first lane of this step.
		family: "select", lanes: []lane{i32}, bits: shape{0, 1, 0},
		setup: `SPLAT($0x800000008, Y9); VPXOR Y8, Y8, Y8`,
		step: `MOVBLZX k(SI), AX; VPMOVZXBD (DX)(AX*8), Y0; VPADDD Y8, Y0, Y0; VMOVDQU Y0, (DI)
			POPCNTL AX, AX; LEAQ (DI)(AX*4), DI; VPADDD Y9, Y8, Y8`,
	},

	// xs holds the indexes and ys the values. The gather instructions are slower than this on many processors.
	{
		family: "gather", lanes: []lane{i8}, bits: shape{same, 32, 0}, perStep: 2,
		step: twoIndexes + `; MOVBLZX (DX)(BX*1), BX; MOVBLZX (DX)(AX*1), AX
			SHLL $8, AX; ORL BX, AX; MOVW AX, (2*k)(DI)`,
	},
	{
		family: "gather", lanes: []lane{i32}, bits: shape{same, 32, 0}, perStep: 2,
		step: twoIndexes + `; VMOVD (DX)(BX*4), X0; VPINSRD $1, (DX)(AX*4), X0, X0; VMOVQ X0, (8*k)(DI)`,
	},
	{
		family: "gather", lanes: []lane{i64}, bits: shape{same, 32, 0}, perStep: 2,
		step: twoIndexes + `; VMOVQ (DX)(BX*8), X0; VMOVHPD (DX)(AX*8), X0, X0; VMOVDQU X0, (16*k)(DI)`,
	},
	member(i32, "MOVLQSX"),
	member(i64, "MOVQ"),
	{
		family: "blend", lanes: []lane{i8}, bits: shape{same, same, 1},
		setup: spreadSetup,
		step:  spreadToBytes + `; VPCMPEQB Y9, Y1, Y1; VMOVDQU <out>, Y0; VPBLENDVB Y1, <x>, Y0, Y0; VMOVDQU Y0, <out>`,
	},
	{
		family: "blend", lanes: []lane{i32, i64}, bits: shape{same, same, 1},
		before: `<loadBits>`,
		step:   `<spreadBits>; VMOVDQU <out>, Y0; VBLENDV<f> Y1, <x>, Y0, Y0; VMOVDQU Y0, <out>`,
	},

	// A sum overflows if its sign is neither operand's, and a difference if x's sign is neither y's nor its own.
	checked("add", `VPADD<i> Y2, Y1, Y3; VPXOR Y3, Y2, Y2`),
	floating("add", `VADD<f> <y>, Y0, Y0`),
	checked("subtract", `VPSUB<i> Y2, Y1, Y3; VPXOR Y1, Y2, Y2`),
	floating("subtract", `VSUB<f> <y>, Y0, Y0`),
	{
		// The whole products of the even lanes and of the odd ones tell whether any needs more than 32 bits.
		family: "multiply", lanes: []lane{i32}, bits: binary,
		setup: `SPLAT($0x80000000, Y8); VPXOR Y0, Y0, Y0`,
		step: `VMOVDQU <x>, Y1; VMOVDQU <y>, Y2; VPMULLD Y2, Y1, Y3; VMOVDQU Y3, <out>
			VPMULDQ Y2, Y1, Y3; VPSRLQ $32, Y1, Y1; VPSRLQ $32, Y2, Y2; VPMULDQ Y2, Y1, Y1
			VPADDQ Y8, Y3, Y3; VPADDQ Y8, Y1, Y1; VPOR Y3, Y1, Y1; VPOR Y1, Y0, Y0`,
		finish: `VPSRLQ $32, Y0, Y0; XORL AX, AX; VPTEST Y0, Y0; SETNE AX`,
	},
	{
		// AVX2 multiplies only 32 bits by 32. A turn with a larger operand goes lane by lane.
		family: "multiply", lanes: []lane{i64}, bits: binary,
		setup: `SPLAT($0x80000000, Y8); SPLAT($-0x100000000, Y9); XORL AX, AX; MOVL $1, R12`,
		before: `VPXOR Y0, Y0, Y0` + eachStep(`
			VPADDQ (32*#)(SI), Y8, Y1; VPADDQ (32*#)(DX), Y8, Y2; VPOR Y1, Y2, Y1; VPOR Y1, Y0, Y0`) + `
			VPTEST Y9, Y0; JEQ small
			XORL BX, BX; large:` + eachStep(`
			MOVQ (8*#)(SI)(BX*1), R11; IMULQ (8*#)(DX)(BX*1), R11; CMOVLOS R12, AX; MOVQ R11, (8*#)(DI)(BX*1)`) + `
			ADDL $32, BX; CMPL BX, $128; JNE large; JMP done; small:`,
		step:  `VMOVDQU <x>, Y1; VPMULDQ <y>, Y1, Y1; VMOVDQU Y1, <out>`,
		after: `done:`,
	},
	floating("multiply", `VMUL<f> <y>, Y0, Y0`),
	floating("divide", `VDIV<f> <y>, Y0, Y0`),
	{family: "root", lanes: []lane{f64}, bits: unary, step: `VSQRTPD <x>, Y0; VMOVDQU Y0, <out>`},
	byConstant("quotient", `VMOVDQA Y1, Y0`),
	byConstant("remainder", `VPMULUDQ Y10, Y1, Y1; VPSUBQ Y1, Y0, Y0`),
	{
		// R10 is the divisor. Adding a half to x keeps the quotient further from an integer than rounding can move it.
		family: "modulus", lanes: []lane{i32}, bits: unary, perStep: 4,
		setup: `SPLAT($0x3FE0000000000000, Y8); SPLAT($0x3FF0000000000000, Y9); VMOVQ R10, X0; VPBROADCASTD X0, X10
			VCVTDQ2PD X10, Y0; VDIVPD Y0, Y9, Y9`,
		step: `VMOVDQU (16*k)(SI), X1; VCVTDQ2PD X1, Y0; VADDPD Y8, Y0, Y0; VMULPD Y9, Y0, Y0; VROUNDPD $9, Y0, Y0
			VCVTTPD2DQY Y0, X0; VPMULLD X10, X0, X0; VPSUBD X0, X1, X1; VMOVDQU X1, (16*k)(DI)`,
	},

	{
		family: "toInt32", lanes: []lane{i64}, bits: shape{32, same, 0}, perStep: 8,
		step: `VMOVDQU (64*k)(SI), Y0; VSHUFPS $0x88, (64*k+32)(SI), Y0, Y0; VPERMQ $0xD8, Y0, Y0; VMOVDQU Y0, <out>`,
	},
	{
		family: "toInt32", lanes: []lane{i8, i16}, bits: shape{32, same, 0}, perStep: 8,
		step: `VPMOVSX<i>D (8*<size>*k)(SI), Y0; VMOVDQU Y0, <out>`,
	},
	widening("toInt64", []lane{i8, i16, i32}, ``, `<loadWide>`),
	widening("toFloat64", []lane{i32}, ``, `VCVTDQ2PD (16*k)(SI), Y0`),
	widening("toFloat64", []lane{f32}, ``, `VCVTPS2PD (16*k)(SI), Y0`),

	// AVX2 cannot convert an int64. Each half goes into the fraction of a power of two, 2^84 and 2^52, and taking those
	// off is exact, so that adding the halves is the only rounding.
	widening("toFloat64", []lane{i64},
		`SPLAT($0x4330000000000000, Y8); SPLAT($0x4530000080000000, Y9); SPLAT($0x4530000080100000, Y10)`,
		`VMOVDQU <x>, Y0; VPSRLQ $32, Y0, Y1; VPXOR Y9, Y1, Y1; VSUBPD Y10, Y1, Y1
		VPBLENDD $0xAA, Y8, Y0, Y0; VADDPD Y1, Y0, Y0`),
	{
		family: "narrow", lanes: []lane{i64}, bits: shape{64, 128, 0},
		setup: `VPXOR Y8, Y8, Y8; VPXOR Y9, Y9, Y9`,
		// Its input is a host's table, far larger than the cache, and the processor's own prefetcher stops at each page.
		step: `PREFETCHT0 (64*k+2048)(SI)
			VMOVDQU (64*k)(SI), Y1; VMOVDQU (64*k+32)(SI), Y2; VPUNPCKLQDQ Y2, Y1, Y0; VPUNPCKHQDQ Y2, Y1, Y1
			VPCMPGTQ Y0, Y8, Y2; VPXOR Y2, Y1, Y1; VPOR Y1, Y9, Y9; VPERMQ $0xD8, Y0, Y0; VMOVDQU Y0, <out>`,
		finish: `XORL AX, AX; VPTEST Y9, Y9; SETNE AX`,
	},
	{
		family: "widen", lanes: []lane{i64}, bits: shape{128, 64, 0},
		setup: `VPXOR Y8, Y8, Y8`,
		step: `VPERMQ $0xD8, <x>, Y0; VPCMPGTQ Y0, Y8, Y1; VPUNPCKLQDQ Y1, Y0, Y2; VPUNPCKHQDQ Y1, Y0, Y3
			VMOVDQU Y2, (64*k)(DI); VMOVDQU Y3, (64*k+32)(DI)`,
	},

	{
		// out gets a vector of wrapping sums, and one of the sums of the high halves, each plus 2^31.
		family: "sum", lanes: integers, bits: reduces, perStep: 4,
		setup:  `SPLAT($-0x8000000000000000, Y9); VPXOR Y10, Y10, Y10; VPXOR Y11, Y11, Y11; VPXOR Y12, Y12, Y12`,
		before: `<loadBits>`,
		step: `<loadWide>; <spreadBits>; VBLENDVPD Y1, Y0, Y10, Y0; VPADDQ Y0, Y11, Y11
			VPXOR Y9, Y0, Y0; VPSRLQ $32, Y0, Y0; VPADDQ Y0, Y12, Y12`,
		finish: `VMOVDQU Y11, (DI); VMOVDQU Y12, 32(DI)`,
	},
	{
		// out gets sixteen sums. The registers that hold them take turns, so that no addition waits for the last.
		family: "sum", lanes: []lane{f64}, bits: reduces,
		setup:  `VPXOR Y9, Y9, Y9` + eachStep(`; VPXOR Y1#, Y1#, Y1#`),
		before: `<loadBits>`,
		step: `<spreadBits>; VBLENDVPD Y1, <x>, Y9, Y0; VADDPD Y0, Y10, Y0
			VMOVDQA Y11, Y10; VMOVDQA Y12, Y11; VMOVDQA Y13, Y12; VMOVDQA Y0, Y13`,
		finish: eachStep(`VMOVDQU Y1#, (32*#)(DI);`),
	},
	tallying(i64, `VPADDQ`),
	tallying(f64, `VADDPD`),
	extremes([]lane{i32}, `VPMINSD Y0, Y10, Y10; VPMAXSD Y0, Y11, Y11`),
	extremes([]lane{i64}, `VPCMPGTQ Y0, Y10, Y1; VBLENDVPD Y1, Y0, Y10, Y10
		VPCMPGTQ Y11, Y0, Y1; VBLENDVPD Y1, Y0, Y11, Y11`),
	extremes(floats, `VMIN<f> Y0, Y10, Y10; VMAX<f> Y0, Y11, Y11; VCMP<f> $3, Y0, Y0, Y1; VPOR Y1, Y12, Y12`),

	hashing(),
	murmur(i32, ``, `VMOVDQU <x>, Y1`),
	murmur(i64, `VMOVDQU (64*k)(SI), Y3; VMOVDQU (64*k+32)(SI), Y4`,
		`VSHUFPS $0x88, Y4, Y3, Y1; VPERMQ $0xD8, Y1, Y1`, `VSHUFPS $0xDD, Y4, Y3, Y1; VPERMQ $0xD8, Y1, Y1`),
	{
		// Eight values take R10 bytes, the width. ys holds the bytes that each lane reads, its shift, and the mask.
		family: "unpack", lanes: []lane{i32}, bits: shape{32, 0, 0}, steps: 1,
		setup: `VMOVDQU (DX), Y8; VMOVDQU 32(DX), Y9; VPBROADCASTD 64(DX), Y10; MOVQ R10, BX; SHRQ $1, BX`,
		step: `VMOVDQU (SI), X0; VINSERTI128 $1, (SI)(BX*1), Y0, Y0; VPSHUFB Y8, Y0, Y0
			VPSRLVD Y9, Y0, Y0; VPAND Y10, Y0, Y0; VMOVDQU Y0, (DI); ADDQ R10, SI`,
	},
}

const (
	twoIndexes = `MOVQ (8*k)(SI), AX; MOVL AX, BX; SHRQ $32, AX`

	// spreadToBytes leaves in each byte of Y1 its own bit of the mask in ys, in its place.
	spreadToBytes = `VPBROADCASTD (4*k)(DX), Y1; VPSHUFB Y8, Y1, Y1; VPAND Y9, Y1, Y1`
	spreadSetup   = `VMOVDQU owners<>(SB), Y8; SPLAT($0x8040201008040201, Y9)`
)

// eachStep repeats text four times, with the numbers from 0 for #.
func eachStep(text string) (repeated string) {
	for _, number := range "0123" {
		repeated += strings.ReplaceAll(text, "#", string(number))
	}
	return repeated
}

// comparison makes a mask of what test leaves in Y0, flipped where R10 is set.
func comparison(family string, lanes []lane, test string) routine {
	return routine{
		family: family, lanes: lanes, bits: toMask,
		before: `MOVQ R10, AX`,
		step:   test + `; <signs>; SHLQ $(<lanes>*k), BX; XORQ BX, AX`,
		after:  `<storeBits>`,
	}
}

// checked stores the Y3 that op makes of Y1 and Y2, and reports a lane whose sign is set in Y2 and differs from Y1's.
func checked(family, op string) routine {
	return routine{
		family: family, lanes: integers, bits: binary,
		setup: `VPXOR Y0, Y0, Y0`,
		step: `VMOVDQU <x>, Y1; VMOVDQU <y>, Y2;` + op + `; VMOVDQU Y3, <out>
			VPXOR Y3, Y1, Y1; VPAND Y2, Y1, Y1; VPOR Y1, Y0, Y0`,
		finish: `<signs>; MOVQ BX, AX`,
	}
}

func floating(family, op string) routine {
	return routine{family: family, lanes: floats, bits: binary, step: `VMOVDQU <x>, Y0;` + op + `; VMOVDQU Y0, <out>`}
}

// byConstant divides values from 0 to 2^31 - 1. ys holds the factor, the shift and the divisor. op finds the values in
// Y0 and their quotients in Y1.
func byConstant(family, op string) routine {
	return routine{
		family: family, lanes: []lane{i32, i64}, bits: unary, perStep: 4,
		setup: `VPBROADCASTQ (DX), Y8; VPBROADCASTQ 8(DX), Y9; VPBROADCASTQ 16(DX), Y10`,
		step:  `<loadWide>; VPMULUDQ Y8, Y0, Y1; VPSRLVQ Y9, Y1, Y1;` + op + `; <storeWide>`,
	}
}

// member clears the lanes of the mask out whose value is not in the Set at ys. It goes from a turn's last lane to its
// first, so that each bit can be shifted in from the carry.
func member(l lane, load string) routine {
	return routine{
		family: "member", lanes: []lane{l}, bits: shape{1, same, 0}, perStep: 1, steps: 16,
		setup:  `MOVQ (DX), R10; MOVQ 8(DX), R11; MOVQ 16(DX), R12`,
		before: `XORL AX, AX`,
		step: load + ` (<size>*(15-k))(SI), BX; SUBQ R10, BX; CMPQ BX, R11; CMOVQCC R11, BX
			MOVQ BX, R13; SHRQ $6, R13; MOVQ (R12)(R13*8), R13; BTQ BX, R13; ADCL AX, AX`,
		after: `ANDW AX, (DI)`,
	}
}

// widening stores the four values of 64 bits that load leaves in Y0.
func widening(family string, lanes []lane, setup, load string) routine {
	return routine{
		family: family, lanes: lanes, bits: shape{64, same, 0}, perStep: 4,
		setup: setup, step: load + `; VMOVDQU Y0, <out>`,
	}
}

// tallying turns four lanes of the four columns in ys into four rows, and adds each to its group's tallies in out. xs
// holds the groups, and BX is how far the columns have been read.
func tallying(l lane, add string) routine {
	return routine{
		family: "tally", lanes: []lane{l}, bits: shape{0, 32, 0},
		setup: `MOVQ (DX), R10; MOVQ 24(DX), R11; MOVQ 48(DX), R12; MOVQ 72(DX), R13; XORL BX, BX`,
		step: `VMOVDQU (32*k)(R10)(BX*1), Y0; VMOVDQU (32*k)(R12)(BX*1), Y2
			VPUNPCKLQDQ (32*k)(R11)(BX*1), Y0, Y4; VPUNPCKHQDQ (32*k)(R11)(BX*1), Y0, Y5
			VPUNPCKLQDQ (32*k)(R13)(BX*1), Y2, Y6; VPUNPCKHQDQ (32*k)(R13)(BX*1), Y2, Y7
			VINSERTI128 $1, X6, Y4, Y0; VINSERTI128 $1, X7, Y5, Y1
			VPERM2I128 $0x31, Y6, Y4, Y2; VPERM2I128 $0x31, Y7, Y5, Y3` + eachStep(`
			MOVL (16*k+4*#)(SI), AX; SHLQ $7, AX; `+add+` (32*#)(DI)(AX*1), Y#, Y#; VMOVDQU Y#, (32*#)(DI)(AX*1)`),
		after: `ADDQ $128, BX`,
	}
}

// extremes gives out a vector of least values and one of greatest, and reports a NaN, which op marks in Y12. out starts
// with a value that stands in for the lanes outside the mask.
func extremes(lanes []lane, op string) routine {
	return routine{
		family: "extremes", lanes: lanes, bits: reduces,
		setup:  `VPBROADCAST<i> (DI), Y9; VMOVDQA Y9, Y10; VMOVDQA Y9, Y11; VPXOR Y12, Y12, Y12`,
		before: `<loadBits>`,
		step:   `<spreadBits>; VBLENDV<f> Y1, <x>, Y9, Y0;` + op,
		finish: `VMOVDQU Y10, (DI); VMOVDQU Y11, 32(DI); VPMOVMSKB Y12, AX`,
	}
}

// hashing is kernel.Mix, whose multiplier is in R10, with each product made of three of 32 bits by 32.
func hashing() routine {
	const (
		fold  = `; VPSRLQ $32, Y0, Y1; VPXOR Y1, Y0, Y0`
		times = `; VPMULUDQ Y8, Y1, Y1; VPMULUDQ Y9, Y0, Y2; VPADDQ Y2, Y1, Y1; VPSLLQ $32, Y1, Y1
			VPMULUDQ Y8, Y0, Y0; VPADDQ Y1, Y0, Y0`
	)
	return widening("hash", []lane{i32, i64}, `SPLAT(R10, Y8); VPSRLQ $32, Y8, Y9`,
		`<loadWide>`+fold+times+fold+times+fold)
}

// murmur is kernel.Murmur3. After load, each of words leaves the next four bytes of eight values in Y1.
func murmur(l lane, load string, words ...string) routine {
	step := `VMOVDQU <out>, Y0;` + load
	for _, word := range words {
		step += `;` + word + `; VPMULLD Y8, Y1, Y1; VPSLLD $15, Y1, Y2; VPSRLD $17, Y1, Y1; VPOR Y2, Y1, Y1
			VPMULLD Y9, Y1, Y1; VPXOR Y1, Y0, Y0; VPSLLD $13, Y0, Y2; VPSRLD $19, Y0, Y0; VPOR Y2, Y0, Y0
			VPSLLD $2, Y0, Y2; VPADDD Y10, Y0, Y0; VPADDD Y2, Y0, Y0`
	}

	return routine{
		family: "murmur", lanes: []lane{l}, bits: shape{32, same, 0}, perStep: 8,
		setup: `SPLAT($0xCC9E2D51CC9E2D51, Y8); SPLAT($0x1B8735931B873593, Y9); SPLAT($0xE6546B64E6546B64, Y10)
			SPLAT($(0x100000001*<size>), Y11); SPLAT($0x85EBCA6B85EBCA6B, Y12); SPLAT($0xC2B2AE35C2B2AE35, Y13)`,
		step: step + `; VPXOR Y11, Y0, Y0; VPSRLD $16, Y0, Y2; VPXOR Y2, Y0, Y0; VPMULLD Y12, Y0, Y0
			VPSRLD $13, Y0, Y2; VPXOR Y2, Y0, Y0; VPMULLD Y13, Y0, Y0
			VPSRLD $16, Y0, Y2; VPXOR Y2, Y0, Y0; VMOVDQU Y0, <out>`,
	}
}
