#include "go_asm.h"
#include "textflag.h"

// func unpackRuns(out []int32, runs []byte, groups *layout, width int) (values, bytes int)
TEXT ·unpackRuns(SB), NOSPLIT, $0-80
	MOVQ out_base+0(FP), DI
	MOVQ out_len+8(FP), AX
	LEAQ (DI)(AX*4), R8         // the end of out
	MOVQ runs_base+24(FP), SI
	MOVQ runs_len+32(FP), AX
	LEAQ -32(SI)(AX*1), R9      // the last place from which a header or a group can be read
	MOVQ width+56(FP), R10
	MOVQ R10, R11
	SHRQ $1, R11                // where the last four values of a group are loaded from
	LEAQ 7(R10), R12
	SHRQ $3, R12                // the bytes of a repeated value
	LEAQ (R12*8), CX
	MOVL $1, R13
	SHLQ CX, R13
	DECQ R13                    // their mask

	MOVQ         groups+48(FP), R14
	VMOVDQU      layout_bytes(R14), Y4
	VMOVDQU      layout_shifts(R14), Y5
	VPBROADCASTD layout_mask(R14), Y6

run:
	CMPQ    SI, R9
	JGT     done
	MOVBLZX (SI), AX
	LEAQ    1(SI), BX
	CMPL    AX, $128
	JCS     header
	MOVBLZX (BX), CX
	CMPL    CX, $128
	JCC     done
	SHLL    $7, CX
	LEAL    -128(AX)(CX*1), AX
	INCQ    BX

header:
	SHRL $1, AX
	JCS  packed

	// Most repeats are short, and storing 32 values whatever their number saves a branch that cannot be predicted.
	LEAQ         (DI)(AX*4), DX
	LEAQ         128(DX), CX
	CMPQ         CX, R8
	JHI          done
	MOVL         (BX), CX
	ANDL         R13, CX
	CMPL         CX, layout_mask(R14)
	JHI          done
	VMOVD        CX, X0
	VPBROADCASTD X0, Y0
	LEAQ         (BX)(R12*1), SI

repeat:
	VMOVDQU Y0, (DI)
	VMOVDQU Y0, 32(DI)
	VMOVDQU Y0, 64(DI)
	VMOVDQU Y0, 96(DI)
	SUBQ    $-128, DI
	CMPQ    DI, DX
	JCS     repeat
	MOVQ    DX, DI
	JMP     run

packed:
	// Groups go four at a time for the same reason, so up to four more than the run has are read and written.
	MOVQ  AX, DX
	SHLQ  $5, DX
	ADDQ  DI, DX
	LEAQ  128(DX), CX
	CMPQ  CX, R8
	JHI   done
	IMULQ R10, AX
	ADDQ  BX, AX
	LEAQ  (AX)(R10*4), CX
	CMPQ  CX, R9
	JGT   done
	MOVQ  AX, SI

#define GROUP(offset) \
	VMOVDQU     (BX), X0                \
	VINSERTI128 $1, (BX)(R11*1), Y0, Y0 \
	VPSHUFB     Y4, Y0, Y0              \
	VPSRLVD     Y5, Y0, Y0              \
	VPAND       Y6, Y0, Y0              \
	VMOVDQU     Y0, offset(DI)          \
	ADDQ        R10, BX

groups:
	GROUP(0)
	GROUP(32)
	GROUP(64)
	GROUP(96)
	SUBQ $-128, DI
	CMPQ DI, DX
	JCS  groups
	MOVQ DX, DI
	JMP  run

done:
	SUBQ out_base+0(FP), DI
	SHRQ $2, DI
	MOVQ DI, values+64(FP)
	SUBQ runs_base+24(FP), SI
	MOVQ SI, bytes+72(FP)
	VZEROUPPER
	RET

// func spread32(xs unsafe.Pointer, lanes, values int, gaps unsafe.Pointer, table *[256][8]int8)
TEXT ·spread32(SB), NOSPLIT, $0-40
	MOVQ xs+0(FP), DI
	MOVQ lanes+8(FP), CX
	MOVQ values+16(FP), SI
	MOVQ gaps+24(FP), R8
	MOVQ table+32(FP), R9
	LEAQ (DI)(SI*4), SI      // the end of the values that have yet to move
	LEAQ (DI)(CX*4), DI
	SHRQ $3, CX

eight:
	MOVBLZX   -1(R8)(CX*1), AX
	VPMOVSXBD (R9)(AX*8), Y1
	POPCNTL   AX, AX
	LEAQ      -32(SI)(AX*4), SI
	VPERMD    (SI), Y1, Y0
	VPSRAD    $31, Y1, Y1
	VPANDN    Y0, Y1, Y0
	SUBQ      $32, DI
	VMOVDQU   Y0, (DI)
	DECQ      CX
	JNE       eight
	VZEROUPPER
	RET
