package onnx

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/perceptron/perceptron/table"
)

// A value is a tensor of the graph that is being built.
type value struct {
	name string
	kind kind
}

// A builder adds to a GraphProto. It keeps its first error, so that a computation can be written as an expression.
type builder struct {
	graph   message
	columns map[string]bool // their names, which nothing else may have
	count   int
	scalars map[scalar]value
	err     error
}

type scalar struct {
	x    float64
	kind kind
}

func newBuilder(fields []table.Field) *builder {
	b := &builder{columns: map[string]bool{}, scalars: map[scalar]value{}}
	for _, f := range fields {
		b.columns[f.Name] = true
	}
	return b
}

func (b *builder) fail(format string, args ...any) value {
	if b.err == nil {
		b.err = fmt.Errorf(format, args...)
	}
	return value{}
}

func (b *builder) fresh(hint string, of kind) value {
	for {
		b.count++
		if name := hint + "." + strconv.Itoa(b.count); !b.columns[name] {
			return value{name, of}
		}
	}
}

func (b *builder) input(name string, of kind) value {
	b.graph = b.graph.bytes(graphInput, valueInfoProto(name, of, 1))
	return value{name, of}
}

// output gives v a name. It has the shape [N], or [N, width] if a width is given.
func (b *builder) output(name string, v value, width ...int) {
	if b.columns[name] {
		b.fail("column %q has the name of an output, which ONNX does not allow; rename it and train again", name)
	}
	b.graph = b.graph.bytes(graphNode, nodeProto("", "Identity", []value{v}, name, nil)).bytes(graphOutput, valueInfoProto(name, v.kind, width...))
}

func (b *builder) node(domain, op string, result kind, inputs []value, attributes ...attribute) value {
	v := b.fresh(op, result)
	b.graph = b.graph.bytes(graphNode, nodeProto(domain, op, inputs, v.name, attributes))
	return v
}

// op adds an operator whose result has the kind of its first input.
func (b *builder) op(op string, inputs ...value) value { return b.node("", op, inputs[0].kind, inputs) }

// opWith is op for one input and some attributes.
func (b *builder) opWith(op string, x value, attributes ...attribute) value {
	return b.node("", op, x.kind, []value{x}, attributes...)
}

// by is op for a value and a scalar.
func (b *builder) by(op string, x value, operand float64) value {
	return b.op(op, x, b.scalar(operand, x.kind))
}

func (b *builder) test(op string, x, y value) value { return b.node("", op, bools, []value{x, y}) }

func (b *builder) where(condition, yes, no value) value {
	return b.node("", "Where", yes.kind, []value{condition, yes, no})
}

func (b *builder) cast(x value, to kind) value {
	if x.kind == to {
		return x
	}
	return b.node("", "Cast", to, []value{x}, intAttribute("to", int(to)))
}

func (b *builder) clip(x value, low, high float64) value {
	return b.op("Clip", x, b.scalar(low, x.kind), b.scalar(high, x.kind))
}

// remainder has the sign of x.
func (b *builder) remainder(x value, divisor float64) value {
	return b.node("", "Mod", x.kind, []value{x, b.scalar(divisor, x.kind)}, intAttribute("fmod", 1))
}

// beside sets matrices side by side.
func (b *builder) beside(parts ...value) value {
	if len(parts) == 1 {
		return parts[0]
	}
	return b.node("", "Concat", parts[0].kind, parts, intAttribute("axis", 1))
}

func (b *builder) slice(x value, from, to int) value {
	return b.op("Slice", x, b.ints(from), b.ints(to), b.ints(1))
}

// flat turns the shape [N, 1] into [N].
func (b *builder) flat(x value) value { return b.op("Squeeze", x, b.ints(1)) }

// rowSums has the shape [N, 1].
func (b *builder) rowSums(x value) value { return b.op("ReduceSum", x, b.ints(1)) }

// firstLargest has the shape [N, 1].
func (b *builder) firstLargest(x value) value {
	return b.node("", "ArgMax", indices, []value{x}, intAttribute("axis", 1))
}

// oneHot is all zeros for an index that is out of range.
func (b *builder) oneHot(index value, width int) value {
	all := make([]int, width)
	for i := range all {
		all[i] = i
	}
	return b.cast(b.test("Equal", index, b.ints(all...)), doubles)
}

func (b *builder) constant(of kind, values any, shape ...int) value {
	v := b.fresh("constant", of)
	b.graph = b.graph.bytes(graphInitializer, tensorProto(v.name, of, shape, values))
	return v
}

func (b *builder) vector(values []float64) value { return b.constant(doubles, values, len(values)) }

func (b *builder) matrix(rows [][]float64) value {
	return b.constant(doubles, slices.Concat(rows...), len(rows), len(rows[0]))
}

func (b *builder) ints(list ...int) value {
	values := make([]int64, len(list))
	for i, n := range list {
		values[i] = int64(n)
	}
	return b.constant(indices, values, len(values))
}

func (b *builder) scalar(x float64, of kind) value {
	key := scalar{x, of}
	if _, ok := b.scalars[key]; !ok {
		b.scalars[key] = b.constant(of, map[kind]any{floats: float32(x), doubles: x, indices: int64(x)}[of])
	}
	return b.scalars[key]
}
