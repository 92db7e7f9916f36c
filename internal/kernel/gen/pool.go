package main

import (
	"math"

	"github.com/mmcloughlin/avo/gotypes"
	"github.com/mmcloughlin/avo/operand"
)

// window is one vector of channels at one place of a kernel.pooling.
type window struct {
	*function
	p                       gotypes.Component
	pooled, choices, corner memory
}

func (f *function) eachWindow(body func(window)) {
	p := f.arguments()
	pooled, choices, image := f.pointer(p.Field("pooled")), f.pointer(p.Field("choices")), f.pointer(p.Field("image"))
	channels, step := f.integer(p.Field("channels")), f.bytes(p.Field("step"), f.GP64())
	f.repeat(f.integer(p.Field("places")), 1, func() {
		f.eachVector(channels, func(at func(register) memory) { body(window{f, p, at(pooled), at(choices), at(image)}) })
		f.LEAQ(memory{Base: pooled, Index: channels, Scale: 4}, pooled)
		f.LEAQ(memory{Base: choices, Index: channels, Scale: 4}, choices)
		f.ADDQ(step, image)
	})
}

// eachPixel visits the window's pixels, with the pixel's number in every lane.
func (w window) eachPixel(visit func(pixel memory, number vector)) {
	offsets, offset, number := w.pointer(w.p.Field("offsets")), w.GP64(), w.zero()
	w.repeat(w.integer(w.p.Field("offsets").Len()), 1, func() {
		w.MOVLQSX(memory{Base: offsets}, offset)
		w.ADDQ(w.corner.Index, offset)
		visit(memory{Base: w.corner.Base, Index: offset, Scale: 4}, number)
		w.VADDPS(w.constant(1), number, number)
		w.ADDQ(operand.U8(4), offsets)
	})
}

func (f *file) pool() {
	f.define("pool"+f.suffix, func(f *function) {
		f.eachWindow(func(w window) {
			largest, choice := f.clone(f.constant(float32(math.Inf(-1)))), f.zero()
			w.eachPixel(func(pixel memory, number vector) {
				x := f.load(pixel)
				// A maximum lets through a NaN in one operand only, so both orders are merged.
				one, other := f.atLeast(x, largest), f.atLeast(largest, x)
				f.VMAXPS(f.keepWhereLess(f.clone(number), largest, x), choice, choice)
				f.VORPS(one, other, largest)
			})
			f.ifAny(w.p.Field("choices"), func() { f.store(w.choices, choice) })
			f.store(w.pooled, largest)
		})
	})
}

func (f *file) unpool() {
	f.define("unpool"+f.suffix, func(f *function) {
		f.eachWindow(func(w window) {
			value, choice := f.load(w.pooled), f.load(w.choices)
			w.eachPixel(func(pixel memory, number vector) {
				miss := f.sub(choice, number)
				f.store(pixel, f.keepWhereLess(f.clone(value), f.mul(miss, miss), f.clone(f.constant(0.5))))
			})
		})
	})
}
