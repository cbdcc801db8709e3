package expr

// Operands returns the slots of the variables in e and its constants, each in the
// order written, with any repeats.
func (e *Expr) Operands() (slots []int, constants []Value) { return e.operands(true) }

// ConditionOperands is like Operands, but only for the conditions of if.
func (e *Expr) ConditionOperands() (slots []int, constants []Value) { return e.operands(false) }

func (e *Expr) operands(all bool) (slots []int, constants []Value) {
	var visit func(n *node, wanted bool)
	visit = func(n *node, wanted bool) {
		switch {
		case n == nil:
		case n.op == opVar && wanted:
			slots = append(slots, n.slot)
		case n.op == opConst && wanted:
			constants = append(constants, n.value)
		default:
			visit(n.x, wanted || n.op == opIf)
			visit(n.y, wanted)
			visit(n.z, wanted)
		}
	}
	visit(e.root, all)
	return slots, constants
}
