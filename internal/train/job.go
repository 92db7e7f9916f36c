package train

import (
	"fmt"
	"slices"

	"github.com/perceptron/perceptron/internal/encode"
	"github.com/perceptron/perceptron/internal/graph"
	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/internal/split"
	"github.com/perceptron/perceptron/table"
)

// A Job is rows that are ready for a Method.
type Job struct {
	Options Options
	Plan    Plan // with the share that is in fact held out

	// Each split's Train rows are of Data, and its Held rows of Held: the validation table, or Data again.
	Data, Held *Data
	Splits     []split.Split
	// Rows are the rows given, and Trained those of them that any split trains on.
	Rows, Trained []int32

	Encoder *encode.Encoder
	Heads   []model.Head
	Losses  []graph.Loss // of each head
	Notes   []Note
}

// leastValidatedRows is the size under which a table gains more from all its rows than from validation.
const leastValidatedRows = 30

// prepare divides the rows, and fits the encoder and the heads on those that train.
func (d *Data) prepare(rows []int32, options Options) (*Job, error) {
	plan, err := options.Method.Plan(len(rows))
	if err != nil {
		return nil, err
	}
	j := &Job{Options: options, Plan: plan, Data: d, Held: d, Rows: rows, Notes: slices.Clone(d.Notes)}
	if err := j.divide(); err != nil {
		return nil, err
	}
	if options.Metric != "" && !j.Validates() {
		return nil, fmt.Errorf("a threshold for %s is chosen on validation rows, and there are none; set --validation", options.Metric)
	}
	if j.Heads, j.Losses, err = d.fitHeads(j.Trained, options); err != nil {
		return nil, err
	}
	if d.From != nil {
		j.Encoder = d.From.Encoder
		return j, nil
	}
	return j, j.fitEncoder()
}

// forMethod returns the job as another method would have it.
func (j *Job) forMethod(method Method) (*Job, error) {
	options := j.Options
	options.Method = method
	return j.Data.prepare(j.Rows, options)
}

// Validates reports whether any rows are held out.
func (j *Job) Validates() bool { return len(j.Splits[0].Held) > 0 }

func (j *Job) divide() (err error) {
	whole := split.Split{Train: j.Rows}
	switch {
	case j.Options.ValidationTable != nil:
		if j.Held, err = j.Data.Like(j.Options.ValidationTable); err != nil {
			return fmt.Errorf("the validation table: %w", err)
		}
		whole.Held, j.Notes = j.Held.Rows, append(j.Notes, j.Held.Notes...)
	case j.Plan.Validation == 0:
	case j.Plan.Optional && len(j.Rows) < leastValidatedRows:
		j.Notes = append(j.Notes, Note{Message: "the rows are too few to hold any out, so all train and there is no validation score"})
	default:
		rule := j.Data.Rule
		rule.Seed = j.Options.Seed
		if j.Splits, err = rule.Shares(j.Rows, j.Plan.Validation, j.Plan.Members); err == nil {
			j.Trained = trainedByAny(j.Splits, j.Rows, j.Data.Table.Rows())
			return nil
		}
		if !j.Plan.Optional {
			return fmt.Errorf("cannot hold out rows for validation: %w; --validation 0 trains on all rows", err)
		}
		j.Notes = append(j.Notes, Note{Message: fmt.Sprintf("all rows train and there is no validation score, since %v", err), Warning: true})
	}
	j.Plan.Validation, j.Splits, j.Trained = 0, slices.Repeat([]split.Split{whole}, j.Plan.Members), j.Rows
	return nil
}

func trainedByAny(splits []split.Split, rows []int32, tableRows int) []int32 {
	trained := make([]bool, tableRows)
	for _, s := range splits {
		for _, row := range s.Train {
			trained[row] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(rows), func(row int32) bool { return !trained[row] })
}

func (j *Job) fitEncoder() (err error) {
	options := j.Plan.Encoding
	options.Threads = j.Options.Threads
	if j.Encoder, err = encode.Fit(j.Data.Table, j.Trained, j.Data.Inputs, options); err != nil {
		return err
	}
	var used []string
	for _, column := range j.Encoder.Summaries() {
		switch column.LeftOut {
		case "":
			used = append(used, column.Field.Name)
		case encode.RowCounter:
			j.Notes = append(j.Notes, Note{Column: column.Field.Name, Message: "left out: row counter (--type COLUMN=number keeps it)"})
		default:
			j.Notes = append(j.Notes, Note{Column: column.Field.Name, Message: "left out: " + string(column.LeftOut)})
		}
	}
	leaks, err := j.Data.Leaks(j.Trained, used)
	j.Notes = append(j.Notes, leaks...)
	return err
}

// Leaks returns a warning for each of the inputs that gives a target away on the given rows.
func (d *Data) Leaks(rows []int32, inputs []string) (notes []Note, err error) {
	for _, head := range d.Heads {
		if head.Task == model.Multilabel {
			continue
		}
		target, err := d.Table.As([]table.Field{head.Target})
		if err != nil {
			return nil, err
		}
		leaks, err := encode.Leaks(d.Table, rows, inputs, target.Columns()[0])
		if err != nil {
			return nil, err
		}
		for _, leak := range leaks {
			message := fmt.Sprintf("it gives the target %q away; unless it is known before the target is, leave it out with --ignore", leak.Target)
			notes = append(notes, Note{Column: leak.Column, Message: message, Warning: true})
		}
	}
	return notes, nil
}
