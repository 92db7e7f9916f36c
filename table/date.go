package table

import (
	"math"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/width"
)

// An order says how to read a date like 01/02/03.
type order uint8

const (
	noOrder order = iota
	dayFirst
	monthFirst
	yearFirst
)

var orderNames = []string{noOrder: "", dayFirst: "dmy", monthFirst: "mdy", yearFirst: "ymd"}

func orderNamed(name string) order { return order(max(0, slices.Index(orderNames, name))) }

// A date is a cell's seconds since 1970 under each order; NaN where that order gives no valid day.
// A spelling that leaves no choice, such as 2024-01-31 or 31 Jan 2024, has its value under noOrder too.
type date struct {
	under  [yearFirst + 1]float64
	dotted bool // written like 01.02.2024, which no country does month first
}

func certainDate(seconds float64) date {
	return date{under: [...]float64{seconds, seconds, seconds, seconds}}
}

func (d date) in(o order) (seconds float64, ok bool) { return d.under[o], !math.IsNaN(d.under[o]) }

func (d date) certain() bool { return !math.IsNaN(d.under[noOrder]) }

// onlyReading returns the date's value if day first and month first do not disagree on it.
func (d date) onlyReading() (seconds float64, sure bool) {
	day, isDay := d.in(dayFirst)
	month, isMonth := d.in(monthFirst)
	switch {
	case isDay:
		return day, !isMonth || day == month || d.dotted
	case isMonth:
		return month, true
	}
	return d.in(yearFirst)
}

// parseDate reads a day, a time of day, or both.
func parseDate(s string) (date, bool) {
	const shortest, longest = len("1:00"), 80
	if len(s) < shortest || len(s) > longest || !strings.ContainsFunc(s, isDigitRune) {
		return date{}, false
	}
	if !isASCII(s) {
		s = plainSigns.Replace(eastAsianDates.Replace(width.Fold.String(s)))
	}
	day, clock, ok := cutClock(s)
	if !ok {
		return date{}, false
	}
	if day == "" {
		return certainDate(clock), true
	}
	d, ok := parseDay(day)
	for o := range d.under {
		d.under[o] += clock
	}
	return d, ok
}

var eastAsianDates = strings.NewReplacer("年", "-", "月", "-", "日", "", "년", "-", "월", "-", "일", "")

// parseDay reads a day, or a month of a year.
func parseDay(s string) (date, bool) {
	if seconds := periodStart(s); finite(seconds) {
		return certainDate(seconds), true
	}
	p, ok := splitDay(s)
	if !ok {
		return date{}, false
	}
	a, b, c := p.numbers[0], p.numbers[1], p.numbers[2]
	seconds := math.NaN()
	switch {
	case p.month != 0 && p.count == 2 && a.digits == 4:
		seconds = civil(a, p.month, b.value)
	case p.month != 0 && p.count == 2:
		seconds = civil(b, p.month, a.value)
	case p.month != 0 && p.count == 1 && a.digits == 4:
		seconds = civil(a, p.month, 1)
	case p.month != 0 && p.count == 1 && a.digits == 2 && len(s) == len("Jan-24") && s[3] == '-': // as Excel writes a month
		seconds = civil(a, p.month, 1)
	case p.month != 0:
	case p.count == 1 && a.digits == 8:
		seconds = compactDay(a.value)
	case p.count == 2 && a.digits == 4 && b.digits == 2 && (p.mark == '-' || p.mark == '/'):
		seconds = civil(a, b.value, 1)
	case p.count == 2 && b.digits == 4 && b.value >= 1900 && b.value < 2100 && p.mark == '/':
		seconds = civil(b, a.value, 1)
	case p.count != 3 || p.mark == ' ' || p.mark == ',' || b.digits > 2:
	case a.digits == 4:
		seconds = civil(a, b.value, c.value)
	case a.digits <= 2 && (p.mark != '.' || c.digits == 4 || a.digits == 2 && b.digits == 2): // 1.2.10 is a version
		d := date{dotted: p.mark == '.'}
		d.under = [...]float64{seconds, civil(c, b.value, a.value), civil(c, a.value, b.value), civil(a, b.value, c.value)}
		return d, slices.ContainsFunc(d.under[:], finite)
	}
	return certainDate(seconds), finite(seconds)
}

// periodStart reads 2024Q1, 2024-Q1, Q1 2024, 2024M01 and 2024-W05, or returns NaN.
func periodStart(s string) float64 {
	if len(s) == len("Q1 2024") && s[0] == 'Q' && strings.IndexByte(" -/", s[2]) >= 0 {
		s = s[3:] + s[:2]
	}
	year, rest := cutNumeral(s)
	if rest = strings.TrimLeft(rest, "- "); year.digits != 4 || year.value < 1900 || year.value > 2100 || len(rest) < 2 {
		return math.NaN()
	}
	switch n, after := cutNumeral(rest[1:]); {
	case after != "" || n.value == 0:
	case rest[0] == 'Q' && n.digits == 1:
		return civil(year, 3*n.value-2, 1)
	case rest[0] == 'M' && n.digits == 2:
		return civil(year, n.value, 1)
	case rest[0] == 'W' && n.digits == 2 && n.value <= 53:
		fourth := civil(year, 1, 4) // is in the first week
		return fourth + 86400*float64(7*(n.value-1)-int(timeOf(fourth).Weekday()+6)%7)
	}
	return math.NaN()
}

type numeral struct{ value, digits int }

// dayParts is a day's text taken apart.
type dayParts struct {
	numbers [3]numeral
	count   int
	month   int  // from its name, or 0
	mark    byte // what follows the first number
}

func splitDay(s string) (p dayParts, ok bool) {
	for s != "" {
		switch {
		case strings.IndexByte(" -/.,", s[0]) >= 0:
			if p.count == 1 && p.mark == 0 {
				p.mark = s[0]
			}
			s = s[1:]
		case isDigit(s[0]):
			if p.count == len(p.numbers) {
				return p, false
			}
			p.numbers[p.count], s = cutNumeral(s)
			p.count++
		default:
			end := strings.IndexAny(s, " -/.,0123456789")
			if end < 0 {
				end = len(s)
			}
			month, known := dateWords[strings.ToLower(s[:end])]
			if !known || month != 0 && p.month != 0 {
				return p, false
			}
			p.month, s = max(p.month, month), s[end:]
		}
	}
	return p, true
}

// cutNumeral takes up to nine digits off the start of s.
func cutNumeral(s string) (n numeral, rest string) {
	for ; n.digits < min(len(s), 9) && isDigit(s[n.digits]); n.digits++ {
		n.value = n.value*10 + int(s[n.digits]-'0')
	}
	return n, s[n.digits:]
}

// dateWords gives the month that a word names, and 0 for other words that may stand in a date.
var dateWords = func() map[string]int {
	words := map[string]int{}
	for month, names := range []string{
		"st nd rd th of de mon tue tues wed thu thur thurs fri sat sun monday tuesday wednesday thursday friday saturday sunday",
		"jan january januar janvier janv ene enero", "feb february februar février févr febrero",
		"mar march mär märz mrz mars marzo", "apr april avril avr abr abril", "may mai mayo",
		"jun june juni juin junio", "jul july juli juillet juil julio", "aug august août ago agosto",
		"sep sept september septembre septiembre", "oct october okt oktober octobre octubre",
		"nov november novembre noviembre", "dec december dez dezember déc décembre dic diciembre",
	} {
		for name := range strings.FieldsSeq(names) {
			words[name] = month
		}
	}
	return words
}()

// civil returns the start of a day, or NaN if there is no such day. Two-digit years run from 1969 to 2068, as in POSIX.
func civil(year numeral, month, day int) float64 {
	y := year.value
	switch {
	case year.digits == 2 && y < 69:
		y += 2000
	case year.digits == 2:
		y += 1900
	case year.digits != 4:
		return math.NaN()
	}
	t := time.Date(y, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	if month < 1 || month > 12 || day < 1 || day > 31 || t.Day() != day {
		return math.NaN()
	}
	return float64(t.Unix())
}

// compactDay reads 20240131, or returns NaN.
func compactDay(n int) float64 {
	if n < 19000101 || n > 21001231 {
		return math.NaN()
	}
	return civil(numeral{n / 10000, 4}, n/100%100, n%100)
}

// compactTime reads 20240131235959, or returns NaN.
func compactTime(v float64) float64 {
	if v < 1e13 || v >= 1e14 || v != math.Trunc(v) {
		return math.NaN()
	}
	day, clock := int(int64(v)/1e6), int(int64(v)%1e6)
	hour, minute, second := clock/10000, clock/100%100, clock%100
	if hour > 23 || minute > 59 || second > 59 {
		return math.NaN()
	}
	return compactDay(day) + float64(hour*3600+minute*60+second)
}

// unixUnits are the parts of a second that Unix time is counted in.
var unixUnits = [...]float64{1, 1e3, 1e6, 1e9}

// dateOfNumber reads a number in a column that is known to hold dates: a year, a spreadsheet's count of
// days, 20240131, 20240131235959, or Unix time in seconds or a finer unit. Their ranges do not overlap.
func dateOfNumber(v float64) (seconds float64, ok bool) {
	const spreadsheetDaysTo1970 = 25569
	whole := v == math.Trunc(v)
	switch {
	case whole && v >= 1800 && v <= 2200:
		return civil(numeral{int(v), 4}, 1, 1), true
	case v > 2200 && v < 1e5:
		return math.Round((v - spreadsheetDaysTo1970) * 86400), true
	case whole && v > 1e7 && v < 1e8:
		seconds = compactDay(int(v))
		return seconds, finite(seconds)
	case v >= 1e13 && v < 1e14:
		seconds = compactTime(v)
		return seconds, finite(seconds)
	}
	for _, unit := range unixUnits {
		if v >= 1e8*unit && v < 1e10*unit {
			return v / unit, true
		}
	}
	return math.NaN(), false
}

func unixSeconds(t time.Time) float64 {
	if t.IsZero() {
		return math.NaN()
	}
	return float64(t.Unix()) + float64(t.Nanosecond())/1e9
}

func timeOf(seconds float64) time.Time {
	whole := math.Floor(seconds)
	return time.Unix(int64(whole), int64(math.Round((seconds-whole)*1e6))*1e3).UTC()
}

func formatTime(seconds float64) string {
	if math.Mod(seconds, 86400) == 0 {
		return timeOf(seconds).Format(time.DateOnly)
	}
	return timeOf(seconds).Format(time.RFC3339Nano)
}
