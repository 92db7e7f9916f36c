package train

import (
	"io"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/perceptron/perceptron/table"
)

// A sample holds between half of these and all of them, or the whole of a smaller stream.
const sampleRows, sampleBytes = 1 << 15, 4 << 20

// A sample is rows that were drawn evenly from a stream of unknown length. Each row gets a random lot, and those
// with a lot above the cut are in; the cut rises whenever there are too many.
type sample struct {
	fields []table.Field
	random *rand.Rand
	cut    float64
	rows   []sampled
	bytes  int
}

type sampled struct {
	number  int64 // in the stream
	lot     float64
	bytes   int
	cells   []any // text, or nil in a sparse column
	indices []int64
	values  []float64
}

func newSample(first *table.Table, seed uint64) *sample {
	s := &sample{random: rand.New(rand.NewPCG(seed, 0))}
	for _, c := range first.Columns() {
		s.fields = append(s.fields, c.Field())
	}
	return s
}

// offer considers a row. One that is needed always stays.
func (s *sample) offer(chunk *table.Table, row int, number int64, needed bool) {
	r := sampled{number: number, lot: s.random.Float64()}
	if needed {
		r.lot = 1
	} else if r.lot < s.cut {
		return
	}
	r.cells = make([]any, len(s.fields))
	for i, c := range chunk.Columns() {
		if c.Type() == table.Sparse {
			offsets, indices, values := c.Sparse()
			r.indices, r.values = slices.Clone(indices[offsets[row]:offsets[row+1]]), slices.Clone(values[offsets[row]:offsets[row+1]])
			r.bytes += 16 * len(r.values)
		} else {
			text := strings.Clone(c.Text(row)) // not a part of the chunk's memory
			r.cells[i], r.bytes = text, r.bytes+len(text)
		}
	}
	if s.rows = append(s.rows, r); !needed {
		s.bytes += r.bytes
	}
	if len(s.rows) > sampleRows || s.bytes > sampleBytes {
		s.cut = (1 + s.cut) / 2
		s.rows = slices.DeleteFunc(s.rows, func(r sampled) bool {
			if r.lot < s.cut {
				s.bytes -= r.bytes
			}
			return r.lot < s.cut
		})
	}
}

// table returns the rows, with the stream's own columns.
func (s *sample) table(name string) (*table.Table, error) {
	var names []string
	dense := slices.DeleteFunc(slices.Clone(s.fields), func(f table.Field) bool { return f.Type == table.Sparse })
	for _, field := range s.fields {
		names = append(names, field.Name)
	}
	left := s.rows
	reader, err := table.Join(table.Options{Fields: dense}, func() (table.Source, error) {
		return table.Source{Name: name, Names: names, Next: func() (cells []any, err error) {
			if len(left) == 0 {
				return nil, io.EOF
			}
			cells, left = left[0].cells, left[1:]
			return cells, nil
		}}, nil
	})
	if err != nil {
		return nil, err
	}
	t, err := reader.ReadAll()
	if err != nil || len(dense) == len(s.fields) {
		return t, err
	}
	offsets, indices, values := []int{0}, []int64(nil), []float64(nil)
	for _, r := range s.rows {
		indices, values = append(indices, r.indices...), append(values, r.values...)
		offsets = append(offsets, len(indices))
	}
	at := slices.IndexFunc(s.fields, func(f table.Field) bool { return f.Type == table.Sparse })
	sparse, err := table.SparseColumn(s.fields[at].Name, offsets, indices, values)
	if err != nil {
		return nil, err
	}
	return table.New(slices.Insert(slices.Clone(t.Columns()), at, sparse)...)
}
