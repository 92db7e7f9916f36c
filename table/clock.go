package table

import (
	"math"
	"strings"
	"time"
)

// cutClock takes the time of day and its zone out of s. It returns the rest, and the seconds from
// that day's start in UTC.
func cutClock(s string) (day string, seconds float64, ok bool) {
	if zone := strings.IndexByte(s, '['); zone > 0 && strings.HasSuffix(s, "]") { // Java's, after the offset
		s = s[:zone]
	}
	s = usualClock(s)
	colon := strings.IndexByte(s, ':')
	if colon < 0 {
		return s, 0, true
	}
	start := colon
	for start > 0 && colon-start < 2 && isDigit(s[start-1]) {
		start--
	}
	if start > 0 && strings.IndexByte(" Tt_,-", s[start-1]) < 0 {
		return "", 0, false
	}
	day = strings.TrimSuffix(s[:max(0, start-1)], " at")
	seconds, rest, ok := parseClock(s[start:])
	if !ok || seconds > 86400 && day != "" { // alone, it can be a duration
		return "", 0, false
	}
	offset, rest := cutZone(rest)
	if len(rest) == 4 && allDigits(rest) && day != "" { // Mon Jan 2 15:04:05 UTC 2006
		day, rest = day+" "+rest, ""
	}
	return day, seconds - offset, rest == ""
}

// usualClock rewrites the times of day that have no colon inside, or one before them.
func usualClock(s string) string {
	n, colon := len(s), strings.IndexByte(s, ':')
	switch {
	case n >= 15 && s[8] == 'T' && allDigits(s[:8]) && allDigits(s[9:15]): // 20240131T120000Z
		return s[:11] + ":" + s[11:13] + ":" + s[13:]
	case n >= 13 && s[8] == 'T' && allDigits(s[:8]) && allDigits(s[9:13]):
		return s[:11] + ":" + s[11:]
	case colon >= len("1JAN2024") && allDigits(s[colon-4:colon]): // 31JAN2024:12:00:00, 31/Jan/2024:12:00:00
		return s[:colon] + " " + s[colon+1:]
	case colon >= 0:
	case n >= len("1/1/24 1.00.00") && s[n-3] == '.' && s[n-6] == '.' && (s[n-8] == ' ' || s[n-9] == ' ') && strings.Count(s, " ") == 1:
		return s[:n-6] + ":" + s[n-5:n-3] + ":" + s[n-2:]
	case n >= len("31-JAN-24 12.00.00 AM") && s[2] == '-' && s[9] == ' ' && s[12] == '.' && s[15] == '.': // as Oracle writes
		return s[:12] + ":" + s[13:15] + ":" + s[16:]
	case n >= len("1/1/24 1 PM") && (strings.HasSuffix(s, " AM") || strings.HasSuffix(s, " PM")):
		return s[:n-3] + ":00" + s[n-3:]
	}
	return s
}

// parseClock reads 15:04, 15:04:05.999 or 3:04 PM from the start of s.
func parseClock(s string) (seconds float64, rest string, ok bool) {
	hour, rest := cutNumeral(s)
	minute, rest := cutNumeral(rest[1:])
	second := numeral{digits: 2}
	if strings.HasPrefix(rest, ":") {
		second, rest = cutNumeral(rest[1:])
		if len(rest) > 1 && (rest[0] == '.' || rest[0] == ',') && isDigit(rest[1]) {
			var fraction numeral
			fraction, rest = cutNumeral(rest[1:])
			seconds = float64(fraction.value) / math.Pow10(fraction.digits)
		}
	}
	rest = strings.TrimLeft(rest, " ")
	for _, half := range [...]string{"am", "a.m.", "pm", "p.m."} {
		if len(rest) >= len(half) && strings.EqualFold(rest[:len(half)], half) && hour.value <= 12 {
			hour.value, rest = hour.value%12, rest[len(half):]
			if half[0] == 'p' {
				hour.value += 12
			}
			break
		}
	}
	whole := hour.value*3600 + minute.value*60 + second.value
	ok = hour.digits > 0 && minute.digits == 2 && second.digits == 2 && minute.value < 60 && second.value <= 60
	return seconds + float64(whole), rest, ok
}

// zoneHours holds the zone names that are in wide use with one meaning.
var zoneHours = map[string]float64{
	"Z": 0, "UTC": 0, "GMT": 0, "WET": 0, "BST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "JST": 9, "KST": 9,
	"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7,
}

// cutZone reads a zone's name, its offset, or both, and returns its seconds east of UTC.
func cutZone(s string) (offset float64, rest string) {
	name, rest := cutLetters(strings.TrimLeft(s, " "))
	hours, known := zoneHours[strings.ToUpper(name)]
	if name != "" && !known {
		return 0, s
	}
	if len(rest) < 2 || rest[0] != '+' && rest[0] != '-' {
		return hours * 3600, strings.TrimLeft(rest, " ")
	}
	sign := rest[0]
	hour, rest := cutNumeral(rest[1:])
	var minute numeral
	if hour.digits == 4 {
		hour.value, minute.value = hour.value/100, hour.value%100
	} else if strings.HasPrefix(rest, ":") {
		minute, rest = cutNumeral(rest[1:])
	}
	if hour.digits == 0 || hour.value > 14 || minute.value%15 != 0 || minute.value > 45 {
		return 0, s
	}
	if offset = float64(hour.value*3600 + minute.value*60); sign == '-' {
		offset = -offset
	}
	// A name after the offset, as Go and JavaScript print it, adds nothing.
	if _, rest = cutLetters(strings.TrimLeft(rest, " ")); strings.HasPrefix(rest, "(") && strings.HasSuffix(rest, ")") {
		rest = ""
	}
	return offset, strings.TrimLeft(rest, " ")
}

func cutLetters(s string) (letters, rest string) {
	n := 0
	for n < len(s) && isLetter(s[n]) {
		n++
	}
	return s[:n], s[n:]
}

// timestampLayouts are the spellings of logs and sensors, whose cells all differ and so make poor words.
var timestampLayouts = [...]string{time.DateTime, "2006-01-02T15:04:05", "2006-01-02T15:04:05Z"}

// scanTimestamp reads a cell in one of timestampLayouts. For any other, the form is formWord.
func scanTimestamp(text []byte) (seconds float64, f form) {
	for i, layout := range timestampLayouts {
		if len(text) != len(layout) || text[10] != layout[10] {
			continue
		}
		var parts [7]int // year, month, day, hour, minute, second
		part := 0
		for at, c := range text {
			switch {
			case isDigit(layout[at]) && isDigit(c):
				parts[part] = parts[part]*10 + int(c-'0')
			case layout[at] == c:
				part++
			default:
				return 0, formWord
			}
		}
		if day := civil(numeral{parts[0], 4}, parts[1], parts[2]); finite(day) && parts[3] < 24 && parts[4] < 60 && parts[5] < 60 {
			return day + float64(parts[3]*3600+parts[4]*60+parts[5]), formTime + 1 + form(i)
		}
	}
	return 0, formWord
}
