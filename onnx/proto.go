package onnx

import (
	"encoding/binary"

	"google.golang.org/protobuf/encoding/protowire"
)

// A message is encoded protobuf. The field numbers in this file are those of onnx.proto.
type message []byte

func (m message) number(field protowire.Number, n int) message {
	return protowire.AppendVarint(protowire.AppendTag(m, field, protowire.VarintType), uint64(n))
}

func (m message) bytes(field protowire.Number, data []byte) message {
	return protowire.AppendBytes(protowire.AppendTag(m, field, protowire.BytesType), data)
}

func (m message) text(field protowire.Number, text string) message {
	return m.bytes(field, []byte(text))
}

// A kind is a TensorProto.DataType.
type kind int

const (
	floats  kind = 1
	indices kind = 7 // int64
	texts   kind = 8
	bools   kind = 9
	doubles kind = 11
)

const (
	irVersion = 8
	opset     = 17
	mlDomain  = "ai.onnx.ml"
	mlOpset   = 2
)

// The repeated fields of a GraphProto.
const (
	graphNode        = 1
	graphInitializer = 5
	graphInput       = 11
	graphOutput      = 12
)

func modelProto(graph message, targets string) message {
	return message{}.number(1, irVersion).text(2, "perceptron").bytes(7, graph.text(2, "perceptron")).
		bytes(8, message{}.text(1, "").number(2, opset)).
		bytes(8, message{}.text(1, mlDomain).number(2, mlOpset)).
		bytes(14, message{}.text(1, "targets").text(2, targets))
}

func nodeProto(domain, op string, inputs []value, output string, attributes []attribute) message {
	var m message
	for _, input := range inputs {
		m = m.text(1, input.name)
	}
	m = m.text(2, output).text(3, output).text(4, op)
	for _, a := range attributes {
		m = m.bytes(5, a)
	}
	return m.text(7, domain)
}

// valueInfoProto describes a tensor whose first size is the row count.
func valueInfoProto(name string, of kind, otherSizes ...int) message {
	shape := message{}.bytes(1, message{}.text(2, "N"))
	for _, size := range otherSizes {
		shape = shape.bytes(1, message{}.number(1, size))
	}
	return message{}.text(1, name).bytes(2, message{}.bytes(1, message{}.number(1, int(of)).bytes(2, shape)))
}

// tensorProto takes a slice of float32, float64, int64 or string.
func tensorProto(name string, of kind, shape []int, values any) message {
	var m message
	for _, size := range shape {
		m = m.number(1, size)
	}
	m = m.number(2, int(of)).text(8, name)
	if strings, ok := values.([]string); ok {
		for _, s := range strings {
			m = m.text(6, s)
		}
		return m
	}
	raw, err := binary.Append(nil, binary.LittleEndian, values)
	if err != nil {
		panic(err)
	}
	return m.bytes(9, raw)
}

// An attribute is an AttributeProto.
type attribute = message

func intAttribute(name string, n int) attribute {
	return message{}.text(1, name).number(3, n).number(20, 2)
}

func intsAttribute(name string, list ...int) attribute {
	m := message{}.text(1, name)
	for _, n := range list {
		m = m.number(8, n)
	}
	return m.number(20, 7)
}

func stringsAttribute(name string, list []string) attribute {
	m := message{}.text(1, name)
	for _, s := range list {
		m = m.text(9, s)
	}
	return m.number(20, 8)
}
