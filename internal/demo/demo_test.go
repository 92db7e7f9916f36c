package demo

import (
	"encoding/xml"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/perceptron/perceptron/linear"
)

// claims checks that each topic's numbers bear out what its text says.
var claims = map[string]func(facts map[string]any) bool{
	"logic": func(f map[string]any) bool {
		for gate, want := range map[string][]int{
			"and": {0, 0, 0, 1}, "or": {0, 1, 1, 1}, "not": {1, 0}, "nor": {1, 0, 0, 0}, "xor": {0, 1, 1, 0}, "sum": {0, 1, 1, 0, 1, 0, 0, 1},
		} {
			if !slices.Equal(f[gate].([]int), want) {
				return false
			}
		}
		return true
	},
	"convergence": func(f map[string]any) bool {
		sweep := f["sweep"].(map[string][]float64)
		under := slices.EqualFunc(sweep["updates"], sweep["bound"], func(updates, bound float64) bool { return updates <= bound })
		return under && sweep["updates"][5] > 10*sweep["updates"][0] && float64(f["updates"].(int64)) <= f["bound"].(float64)
	},
	"cycling": func(f map[string]any) bool {
		return f["period"].(int) >= 3 && f["pocket_mistakes"].(int) > 0 && f["pocket_mistakes"].(int) <= f["mistakes"].(int)
	},
	"xor": func(f map[string]any) bool {
		solved := slices.EqualFunc(f["outputs"].([]float64), xorDesired, func(y, d float64) bool { return math.Abs(y-d) < 0.2 })
		return solved && f["stop_reason"] == linear.Cycle && f["verdict"] == linear.NotSeparable
	},
	"approximation": func(f map[string]any) bool {
		rmse := f["rmse"].([]float64)
		return rmse[0] > rmse[2] && rmse[2] > 5*rmse[5]
	},
	// L = (ab + c)/(b − c) at (3, 4, 2): its slopes are b/2, a/2 − 14/4 and 1/2 + 14/4.
	"backprop": func(f map[string]any) bool {
		g, errors := f["gradients"].(map[string]float64), f["permuted_errors"].([]float64)
		return f["value"] == 7.0 && g["a"] == 2 && g["b"] == -2 && g["c"] == 4 && slices.Max(errors)-slices.Min(errors) < 1e-15
	},
	"mark1": func(f map[string]any) bool {
		wrong := f["error_percent"].([]float64)
		return wrong[3] < min(8, f["pixel_error_percent"].([]float64)[3]) && wrong[0] > 2*wrong[2]
	},
}

func TestTopicsComputeWhatTheyClaim(t *testing.T) {
	for _, topic := range Topics() {
		t.Run(topic.Name, func(t *testing.T) {
			t.Parallel()
			show, err := topic.Run(t.Context(), 0)
			if err != nil {
				t.Fatal(err)
			}
			if !claims[topic.Name](show.Facts) {
				t.Errorf("the facts are %v", show.Facts)
			}
			for line := range strings.Lines(show.Text()) {
				if len([]rune(line)) > 81 || strings.Contains(line, "%!") || strings.Contains(line, "NaN") {
					t.Errorf("a line is too long, or garbled: %s", line)
				}
			}
			for _, frame := range []int{0, len(show.Frames) - 1} {
				if err := xml.Unmarshal([]byte(show.Frames[frame].SVG()), new(struct{})); err != nil {
					t.Errorf("frame %d: %v", frame, err)
				}
			}
		})
	}
}

func TestTheQuickTopicsHoldForOtherSeeds(t *testing.T) {
	for _, topic := range Topics()[1:4] {
		for seed := range uint64(8) {
			if show, err := topic.Run(t.Context(), seed+1); err != nil || !claims[topic.Name](show.Facts) {
				t.Errorf("%s, seed %d: %v, %v", topic.Name, seed+1, show.Facts, err)
			}
		}
	}
}
