// Command sweep compares variations of a recipe with a peer, on folds of the tables' training
// files. It never opens a test file, so it is the place to choose a recipe.
//
// A variation is a preset's name, and then perhaps the JSON of the fit.Recipe fields to change:
//
//	go run ./bench/sweep -scores folds.tsv FOLDER default 'default{"dropout":0.2}'
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"strconv"
	"strings"
	"time"

	"github.com/perceptron/perceptron/bench/internal/peer"
	"github.com/perceptron/perceptron/bench/internal/suite"
	"github.com/perceptron/perceptron/internal/fit"
	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/internal/score"
	"github.com/perceptron/perceptron/internal/train"
	"github.com/perceptron/perceptron/table"
	"github.com/perceptron/perceptron/table/open"
)

// The folds are those of peers/accuracy.py: every fifth row is held out.
const allFolds = 5

type sweep struct {
	folder, peer       string
	folds, seeds, rows int
	peers              *peer.Environments
	*suite.Ledger
}

func main() {
	log.SetFlags(0)
	s := sweep{peers: peer.Flag()}
	flag.StringVar(&s.peer, "against", "catboost", "the `peer` to compare with")
	flag.IntVar(&s.folds, "folds", allFolds, "how many of the five folds to use")
	flag.IntVar(&s.seeds, "seeds", 1, "how many seeds to use on each fold")
	flag.IntVar(&s.rows, "rows", 0, "train on only this many rows; keep such scores in a file of their own")
	ledger := flag.String("scores", "", "keep the scores in this `file`, and skip the fits that it holds")
	names := flag.String("tables", "", "the `names` of the tables, with blanks between; all by default")
	if flag.Parse(); flag.NArg() < 2 {
		log.Fatal("usage: sweep [flags] FOLDER VARIATION...")
	}
	s.folder = flag.Arg(0)
	tables, err := suite.Tables(s.folder, strings.Fields(*names))
	if err == nil {
		s.Ledger, err = suite.OpenLedger(*ledger)
	}
	if err != nil {
		log.Fatal(err)
	}
	for _, variation := range flag.Args()[1:] {
		for _, t := range tables {
			if err := errors.Join(s.fitPeer(t), s.fitVariation(t, variation)); err != nil {
				log.Fatalf("%s: %v", t.Name, err)
			}
		}
		s.print(tables, variation)
	}
}

func key(t suite.Table, fold int, name string, seed int) suite.Key {
	if seed > 0 {
		name += " seed " + strconv.Itoa(seed)
	}
	return suite.Key{Table: t.Name, Split: "fold" + strconv.Itoa(fold), Model: name}
}

func (s *sweep) fitPeer(t suite.Table) error {
	if s.Has(key(t, allFolds-1, s.peer, 0)) {
		return nil
	}
	args := []string{s.folder, s.peer, t.Name, "--folds"}
	if s.rows > 0 {
		args = append(args, "--rows", strconv.Itoa(s.rows))
	}
	lines, err := s.peers.Run(peer.Holding(s.peer), "accuracy.py", args...)
	for _, fields := range lines {
		err = errors.Join(err, s.AddFields(fields))
	}
	return err
}

func (s *sweep) fitVariation(t suite.Table, variation string) error {
	method, err := parseVariation(variation)
	if err != nil {
		return err
	}
	whole, err := open.Table(open.Options{}, t.Train)
	if err != nil {
		return err
	}
	options := train.Options{Roles: train.Roles{Targets: []string{t.Target}, Task: model.Task(t.Task())}, Method: method}
	for fit := range s.folds * s.seeds {
		fold, seed := fit%s.folds, fit/s.folds
		if s.Has(key(t, fold, variation, seed)) {
			continue
		}
		options.Seed = uint64(seed)
		result, err := s.fitFold(whole, fold, options)
		if err == nil {
			err = s.Add(key(t, fold, variation, seed), result)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func parseVariation(variation string) (*train.Network, error) {
	preset, changes, _ := strings.Cut(variation, "{")
	edit := func(recipe *fit.Recipe) error {
		if changes == "" {
			return nil
		}
		decoder := json.NewDecoder(strings.NewReader("{" + changes))
		decoder.DisallowUnknownFields()
		return decoder.Decode(recipe)
	}
	if err := edit(&fit.Recipe{}); err != nil {
		return nil, fmt.Errorf("the variation %s: %w", variation, err)
	}
	return &train.Network{Preset: preset, NoBaseline: true, Edit: func(recipe *fit.Recipe) { _ = edit(recipe) }}, nil
}

func (s *sweep) fitFold(whole *table.Table, fold int, options train.Options) (suite.Score, error) {
	var kept, held []int
	for row := range whole.Rows() {
		if row%allFolds == fold {
			held = append(held, row)
		} else {
			kept = append(kept, row)
		}
	}
	if s.rows > 0 {
		kept = kept[min(fold*s.rows, len(kept)):min((fold+1)*s.rows, len(kept))]
	}
	start := time.Now()
	result, err := train.Run(context.Background(), whole.Select(kept), options)
	if err != nil {
		return suite.Score{}, err
	}
	seconds := time.Since(start).Seconds()
	scores, err := score.Table(result.Model, whole.Select(held), 0)
	if err != nil {
		return suite.Score{}, err
	}
	return suite.ScoreOf(scores[0].Values, seconds), nil
}
