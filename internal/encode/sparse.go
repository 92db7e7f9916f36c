package encode

import (
	"errors"
	"maps"
	"math"
	"slices"

	"github.com/perceptron/perceptron/table"
)

// A vocabulary numbers the features of a text or sparse column. They are either the listed Keys, or the Span keys
// from First on. A key is a hash bucket, or an index as the file gives it.
type vocabulary struct {
	Keys  []int64 `json:"keys,omitempty"` // ascending
	First int64   `json:"first,omitempty"`
	Span  int     `json:"span,omitempty"`

	places map[int64]int32 // of Keys
}

// newVocabulary takes ascending keys.
func newVocabulary(keys []int64) *vocabulary {
	if n := len(keys); n > 0 && keys[n-1]-keys[0] == int64(n-1) {
		return &vocabulary{First: keys[0], Span: n}
	}
	return &vocabulary{Keys: keys}
}

func (v *vocabulary) prepare() error {
	if v.Span < 0 || v.Span > math.MaxInt32/2 || v.First < 0 || v.Span > 0 && len(v.Keys) > 0 {
		return errors.New("its range of features is not valid")
	}
	v.places = make(map[int64]int32, len(v.Keys))
	for i, key := range v.Keys {
		if i > 0 && key <= v.Keys[i-1] {
			return errors.New("its features are out of order")
		}
		v.places[key] = int32(i)
	}
	return nil
}

func (v *vocabulary) size() int { return v.Span + len(v.Keys) }

func (v *vocabulary) key(feature int) int64 {
	if v.Span > 0 {
		return v.First + int64(feature)
	}
	return v.Keys[feature]
}

func (v *vocabulary) find(key int64) (feature int, ok bool) {
	if v.Span > 0 {
		return int(key - v.First), key >= v.First && key-v.First < int64(v.Span)
	}
	place, ok := v.places[key]
	return int(place), ok
}

// studySparse returns the indices that the rows use, in order. Shards merge by taking the union.
func studySparse(c *table.Column, rows []int32) []int64 {
	offsets, indices, _ := c.Sparse()
	small := make([]bool, min(len(indices)+2, 1<<22)) // spares the map in most files
	large := make(map[int64]struct{})
	for _, row := range rows {
		for _, index := range indices[offsets[row]:offsets[row+1]] {
			if index < int64(len(small)) {
				small[index] = true
			} else {
				large[index] = struct{}{}
			}
		}
	}
	var keys []int64
	for index, used := range small {
		if used {
			keys = append(keys, int64(index))
		}
	}
	return append(keys, slices.Sorted(maps.Keys(large))...)
}

func fitSparse(keys []int64, options Options) *vocabulary {
	if n := len(keys); options.Literal && n > 0 && keys[n-1] <= int64(4*n+1024) {
		first := min(keys[0], 1)
		return &vocabulary{First: first, Span: int(keys[n-1]-first) + 1}
	}
	return newVocabulary(keys)
}

// putSparse passes values on unscaled, since centring would fill in every zero.
func (o *output[F]) putSparse(c *column, indices []int64, values []float64) {
	var anyUnseen, anyHuge bool
	limit := largest[F]()
	for i, index := range indices {
		feature, ok := c.Features.find(index)
		if !ok {
			anyUnseen = true
			continue
		}
		value := values[i]
		if math.Abs(value) > limit {
			value, anyHuge = math.Copysign(limit, value), true
		}
		o.rows.addSparse(c.at.Sparse+feature, F(value))
	}
	if anyUnseen {
		o.notes.add(c, UnseenFeature, "")
	}
	if anyHuge {
		o.notes.add(c, HugeValue, "")
	}
}
