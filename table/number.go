package table

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"
	"strings"
	"unsafe"
)

// A form says how a cell was spelled, so that two bytes beside its value stand in for its text.
// Below formComma it is the number of digits after a decimal point.
type form uint16

const (
	formComma    form = 32                                         // plus the number of digits after a decimal comma
	formShortest form = 64                                         // a number whose spelling is not kept
	formPointGap form = 65                                         // 1.234 that stands for 1234
	formCommaGap form = 66                                         // 1,234 that stands for 1234
	formTime     form = 67                                         // seconds since 1970; plus 1 and an index in timestampLayouts if spelled so
	formWord          = formTime + 1 + form(len(timestampLayouts)) // anything else; in a Column, plus an index in its words
)

func (f form) isTime() bool { return f >= formTime && f < formWord }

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
	case f.isTime():
		return timeOf(v).Format(timestampLayouts[f-formTime-1])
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
	if start >= len(data) {
		return 0, formWord, start
	}
	first := start
	if data[start] == '-' {
		first++
	}
	mantissa, i := scanDigits(data, first, 0)
	digits, decimals := i-first, 0
	if digits == 0 || digits > 1 && data[first] == '0' {
		return 0, formWord, i
	}
	if i+1 < len(data) && (data[i] == '.' || comma && data[i] == ',') && isDigit(data[i+1]) {
		if data[i] == ',' {
			f = formComma
		}
		point := i
		mantissa, i = scanDigits(data, i+1, mantissa)
		decimals = i - point - 1
	}
	if digits+decimals > exactDigits || i < len(data) && data[i]|0x20 == 'e' {
		if f == formComma {
			return 0, formWord, i
		}
		return scanLongNumber(data, start, i, mantissa, decimals)
	}
	// Both operands are exact, so the quotient is correctly rounded.
	v = float64(int64(mantissa)) / powersOfTen[decimals&exactDigits]
	return math.Float64frombits(math.Float64bits(v) | uint64(first-start)<<63), f + form(decimals), i
}

// scanDigits appends the digits at data[i] to a number, which wraps past 19 of them, and returns where they end.
// It takes eight bytes at a time, so that the branch predictor need not guess how many are digits.
func scanDigits(data []byte, i int, number uint64) (_ uint64, end int) {
	const each = 0x0101010101010101
	for ; i+8 <= len(data); i += 8 {
		x := binary.LittleEndian.Uint64(data[i:]) ^ '0'*each
		n := bits.TrailingZeros64((x+(0x80-10)*each|x)&(0x80*each)) / 8
		x <<= 64 - 8*uint(n)
		x = x * (10<<8 + 1) >> 8 & 0x00ff00ff00ff00ff
		x = x * (100<<16 + 1) >> 16 & 0x0000ffff0000ffff
		if number = number*wholePowersOfTen[n] + x*(10000<<32+1)>>32; n < 8 {
			return number, i + n
		}
	}
	for ; i < len(data) && isDigit(data[i]); i++ {
		number = number*10 + uint64(data[i]-'0')
	}
	return number, i
}

var wholePowersOfTen = [9]uint64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8}

// scanLongNumber finishes a number whose digits end at data[end], and which has too many of them or an exponent.
func scanLongNumber(data []byte, start, end int, mantissa uint64, decimals int) (float64, form, int) {
	const safeDigits = 19
	first := start
	for first < end && data[first] < '1' { // the sign, zeros and the point
		first++
	}
	exact := end-first <= safeDigits || end-first == safeDigits+1 && first < end-decimals && decimals > 0
	spelledAsReal := decimals > 0
	if end < len(data) && data[end]|0x20 == 'e' {
		sign := -1
		if end++; end < len(data) && (data[end] == '-' || data[end] == '+') {
			if spelledAsReal = true; data[end] == '-' {
				sign = 1
			}
			end++
		}
		exponent, after := scanDigits(data, end, 0)
		exact = exact && after > end && after <= end+3
		decimals, end = decimals+sign*int(exponent), after
	}
	if !spelledAsReal {
		return 0, formWord, end
	}
	if exact && mantissa != 0 && decimals >= 0 && decimals < len(powersOfFive) {
		v := divideByTens(mantissa, decimals)
		if data[start] == '-' {
			v = -v
		}
		return v, formShortest, end
	}
	v, err := strconv.ParseFloat(view(data[start:end]), 64)
	if err != nil {
		return 0, formWord, end
	}
	return v, formShortest, end
}

// powersOfFive holds all that fit in 63 bits.
var powersOfFive = func() (powers [28]uint64) {
	powers[0] = 1
	for i := 1; i < len(powers); i++ {
		powers[i] = 5 * powers[i-1]
	}
	return powers
}()

// divideByTens returns number / 10^tens, correctly rounded. The quotient is worked out to eight bits more than a float64
// has, and the last of them stands for any remainder.
func divideByTens(number uint64, tens int) float64 {
	up, down := bits.LeadingZeros64(number), bits.LeadingZeros64(powersOfFive[tens])
	number <<= up
	quotient, remainder := bits.Div64(number>>2, number<<62, powersOfFive[tens]<<down)
	scale := math.Float64frombits(uint64(1023-62+down-up-tens) << 52)
	return float64(int64(quotient|min(remainder, 1))) * scale
}

// view reads bytes as a string without a copy. The string must not outlive a change to them.
func view(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }
