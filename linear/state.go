package linear

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
)

const stateVersion = 1

// State is all of a model, in a form that suits a safetensors file, JSON or gob.
//
// The tensors are flat, and one that would be empty is left out. "weights" are the rule's latest: a bias for each
// output, then for each feature a weight for each output. "sums" (the mean weights are weights − sums/rows) and
// "pocket" are laid out alike. "recent" has the class, weight and scores of the latest rows. Support vector i is
// "support_indices" and "support_values" up to "support_ends"[i]; a Mark I layer is "wire_indices" and "wire_signs".
type State struct {
	Settings json.RawMessage
	Tensors  map[string][]float64
}

type settings struct {
	Version      int         `json:"version"`
	Config       Config      `json:"config"`
	Counts       Counts      `json:"counts"`
	Calibration  calibration `json:"calibration,omitzero"`
	PocketRecord float64     `json:"pocket_record,omitempty"`
	PocketRun    float64     `json:"pocket_run,omitempty"`
}

// State returns a copy of everything that the model and its learner hold.
func (m *Model) State() (State, error) {
	l := m.frozen
	s := settings{Version: stateVersion, Config: m.Config(), Counts: l.counts, Calibration: m.calibration}
	tensors := map[string][]float64{}
	put := func(name string, values ...float64) {
		if len(values) > 0 {
			tensors[name] = append(tensors[name], values...)
		}
	}
	putVector := func(indices, values string, x Vector) {
		for _, j := range x.Indices {
			put(indices, float64(j))
		}
		put(values, x.Values...)
	}
	put("weights", l.raw...)
	put("sums", l.sums...)
	if p := l.pocket; p != nil {
		put("pocket", p.best...)
		s.PocketRecord, s.PocketRun = p.record, p.run
	}
	if l.recent != nil {
		put("recent", l.recent.entries...)
	}
	if l.space.supports != nil {
		for _, x := range l.space.supports.vectors {
			putVector("support_indices", "support_values", x)
			put("support_ends", float64(len(tensors["support_values"])))
		}
	}
	if l.space.layer != nil {
		putVector("wire_indices", "wire_signs", l.space.layer.wires)
	}
	encoded, err := json.Marshal(s)
	if err != nil {
		return State{}, fmt.Errorf("linear: %w", err)
	}
	return State{Settings: encoded, Tensors: tensors}, nil
}

// Restore rebuilds a model from its state. It checks the state first, and allocates no more than the state's own size.
func Restore(state State) (*Model, error) {
	m, err := restore(state)
	if err != nil {
		return nil, fmt.Errorf("linear: cannot restore the model: %w", err)
	}
	return m, nil
}

func restore(state State) (*Model, error) {
	var s settings
	if err := json.Unmarshal(state.Settings, &s); err != nil {
		return nil, err
	}
	if s.Version != stateVersion {
		return nil, fmt.Errorf("its version is %d, and this program reads version %d", s.Version, stateVersion)
	}
	config, err := s.Config.resolved()
	if err != nil {
		return nil, err
	}
	if err := s.check(config.outputs()); err != nil {
		return nil, err
	}
	l, r := blank(config), tensorReader{tensors: state.Tensors}
	l.counts = s.Counts
	if l.space.supports != nil {
		for _, x := range r.supportVectors(config) {
			l.space.supports.add(x)
		}
	}
	if layer := l.space.layer; layer != nil && config.Features > 0 {
		layer.wires = r.vector("wire_indices", "wire_signs", layer.Units*layer.Wires, config.Features)
	}
	length := (l.space.size() + 1) * config.outputs()
	l.raw = r.read("weights", length)
	if config.Rule == Averaged {
		l.sums = r.read("sums", length)
	}
	if l.pocket != nil {
		*l.pocket = pocket{best: r.read("pocket", length), record: s.PocketRecord, run: s.PocketRun}
	}
	if l.recent != nil {
		r.recent(l.recent, l.counts.Rows, config.Classes)
	}
	if r.err != nil {
		return nil, r.err
	}
	m := freeze(l, s.Calibration)
	if !allFinite(m.weights) {
		return nil, errors.New("its weights overflow")
	}
	return m, nil
}

func (s *settings) check(outputs int) error {
	c, shifts := s.Counts, len(s.Calibration.Shifts)
	switch {
	case min(c.Mistakes, c.Updates, c.Epochs) < 0 || max(c.Mistakes, c.Updates, c.Epochs) > c.Rows || c.Rows > 1<<62:
		return fmt.Errorf("its counts %+v are impossible", c)
	case s.Calibration.Slope < 0 || shifts != 0 && shifts != outputs:
		return errors.New("its calibration is damaged")
	case s.PocketRecord < 0 || s.PocketRun < 0:
		return errors.New("its pocket is damaged")
	}
	return nil
}

// A tensorReader copies checked tensors. After its first error it returns only empty ones.
type tensorReader struct {
	tensors map[string][]float64
	err     error
}

func (r *tensorReader) require(ok bool, name, problem string) bool {
	if !ok && r.err == nil {
		r.err = fmt.Errorf("the tensor %q %s", name, problem)
	}
	return r.err == nil
}

func (r *tensorReader) read(name string, length int) []float64 {
	values := r.tensors[name]
	r.require(len(values) == length, name, fmt.Sprintf("has %d values in place of %d", len(values), length))
	if !r.require(allFinite(values), name, "has a value that is not finite") {
		return nil
	}
	return slices.Clone(values)
}

func isIndex(v float64, limit int) bool { return v >= 0 && v < float64(limit) && v == math.Trunc(v) }

func (r *tensorReader) vector(indices, values string, length, features int) Vector {
	x := Vector{Values: r.read(values, length)}
	for _, j := range r.read(indices, length) {
		r.require(isIndex(j, features), indices, "names a feature that does not exist")
		x.Indices = append(x.Indices, int32(j))
	}
	return x
}

func (r *tensorReader) supportVectors(config Config) []Vector {
	all := r.vector("support_indices", "support_values", len(r.tensors["support_values"]), config.Features)
	ends := r.tensors["support_ends"]
	r.require(len(ends) <= config.Kernel.Budget, "support_ends", "is over the budget")
	var vectors []Vector
	start := 0
	for _, end := range ends {
		if !r.require(isIndex(end, len(all.Values)+1) && int(end) >= start, "support_ends", "is out of order") {
			return nil
		}
		vectors = append(vectors, Vector{all.Indices[start:int(end)], all.Values[start:int(end)]}.ordered())
		start = int(end)
	}
	r.require(start == len(all.Values), "support_ends", "leaves values over")
	return vectors
}

func (r *tensorReader) recent(log *scoreLog, rows int64, classes int) {
	log.entries = r.read("recent", int(min(rows, int64(log.capacity())))*log.stride())
	for entry := range slices.Chunk(log.entries, log.stride()) {
		r.require(isIndex(entry[0], classes) && entry[1] > 0, "recent", "has an impossible class or weight")
	}
}
