package perceptron_test

import (
	"math"
	"slices"
	"testing"

	"github.com/perceptron/perceptron"
	"github.com/perceptron/perceptron/linear"
)

func TestSeparableSpeaksOfTheTable(t *testing.T) {
	// The widest hyperplane for AND is (2, 2, −3), which clears three rows by 1.
	s := must(perceptron.Separable(t.Context(), readCSV(andCSV), perceptron.SeparableOptions{Positive: "no"}))
	wantWithin(t, "the bound", s.Bound, 3*17-1e-9, 3*17+1e-9)
	wantWithin(t, "the bias", s.Bias*math.Sqrt(17), 3-1e-9, 3+1e-9)

	// A row without a target keeps its place in the count.
	s = must(perceptron.Separable(t.Context(), readCSV("x,y\n5,\n0,a\n1,b\n4,c\n"), perceptron.SeparableOptions{Positive: "b"}))
	if want := []linear.Share{{Row: 1, Weight: 0.75}, {Row: 2, Weight: 1}, {Row: 3, Weight: 0.25}}; !slices.Equal(s.Certificate, want) {
		t.Errorf("the certificate is %v", s.Certificate)
	}

	s = must(perceptron.Separable(t.Context(), readCSV("plan,x,y\nfree,1,a\npro,1,b\nfree,2,a\n"), perceptron.SeparableOptions{}))
	if !slices.Equal(s.Features, []string{"plan=free", "plan=pro", "x"}) || s.Weights[0] >= 0 || s.Weights[1] <= 0 {
		t.Errorf("%q have the weights %v", s.Features, s.Weights)
	}

	_, err := perceptron.Separable(t.Context(), readCSV("x,y\n0,a\n1,b\n4,c\n"), perceptron.SeparableOptions{})
	wantError(t, err, "two classes", "--positive")
	_, err = perceptron.Separable(t.Context(), readCSV("x,y\n1e300,a\n2e300,b\n"), perceptron.SeparableOptions{})
	wantError(t, err, `"x"`, "too large")
}
