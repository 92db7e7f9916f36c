package console

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// shareMetrics are shown as percentages.
var shareMetrics = []string{"error_rate", "accuracy", "balanced_accuracy", "exact_match", "precision", "recall", "coverage"}

// unitMetrics have no unit and lie near 1 or below, so that fixed decimals line them up.
var unitMetrics = []string{"log_loss", "auc", "f1", "calibration_error", "r2"}

// Metric writes the value of the named metric.
func Metric(name string, value float64) string {
	switch {
	case slices.Contains(shareMetrics, name):
		return Percent(value)
	case slices.Contains(unitMetrics, name) && value > -1000 && value < 1000:
		return fixed(value, 4)
	}
	return Number(value)
}

// Like writes x with the decimals that give largest three digits, so that a column of figures lines up.
func Like(x, largest float64) string {
	switch size := math.Abs(largest); {
	case !(size >= 1e-6 && size < 1e9 && math.Abs(x) < 1e9):
		return Number(x)
	case size >= 100:
		return Count(int(math.Round(x)))
	default:
		return fixed(x, 2-int(math.Floor(math.Log10(size))))
	}
}

// fixed never writes a negative zero.
func fixed(x float64, decimals int) string {
	text := strconv.FormatFloat(x, 'f', decimals, 64)
	if strings.Trim(text, "-0.") == "" {
		return strings.TrimPrefix(text, "-")
	}
	return text
}

// Value writes a table's cell: nil, a string or a float64. It groups no year or postcode.
func Value(value any) string {
	switch v := value.(type) {
	case nil:
		return "(missing)"
	case float64:
		if size := math.Abs(v); size >= 1e5 {
			return Number(v)
		}
		return strconv.FormatFloat(v, 'g', 5, 64)
	}
	return fmt.Sprint(value)
}

// Span writes the least and the largest of a column's numbers, grouping the digits of both or of neither.
func Span(low, high float64) string {
	if max(-low, high) >= 1e5 {
		return Number(low) + " to " + Number(high)
	}
	return Value(low) + " to " + Value(high)
}
