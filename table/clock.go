package table

import (
	"math"
	"strings"
)

// cutClock takes the time of day and its zone out of s. It returns the rest, and the seconds from
// that day's start in UTC.
func cutClock(s string) (day string, seconds float64, ok bool) {
	if len(s) >= len("20240131T1200") && s[8] == 'T' && allDigits(s[:8]) && allDigits(s[9:13]) {
		s = expandCompactClock(s)
	}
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
	if !ok {
		return "", 0, false
	}
	offset, rest := cutZone(rest)
	if len(rest) == 4 && allDigits(rest) && day != "" { // Mon Jan 2 15:04:05 UTC 2006
		day, rest = day+" "+rest, ""
	}
	return day, seconds - offset, rest == ""
}

// expandCompactClock turns 20240131T120000Z into 20240131T12:00:00Z.
func expandCompactClock(s string) string {
	if len(s) >= 15 && allDigits(s[13:15]) {
		return s[:11] + ":" + s[11:13] + ":" + s[13:]
	}
	return s[:11] + ":" + s[11:]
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
	ok = hour.digits > 0 && minute.digits == 2 && second.digits == 2 && minute.value < 60 && second.value <= 60 && whole <= 86400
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
