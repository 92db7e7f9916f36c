package cpu

// State calls visit with all that a later step depends on, to save it or to overwrite it: each part is a pointer to a
// number of a fixed size, or a slice of such numbers.
func (t *Trainer) State(visit func(part any)) {
	updates := int64(t.updates)
	for _, part := range []any{&updates, &t.firstBias, &t.secondBias, &t.averageBias, t.all.Weights, t.all.First, t.all.Second, t.all.Average} {
		visit(part)
	}
	t.updates = int(updates)
	for i := range t.groups {
		if w := t.groups[i].whitener; w != nil {
			visit(w.gram.Data)
			visit(w.root.Data)
		}
	}
}
