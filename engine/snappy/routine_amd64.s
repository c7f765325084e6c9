#include "go_asm.h"
#include "textflag.h"

#define IN SI
#define OUT DI
#define TABLE R11
#define OUT_START R12
#define OUT_END R13
#define IN_END R14
#define WORDS R15

// What limits both loops is the time from one tag to the next, so that path is kept clear of the table.

// func decodeCommon(out, block []byte, at, in int, table *[256]element, words bool) (newAt, newIn int)
TEXT ·decodeCommon(SB), NOSPLIT, $0-96
	MOVQ    out_base+0(FP), OUT_START
	MOVQ    out_len+8(FP), OUT_END
	ADDQ    OUT_START, OUT_END
	MOVQ    at+48(FP), OUT
	ADDQ    OUT_START, OUT
	MOVQ    block_base+24(FP), IN
	MOVQ    block_len+32(FP), IN_END
	ADDQ    IN, IN_END
	ADDQ    in+56(FP), IN
	MOVQ    table+64(FP), TABLE
	MOVBLZX words+72(FP), WORDS

	PCALIGN $32

next:
	CMPQ    IN, IN_END
	JCC     done
	CMPQ    OUT, OUT_END
	JCC     done
	TESTL   WORDS, WORDS
	JNE     pair

single:
	MOVBLZX (IN), AX
	MOVWLZX element_length(TABLE)(AX*8), DX
	MOVWLZX element_high(TABLE)(AX*8), CX
	MOVWLZX 1(IN), BX
	ANDL    element_mask(TABLE)(AX*8), BX
	ORL     CX, BX                          // the offset
	MOVQ    OUT, R8
	SUBQ    BX, R8                          // where a copy comes from
	CMPQ    R8, OUT_START
	JLT     done
	CMPL    BX, DX
	JCS     overlap

	LEAQ    1(IN), R9
	MOVL    AX, CX
	SHRL    $2, CX
	LEAQ    2(IN), R10
	ADDQ    CX, R10                         // the tag after a literal
	ANDL    $3, AX
	LEAQ    (R9)(AX*1), IN                  // the tag after a copy
	CMOVQEQ R10, IN
	CMOVQEQ R9, R8

	MOVOU (R8), X0
	CMPL  DX, $16
	JHI   long
	MOVOU X0, (OUT)
	ADDQ  DX, OUT
	JMP   next

long:
	MOVOU 16(R8), X1
	MOVOU 32(R8), X2
	MOVOU 48(R8), X3
	MOVOU X0, (OUT)
	MOVOU X1, 16(OUT)
	MOVOU X2, 32(OUT)
	MOVOU X3, 48(OUT)
	ADDQ  DX, OUT
	JMP   next

overlap:
	// The copy repeats a pattern. Each move leaves twice as much of it to move the next time.
	TESTL BX, BX
	JEQ   done
	ANDL  $3, AX
	LEAQ  1(IN)(AX*1), IN
	ADDQ  OUT, DX

double:
	CMPL  BX, $16
	JCC   repeat
	MOVOU (R8), X0
	MOVOU X0, (OUT)
	ADDQ  BX, OUT
	ADDL  BX, BX
	CMPQ  OUT, DX
	JCS   double
	MOVQ  DX, OUT
	JMP   next

repeat:
	MOVOU (R8), X0
	MOVOU X0, (OUT)
	ADDQ  $16, R8
	ADDQ  $16, OUT
	CMPQ  OUT, DX
	JCS   repeat
	MOVQ  DX, OUT
	JMP   next

	PCALIGN $32

pair:
	// A literal and then a copy, of up to eight bytes each. The second tag is shifted out of a word that is loaded
	// beside the first, instead of waiting for a load of its own.
	MOVBLZX (IN), AX
	MOVQ    2(IN), BX
	TESTB   $0xe3, AX
	JNE     single
	LEAL    (AX)(AX*1), CX
	SHRQ    CX, BX
	SHRL    $2, AX                          // the literal's length, less one
	LEAQ    3(IN), R9
	ADDQ    AX, R9                          // the copy's offset is here
	MOVBLZX BX, CX
	ANDL    $3, BX
	JEQ     single

	MOVWLZX element_length(TABLE)(CX*8), DX
	CMPL    DX, $8
	JHI     single
	MOVWLZX element_high(TABLE)(CX*8), R10
	MOVWLZX (R9), R8
	ANDL    element_mask(TABLE)(CX*8), R8
	ORL     R10, R8                         // the offset
	LEAQ    1(OUT)(AX*1), R10               // where the copy goes
	MOVQ    R10, CX
	SUBQ    R8, CX                          // and where it comes from
	CMPQ    CX, OUT_START
	JLT     single
	LEAQ    (CX)(DX*1), R8
	CMPQ    R8, OUT
	JHI     single

	// Loading before the literal is stored lets a copy of the number before take it straight from the store buffer.
	MOVQ (CX), CX
	MOVQ 1(IN), AX
	MOVQ AX, (OUT)
	MOVQ CX, (R10)
	LEAQ (R10)(DX*1), OUT
	LEAQ (R9)(BX*1), IN
	CMPQ IN, IN_END
	JCC  done
	CMPQ OUT, OUT_END
	JCS  pair

done:
	SUBQ OUT_START, OUT
	MOVQ OUT, newAt+80(FP)
	SUBQ block_base+24(FP), IN
	MOVQ IN, newIn+88(FP)
	RET
