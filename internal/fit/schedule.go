package fit

import "math"

// Schedule is the name of a way to change the learning rate during training.
type Schedule string

// The schedules. All but Constant end at zero.
const (
	Constant Schedule = "constant"
	Linear   Schedule = "linear"
	Cosine   Schedule = "cosine"
	// Plateau rises for the first 5% of the steps, and falls in a line over the last 60%.
	Plateau Schedule = "plateau"
)

// Schedules lists the schedules.
var Schedules = []Schedule{Constant, Linear, Cosine, Plateau}

// factor returns the share of the learning rate that a step, counted from 0, uses.
func (s Schedule) factor(step, steps int) float64 {
	done := float64(step) / float64(steps)
	switch s {
	case Linear:
		return 1 - done
	case Cosine:
		return (1 + math.Cos(math.Pi*done)) / 2
	case Plateau:
		return min(float64(step+1)/float64(steps)/0.05, 1, (1-done)/0.6)
	}
	return 1
}
