package train

import (
	"encoding/binary"
	"math"

	"github.com/perceptron/perceptron/internal/cluster"
)

// merge turns each rank's sample of its share into the same sample of the whole table. Under one cut, every row of
// every share has had the same chance.
func (s *sample) merge(group *cluster.Group) error {
	if group == nil {
		return nil
	}
	cuts, err := cluster.Collect(group, s.cut)
	if err != nil {
		return err
	}
	for _, cut := range cuts {
		s.cut = max(s.cut, cut)
	}
	for s.dropBelowCut(); ; s.raiseCut() {
		bytes, _, err := group.Meet(float32(s.bytes), 0)
		if err != nil {
			return err
		}
		if bytes <= float32(s.mostBytes) {
			break
		}
	}
	var own []byte
	for _, r := range s.rows {
		own = r.pack(own)
	}
	s.rows = nil
	all, err := group.Exchange(own)
	for rank, packed := range all {
		for len(packed) > 0 {
			var r sampled
			if packed = r.unpack(packed); rank != group.Rank() {
				r.number = elsewhere
			}
			s.rows = append(s.rows, r)
		}
	}
	return err
}

// elsewhere is the number of a row in another rank's share.
const elsewhere = -1

func (r *sampled) pack(dst []byte) []byte {
	order := binary.LittleEndian
	dst = order.AppendUint32(order.AppendUint32(order.AppendUint64(dst, uint64(r.number)), uint32(len(r.cells))), uint32(len(r.indices)))
	dst = append(dst, r.cells...)
	for i, index := range r.indices {
		dst = order.AppendUint64(order.AppendUint64(dst, uint64(index)), math.Float64bits(r.values[i]))
	}
	return dst
}

// unpack returns what follows the row.
func (r *sampled) unpack(packed []byte) []byte {
	order := binary.LittleEndian
	size, features := order.Uint32(packed[8:]), order.Uint32(packed[12:])
	r.number, r.cells, packed = int64(order.Uint64(packed)), packed[16:][:size], packed[16+size:]
	for range features {
		r.indices, r.values = append(r.indices, int64(order.Uint64(packed))), append(r.values, math.Float64frombits(order.Uint64(packed[8:])))
		packed = packed[16:]
	}
	return packed
}
