package fit

import "github.com/perceptron/perceptron/internal/graph"

// Footprint estimates, on the high side, the bytes that the job's members take, apart from their rows. Each validates
// on heldRows and takes steps of batchRows.
func (j *Job) Footprint(heldRows, batchRows int, saved bool) (bytes int64) {
	// The weights, their gradient, two moments, the average, the best so far and Shampoo's two matrices; at the end the
	// ensemble and its file.
	copies := int64(11)
	if saved {
		copies += 7
	}
	for member := range j.Recipe.Members {
		b := newBlueprint(j)
		if b.loss(b.network("", member, j.Recipe.Dropout), 0); b.Err() != nil {
			return 0 // Run says why
		}
		// With the arena's reuse, a step's values and gradients together take about as much as all the forward values.
		perRow := 0
		for v := range graph.Value(b.Len()) {
			if !b.IsSparse(v) {
				perRow += b.Shape(v).Size(2) - b.Shape(v).Size(1)
			}
		}
		bytes += 4 * (copies*int64(b.Size()) + int64(perRow)*int64(batchRows+scorerRows) + 5*int64(heldRows)*int64(j.outputs()))
	}
	return bytes
}
