package plan

// Limits on the rules that compile. A release may raise them, never lower them.
const (
	// MaxSteps bounds the work of the unluckiest roll of any table. A step is
	// roughly one table entered, one entry considered or one drop made.
	MaxSteps = 10_000_000
	// MaxNesting bounds the length of a chain of tables that roll each other.
	MaxNesting = 10_000
	// MaxErrors bounds how many errors one load spells out.
	MaxErrors = 1000
)
