package encode

import (
	"slices"

	"github.com/perceptron/perceptron/table"
)

// SparseKeys returns the indices that the given rows of a sparse column use, in order.
func SparseKeys(c *table.Column, rows []int32) []int64 { return studySparse(c, rows) }

// Widened returns a Literal encoder in which the named sparse column also has a feature for each of the ascending keys,
// and the new Feature.Index of each present feature. If nothing is new, it returns e itself.
func (e *Encoder) Widened(name string, keys []int64) (wider *Encoder, places []int32, err error) {
	at := slices.IndexFunc(e.inputs, func(c *column) bool { return c.Field.Name == name && c.Field.Type == table.Sparse })
	if at < 0 {
		return e, nil, nil
	}
	old := e.inputs[at]
	union := slices.DeleteFunc(slices.Clone(keys), func(key int64) bool { _, known := old.Features.find(key); return known })
	added := len(union)
	if added == 0 {
		return e, nil, nil
	}
	for feature := range old.Features.size() {
		union = append(union, old.Features.key(feature))
	}
	slices.Sort(union)

	// A copy through JSON shares no lookup table with an encoder that others may be using.
	stored, err := e.MarshalJSON()
	if wider = new(Encoder); err == nil {
		err = wider.UnmarshalJSON(stored)
	}
	if err != nil {
		return nil, nil, err
	}
	c := wider.inputs[at]
	c.Features, c.Distinct = fitSparse(union, Options{Literal: true}), max(old.Distinct+added, len(keys))
	c.Use = c.describeUse(None)
	if wider, err = newEncoder(wider.columns); err != nil {
		return nil, nil, err
	}
	start := e.layout.Numbers + e.layout.Indicators + old.at.Sparse
	for index := range e.layout.Width() {
		if index >= start+old.Features.size() {
			index += c.Features.size() - old.Features.size()
		} else if index >= start {
			feature, _ := c.Features.find(old.Features.key(index - start))
			index = start + feature
		}
		places = append(places, int32(index))
	}
	return wider, places, nil
}

// SparsePlace returns the Feature.Index of a key, in an encoder whose only input is a sparse column that has it.
func (e *Encoder) SparsePlace(key int64) int32 {
	feature, _ := e.inputs[0].Features.find(key)
	return int32(feature)
}
