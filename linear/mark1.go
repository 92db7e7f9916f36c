package linear

import (
	"cmp"
	"fmt"
	"math/rand/v2"
)

// Mark1 puts a fixed, random, sparse layer of threshold units before the weights, as in Rosenblatt's image machine.
// Each unit is wired to a few features (pixels), each wire exciting or inhibiting, and gives 1 when excitation less
// inhibition is above the threshold, else 0. Sparse rows need [Config.Features].
type Mark1 struct {
	Units     int     `json:"units"`     // 0 means 512
	Wires     int     `json:"wires"`     // for each unit; 0 means 10
	Threshold float64 `json:"threshold"` // at 0, the scale of the pixels does not matter
	Seed      uint64  `json:"seed"`
}

func (m Mark1) resolved(outputs int) (*Mark1, error) {
	m.Units, m.Wires = cmp.Or(m.Units, 512), cmp.Or(m.Wires, 10)
	switch {
	case m.Units < 1 || m.Wires < 1 || m.Units > maxWeights/max(outputs, m.Wires):
		return nil, fmt.Errorf("%d units of %d wires: each must be at least 1, with at most %d wires and weights",
			m.Units, m.Wires, maxWeights)
	case !finite(m.Threshold):
		return nil, fmt.Errorf("the threshold %v is not finite", m.Threshold)
	}
	return &m, nil
}

type layer struct {
	Mark1
	wires Vector // Units runs of Wires: the feature, and +1 or −1
}

func (l *layer) connect(features int) {
	random := rand.New(rand.NewPCG(l.Seed, 0))
	for range l.Units * l.Wires {
		l.wires.push(random.IntN(features), float64(2*random.IntN(2)-1))
	}
}

// respond sets dst to the units' outputs for x, which is given in full.
func (l *layer) respond(dst, x []float64) {
	clear(dst)
	for unit := range len(l.wires.Values) / l.Wires {
		fires := 0 // written for a conditional move, since the units fire at random
		if sparseDot(x, l.wires.Indices[unit*l.Wires:][:l.Wires], l.wires.Values[unit*l.Wires:]) > l.Threshold {
			fires = 1
		}
		dst[unit] = float64(fires)
	}
}
