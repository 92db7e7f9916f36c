package train

import (
	"encoding/binary"
	"io"
	"math/rand/v2"
	"slices"

	"github.com/perceptron/perceptron/table"
)

// sampleLimits bound a sample. Unless it is the whole stream, it comes within a share of 1/thinning of one of them.
type sampleLimits struct {
	mostRows, mostBytes int
	thinning            float64
	asTable             bool // a row's bytes are those that it takes in a table too, and not only those of its text
}

var familyLimits = sampleLimits{mostRows: 1 << 15, mostBytes: 4 << 20, thinning: 2}

// What a sampled row takes besides its text: as a part of the sample, and of the table and its splits.
const bytesPerRow, bytesPerCell = 160, 12

// A sample is rows that were drawn evenly from a stream of unknown length. Each row gets a random lot, and those
// with a lot above the cut are in; the cut rises whenever there are too many.
type sample struct {
	sampleLimits
	fields []table.Field
	random *rand.Rand
	cut    float64
	rows   []sampled
	bytes  int
	cells  []byte // of the row being added
}

type sampled struct {
	number  int64 // in the stream
	lot     float64
	bytes   int
	cells   []byte // for each column that is not sparse, the length of its text, and the text
	indices []int64
	values  []float64
}

func newSample(first *table.Table, limits sampleLimits, seed uint64, rank int) *sample {
	s := &sample{sampleLimits: limits, random: rand.New(rand.NewPCG(seed, uint64(rank)))}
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
	s.cells = s.cells[:0]
	for _, c := range chunk.Columns() {
		if c.Type() == table.Sparse {
			offsets, indices, values := c.Sparse()
			r.indices, r.values = slices.Clone(indices[offsets[row]:offsets[row+1]]), slices.Clone(values[offsets[row]:offsets[row+1]])
			r.bytes += 16 * len(r.values)
		} else {
			text := c.Text(row)
			s.cells, r.bytes = append(binary.AppendUvarint(s.cells, uint64(len(text))), text...), r.bytes+len(text)
		}
	}
	if r.cells = slices.Clone(s.cells); s.asTable {
		r.bytes += bytesPerRow + bytesPerCell*len(s.fields)
	}
	if s.rows = append(s.rows, r); !needed {
		s.bytes += r.bytes
	}
	if len(s.rows) > s.mostRows || s.bytes > s.mostBytes {
		s.raiseCut()
	}
}

func (s *sample) raiseCut() {
	s.cut = (1 + (s.thinning-1)*s.cut) / s.thinning
	s.dropBelowCut()
}

func (s *sample) dropBelowCut() {
	s.rows = slices.DeleteFunc(s.rows, func(r sampled) bool {
		if r.lot < s.cut {
			s.bytes -= r.bytes
		}
		return r.lot < s.cut
	})
}

// table returns the rows, with the stream's own columns.
func (s *sample) table(name string) (*table.Table, error) {
	var names []string
	dense := slices.DeleteFunc(slices.Clone(s.fields), func(f table.Field) bool { return f.Type == table.Sparse })
	for _, field := range s.fields {
		names = append(names, field.Name)
	}
	left, cells := s.rows, make([]any, len(s.fields))
	reader, err := table.Join(table.Options{Fields: dense}, func() (table.Source, error) {
		return table.Source{Name: name, Names: names, Size: int64(len(left)), Next: func() ([]any, error) {
			if len(left) == 0 {
				return nil, io.EOF
			}
			rest := left[0].cells
			for i, field := range s.fields {
				if field.Type != table.Sparse {
					size, n := binary.Uvarint(rest)
					cells[i], rest = string(rest[n:][:size]), rest[n+int(size):]
				}
			}
			left[0].cells, left = nil, left[1:] // the table takes the text's place in memory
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
