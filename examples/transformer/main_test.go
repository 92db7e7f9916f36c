package main

import (
	"math"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/perceptron/perceptron/examples/internal/tutorial/tutorialtest"
)

func TestLearnsARepeatedLine(t *testing.T) {
	sampleLength = 24
	got := tutorialtest.Train(t, program, "--steps", "6", tutorialtest.File(t, "\ufeff"+strings.Repeat("aébcdfg\r\n", 300)))
	loss, sample := got["validation_loss"].(float64), got["sample"].(string)
	if loss > math.Log(8)/2 || utf8.RuneCountInString(sample) != sampleLength || !strings.Contains(sample, "fg\naé") {
		t.Errorf("got %v", got)
	}
}

func TestBadDataSaysWhereToGetIt(t *testing.T) {
	tutorialtest.Refuses(t, program, t.TempDir()+"/missing.txt", "missing.txt", "https://")
	tutorialtest.Refuses(t, program, tutorialtest.File(t, "To be"), "has 5 characters", "https://")
	tutorialtest.Refuses(t, program, tutorialtest.File(t, strings.Repeat("\x1f\x8b", 2000)), "not text", "https://")
}
