package main

import (
	"strconv"
	"strings"
)

// lane is a type of lane, and the instructions that depend on it.
type lane struct {
	name  string
	index int // as kernel.laneType gives it
	size  int

	integer, float string // the suffixes of instructions on lanes of this size
	signs          string // moves the sign of each lane of Y0 into BX
	widen          string // the instruction that loads four lanes as int64
}

var (
	i8  = lane{"Int8", 0, 1, "B", "", "VPMOVMSKB Y0, BX", "VPMOVSXBQ"}
	i16 = lane{"Int16", 1, 2, "W", "", "VPACKSSWB Y0, Y0, Y0; VPERMQ $8, Y0, Y0; VPMOVMSKB X0, BX", "VPMOVSXWQ"}
	i32 = lane{"Int32", 2, 4, "D", "PS", "VMOVMSKPS Y0, BX", "VPMOVSXDQ"}
	i64 = lane{"Int64", 3, 8, "Q", "PD", "VMOVMSKPD Y0, BX", "VMOVDQU"}
	f32 = lane{"Float32", 4, 4, "D", "PS", i32.signs, ""}
	f64 = lane{"Float64", 5, 8, "Q", "PD", i64.signs, ""}

	integers = []lane{i8, i16, i32, i64}
	floats   = []lane{f32, f64}
	numbers  = []lane{i8, i16, i32, i64, f32, f64}
)

// words returns the meanings of the words in angle brackets that the table uses.
func (l lane) words(perStep, perTurn int) *strings.Replacer {
	size := strconv.Itoa(l.size)
	storeWide := "VMOVDQU Y0, <out>"
	if l.size == 4 {
		storeWide = "VPSHUFD $8, Y0, Y0; VPERMQ $8, Y0, Y0; VMOVDQU X0, (16*k)(DI)"
	}

	return strings.NewReplacer(
		"<i>", l.integer,
		"<f>", l.float,
		"<size>", size,
		"<lanes>", strconv.Itoa(perStep),
		"<signs>", l.signs,

		// This step's vector of each slice.
		"<out>", "(32*k)(DI)",
		"<x>", "(32*k)(SI)",
		"<y>", "(32*k)(DX)",

		// Move four lanes between a slice and Y0, where they are int64.
		"<loadWide>", l.widen+" (4*"+size+"*k)(SI), Y0",
		"<storeWide>", storeWide,

		// Move a turn's bits of a mask: from AX to out, and from ys to every lane of Y8.
		"<storeBits>", map[int]string{16: "MOVW", 32: "MOVL", 64: "MOVQ"}[perTurn]+" AX, (DI)",
		"<loadBits>", map[int]string{16: "VPBROADCASTW", 32: "VPBROADCASTD"}[perTurn]+" (DX), Y8",

		// Gives each lane of Y1 its bit of Y8 as its sign.
		"<spreadBits>", map[int]string{4: "VPSLLVQ toSignQ", 8: "VPSLLVD toSignD"}[perStep]+"<>+(32*k)(SB), Y8, Y1",
	)
}
