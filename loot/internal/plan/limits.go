package plan

// Limits on the rules that compile. A release may raise them, never lower them.
const (
	// MaxSteps bounds the work of the unluckiest roll of any table. A step is
	// roughly one table entered, one entry considered or one drop made.
	MaxSteps = 10_000_000
	// MaxNesting bounds the length of a chain of tables that roll each other.
	MaxNesting = 10_000
	// MaxText bounds a name or the text of a variable, in bytes. Rolls compare
	// them and explanations copy them, and each of those counts as one step.
	MaxText = 1024
	// MaxTickets bounds the tickets of a box, so that a float64 holds any count of them.
	MaxTickets = 1 << 53
	// MaxErrors bounds how many errors one load spells out.
	MaxErrors = 1000
)
