package calibrate

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestFitFindsAKnownBend(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, want := range [][2]float64{{0, 1}, {1.2, 0.6}, {0.6, 2}} {
		var logits []float64
		var classes []int32
		for range 60000 {
			z := 2 * random.NormFloat64()
			class := int32(0)
			if random.Float64() < 1/(1+math.Exp(-(z-want[0]*math.Tanh(z/2))/want[1])) {
				class = 1
			}
			logits, classes = append(logits, 5, 5+z), append(classes, class)
		}
		if bend, temperature := Fit(logits, 2, classes, nil); math.Abs(bend-want[0]) > 0.2 || math.Abs(temperature/want[1]-1) > 0.1 {
			t.Errorf("got %v and %v, want %v", bend, temperature, want)
		}
	}
}

func TestBendKeepsTheOrderOfTheClasses(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		logits := rapid.SliceOfN(rapid.Float64Range(-4, 4), 2, 5).Draw(t, "logits")
		slices.Sort(logits)
		bent := slices.Clone(logits)
		Bend(bent, MostBend)
		for i := range bent[1:] {
			if bent[i+1] < bent[i]-1e-12 {
				t.Fatalf("bent to %v", bent)
			}
		}
		if len(logits) == 2 && math.Abs(bent[1]-bent[0]-BendOdds(logits[1]-logits[0], MostBend)) > 1e-12 {
			t.Fatalf("BendOdds disagrees with %v", bent)
		}
	})
}

func TestFitStaysInRange(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		classes := rapid.SliceOfN(rapid.Int32Range(0, 2), 0, 20).Draw(t, "classes")
		logits := rapid.SliceOfN(rapid.Float64Range(-3e38, 3e38), 3*len(classes), 3*len(classes)).Draw(t, "logits")
		if bend, temperature := Fit(logits, 3, classes, nil); !(bend >= 0 && bend <= MostBend && temperature > 0 && temperature <= mostTemperature) {
			t.Fatalf("got %v and %v", bend, temperature)
		}
	})
}
