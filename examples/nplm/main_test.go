package main

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/perceptron/perceptron/examples/internal/tutorial/tutorialtest"
)

func TestNetworkSeesFurtherThanTheTrigram(t *testing.T) {
	// After "so very", the trigram must guess between two words: a perplexity of the cube root of 2.
	got := tutorialtest.Train(t, program, "--epochs", "8", tutorialtest.File(t, strings.Repeat("Cats so very dogs so very ", 200)))
	network, counted, mixture := got["perplexity"].(float64), got["trigram_perplexity"].(float64), got["mixture_perplexity"].(float64)
	if math.Abs(counted-math.Cbrt(2)) > 0.02 || !(network < mixture && mixture < counted) {
		t.Errorf("got %v", got)
	}
}

func TestBadDataIsRefused(t *testing.T) {
	tutorialtest.Refuses(t, program, t.TempDir()+"/missing.txt", "missing.txt", "https://")
	tutorialtest.Refuses(t, program, tutorialtest.File(t, strings.Repeat("a", 3000)), "too few words")
}

func TestRareWordsAreOne(t *testing.T) {
	v := newVocabulary(strings.Repeat("'Tis o'er, ", leastCount) + "rare rare rare")
	if got, want := v.encode("O'er, 'tis rare\nunseen"), []int{3, 4, 1, 2, 0, 0}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestTrigramWorkedByHand(t *testing.T) {
	// Each order has only counts of 1, so it gives up half of each. The words 2, 3 and 4 follow two others.
	single := (0.5 + 1.5/5) / 3
	if got, want := newTrigram([]int{0, 1, 2, 3, 4}, 5).probability(0, 1, 2), 0.5+0.5*(0.5+0.5*single); math.Abs(got-want) > 1e-12 {
		t.Errorf("got %g, want %g", got, want)
	}
}

func TestTrigramProbabilitiesSumToOne(t *testing.T) {
	const words = 40
	text, zipf := make([]int, 3000), rand.NewZipf(rand.New(rand.NewPCG(1, 2)), 1.3, 2, words-2)
	for i := range text {
		text[i] = int(zipf.Uint64())
	}
	model := newTrigram(text, words)
	for before := range words * words {
		sum, least := 0.0, 1.0
		for word := range words {
			p := model.probability(before/words, before%words, word)
			sum, least = sum+p, min(least, p)
		}
		if math.Abs(sum-1) > 1e-12 || least <= 0 {
			t.Fatalf("after %d and %d, the sum is %g and the least %g", before/words, before%words, sum, least)
		}
	}
}
