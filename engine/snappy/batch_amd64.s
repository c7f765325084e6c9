#include "go_asm.h"
#include "textflag.h"

#define FILL(bits, vector) \
	MOVL         $bits, AX \
	VPBROADCASTD AX, vector

#define MASK(bits, mask) \
	MOVQ  $bits, AX \
	KMOVQ AX, mask

// A position is a byte: 0 to 63 in this window, and 64 to 127 in the next, where every further step leaves it.
#define BEYOND Z16
#define ENTRY Z17
#define FOUND Z18

// STEP moves on the lanes of a mask by as many elements as a table says, and makes the table for twice as many.
#define STEP(table, lanes, doubled) \
	VPERMI2B  BEYOND, table, lanes, FOUND \
	VMOVDQA64 table, doubled              \
	VPERMI2B  BEYOND, table, doubled

// func listElements(list *batch, block []byte) (count int)
TEXT ·listElements(SB), NOSPLIT, $0-40
	MOVQ list+0(FP), DI
	MOVQ block_base+8(FP), SI
	MOVQ block_len+16(FP), DX
	XORL CX, CX

	FILL(0x01010101, Z20)
	FILL(0x03030303, Z21)
	FILL(0x3f3f3f3f, Z22)
	FILL(0x00400040, Z23)
	FILL(0x02010201, Z24)
	VMOVDQU8 ·laneNumbers(SB), Z25
	VPADDB   Z20, Z25, Z25         // each lane's number, plus one
	VPADDB   Z22, Z25, BEYOND
	VPXORQ   ENTRY, ENTRY, ENTRY
	VPXORQ   Z26, Z26, Z26         // the place of the window

	// Both bytes of word i take i steps from the entry: one if it has its lowest bit, two for the next, and so on.
	MASK(0xcccccccccccccccc, K3)
	MASK(0xf0f0f0f0f0f0f0f0, K4)
	MASK(0xff00ff00ff00ff00, K5)
	MASK(0xffff0000ffff0000, K6)
	MASK(0xffffffff00000000, K7)

window:
	// Where would the next tag be, if each byte were one?
	VMOVDQU8  (SI), Z0
	VPANDQ    Z21, Z0, Z1
	VPTESTNMB Z21, Z0, K1
	VPSRLW    $2, Z0, Z2
	VPANDQ    Z22, Z2, Z2
	VPADDB    Z20, Z2, K1, Z1
	VPADDB    Z25, Z1, Z1

	VMOVDQA64 ENTRY, FOUND
	STEP(Z1, K3, Z2)
	STEP(Z2, K4, Z1)
	STEP(Z1, K5, Z2)
	STEP(Z2, K6, Z1)
	STEP(Z1, K7, Z2)
	VPERMB    Z2, ENTRY, ENTRY
	VPANDQ    Z22, ENTRY, ENTRY

	VPERMB    Z0, FOUND, Z1
	VMOVDQU16 Z1, batch_tags(DI)(CX*2)
	VPADDW    Z24, FOUND, Z1
	VPERMI2B  64(SI), Z0, Z1
	VMOVDQU16 Z1, batch_following(DI)(CX*2)
	VPSRLW    $8, FOUND, Z1
	VPADDW    Z26, Z1, Z1
	VMOVDQU16 Z1, batch_places(DI)(CX*2)

	VPTESTNMW Z23, FOUND, K1
	KMOVD     K1, AX
	POPCNTL   AX, AX
	ADDQ      AX, CX
	VPADDW    Z23, Z26, Z26
	ADDQ      $const_window, SI
	SUBQ      $const_window, DX
	JGT       window

	VZEROUPPER
	MOVQ CX, count+32(FP)
	RET

#define LIST SI
#define OUT DI
#define OUT_START R8
#define OUT_END R9
#define LITERALS R10
#define LAST R11
#define DONE CX

#define LENGTHS Z1
#define OFFSETS Z2
#define TARGETS Z3
#define ZERO Z31

// The frame has the source of each element of a group, as 32 bits, and then its target, as 16. Both count from OUT.
#define MOVE(i, vector) \
	MOVLQSX (4*(i))(SP), AX     \
	MOVWLZX (128+2*(i))(SP), BX \
	VMOVUPS (OUT)(AX*1), vector \
	VMOVUPS vector, (OUT)(BX*1)

#define MOVE4(i, vector) MOVE(i, vector); MOVE(i+1, vector); MOVE(i+2, vector); MOVE(i+3, vector)
#define MOVE16(i, vector) MOVE4(i, vector); MOVE4(i+4, vector); MOVE4(i+8, vector); MOVE4(i+12, vector)
#define MOVE32(vector) MOVE16(0, vector); MOVE16(16, vector)

// SOURCES stores those of sixteen elements, of which a mask has the literals.
#define SOURCES(targets, offsets, places, literals, at) \
	VPMOVZXWD targets, Z5           \
	VPMOVZXWD offsets, Z6           \
	VPMOVZXWD places, Z7            \
	VPSUBD    Z6, Z5, Z5            \
	VPADDD    Z8, Z7, literals, Z5  \
	VMOVDQU32 Z5, at(SP)

// func decodeGroups(out []byte, at int, list *batch, count int, block *byte) (newAt, done int)
TEXT ·decodeGroups(SB), NOSPLIT, $192-72
	MOVQ out_base+0(FP), OUT_START
	MOVQ out_len+8(FP), OUT_END
	ADDQ OUT_START, OUT_END
	MOVQ at+24(FP), OUT
	ADDQ OUT_START, OUT
	MOVQ list+32(FP), LIST
	MOVQ count+40(FP), LAST
	SUBQ $const_group, LAST
	MOVQ block+48(FP), LITERALS
	INCQ LITERALS                  // each follows its tag
	XORL DONE, DONE

	// A source has 32 bits, so the two buffers must be within a gigabyte of each other.
	MOVQ LITERALS, AX
	SUBQ OUT, AX
	ADDQ $(1<<30), AX
	SHRQ $31, AX
	JNE  done

	FILL(0x00010001, Z16)
	FILL(0x00020002, Z17)
	FILL(0x00030003, Z18)
	FILL(0x00070007, Z19)
	FILL(0x00100010, Z20)
	FILL(0x00200020, Z21)
	FILL(0x003c003c, Z22)
	FILL(0x00ff00ff, Z23)
	VPXORQ ZERO, ZERO, ZERO

group:
	CMPQ DONE, LAST
	JGE  done

	VMOVDQU16 batch_tags(LIST)(DONE*2), Z0
	VPSRLW    $10, Z0, LENGTHS
	VPTESTNMW Z18, Z0, K1                   // the literals
	VPTESTMW  Z16, Z0, K2                   // the near copies
	KNOTD     K1, K3                        // all copies
	VPTESTMW  Z17, Z0, K2, K4
	VPCMPUW   $5, Z22, LENGTHS, K1, K5
	KORTESTD  K4, K5
	JNE       done                          // an offset of four bytes, or a long literal

	VPANDQ     Z19, LENGTHS, Z4
	VPADDW     Z18, Z4, K2, LENGTHS
	VPADDW     Z16, LENGTHS, LENGTHS
	VMOVDQU16  batch_following(LIST)(DONE*2), OFFSETS
	VPSRLW     $5, Z0, Z4
	VPTERNLOGQ $0xd8, Z23, OFFSETS, Z4      // the low byte from OFFSETS
	VMOVDQU16  Z4, K2, OFFSETS

	// A target is the sum of the lengths up to the end of its four lanes, less those from its own lane to that end.
	VPSRLQ   $16, LENGTHS, Z4
	VPADDW   LENGTHS, Z4, Z4
	VPSRLQ   $32, Z4, Z5
	VPADDW   Z5, Z4, Z4
	VPSHUFLW $0, Z4, Z5
	VPSHUFHW $0, Z5, Z5
	VALIGNQ  $7, ZERO, Z5, Z6
	VPADDW   Z6, Z5, Z5
	VALIGNQ  $6, ZERO, Z5, Z6
	VPADDW   Z6, Z5, Z5
	VALIGNQ  $4, ZERO, Z5, Z6
	VPADDW   Z6, Z5, Z5
	VPSUBW   Z4, Z5, TARGETS

	VEXTRACTI32X4 $3, Z5, X5
	VPEXTRW       $7, X5, DX
	ADDQ          OUT, DX                   // the end of the group
	CMPQ          DX, OUT_END
	JHI           done

	MOVQ         OUT, AX
	SUBQ         OUT_START, AX
	MOVL         $0xffff, BX
	CMPQ         AX, BX
	CMOVQHI      BX, AX
	VPBROADCASTW AX, Z4
	VPADDUSW     TARGETS, Z4, Z4
	VPCMPUW      $1, OFFSETS, Z4, K3, K4
	VPCMPUW      $1, LENGTHS, OFFSETS, K3, K5
	KORTESTD     K4, K5
	JNE          done                       // a copy from before the start, or one that overlaps itself

	VPCMPUW $2, Z20, OFFSETS, K3, K4
	KMOVD   K4, AX
	POPCNTL AX, AX
	CMPL    AX, $const_mostClose
	JHI     done

	MOVQ          LITERALS, AX
	SUBQ          OUT, AX
	VPBROADCASTD  AX, Z8
	VMOVDQU16     TARGETS, 128(SP)
	SOURCES(Y3, Y2, batch_places(LIST)(DONE*2), K1, 0)
	VEXTRACTI64X4 $1, TARGETS, Y3
	VEXTRACTI64X4 $1, OFFSETS, Y2
	KSHIFTRD      $16, K1, K1
	SOURCES(Y3, Y2, (batch_places+32)(LIST)(DONE*2), K1, 64)
	ADDQ          $const_group, DONE

	VPCMPUW  $6, Z21, LENGTHS, K4
	KORTESTD K4, K4
	JNE      long
	VPCMPUW  $6, Z20, LENGTHS, K4
	KORTESTD K4, K4
	JNE      medium

	MOVE32(X0)
	MOVQ DX, OUT
	JMP  group

medium:
	MOVE32(Y0)
	MOVQ DX, OUT
	JMP  group

long:
	MOVE32(Z0)
	MOVQ DX, OUT
	JMP  group

done:
	VZEROUPPER
	SUBQ OUT_START, OUT
	MOVQ OUT, newAt+56(FP)
	MOVQ DONE, done+64(FP)
	RET
