package nn

import (
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/perceptron/perceptron/internal/atomicfile"
	"github.com/perceptron/perceptron/internal/graph"
	"github.com/perceptron/perceptron/internal/safetensors"
)

// layout says how a file holds a parameter: it has these axes in memory, and in a file they come in
// this order, or in their own if it is nil.
type layout struct{ axes, order []int }

// inFile returns the shape in a file, and for each element there its index in memory.
func (l layout) inFile() (shape, indices []int) {
	indices = []int{0}
	for axis := range l.axes {
		if l.order != nil {
			axis = l.order[axis]
		}
		length, stride := l.axes[axis], graph.Shape(l.axes[axis+1:]).Size(0)
		longer := make([]int, 0, len(indices)*length)
		for _, index := range indices {
			for i := range length {
				longer = append(longer, index+i*stride)
			}
		}
		shape, indices = append(shape, length), longer
	}
	return shape, indices
}

// Save writes the weights as safetensors, under their names and in PyTorch's layouts.
func (n *Network) Save(w io.Writer) error {
	if n.err != nil {
		return n.err
	}
	file := safetensors.File{Metadata: map[string]string{"format": "pt"}}
	for i, p := range n.graph.Parameters() {
		shape, indices := n.parameters[i].layout.inFile()
		weights, values := p.In(n.allWeights()), make([]float32, len(indices))
		for j, index := range indices {
			values[j] = weights[index]
		}
		file.Tensors = append(file.Tensors, safetensors.FromFloat32(p.Name, shape, values))
	}
	return file.Write(w)
}

// SaveFile is Save to a file, which is replaced whole or not at all.
func (n *Network) SaveFile(path string) error { return atomicfile.Write(path, n.Save) }

// Load reads weights that Save wrote, or a PyTorch state dict in float32 that safetensors saved. The
// names and shapes must be exactly the network's; after an error no weight has changed.
func (n *Network) Load(r io.Reader) error { return n.load(r, "weights") }

// LoadFile is Load from a file.
func (n *Network) LoadFile(path string) error {
	f, err := os.Open(path)
	if err != nil {
		return fmt.Errorf("nn: %w", err)
	}
	defer f.Close()
	return n.load(f, path)
}

func (n *Network) load(r io.Reader, source string) error {
	if n.err != nil {
		return n.err
	}
	weights, err := n.read(r)
	if err != nil {
		return fmt.Errorf("nn: loading %s: %w", source, err)
	}
	copy(n.allWeights(), weights)
	return nil
}

func (n *Network) read(r io.Reader) ([]float32, error) {
	file, err := safetensors.Read(r)
	if err != nil {
		return nil, err
	}
	if err := n.checkNames(file); err != nil {
		return nil, err
	}
	weights := n.graph.NewWeights()
	for _, tensor := range file.Tensors {
		i := n.parameterNamed(tensor.Name)
		shape, indices := n.parameters[i].layout.inFile()
		if !slices.Equal(tensor.Shape, shape) {
			return nil, fmt.Errorf("%q has the shape %v, but the network needs %v", tensor.Name, graph.Shape(tensor.Shape), graph.Shape(shape))
		}
		values, err := tensor.Float32s()
		if err != nil {
			return nil, fmt.Errorf("%w: in PyTorch, save model.float().state_dict()", err)
		}
		into := n.graph.Parameters()[i].In(weights)
		for j, index := range indices {
			into[index] = values[j]
		}
	}
	return weights, nil
}

func (n *Network) checkNames(file *safetensors.File) error {
	missing := slices.DeleteFunc(n.Names(), func(name string) bool { _, err := file.Tensor(name); return err == nil })
	var extra []string
	for _, tensor := range file.Tensors {
		if n.parameterNamed(tensor.Name) < 0 {
			extra = append(extra, tensor.Name)
		}
	}
	switch {
	case len(missing) > 0 && len(extra) > 0:
		return fmt.Errorf("the file lacks %s, and the network lacks %s", some(missing), some(extra))
	case len(missing) > 0:
		return fmt.Errorf("the file lacks %s", some(missing))
	case len(extra) > 0:
		return fmt.Errorf("the network lacks %s", some(extra))
	}
	return nil
}

func some(names []string) string {
	const shown = 4
	if len(names) > shown {
		return fmt.Sprintf("%q and %d more", names[:shown], len(names)-shown)
	}
	return fmt.Sprintf("%q", names)
}
