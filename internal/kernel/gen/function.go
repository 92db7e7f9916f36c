package main

import (
	"fmt"
	"log"
	"slices"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/gotypes"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

type (
	vector   = reg.Register
	register = reg.Register
	memory   = operand.Mem
	label    = operand.LabelRef
)

// function is a kernel being written.
type function struct {
	*file
	labels int
	// hoisted lists the constants that stay in registers, where there are enough of those.
	hoisted []hoistedConstant
	// mask selects the lanes of a partial vector; loads and stores obey it while partial is set.
	mask    reg.Register
	partial bool
}

type hoistedConstant struct {
	bits  uint32
	value vector
}

// define emits the body of a function that the package declares.
func (f *file) define(name string, body func(*function)) {
	f.Implement(name)
	f.Attributes(attr.NOSPLIT)
	fn := &function{file: f}
	// The constants are known only once the body is written, so their loads are placed after it.
	f.JMP(label("constants"))
	f.Label("start")
	body(fn)
	f.VZEROUPPER()
	f.RET()
	f.Label("constants")
	for _, constant := range fn.hoisted {
		f.VBROADCASTSS(f.data(constant.bits), constant.value)
	}
	f.JMP(label("start"))
}

// arguments returns the struct that the function's only parameter points to.
func (f *function) arguments() gotypes.Component { return f.Dereference(f.ParamIndex(0)) }

func address(c gotypes.Component) memory {
	basic, err := c.Resolve()
	if err != nil {
		log.Fatal(err)
	}
	return basic.Addr
}

func (f *function) integer(c gotypes.Component) register { return f.Load(c, f.GP64()) }

func (f *function) pointer(slice gotypes.Component) register { return f.integer(slice.Base()) }

// bytes loads a count of elements as a count of bytes.
func (f *function) bytes(c gotypes.Component, into register) register {
	f.Load(c, into)
	f.SHLQ(operand.U8(2), into)
	return into
}

func (f *function) duplicate(r register) register {
	out := f.GP64()
	f.MOVQ(r, out)
	return out
}

func (f *function) newLabel(name string) label {
	f.labels++
	return label(fmt.Sprintf("%s%d", name, f.labels))
}

func (f *function) place(l label) { f.Label(string(l)) }

// unless emits body so that the given jump, on the current flags, skips it.
func (f *function) unless(jump func(operand.Op), body func()) {
	skip := f.newLabel("skip")
	jump(skip)
	body()
	f.place(skip)
}

// ifAny emits body so that it runs only if the slice is not empty.
func (f *function) ifAny(slice gotypes.Component, body func()) {
	f.CMPQ(address(slice.Len()), operand.U8(0))
	f.unless(f.JEQ, body)
}

// repeat runs body until the count, which it takes down by step each time, is used up.
func (f *function) repeat(count register, step int, body func()) {
	loop := f.newLabel("loop")
	f.place(loop)
	body()
	f.SUBQ(operand.U32(step), count)
	f.JGT(loop)
}

// setMask selects the first lanes of a vector. The count lies between 0 and a whole vector.
func (f *function) setMask(count register) {
	if f.wide() {
		bits := f.GP64()
		f.MOVQ(operand.I32(-1), bits)
		f.BZHIQ(count, bits, bits)
		f.KMOVW(bits.As32(), f.mask)
		return
	}
	window := f.GP64()
	f.LEAQ(f.data(append(slices.Repeat([]uint32{1<<32 - 1}, f.lanes), make([]uint32, f.lanes)...)...), window)
	for range 4 {
		f.SUBQ(count, window)
	}
	f.VMOVUPS(memory{Base: window, Disp: f.vectorBytes()}, f.mask)
}

func (f *function) newMask() reg.Register {
	if f.wide() {
		return f.K()
	}
	return f.YMM()
}

// eachVector emits body for the whole vectors of a run of n elements, and again, masked, for the
// rest. The function that body is given returns the place of the current vector in a run.
func (f *function) eachVector(n register, body func(at func(base register) memory)) {
	index, left := f.GP64(), f.duplicate(n)
	at := func(base register) memory { return memory{Base: base, Index: index, Scale: 4} }
	f.XORQ(index, index)
	f.SUBQ(operand.U8(f.lanes), left)
	f.unless(f.JLT, func() {
		loop := f.newLabel("vectors")
		f.place(loop)
		body(at)
		f.ADDQ(operand.U8(f.lanes), index)
		f.SUBQ(operand.U8(f.lanes), left)
		f.JGE(loop)
	})
	f.ADDQ(operand.U8(f.lanes), left)
	f.unless(f.JEQ, func() {
		f.mask = f.newMask()
		f.setMask(left)
		f.partially(true, func() { body(at) })
	})
}

func (f *function) partially(partial bool, body func()) {
	f.partial = partial
	body()
	f.partial = false
}

// loadInto reads a vector; lanes outside the mask become zero and are not read.
func (f *function) loadInto(v vector, from memory) vector {
	switch {
	case !f.partial:
		f.VMOVUPS(from, v)
	case f.wide():
		f.VMOVUPS_Z(from, f.mask, v)
	default:
		f.VMASKMOVPS(from, f.mask, v)
	}
	return v
}

func (f *function) load(from memory) vector { return f.loadInto(f.vector(), from) }

// loadOr is load with another value for the lanes outside the mask.
func (f *function) loadOr(from memory, other float32) vector {
	v := f.load(from)
	switch {
	case !f.partial:
	case f.wide():
		f.VBLENDMPS(v, f.constant(other), f.mask, v)
	default:
		f.VBLENDVPS(f.mask, v, f.constant(other), v)
	}
	return v
}

func (f *function) store(to memory, v vector) {
	switch {
	case !f.partial:
		f.VMOVUPS(v, to)
	case f.wide():
		f.VMOVUPS(v, f.mask, to)
	default:
		f.VMASKMOVPS(v, f.mask, to)
	}
}
