// Command accuracy trains each preset and each peer on a folder of tables, scores them on the test
// files, and prints the tables of docs/accuracy.md. Our time is that of the whole command; a peer's
// is that of its fit alone.
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/perceptron/perceptron/bench/internal/peer"
	"github.com/perceptron/perceptron/bench/internal/suite"
	"github.com/perceptron/perceptron/internal/fit"
)

const split = "test"

type run struct {
	folder, scratch string
	tables          []suite.Table
	models          []string
	peers           *peer.Environments
	*suite.Ledger
}

func main() {
	log.SetFlags(0)
	r := run{peers: peer.Flag()}
	models := flag.String("models", "plain,fast,default,best,catboost,lightgbm,xgboost,random_forest,sklearn_mlp", "the presets and peers")
	ledger := flag.String("scores", "", "keep the scores in this `file`, and skip the fits that it holds")
	chart := flag.String("chart", "", "write a chart of error against time to this SVG `file`")
	if flag.Parse(); flag.NArg() == 0 {
		log.Fatal("usage: accuracy [flags] FOLDER [TABLE...]")
	}
	r.folder, r.models = flag.Arg(0), strings.Split(*models, ",")
	var errs [2]error
	r.tables, errs[0] = suite.Tables(r.folder, flag.Args()[1:])
	r.Ledger, errs[1] = suite.OpenLedger(*ledger)
	err := errors.Join(errs[:]...)
	if err == nil {
		err = r.fitAll()
	}
	if err == nil && *chart != "" {
		err = os.WriteFile(*chart, []byte(r.chart().SVG()), 0o644)
	}
	if err != nil {
		log.Fatal(err)
	}
	r.print()
}

// fitAll goes table by table, so that a machine whose speed drifts treats all models alike.
func (r *run) fitAll() (err error) {
	if r.scratch, err = os.MkdirTemp("", "accuracy"); err != nil {
		return err
	}
	defer os.RemoveAll(r.scratch)
	if _, err := output("go", "build", "-o", r.scratch, "./cmd/perceptron"); err != nil {
		return err
	}
	for _, t := range r.tables {
		for _, model := range r.models {
			switch {
			case r.Has(suite.Key{Table: t.Name, Split: split, Model: model}):
			case slices.Contains(fit.Presets, model):
				err = r.fitPreset(t, model)
			default:
				err = r.fitPeer(t, model)
			}
			if err != nil {
				return fmt.Errorf("%s on %s: %w", model, t.Name, err)
			}
		}
	}
	return nil
}

func (r *run) fitPreset(t suite.Table, preset string) error {
	command, model := filepath.Join(r.scratch, "perceptron"), filepath.Join(r.scratch, "model.safetensors")
	start := time.Now()
	if _, err := output(command, "train", t.Train, "--target", t.Target, "--task", t.Task(), "--preset", preset, "-o", model, "--quiet"); err != nil {
		return err
	}
	seconds := time.Since(start).Seconds()
	text, err := output(command, "evaluate", model, t.Test, "--json", "--quiet")
	if err != nil {
		return err
	}
	var result map[string]any
	if err := json.Unmarshal(text, &result); err != nil {
		return err
	}
	metrics := map[string]float64{}
	for name, value := range result {
		if number, ok := value.(float64); ok {
			metrics[name] = number
		}
	}
	return r.Add(suite.Key{Table: t.Name, Split: split, Model: preset}, suite.ScoreOf(metrics, seconds))
}

func (r *run) fitPeer(t suite.Table, name string) error {
	lines, err := r.peers.Run(peer.Holding(name), "accuracy.py", r.folder, name, t.Name)
	if err != nil {
		return err
	}
	return r.AddFields(lines[0])
}

func output(name string, args ...string) ([]byte, error) {
	command := exec.Command(name, args...)
	command.Stderr = os.Stderr
	return command.Output()
}
