package console

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Undefined stands for a figure that has no value.
const Undefined = "undefined"

// Count writes a whole number with its thousands separated: 12,345.
func Count(n int) string {
	digits := strconv.Itoa(n)
	for i := len(digits) - 3; i > 0 && digits[i-1] != '-'; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// Counted writes "1 row", "2,000 rows" or "3 classes".
func Counted(n int, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "s"):
		noun += "es"
	default:
		noun += "s"
	}
	return Count(n) + " " + noun
}

// Number writes x with four significant digits, or with all of its whole part.
func Number(x float64) string {
	switch size := math.Abs(x); {
	case math.IsNaN(x):
		return Undefined
	case size >= 999.95 && size < 1e9:
		return Count(int(math.Round(x)))
	}
	return strconv.FormatFloat(x, 'g', 4, 64)
}

// Percent writes a share as 12.3%. Only 0 and 1 come out as 0.0% and 100.0%.
func Percent(share float64) string {
	switch {
	case math.IsNaN(share):
		return Undefined
	case share > 0 && share < 0.0005:
		return "<0.1%"
	case share < 1 && share >= 0.9995:
		return ">99.9%"
	}
	return fmt.Sprintf("%.1f%%", 100*share)
}

// Duration writes d as 0.25s, 4.2s or 3m20s.
func Duration(d time.Duration) string {
	switch {
	case d < time.Second:
		return fmt.Sprintf("%.2fs", d.Seconds())
	case d < 10*time.Second:
		return fmt.Sprintf("%.1fs", d.Seconds())
	}
	return d.Round(time.Second).String()
}

// List joins items with commas, and counts those past the first limit.
func List(items []string, limit int) string {
	if len(items) <= limit+1 {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %s more", strings.Join(items[:limit], ", "), Count(len(items)-limit))
}

// Histogram draws a bar for each count, one cell wide. Only a count of 0 leaves its cell blank.
func Histogram(counts []int) string {
	if len(counts) == 0 {
		return ""
	}
	bars, tallest := []rune(" ▁▂▃▄▅▆▇█"), max(slices.Max(counts), 1)
	cells := make([]rune, len(counts))
	for i, count := range counts {
		cells[i] = bars[int(math.Ceil(8*float64(count)/float64(tallest)))]
	}
	return string(cells)
}
