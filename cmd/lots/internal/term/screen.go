package term

import (
	"io"
	"os"

	xterm "golang.org/x/term"
)

// A Screen says what an output stream can show. The zero Screen is a pipe or a
// file: no colour and no limit on width.
type Screen struct {
	Terminal bool // a person is watching
	Color    bool
	Width    int // in cells; 0 for no limit
}

// Detect returns the Screen behind w. It honours NO_COLOR and TERM=dumb.
func Detect(w io.Writer) Screen {
	f, ok := w.(*os.File)
	if !ok || !xterm.IsTerminal(int(f.Fd())) {
		return Screen{}
	}
	width, _, _ := xterm.GetSize(int(f.Fd())) // 0 where it is unknown
	color := os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && enableEscapes(f)
	return Screen{Terminal: true, Color: color, Width: width}
}

// A Style is a colour or a weight of type.
type Style string

// The styles, as SGR parameters.
const (
	Plain  Style = ""
	Bold   Style = "1"
	Faint  Style = "2"
	Red    Style = "31"
	Green  Style = "32"
	Yellow Style = "33"
	Cyan   Style = "36"
)

// Paint returns text cleaned, and in the given style if the screen has colour.
func (s Screen) Paint(style Style, text string) string {
	text = Clean(text)
	if !s.Color || style == Plain || text == "" {
		return text
	}
	return "\x1b[" + string(style) + "m" + text + "\x1b[0m"
}
