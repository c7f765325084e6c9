#include "textflag.h"

// func prefetchIndexes(table unsafe.Pointer, width uintptr, indexes unsafe.Pointer, count int)
TEXT ·prefetchIndexes(SB), NOSPLIT, $0-32
	MOVQ table+0(FP), DI
	MOVQ width+8(FP), DX
	MOVQ indexes+16(FP), SI
	MOVQ count+24(FP), BX
	JMP  more

next:
	MOVL       (SI), AX
	IMULQ      DX, AX
	PREFETCHT0 (DI)(AX*1)
	ADDQ       $4, SI

more:
	DECQ BX
	JGE  next
	RET

// func prefetchSlots(table unsafe.Pointer, width uintptr, hashes []uint64, shift uint, mask uint64)
TEXT ·prefetchSlots(SB), NOSPLIT, $0-56
	MOVQ table+0(FP), DI
	MOVQ width+8(FP), DX
	MOVQ hashes_base+16(FP), SI
	MOVQ hashes_len+24(FP), BX
	MOVQ shift+40(FP), CX
	MOVQ mask+48(FP), R8
	JMP  more

next:
	MOVQ       (SI), AX
	SHRQ       CX, AX
	ANDQ       R8, AX
	IMULQ      DX, AX
	PREFETCHT0 (DI)(AX*1)
	ADDQ       $8, SI

more:
	DECQ BX
	JGE  next
	RET
