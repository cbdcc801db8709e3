package expr

// Operands returns the slots of the variables in e and its constants, each in the
// order written, with any repeats.
func (e *Expr) Operands() (slots []int, constants []Value) {
	var visit func(n *node)
	visit = func(n *node) {
		switch {
		case n == nil:
		case n.op == opVar:
			slots = append(slots, n.slot)
		case n.op == opConst:
			constants = append(constants, n.value)
		default:
			visit(n.x)
			visit(n.y)
			visit(n.z)
		}
	}
	visit(e.root)
	return slots, constants
}
