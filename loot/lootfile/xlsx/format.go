package xlsx

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/alias/alias/internal/sheet"
)

// A format is what a cell's type and number format say about its stored value.
type format uint8

const (
	plain    format = iota
	percent         // 0.25 stands for 25%
	fraction        // if below 1, a share, whatever unit its column has
	date

	// A sign that the format only prints: 25 stands for 25%.
	printedPercent
	printedPerMille
	printedPerMyriad
	printedOneIn // 128 stands for 1/128
	unclear      // prints such a sign in some other way

	text
	shared // text in the workbook's table of strings
	boolean
	isoDate
	errorValue
	uncalculated
)

const printedSigns = "%‰‱"

// typeFormats holds the format of each type of cell that is neither a number nor plain text.
var typeFormats = map[string]format{"s": shared, "b": boolean, "d": isoDate, "e": errorValue}

func (b *book) formatOf(cellType string, style int) format {
	if cellType == "" || cellType == "n" {
		return b.formats[style]
	}
	return cmp.Or(typeFormats[cellType], text)
}

// readFormats returns the format of each style that is not plain.
func readFormats(file *excelize.File) map[int]format {
	byID := map[int]format{9: percent, 10: percent, 67: percent, 68: percent, 12: fraction, 13: fraction, 69: fraction, 70: fraction}
	for _, ids := range [][2]int{{14, 22}, {27, 36}, {45, 47}, {50, 58}, {71, 81}} { // built in, as ECMA-376 numbers them
		for id := ids[0]; id <= ids[1]; id++ {
			byID[id] = date
		}
	}
	if file.Styles.NumFmts != nil {
		for _, custom := range file.Styles.NumFmts.NumFmt {
			byID[custom.NumFmtID] = parseFormat(custom.FormatCode)
		}
	}
	formats := make(map[int]format)
	if file.Styles.CellXfs != nil {
		for style, xf := range file.Styles.CellXfs.Xf {
			if xf.NumFmtID != nil && byID[*xf.NumFmtID] != plain {
				formats[style] = byID[*xf.NumFmtID]
			}
		}
	}
	return formats
}

// formatToken matches a part of a format code: quoted text, an escaped character,
// padding, a colour or a condition in brackets, or anything else.
var formatToken = regexp.MustCompile(`(?is)"[^"]*"|[\\_*].|\[[^\]]*\]|general|e[-+]|.`)

// parseFormat goes by the first section of a format code, which is that of positive
// numbers. Where conditions choose the section, all that show a number must agree.
func parseFormat(code string) format {
	const longest = 1024 // Excel allows 255 characters
	var formats []format
	shape, conditional := "", false
	for _, token := range append(formatToken.FindAllString(strings.ToLower(code[:min(len(code), longest)]), -1), ";") {
		switch first := token[0]; {
		case first == ';' && !conditional:
			return formatOfShape(shape)
		case first == ';':
			if f := formatOfShape(shape); f != plain || strings.Contains(shape, digitsMark) {
				formats = append(formats, f)
			}
			shape = ""
		case timeToken.MatchString(token):
			return date
		case first == '[':
			conditional = conditional || strings.ContainsAny(token, "<=>")
		case first == '"' || first == '\\':
			shape += strings.TrimSuffix(token[1:], `"`)
		case first == '_' || first == '*':
		case first == '%':
			shape += timesHundredMark
		case first == '/' && strings.HasSuffix(shape, digitsMark):
			shape += overMark
		case token == "general" || strings.Contains("0 # ? . e+ e- ", token+" ") && token != " ":
			shape = strings.TrimRight(shape, digitsMark+",") + digitsMark
		default:
			shape += token
		}
	}
	if formats = slices.Compact(formats); len(formats) > 1 {
		return unclear
	}
	return append(formats, plain)[0]
}

var timeToken = regexp.MustCompile(`^([ymdhs]|\[(h+|m+|s+)\])$`)

// The shape of a section is the text that it prints, in lower case, and these marks.
const (
	digitsMark       = "N"
	timesHundredMark = "P" // a percent sign that is not in quotes
	overMark         = "F" // the slash of a fraction
)

var (
	// words matches what a format may print around a number without changing it.
	words         = regexp.MustCompile(`^[^\dNPF%‰‱/.,]+|[^\dNPF%‰‱/.,]+$`)
	fractionShape = regexp.MustCompile(`^N+F[N\d]+$`)
	signedShapes  = map[string]format{
		"NP": percent, "PN": percent, "N%": printedPercent, "%N": printedPercent,
		"N‰": printedPerMille, "N‱": printedPerMyriad, "1/N": printedOneIn, "1inN": printedOneIn,
	}
)

func formatOfShape(shape string) format {
	shape = words.ReplaceAllString(strings.ReplaceAll(sheet.Narrow(shape), " ", ""), "")
	switch {
	case signedShapes[shape] != plain:
		return signedShapes[shape]
	case fractionShape.MatchString(shape):
		return fraction
	case strings.ContainsAny(shape, "PF/"+printedSigns):
		return unclear
	}
	return plain
}

// spell writes a stored value as it would be typed in a CSV file, and reports whether it is a number.
func (f format) spell(value string, from1904 bool) (cell string, isNumber bool) {
	switch f {
	case text, shared:
		return value, false
	case boolean:
		return strings.ToUpper(strconv.FormatBool(value == "1" || value == "true")), false
	case isoDate:
		return strings.TrimSuffix(strings.TrimSuffix(value, "Z"), "T00:00:00"), false
	case errorValue:
		if sheet.Damage(value) == "" { // a kind that text is not checked for
			value = "#ERROR! " + value
		}
		return value, false
	case uncalculated:
		return sheet.Uncalculated, false
	}
	x, err := strconv.ParseFloat(strings.TrimSpace(value), 64)
	if err != nil {
		return value, false
	}
	x = denoise(x)
	switch digits := decimal(x); f {
	case percent:
		// Moving the point keeps 0.07 from becoming 7.000000000000001%.
		mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(x, 'e', -1, 64), "e")
		power, _ := strconv.Atoi(exponent)
		x, _ = strconv.ParseFloat(mantissa+"e"+strconv.Itoa(power+2), 64)
		return decimal(x) + "%", true
	case fraction:
		if 0 < x && x < 1 {
			digits += "/1"
		}
		return digits, true
	case date:
		day, _ := excelize.ExcelDateToTime(math.Floor(x), from1904)
		moment := day.Add(time.Duration(math.Round((x-math.Floor(x))*24*60*60)) * time.Second)
		if x < 1 {
			return moment.Format(time.TimeOnly), false
		}
		return strings.TrimSuffix(moment.Format(time.DateTime), " 00:00:00"), false
	case unclear:
		return sheet.UnclearFormat, false
	case printedOneIn:
		return "1/" + digits, true
	case printedPercent, printedPerMille, printedPerMyriad:
		return digits + string([]rune(printedSigns)[f-printedPercent]), true
	default:
		return digits, true
	}
}

// denoise drops a formula's rounding error where that leaves a short number, as
// a spreadsheet does: 1.1*100 is stored as 110.00000000000001. A third keeps every digit.
func denoise(x float64) float64 {
	round := func(digits int) float64 {
		y, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', digits, 64), 64)
		return y
	}
	if x != math.Trunc(x) && round(15) == round(12) {
		return round(15)
	}
	return x
}

// decimal writes the shortest digits that give x. Spreadsheets keep 15 digits of what
// is typed, so a longer number gets an exponent, by which an id is known to be rounded.
func decimal(x float64) string {
	if size := math.Abs(x); size >= 1e15 || 0 < size && size < 1e-20 {
		return strconv.FormatFloat(x, 'E', -1, 64)
	}
	return strconv.FormatFloat(x, 'f', -1, 64)
}
