package xlsx

import (
	"math"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
	"github.com/xuri/nfp"

	"github.com/alias/alias/internal/sheet"
)

// A format is what a cell's type and number format say about its stored value.
type format uint8

const (
	plain    format = iota
	percent         // 0.25 stands for 25%
	fraction        // a share of 1, whatever unit its column has
	date

	// A sign that the format only prints: 25 stands for 25%.
	printedPercent
	printedPerMille
	printedPerMyriad

	text
	shared // text in the workbook's table of strings
	boolean
	uncalculated
)

const printedSigns = "%‰‱"

func (b *book) formatOf(cellType string, style int) format {
	switch cellType {
	case "", "n":
		return b.formats[style]
	case "s":
		return shared
	case "b":
		return boolean
	}
	return text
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

// parseFormat goes by the first section of a format code, which is that of positive numbers.
func parseFormat(code string) format {
	const longest = 1024 // Excel allows 255 characters
	parser := nfp.NumberFormatParser()
	sections := parser.Parse(code[:min(len(code), longest)])
	if len(sections) == 0 {
		return plain
	}
	for _, token := range sections[0].Items {
		switch sign := sheet.Narrow(strings.TrimSpace(token.TValue)); {
		case token.TType == nfp.TokenTypePercent:
			return percent
		case token.TType == nfp.TokenTypeFraction:
			return fraction
		case token.TType == nfp.TokenTypeDateTimes || token.TType == nfp.TokenTypeElapsedDateTimes:
			return date
		case token.TType == nfp.TokenTypeLiteral && printed[sign] != plain:
			return printed[sign]
		}
	}
	return plain
}

var printed = map[string]format{"%": printedPercent, "‰": printedPerMille, "‱": printedPerMyriad}

// spell writes a stored value as it would be typed in a CSV file, and reports whether it is a number.
func (f format) spell(value string, from1904 bool) (cell string, isNumber bool) {
	switch f {
	case text, shared:
		return value, false
	case boolean:
		return strings.ToUpper(strconv.FormatBool(value == "1" || value == "true")), false
	case uncalculated:
		return sheet.Uncalculated, false
	}
	x, err := strconv.ParseFloat(strings.TrimSpace(value), 64)
	if err != nil {
		return value, false
	}
	switch digits := decimal(x); f {
	case percent:
		// Moving the point keeps 0.07 from becoming 7.000000000000001%.
		mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(x, 'e', -1, 64), "e")
		power, _ := strconv.Atoi(exponent)
		x, _ = strconv.ParseFloat(mantissa+"e"+strconv.Itoa(power+2), 64)
		return decimal(x) + "%", true
	case fraction:
		if strings.Contains(digits, ".") {
			digits += "/1"
		}
		return digits, true
	case date:
		day, _ := excelize.ExcelDateToTime(min(max(x, 2), 71000), from1904) // a time of day too must look like a date
		return day.Format("2006-01-02"), false
	case printedPercent, printedPerMille, printedPerMyriad:
		return digits + string([]rune(printedSigns)[f-printedPercent]), true
	default:
		return digits, true
	}
}

// decimal writes the shortest digits that give x. Spreadsheets keep 15 digits of what
// is typed, so a longer number gets an exponent, by which an id is known to be rounded.
func decimal(x float64) string {
	if size := math.Abs(x); size >= 1e15 || 0 < size && size < 1e-20 {
		return strconv.FormatFloat(x, 'E', -1, 64)
	}
	return strconv.FormatFloat(x, 'f', -1, 64)
}
