package encode

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/perceptron/perceptron/table"
)

const (
	rememberedLevels = 1000    // so that a rare level is not reported as unseen
	mostLevels       = 1 << 16 // with a feature each
	sparseLevelRows  = 3       // a level of a sparse category costs little, so it needs fewer rows
	unseen           = -1
)

// A category gives a feature to each of the first Count levels of its column's Summary. Other levels set nothing.
type category struct {
	Count  int  `json:"count"`
	Sparse bool `json:"sparse,omitempty"`

	ranks map[string]int32 // by label and by key
}

// levelStats counts the rows of each value of a category or text column. Shards merge by adding the counts.
type levelStats struct {
	levels  []Level // those that occur
	missing int
}

func studyLevels(c *table.Column, rows []int32) levelStats {
	codes, labels := c.Codes(), c.Levels()
	counts := make([]int, len(labels)+1)
	for _, row := range rows {
		counts[codes[row]+1]++
	}
	s := levelStats{missing: counts[0]}
	for code, n := range counts[1:] {
		if n > 0 {
			s.levels = append(s.levels, Level{labels[code], n})
		}
	}
	return s
}

// sortLevels puts the commonest first. Ties go by key, so the order depends neither on the rows' nor on spelling.
func sortLevels(levels []Level) {
	type keyed struct {
		Level
		key string
	}
	list := make([]keyed, len(levels))
	for i, level := range levels {
		list[i] = keyed{level, table.Key(level.Label)}
	}
	slices.SortFunc(list, func(a, b keyed) int { return cmp.Or(b.Rows-a.Rows, strings.Compare(a.key, b.key)) })
	for i := range list {
		levels[i] = list[i].Level
	}
}

// fitCategory chooses among sorted levels.
func fitCategory(levels []Level, options Options) *category {
	with := func(rows int) int {
		return sort.Search(len(levels), func(i int) bool { return levels[i].Rows < rows })
	}
	if n := with(min(options.MinLevelRows, sparseLevelRows)); n > options.MaxLevels {
		return &category{Count: min(n, mostLevels), Sparse: true}
	}
	return &category{Count: with(options.MinLevelRows)}
}

func (c *category) prepare(levels []Level) error {
	if c.Count < 0 || c.Count > len(levels) {
		return errors.New("it has more features than levels")
	}
	c.ranks = make(map[string]int32, len(levels))
	for rank, level := range levels {
		c.ranks[table.Key(level.Label)] = int32(rank)
	}
	if len(c.ranks) < len(levels) {
		return errors.New("it lists a level twice")
	}
	for rank, level := range levels {
		c.ranks[level.Label] = int32(rank) // found without making a key
	}
	return nil
}

func (c *category) width() Layout {
	if c.Sparse {
		return Layout{Sparse: c.Count}
	}
	return Layout{Indicators: c.Count}
}

func (c *category) describe(distinct int) string {
	use := "one-hot"
	if c.Sparse {
		use = "embedded"
	}
	if c.Count < distinct {
		return fmt.Sprintf("%s, the %d commonest", use, c.Count)
	}
	return use
}

// find returns a label's place among the levels, or unseen.
func (c *category) find(label string) int32 {
	if rank, ok := c.ranks[label]; ok {
		return rank
	}
	if rank, ok := c.ranks[table.Key(label)]; ok {
		return rank
	}
	return unseen
}

func (o *output[F]) putLevel(c *column, rank int32, label string) {
	switch {
	case rank == unseen:
		o.notes.add(c, UnseenLevel, label)
	case int(rank) >= c.Category.Count:
	case c.Category.Sparse:
		o.rows.addSparse(c.at.Sparse+int(rank), 1)
	default:
		o.indicators[c.at.Indicators+int(rank)] = 1
	}
}
