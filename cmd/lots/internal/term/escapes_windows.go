package term

import (
	"os"

	"golang.org/x/sys/windows"
)

// enableEscapes asks the console to interpret colour sequences, and reports
// whether it will.
func enableEscapes(f *os.File) bool {
	console := windows.Handle(f.Fd())
	var mode uint32
	return windows.GetConsoleMode(console, &mode) == nil &&
		windows.SetConsoleMode(console, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) == nil
}
