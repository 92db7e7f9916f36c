package explain

import (
	"math"
	"testing"
)

func TestShapleyValuesWorkedByHand(t *testing.T) {
	for _, c := range []struct {
		name    string
		players int
		worth   func(has func(int) bool) bool
		want    []float64 // the others get 0
	}{
		{"one left glove and two right", 4, func(has func(int) bool) bool { return has(0) && (has(1) || has(2)) }, []float64{2. / 3, 1. / 6, 1. / 6}},
		{"a pair in a crowd", 40, func(has func(int) bool) bool { return has(0) && has(1) }, []float64{0.5, 0.5}},
		{"nobody", 0, func(func(int) bool) bool { return true }, nil},
	} {
		effects, err := shapley(c.players, func(teams int, has func(team, player int) bool) ([]float64, error) {
			worths := make([]float64, teams)
			for team := range worths {
				if c.worth(func(player int) bool { return has(team, player) }) {
					worths[team] = 1
				}
			}
			return worths, nil
		})
		if err != nil || len(effects) != c.players {
			t.Fatalf("%s: %v, %v", c.name, effects, err)
		}
		for player, want := range append(c.want, make([]float64, c.players-len(c.want))...) {
			if math.Abs(effects[player]-want) > 1e-12 {
				t.Errorf("%s: player %d gets %g, want %g", c.name, player, effects[player], want)
			}
		}
	}
}
