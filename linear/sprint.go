package linear

import "math"

// A sprinter runs the commonest case in tight loops: the plain rule for two classes, over a slice. It computes just
// what step would, to the bit, and leaves any row that is out of the ordinary to step.
type sprinter struct {
	*Learner
	source *sliceSource

	// Rows whose values are all 1, as one-hot levels are, need only their indices. Packed, they take a sixth of the
	// memory, and index an array of weights that needs no bounds checks.
	packed []packedRow
	quads  []quad
	slots  *[blankSlot + 1]float64
}

type packedRow struct {
	start         uint32
	length, class uint16
}

// A quad is four indices. A row's last quad is filled up with blankSlot, whose weight is 0.
type quad [4]uint16

const blankSlot = math.MaxUint16

func newSprinter(l *Learner, rows source, epochs int) *sprinter {
	slice, ok := rows.(*sliceSource)
	c := &l.config
	if !ok || c.Rule != Perceptron || c.Classes != 2 || c.Margin != 0 || len(c.ClassWeights) > 0 || l.space.mapped() {
		return nil
	}
	s := &sprinter{Learner: l, source: slice}
	if epochs > 2 {
		s.pack()
	}
	return s
}

// epoch takes the rows in the given order, or for nil in their own.
func (s *sprinter) epoch(order []int) error {
	rows := s.source.rows
	if s.packed != nil {
		copy(s.slots[:], s.raw[1:])
		defer copy(s.raw[1:], s.slots[:])
	}
	var packedBatch [batchRows]packedRow
	for from := 0; from < len(rows); from += batchRows {
		if err := s.source.ctx.Err(); err != nil {
			return err
		}
		to := min(from+batchRows, len(rows))
		if s.packed != nil {
			s.runPacked(pick(packedBatch[:], s.packed, from, to, order))
			continue
		}
		batch := pick(s.source.batch[:], rows, from, to, order)
		for i := s.run(batch); i < len(batch); i += 1 + s.run(batch[i+1:]) {
			if _, err := s.step(&batch[i]); err != nil {
				return err.inRow(s.source.number(from+i, order))
			}
		}
	}
	return nil
}

// run returns how many rows it got through.
func (s *sprinter) run(rows []Row) (done int) {
	w := s.raw[1:]
	for ; done < len(rows); done++ {
		if done+rowsAhead < len(rows) {
			prefetch(rows[done+rowsAhead].X.Values, rows[done+rowsAhead].X.Indices)
		}
		row := &rows[done]
		var score float64
		if x := &row.X; len(x.Indices) == len(x.Values) {
			score = sparseDot(w, x.Indices, x.Values) + s.raw[0]
		} else if x.Indices == nil && len(x.Values) == len(w) {
			score = dot(w, x.Values) + s.raw[0]
		} else {
			break
		}
		if !finite(score) || uint(row.Class) > 1 || row.Weight != 0 && row.Weight != 1 {
			break
		}
		if (score >= 0) != (row.Class == 1) && !s.update(row, score) {
			break
		}
	}
	s.counts.Rows += int64(done)
	return done
}

func (s *sprinter) update(row *Row, score float64) bool {
	x, d := &row.X, float64(2*row.Class-1)
	if !rising(x.Indices) || !s.grow(2*s.config.Rate, d*score, dot(x.Values, x.Values)+1) {
		return false
	}
	s.raw.add(1, 0, 2*s.config.Rate*d, x)
	s.counts.Mistakes++
	s.counts.Updates++
	return true
}

// pack packs the rows if they allow it.
func (s *sprinter) pack() {
	const safe = 1e100 // from here, no count of steps can overflow
	rows := s.source.rows
	if len(s.raw) > blankSlot || s.config.Rate > safe || dot(s.raw, s.raw) > safe {
		return
	}
	size, features := 0, len(s.raw)-1
	for i := range rows {
		row := &rows[i]
		n := len(row.X.Indices)
		if n != len(row.X.Values) || uint(row.Class) > 1 || row.Weight != 0 && row.Weight != 1 {
			return
		}
		size += (n + 3) / 4
	}
	if size > math.MaxUint32/2 {
		return
	}
	packed, quads := make([]packedRow, len(rows)), make([]quad, 0, size)
	for i := range rows {
		x, previous := &rows[i].X, int32(-1)
		packed[i] = packedRow{uint32(len(quads)), uint16(len(x.Indices)), uint16(rows[i].Class)}
		for k, j := range x.Indices {
			if j <= previous || j >= blankSlot || x.Values[k] != 1 {
				return
			}
			if previous = j; k%4 == 0 {
				quads = append(quads, quad{blankSlot, blankSlot, blankSlot, blankSlot})
			}
			quads[len(quads)-1][k%4] = uint16(j)
		}
		features = max(features, int(previous)+1)
	}
	s.space.features = features
	s.resize()
	s.packed, s.quads, s.slots = packed, quads, new([blankSlot + 1]float64)
}

func (s *sprinter) runPacked(rows []packedRow) {
	w, quads := s.slots, s.quads
	bias, step, updates := s.raw[0], 2*s.config.Rate, int64(0)
	for _, row := range rows {
		own, score := quads[row.start:][:(int(row.length)+3)/4], 0.0
		for k := range own {
			q := &own[k]
			score += (w[q[0]] + w[q[1]]) + (w[q[2]] + w[q[3]])
		}
		if score += bias; (score >= 0) == (row.class == 1) {
			continue
		}
		d := float64(2*int(row.class) - 1)
		change := float64(step * d)
		for k := range own {
			q := &own[k]
			w[q[0]] += change
			w[q[1]] += change
			w[q[2]] += change
			w[q[3]] += change
		}
		w[blankSlot] = 0
		bias += change
		s.grow(step, d*score, float64(row.length)+1)
		updates++
	}
	s.raw[0] = bias
	s.counts.Rows += int64(len(rows))
	s.counts.Mistakes += updates
	s.counts.Updates += updates
}
