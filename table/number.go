package table

import (
	"math"
	"strconv"
	"strings"
	"unsafe"
)

// A form says how a cell was spelled, so that two bytes beside its value stand in for its text.
// Below formComma it is the number of digits after a decimal point.
type form uint16

const (
	formComma    form = 32 // plus the number of digits after a decimal comma
	formShortest form = 64 // a number whose spelling is not kept
	formTime     form = 65 // seconds since 1970
	formPointGap form = 66 // 1.234 that stands for 1234
	formCommaGap form = 67 // 1,234 that stands for 1234
	formWord     form = 68 // anything else; in a Column, plus an index in its words
)

// exactDigits is how many decimal digits a float64 always holds.
const exactDigits = 15

func (f form) format(v float64) string {
	switch {
	case f < formComma:
		return strconv.FormatFloat(v, 'f', int(f), 64)
	case f < formShortest:
		return strings.Replace(strconv.FormatFloat(v, 'f', int(f-formComma), 64), ".", ",", 1)
	case f == formTime:
		return formatTime(v)
	case f == formPointGap:
		return form(3).format(v / 1000)
	case f == formCommaGap:
		return (formComma + 3).format(v / 1000)
	}
	return string(appendNumber(nil, v))
}

// appendNumber writes the shortest text that reads back as v.
func appendNumber(dst []byte, v float64) []byte {
	if size := math.Abs(v); size != 0 && (size < 1e-6 || size >= 1e21) {
		return strconv.AppendFloat(dst, v, 'e', -1, 64)
	}
	return strconv.AppendFloat(dst, v, 'f', -1, 64)
}

var powersOfTen = [exactDigits + 1]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

// scanNumber reads a plain number that starts at data[start], such as -12.5 or 1e-3, and returns where it
// ends. It takes 12,5 too if comma is set. The form is formWord if there is none, or if a form could not
// give its text back, as for +1, 007 and whole numbers that a float64 would round.
func scanNumber(data []byte, start int, comma bool) (v float64, f form, end int) {
	i := start
	if i < len(data) && data[i] == '-' {
		i++
	}
	first := i
	var mantissa int64
	for ; i < len(data) && isDigit(data[i]); i++ {
		mantissa = mantissa*10 + int64(data[i]-'0')
	}
	digits, decimals := i-first, 0
	if digits == 0 || digits > 1 && data[first] == '0' {
		return 0, formWord, i
	}
	if i+1 < len(data) && (data[i] == '.' || comma && data[i] == ',') && isDigit(data[i+1]) {
		if data[i] == ',' {
			f = formComma
		}
		point := i
		for i++; i < len(data) && isDigit(data[i]); i++ {
			mantissa = mantissa*10 + int64(data[i]-'0')
		}
		decimals = i - point - 1
	}
	if digits+decimals > exactDigits || i < len(data) && data[i]|0x20 == 'e' {
		return scanLongNumber(data, start, i, decimals > 0)
	}
	// Both operands are exact, so the quotient is correctly rounded.
	v = float64(mantissa)
	if decimals > 0 {
		v /= powersOfTen[decimals&exactDigits]
	}
	if first > start {
		v = -v
	}
	return v, f + form(decimals), i
}

// scanLongNumber finishes a number whose digits end at data[end], and which has too many of them or an exponent.
func scanLongNumber(data []byte, start, end int, hasFraction bool) (float64, form, int) {
	spelledAsReal := hasFraction
	if end < len(data) && data[end]|0x20 == 'e' {
		if end++; end < len(data) && (data[end] == '-' || data[end] == '+') {
			spelledAsReal = true
			end++
		}
		for end < len(data) && isDigit(data[end]) {
			end++
		}
	}
	if !spelledAsReal {
		return 0, formWord, end
	}
	v, err := strconv.ParseFloat(view(data[start:end]), 64)
	if err != nil {
		return 0, formWord, end
	}
	return v, formShortest, end
}

// view reads bytes as a string without a copy. The string must not outlive a change to them.
func view(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }
