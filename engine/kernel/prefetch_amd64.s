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
