//go:build !purego

#include "textflag.h"
#include "float_amd64.h"

// func toFloat32AVX2(dst *float32, weights []float64)
//
// It sets the last bit of every result whose weight is not zero.
TEXT ·toFloat32AVX2(SB), NOSPLIT, $0-32
	MOVQ  dst+0(FP), DI
	MOVQ  weights_base+8(FP), SI
	MOVQ  weights_len+16(FP), CX
	VPXOR X4, X4, X4

loop:
	VMOVUPD     (SI), Y0
	VMOVUPD     32(SI), Y1
	VCMPPD      NOT_EQUAL, Y4, Y0, Y2
	VCMPPD      NOT_EQUAL, Y4, Y1, Y3
	VSHUFPS     $0x88, Y3, Y2, Y2
	VPERMPD     $0xD8, Y2, Y2
	VPSRLD      $31, Y2, Y2
	VCVTPD2PSY  Y0, X0
	VCVTPD2PSY  Y1, X1
	VINSERTF128 $1, X1, Y0, Y0
	VPOR        Y2, Y0, Y0
	VMOVUPS     Y0, (DI)
	ADDQ        $64, SI
	ADDQ        $32, DI
	SUBQ        $8, CX
	JGT         loop
	VZEROUPPER
	RET
