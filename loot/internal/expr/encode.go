package expr

import (
	"encoding/binary"
	"math"
)

// Encode appends a form of e that is free of spelling, for fingerprints: each
// operator's number, then its operands.
func (e *Expr) Encode(dst []byte) []byte { return e.root.encode(dst) }

func (n *node) encode(dst []byte) []byte {
	if n == nil {
		return dst
	}
	dst = append(dst, byte(n.op))
	switch n.op {
	case opConst:
		dst = binary.AppendUvarint(dst, math.Float64bits(n.value.Num))
		return append(binary.AppendUvarint(dst, uint64(len(n.value.Text))), n.value.Text...)
	case opVar:
		return binary.AppendUvarint(dst, uint64(n.slot))
	}
	return n.y.encode(n.x.encode(dst))
}
