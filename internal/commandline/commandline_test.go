package commandline

import (
	"slices"
	"testing"
)

func TestFlags(t *testing.T) {
	type settings struct {
		Targets      []string
		Hidden       []int
		LearningRate float64
		Dropout      *float64
		Shuffle      *bool
		Balance      bool
		Epochs       int
		Threads      int `json:"-"`
	}
	got := Flags(settings{[]string{"a,b", "c"}, []int{}, 1e-5, new(0.0), new(false), true, 0, 4})
	want := []string{"--target a,b", "--target c", "--hidden none", "--learning-rate 1e-05", "--dropout 0", "--no-shuffle", "--balance"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
