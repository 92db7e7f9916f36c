package model

// A Handle lets the public model type carry a Model that only this module can reach.
// Embedding it adds nothing exported to that type.
type Handle struct{ model *Model }

// NewHandle wraps a model.
func NewHandle(m *Model) Handle { return Handle{m} }

func (h Handle) parts() *Model { return h.model }

// Of returns the parts of a *perceptron.Model.
func Of(public interface{ parts() *Model }) *Model { return public.parts() }
