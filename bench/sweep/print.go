package main

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/perceptron/perceptron/bench/internal/suite"
)

// print gives each table's mean figures over the peer's, and the paired difference in error in
// units of its standard error over the folds.
func (s *sweep) print(tables []suite.Table, variation string) {
	fmt.Printf("| %s against %s | Error | Standard errors worse | Log loss |\n|---|---|---|---|\n", variation, s.peer)
	var ratios suite.Ratios
	for _, t := range tables {
		var ours, theirs suite.Score
		differences := make([]float64, s.folds)
		for fit := range s.folds * s.seeds {
			fold := fit % s.folds
			a, b := s.Scores[key(t, fold, variation, fit/s.folds)], s.Scores[key(t, fold, s.peer, 0)]
			ours, theirs = sum(ours, a), sum(theirs, b)
			differences[fold] += a.Error - b.Error
		}
		ratios.Add(ours, theirs)
		mean, deviation := stat.MeanStdDev(differences, nil)
		fmt.Printf("| %s | %.3f | %+.1f |", t.Name, ours.Error/theirs.Error, mean/deviation*math.Sqrt(float64(s.folds)))
		if !t.Regression {
			fmt.Printf(" %.3f", ours.LogLoss/theirs.LogLoss)
		}
		fmt.Println(" |")
	}
	fmt.Printf("| geometric mean | %.3f | | %.3f |\n", suite.Mean(ratios.Error), suite.Mean(ratios.LogLoss))
	fmt.Printf("| median | %.3f | | |\n\n", suite.Median(ratios.Error))
}

func sum(a, b suite.Score) suite.Score {
	return suite.Score{Error: a.Error + b.Error, LogLoss: a.LogLoss + b.LogLoss, Seconds: a.Seconds + b.Seconds}
}
