package train

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/perceptron/perceptron/internal/cluster"
	"github.com/perceptron/perceptron/internal/target"
	"github.com/perceptron/perceptron/table"
)

// networkStream is the Method of a network that learns from a stream. The job that it is given is of the sample.
type networkStream struct {
	*stream
	network *Network
	budget  budget
	watches []*labelWatch
	variety varietyWatch
	favours int     // rare rows that the sample has taken without a lot
	digest  *digest // nil unless needed

	usable  int     // of all ranks, as the first reading counts them
	planned int     // those that are not kept for the test
	drawn   []int64 // for each row of the sample, its number in this rank's share, or elsewhere
	tested  []int32 // rows of the sample
}

// The most of the sample that is taken for the test, and of the rest for validation, unless the user's share is larger.
const mostTested, mostValidated = 0.3, 0.5

// StreamNetwork is Run for a network, in memory that does not grow with the rows. With a cluster that shares the rows,
// each rank reads its own part of what open returns.
func StreamNetwork(ctx context.Context, open func() (*table.Reader, error), options Options, network *Network) (*Result, error) {
	s := &networkStream{stream: &stream{open: open, roles: options.Roles, group: options.sharing()}, network: network, budget: budget(options.Memory)}
	if options.needsFacts() {
		s.digest = new(digest)
	}
	d, err := s.survey(ctx, options.Seed)
	if err != nil {
		return nil, err
	}
	rows, test, err := d.SetAside(shareOfSample(options.Test, s.usable, len(d.Rows), mostTested), options.Seed)
	if err != nil {
		return nil, err
	}
	s.tested, s.planned, options.Method = test, max(s.usable-len(test), 1), s
	result, err := d.Fit(ctx, rows, options)
	if err != nil {
		return nil, err
	}
	if test != nil {
		result.Test, _, err = d.Score(result.Model, test, options.Threads)
	}
	return result, err
}

// shareOfSample turns a share of all rows into one of the sample, from which held rows come.
func shareOfSample(share float64, rows, sampled int, most float64) float64 {
	if rows <= sampled {
		return share
	}
	return min(share*float64(rows)/float64(sampled), max(share, most))
}

// Plan implements Method.
func (s *networkStream) Plan(sampled int) (Plan, error) {
	plan, err := s.network.Plan(s.planned)
	plan.Validation = shareOfSample(plan.Validation, s.planned, sampled, mostValidated)
	if s.usable > len(s.drawn) {
		plan.Encoding.Thinning = float64(s.usable) / (float64(sampled) * (1 - plan.Validation))
	}
	return plan, err
}

// survey makes the first reading, and returns the sample.
func (s *networkStream) survey(ctx context.Context, seed uint64) (*Data, error) {
	limits := sampleLimits{mostRows: math.MaxInt, mostBytes: s.budget.sampleBytes(), thinning: 4, asTable: true}
	notes, err := s.draw(ctx, seed, limits, s.surveyChunk)
	if err != nil {
		return nil, err
	}
	counts, err := cluster.Collect(s.group, s.usable)
	if err != nil {
		return nil, err
	}
	s.usable = 0
	for _, count := range counts {
		s.usable += count
	}
	if s.usable == 0 {
		return nil, errors.New("the table has no rows with a target")
	}
	d, err := s.sampleData(notes)
	if err != nil {
		return nil, err
	}
	for _, r := range s.sample.rows {
		s.drawn = append(s.drawn, r.number)
	}
	if d.usable, s.sample = s.usable, nil; s.usable > len(s.drawn) {
		d.note("", 0, fmt.Sprintf("the columns' scales and categories, and any rows held out, come from a random sample of %d rows", len(s.drawn)))
	}
	return d, nil
}

func (s *networkStream) surveyChunk(chunk *table.Table) (err error) {
	if s.digest != nil {
		s.digest.add(chunk)
	}
	var weights []float64
	if s.weight != "" {
		if weights, err = ReadWeights(chunk, column(chunk, s.weight)); err != nil {
			return err
		}
	}
	for i, name := range s.targets {
		if i == len(s.watches) {
			s.watches = append(s.watches, newLabelWatch(column(chunk, name), s.roles))
		}
		s.watches[i].turnTo(column(chunk, name))
	}
	s.variety.turnTo(chunk)
	mostFavours := s.budget.sampleBytes() / 8 / (bytesPerRow + 2*bytesPerCell*len(chunk.Columns()))
	for row := range chunk.Rows() {
		usable, needed := weights == nil || weights[row] > 0, false
		for _, w := range s.watches {
			usable = usable && !target.IsMissing(w.column, row, s.roles.Task)
		}
		if !usable {
			continue
		}
		rare := s.favours < mostFavours && s.variety.isRare(row)
		for _, w := range s.watches {
			met := w.meet(row)
			needed, rare = needed || met == 0, rare || met < rareRows
		}
		if rare && !needed && s.favours < mostFavours {
			needed, s.favours = true, s.favours+1
		}
		s.sample.offer(chunk, row, s.rows+int64(row), needed)
		s.usable++
	}
	s.rows += int64(chunk.Rows())
	return nil
}

// addNotes adds up the rows of notes that say the same.
func addNotes(notes []Note, more ...Note) []Note {
	for _, note := range more {
		if i := slices.IndexFunc(notes, func(n Note) bool { return n.Column == note.Column && n.Message == note.Message }); i >= 0 {
			notes[i].Rows += note.Rows
		} else {
			notes = append(notes, note)
		}
	}
	return notes
}
