package suite

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"strings"
)

// Key names a fit. Its split is "test", or "fold0" to "fold4".
type Key struct{ Table, Split, Model string }

// Score is how a fit did.
type Score struct {
	// Error is the error rate or the RMSE. LogLoss is NaN for regression.
	Error, LogLoss, Seconds float64
}

// ScoreOf picks a score out of the metrics of an evaluation.
func ScoreOf(metrics map[string]float64, seconds float64) Score {
	if rmse, ok := metrics["rmse"]; ok {
		return Score{rmse, math.NaN(), seconds}
	}
	return Score{metrics["error_rate"], metrics["log_loss"], seconds}
}

// Ledger holds scores. With a file it keeps them there, so that a run can go on where it stopped.
type Ledger struct {
	Scores map[Key]Score
	path   string
}

// OpenLedger reads the file, if there is one. Its lines are those that peers/accuracy.py prints.
func OpenLedger(path string) (*Ledger, error) {
	l := &Ledger{Scores: map[Key]Score{}}
	text, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for line := range strings.Lines(string(text)) {
		if err := l.AddFields(strings.Split(strings.TrimSpace(line), "\t")); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	l.path = path
	return l, nil
}

// Has reports whether a fit is done.
func (l *Ledger) Has(key Key) bool {
	_, ok := l.Scores[key]
	return ok
}

// AddFields adds the score on one line.
func (l *Ledger) AddFields(fields []string) error {
	var s Score
	if _, err := fmt.Sscan(strings.Join(fields[min(3, len(fields)):], " "), &s.Error, &s.LogLoss, &s.Seconds); err != nil {
		return fmt.Errorf("the line %q: %w", fields, err)
	}
	return l.Add(Key{fields[0], fields[1], fields[2]}, s)
}

// Add adds a score.
func (l *Ledger) Add(key Key, s Score) error {
	l.Scores[key] = s
	if l.path == "" {
		return nil
	}
	file, err := os.OpenFile(l.path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(file, "%s\t%s\t%s\t%.6g\t%.6g\t%.3f\n", key.Table, key.Split, key.Model, s.Error, s.LogLoss, s.Seconds)
	return errors.Join(err, file.Close())
}
