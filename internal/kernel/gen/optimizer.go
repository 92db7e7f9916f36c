package main

import (
	"github.com/mmcloughlin/avo/gotypes"
	"github.com/mmcloughlin/avo/operand"
)

// rule updates the moments of the current vector, and moves the decayed weights in place.
type rule func(weights, gradient vector, at func(register) memory)

// The formulas are those of kernel.Step.
func (f *file) optimizers() {
	f.optimizer("adam", func(f *function, moving, step gotypes.Component) rule {
		firsts, seconds := f.pointer(moving.Field("First")), f.pointer(moving.Field("Second"))
		rate, momentum := f.coefficient(step, "Rate"), f.coefficient(step, "Momentum")
		remember, epsilon := f.coefficient(step, "Memory"), f.coefficient(step, "Epsilon")
		return func(weights, g vector, at func(register) memory) {
			square := f.mul(g, g)
			first := f.mulAdd(f.sub(f.load(at(firsts)), g), momentum, g)
			second := f.mulAdd(f.sub(f.load(at(seconds)), square), remember, square)
			f.store(at(firsts), first)
			f.store(at(seconds), second)
			f.subProduct(weights, rate, f.overRoot(first, second, epsilon))
		}
	})
	f.optimizer("sgd", func(f *function, moving, step gotypes.Component) rule {
		changes := f.pointer(moving.Field("First"))
		rate, momentum := f.coefficient(step, "Rate"), f.coefficient(step, "Momentum")
		return func(weights, g vector, at func(register) memory) {
			change := f.subProduct(f.mul(f.load(at(changes)), momentum), rate, g)
			f.store(at(changes), change)
			f.CMPB(address(step.Field("Nesterov")), operand.U8(0))
			f.unless(f.JEQ, func() {
				f.VMULPS(momentum, change, change)
				f.subProduct(change, rate, g)
			})
			f.VADDPS(change, weights, weights)
		}
	})
}

// overRoot returns x / (√square + epsilon), and overwrites square. The divider would bound Adam's
// speed, so AVX-512 takes its estimates, good to a part in 10,000. AVX2's differ between makers.
func (f *function) overRoot(x, square, epsilon vector) vector {
	if !f.wide() {
		f.VSQRTPS(square, square)
		return f.div(x, f.add(square, epsilon))
	}
	inverse := f.add(square, f.constant(1e-36)) // keeps the estimate finite
	f.VRSQRT14PS(inverse, inverse)
	f.VRCP14PS(f.mulAdd(square, inverse, epsilon), inverse)
	return f.mul(x, inverse)
}

func (f *function) coefficient(step gotypes.Component, name string) vector {
	return f.broadcast(address(step.Field(name)))
}

func (f *file) optimizer(name string, prepare func(f *function, moving, step gotypes.Component) rule) {
	f.define(name+f.suffix, func(f *function) {
		u := f.arguments()
		moving, step := u.Field("moving"), u.Field("step")
		move := prepare(f, moving, step)
		weights, gradients := f.pointer(moving.Field("Weights")), f.pointer(moving.Field("Gradients"))
		averages := f.pointer(moving.Field("Average"))
		keep, penalty, follow := f.coefficient(step, "Keep"), f.coefficient(step, "Penalty"), f.coefficient(step, "Follow")
		f.eachVector(f.integer(moving.Field("Weights").Len()), func(at func(register) memory) {
			w := f.load(at(weights))
			g := f.addProduct(f.load(at(gradients)), penalty, w)
			w = f.mul(w, keep)
			move(w, g, at)
			f.store(at(weights), w)
			f.ifAny(moving.Field("Average"), func() {
				average := f.load(at(averages))
				f.store(at(averages), f.addProduct(average, follow, f.sub(w, average)))
			})
		})
	})
}
