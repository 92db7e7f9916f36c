package xlsx

import (
	"regexp"
	"strings"

	"github.com/xuri/excelize/v2"
)

// A date is a number that only its cell's format tells from others, and the library gives a cell either raw or as it
// is displayed: 1.2345 as "1.2", a day as "1/2/03". So the formats are replaced by ones that lose nothing.
const (
	dayFormat   = "yyyy-mm-dd hh:mm:ss.000"
	clockFormat = "hh:mm:ss.000"
	noFormat    = 1 << 20 // an identifier that names none, under which a value is left as it is
)

func plainFormats(book *excelize.File) error {
	if book.Styles == nil || book.Styles.CellXfs == nil {
		return nil
	}
	codes := map[int]string{}
	if custom := book.Styles.NumFmts; custom != nil {
		for _, format := range custom.NumFmt {
			codes[format.NumFmtID] = format.FormatCode
		}
	}
	styles := len(book.Styles.CellXfs.Xf)
	ids := map[string]*int{"": new(noFormat)}
	for i := range styles {
		var id int
		if given := book.Styles.CellXfs.Xf[i].NumFmtID; given != nil {
			id = *given
		}
		format := plainFormat(id, codes[id])
		if ids[format] == nil {
			style, err := book.NewStyle(&excelize.Style{CustomNumFmt: &format})
			if err != nil {
				return err
			}
			ids[format] = book.Styles.CellXfs.Xf[style].NumFmtID
		}
		book.Styles.CellXfs.Xf[i].NumFmtID = ids[format]
	}
	return nil
}

// literals matches what a format shows as it stands, and its colours, conditions and locales.
var literals = regexp.MustCompile(`"[^"]*"|[\\_*].|\[[^\]]*\]|general`)

// plainFormat takes a format's identifier and, unless it is built in, its code. See ECMA-376, part 1, 18.8.30.
func plainFormat(id int, code string) string {
	code = strings.ToLower(code)
	if code != "" {
		elapsed := strings.Contains(code, "[h") || strings.Contains(code, "[m]") || strings.Contains(code, "[mm]") || strings.Contains(code, "[s")
		switch code = literals.ReplaceAllString(code, ""); {
		case elapsed:
		case strings.ContainsAny(code, "yd") || strings.Contains(code, "mmm"):
			return dayFormat
		case strings.ContainsAny(code, "hs"):
			return clockFormat
		}
		return ""
	}
	switch {
	case id >= 18 && id <= 21, id >= 32 && id <= 35, id == 45, id == 47:
		return clockFormat
	case id >= 14 && id <= 22, id >= 27 && id <= 36, id >= 50 && id <= 58:
		return dayFormat
	}
	return ""
}

// plainCell takes the parts that are zero off a date or a time.
func plainCell(cell string) string {
	if (len(cell) == len(dayFormat) || len(cell) == len(clockFormat)) && cell[len(cell)-len(":ss.000")] == ':' {
		return strings.TrimSuffix(strings.TrimSuffix(cell, ".000"), " 00:00:00")
	}
	return cell
}
