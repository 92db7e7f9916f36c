package main

import (
	"math"

	"github.com/mmcloughlin/avo/gotypes"
	"github.com/mmcloughlin/avo/operand"
)

// The constants of kernel.Dropout's hash.
const (
	dropoutStride = 0x9e3779b9
	dropoutMixA   = 0x85ebca6b
	dropoutMixB   = 0xc2b2ae35
)

func (f *file) activations() {
	f.activation("relu", (*function).relu)
	f.activation("sigmoid", (*function).sigmoid)
	f.activation("tanh", (*function).tanh)
	f.activation("silu", (*function).silu)
	f.activation("gelu", (*function).gelu)
}

func (f *file) activation(name string, at func(f *function, x vector) (y, slope vector)) {
	f.define(name+f.suffix, func(f *function) {
		a := f.arguments()
		xs, ys, slopes := f.pointer(a.Field("x")), f.pointer(a.Field("y")), f.pointer(a.Field("slope"))
		dropout := f.newDropout(a.Field("dropout"))
		f.eachVector(f.integer(a.Field("x").Len()), func(in func(register) memory) {
			y, slope := at(f, f.load(in(xs)))
			dropout.thin(y, slope)
			f.store(in(ys), y)
			f.ifAny(a.Field("slope"), func() { f.store(in(slopes), slope) })
		})
	})
}

func (f *function) relu(x vector) (y, slope vector) {
	y = f.atLeast(x, f.constant(0))
	return y, f.keepWhereLess(f.clone(f.constant(1)), f.constant(0), x)
}

// logistic returns height / (1 + exp(-steepness·x)).
func (f *function) logistic(x vector, height, steepness float32) vector {
	denominator := f.add(f.exp2(f.mul(x, f.constant(-steepness*math.Log2E))), f.constant(1))
	return f.div(f.constant(height), denominator)
}

func (f *function) sigmoid(x vector) (y, slope vector) {
	y = f.logistic(x, 1, 1)
	return y, f.subProduct(f.clone(y), y, y)
}

func (f *function) tanh(x vector) (y, slope vector) {
	y = f.sub(f.logistic(x, 2, 2), f.constant(1))
	return y, f.subProduct(f.clone(f.constant(1)), y, y)
}

func (f *function) silu(x vector) (y, slope vector) {
	s := f.logistic(x, 1, 1)
	y = f.mul(x, s)
	return y, f.addProduct(s, y, f.sub(f.constant(1), s))
}

// gelu takes the normal distribution's tail from Abramowitz and Stegun's formula 26.2.17.
func (f *function) gelu(x vector) (y, slope vector) {
	const signBit = 1 << 31
	sign := f.apply(f.VANDPS, x, f.bits(signBit))
	size := f.apply(f.VXORPS, x, sign)
	density := f.mul(f.exp2(f.mul(f.mul(x, x), f.constant(-math.Log2E/2))), f.constant(1/(math.Sqrt2*math.SqrtPi)))
	t := f.div(f.constant(1), f.mulAdd(size, f.constant(0.2316419), f.constant(1)))
	tail := f.mul(f.mul(density, t), f.polynomial(t, 0.319381530, -0.356563782, 1.781477937, -1.821255978, 1.330274429))
	below := f.add(f.apply(f.VXORPS, f.sub(f.constant(0.5), tail), sign), f.constant(0.5))
	y = f.mul(x, below)
	return y, f.addProduct(below, x, density)
}

// dropout is a kernel.Dropout, with the hash's input for each lane of the current vector.
type dropout struct {
	*function
	threshold                memory
	state, thresholds, scale vector
}

func (f *function) newDropout(d gotypes.Component) dropout {
	var offsets []uint32
	for lane := range uint32(f.lanes) {
		offsets = append(offsets, lane*dropoutStride)
	}
	threshold := address(d.Field("threshold"))
	state := f.apply(f.VPADDD, f.broadcast(address(d.Field("state"))), f.data(offsets...))
	return dropout{f, threshold, state, f.broadcast(threshold), f.broadcast(address(d.Field("scale")))}
}

// thin multiplies the vectors by the next factors, in place.
func (d dropout) thin(vectors ...vector) {
	mix := func(x vector, shift operand.U8, multiplier uint32) vector {
		return d.apply(d.VPMULLD, d.apply(d.VXORPS, x, d.apply(d.VPSRLD, x, shift)), d.bits(multiplier))
	}
	d.CMPL(d.threshold, operand.U8(0))
	d.unless(d.JEQ, func() {
		hash := d.apply(d.VPSRLD, mix(mix(d.state, 16, dropoutMixA), 13, dropoutMixB), operand.U8(1))
		d.VPADDD(d.bits(uint32(d.lanes)*dropoutStride), d.state, d.state)
		// The difference is negative where an element is dropped; its sign, spread, is the mask.
		dropped := d.apply(d.VPSRAD, d.apply(d.VPSUBD, hash, d.thresholds), operand.U8(31))
		factor := d.apply(d.VANDNPS, dropped, d.scale)
		for _, v := range vectors {
			d.VMULPS(factor, v, v)
		}
	})
}
