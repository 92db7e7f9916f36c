package train

import (
	"errors"
	"fmt"
	"math"

	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/table"
)

type roleColumns struct {
	targets             []*table.Column
	weight, group, time *table.Column
}

// findColumns also lists the inputs. The time column stays one of them; the group does not,
// since the rows that a model is scored on are all of new groups.
func (d *Data) findColumns(roles Roles) (roleColumns, error) {
	var failure error
	taken := make(map[string]string)
	find := func(role, name string, exclusive bool) *table.Column {
		if name == "" && !exclusive || failure != nil {
			return nil
		}
		c, err := d.Table.Find(name)
		switch {
		case err != nil:
			failure = fmt.Errorf("%s: %w", role, err)
		case exclusive && taken[c.Name()] == role:
			failure = fmt.Errorf("column %q is named as %s twice", c.Name(), role)
		case exclusive && taken[c.Name()] != "":
			failure = fmt.Errorf("column %q cannot be both %s and %s", c.Name(), role, taken[c.Name()])
		default:
			taken[c.Name()] = role
		}
		return c
	}
	var columns roleColumns
	columns.time = find("the time", roles.Time, false)
	columns.group, columns.weight = find("the group", roles.Group, false), find("the weight", roles.Weight, false)
	for _, name := range roles.Ignore {
		find("ignored", name, false)
	}
	targets := roles.Targets
	if len(targets) == 0 {
		targets = []string{d.defaultTarget(taken)}
	}
	for _, name := range targets {
		columns.targets = append(columns.targets, find("the target", name, true))
	}
	for _, c := range d.Table.Columns() {
		if role := taken[c.Name()]; role == "" || role == "the time" {
			d.Inputs = append(d.Inputs, c.Name())
		}
	}
	if failure == nil && roles.From != nil {
		failure = d.checkFrozenInputs(roles.From, taken)
	}
	if failure == nil && len(d.Inputs) == 0 {
		failure = errors.New("the table has no column to predict from")
	}
	return columns, failure
}

// checkFrozenInputs refuses a role that would take a column from a model which goes on using it.
func (d *Data) checkFrozenInputs(from *model.Model, roles map[string]string) error {
	for _, input := range from.Encoder.Summaries() {
		c, err := d.Table.Find(input.Field.Name)
		if err != nil || input.LeftOut != "" {
			continue
		}
		if role := roles[c.Name()]; role != "" && role != "the time" {
			return fmt.Errorf("column %q cannot be %s: the model to continue from has it as an input; train afresh to change that", c.Name(), role)
		}
	}
	return nil
}

func (d *Data) defaultTarget(taken map[string]string) string {
	if name := d.Table.Target(); name != "" {
		return name
	}
	columns := d.Table.Columns()
	last := len(columns) - 1
	for last > 0 && taken[columns[last].Name()] != "" {
		last--
	}
	d.note(columns[last].Name(), 0, "no target was named, so it is the last column")
	return columns[last].Name()
}

// ReadWeights returns a column of t as row weights. A missing weight is NaN.
func ReadWeights(t *table.Table, c *table.Column) ([]float64, error) {
	if c.Type() != table.Number {
		return nil, fmt.Errorf("weights must be numbers, and column %q has the type %s", c.Name(), c.Type())
	}
	for row, w := range c.Numbers() {
		if w < 0 {
			return nil, fmt.Errorf("%s: column %q has the negative weight %g; weights must be 0 or more", t.Where(row), c.Name(), w)
		} else if w > mostWeight {
			return nil, fmt.Errorf("%s: column %q has the weight %g, and the limit is %g", t.Where(row), c.Name(), w, mostWeight)
		}
	}
	return c.Numbers(), nil
}

// mostWeight keeps sums of weights finite.
const mostWeight = 1e100

func (d *Data) readWeights(c *table.Column) error {
	if c == nil {
		return nil
	}
	weights, err := ReadWeights(d.Table, c)
	if err != nil {
		return err
	}
	d.Weight, d.Weights = new(c.Field()), weights
	d.leaveOut(c.Name(), MissingWeight, func(row int) bool { return !(weights[row] > 0) })
	if len(d.Rows) == 0 {
		return noRows{fmt.Errorf("no row has a weight above 0 in column %q", c.Name())}
	}
	return nil
}

// readGroups numbers the groups. A row without one is a group of its own.
func (d *Data) readGroups(c *table.Column) []int32 {
	if c == nil {
		return nil
	}
	groups, numbers := make([]int32, c.Len()), make(map[float64]int32)
	count, missing := int32(0), 0
	for _, row := range d.Rows {
		key := math.NaN() // equal to no other key
		switch {
		case c.Missing(int(row)) || c.Type() == table.Sparse:
			missing++
		case c.Codes() != nil:
			key = float64(c.Codes()[row])
		default:
			key = c.Numbers()[row]
		}
		group, ok := numbers[key]
		if !ok {
			group, numbers[key], count = count, count, count+1
		}
		groups[row] = group
	}
	if missing > 0 {
		d.note(c.Name(), missing, "each row without a group counts as a group of its own")
	}
	return groups
}

func (d *Data) readTimes(c *table.Column) ([]float64, error) {
	if c == nil {
		return nil, nil
	}
	if c.Numbers() == nil {
		return nil, fmt.Errorf("times must be dates or numbers, and column %q has the type %s; --type COLUMN=date reads it as dates",
			c.Name(), c.Type())
	}
	missing := 0
	for _, row := range d.Rows {
		if c.Missing(int(row)) {
			missing++
		}
	}
	if missing > 0 {
		d.note(c.Name(), missing, "rows without a time count as the earliest")
	}
	return c.Numbers(), nil
}
