package safetensors

import (
	"encoding/binary"
	"fmt"
	"math"
)

// A Tensor is a named array, kept as the little-endian, row-major bytes that the file holds.
type Tensor struct {
	Name  string
	DType string
	Shape []int
	Data  []byte
}

// The element types that this package converts to and from Go slices.
const (
	F32 = "F32"
	F64 = "F64"
)

var elementBytes = map[string]int{
	"BOOL": 1, "U8": 1, "I8": 1, "F8_E4M3": 1, "F8_E5M2": 1,
	"U16": 2, "I16": 2, "F16": 2, "BF16": 2,
	"U32": 4, "I32": 4, F32: 4,
	"U64": 8, "I64": 8, F64: 8,
}

// FromFloat32 returns a tensor that holds a copy of values.
func FromFloat32(name string, shape []int, values []float32) Tensor {
	data := make([]byte, 0, 4*len(values))
	for _, v := range values {
		data = binary.LittleEndian.AppendUint32(data, math.Float32bits(v))
	}
	return Tensor{Name: name, DType: F32, Shape: shape, Data: data}
}

// FromFloat64 returns a tensor that holds a copy of values.
func FromFloat64(name string, shape []int, values []float64) Tensor {
	data := make([]byte, 0, 8*len(values))
	for _, v := range values {
		data = binary.LittleEndian.AppendUint64(data, math.Float64bits(v))
	}
	return Tensor{Name: name, DType: F64, Shape: shape, Data: data}
}

// Float32s returns a copy of the elements of an F32 tensor.
func (t Tensor) Float32s() ([]float32, error) {
	if t.DType != F32 {
		return nil, t.wrongType(F32)
	}
	values := make([]float32, len(t.Data)/4)
	for i := range values {
		values[i] = math.Float32frombits(binary.LittleEndian.Uint32(t.Data[4*i:]))
	}
	return values, nil
}

// Float64s returns a copy of the elements of an F64 tensor.
func (t Tensor) Float64s() ([]float64, error) {
	if t.DType != F64 {
		return nil, t.wrongType(F64)
	}
	values := make([]float64, len(t.Data)/8)
	for i := range values {
		values[i] = math.Float64frombits(binary.LittleEndian.Uint64(t.Data[8*i:]))
	}
	return values, nil
}

func (t Tensor) wrongType(want string) error {
	return fmt.Errorf("tensor %q has type %s, not %s", t.Name, t.DType, want)
}

// checkSize returns an error unless the tensor's type and shape take exactly size bytes.
func (t Tensor) checkSize(size int64) error {
	element, ok := elementBytes[t.DType]
	if !ok {
		return fmt.Errorf("tensor %q has the unknown type %q", t.Name, t.DType)
	}
	need := int64(element)
	for _, n := range t.Shape {
		if n < 0 || n > 0 && need > math.MaxInt64/int64(n) {
			return fmt.Errorf("tensor %q has the impossible shape %v", t.Name, t.Shape)
		}
		need *= int64(n)
	}
	if need != size {
		return fmt.Errorf("tensor %q of shape %v needs %d bytes, but has %d", t.Name, t.Shape, need, size)
	}
	return nil
}
