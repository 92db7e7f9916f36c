package main

import (
	"math"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// Operations return a new register unless they say otherwise.

func (f *function) vector() vector {
	if f.wide() {
		return f.ZMM()
	}
	return f.YMM()
}

func (f *function) broadcast(from memory) vector {
	v := f.vector()
	f.VBROADCASTSS(from, v)
	return v
}

// bits returns a word in every lane. The register must not be written.
func (f *function) bits(bits uint32) vector {
	if !f.wide() {
		return f.broadcast(f.data(bits))
	}
	for _, constant := range f.hoisted {
		if constant.bits == bits {
			return constant.value
		}
	}
	f.hoisted = append(f.hoisted, hoistedConstant{bits, f.vector()})
	return f.bits(bits)
}

// constant returns a number in every lane. The register must not be written.
func (f *function) constant(x float32) vector { return f.bits(math.Float32bits(x)) }

func (f *function) clone(v vector) vector {
	out := f.vector()
	f.VMOVAPS(v, out)
	return out
}

func (f *function) zero() vector {
	v := f.vector()
	f.VXORPS(v, v, v)
	return v
}

func (f *function) apply(instruction func(...operand.Op), a, b operand.Op) vector {
	out := f.vector()
	instruction(b, a, out)
	return out
}

func (f *function) add(a, b vector) vector { return f.apply(f.VADDPS, a, b) }
func (f *function) sub(a, b vector) vector { return f.apply(f.VSUBPS, a, b) }
func (f *function) mul(a, b vector) vector { return f.apply(f.VMULPS, a, b) }
func (f *function) div(a, b vector) vector { return f.apply(f.VDIVPS, a, b) }

// atLeast and atMost let a NaN in x through, so that divergence is seen.
func (f *function) atLeast(x, bound vector) vector { return f.apply(f.VMAXPS, bound, x) }
func (f *function) atMost(x, bound vector) vector  { return f.apply(f.VMINPS, bound, x) }

// addProduct adds a·b to sum, in place.
func (f *function) addProduct(sum, a, b vector) vector {
	f.VFMADD231PS(a, b, sum)
	return sum
}

// subProduct takes a·b from sum, in place.
func (f *function) subProduct(sum, a, b vector) vector {
	f.VFNMADD231PS(a, b, sum)
	return sum
}

// mulAdd sets x to x·a + b, in place.
func (f *function) mulAdd(x, a, b vector) vector {
	f.VFMADD213PS(b, a, x)
	return x
}

// polynomial takes the coefficients from the constant term up.
func (f *function) polynomial(x vector, coefficients ...float32) vector {
	sum := f.clone(f.constant(coefficients[len(coefficients)-1]))
	for i := len(coefficients) - 2; i >= 0; i-- {
		f.mulAdd(sum, x, f.constant(coefficients[i]))
	}
	return sum
}

// fraction returns x less the nearest whole number.
func (f *function) fraction(x vector) vector {
	const toNearest = operand.U8(8) // and raise no exception
	out := f.vector()
	if f.wide() {
		f.VREDUCEPS(toNearest, x, out)
		return out
	}
	f.VROUNDPS(toNearest, x, out)
	return f.sub(x, out)
}

// exp2 returns 2^t to a part in ten million, with t held where the result is a normal number.
func (f *function) exp2(t vector) vector {
	// Adding this leaves the nearest whole number, with an exponent's bias, in the lowest bits.
	const shifter = 3<<22 + 127
	t = f.atMost(f.atLeast(t, f.constant(-125)), f.constant(125))
	power := f.polynomial(f.fraction(t), 1, 0.693146978, 0.24022242, 0.055507338, 0.00967151833, 0.00132647234)
	return f.mul(power, f.apply(f.VPSLLD, f.add(t, f.constant(shifter)), operand.U8(23)))
}

// keepWhereLess sets x to zero, in place, except where a < b. It overwrites b.
func (f *function) keepWhereLess(x, a, b vector) vector {
	const lessThan = operand.U8(0x11)
	if f.wide() {
		keep := f.K()
		f.VCMPPS(lessThan, b, a, keep)
		f.VMOVAPS_Z(x, keep, x)
		return x
	}
	f.VCMPPS(lessThan, b, a, b)
	f.VANDPS(b, x, x)
	return x
}

// fold combines all of x's lanes, and leaves the result in each.
func (f *function) fold(x vector, combine func(a, b vector) vector) vector {
	swapped := func(emit func(out vector)) {
		out := f.vector()
		emit(out)
		x = combine(x, out)
	}
	if f.wide() {
		swapped(func(out vector) { f.VSHUFF32X4(operand.U8(0x4e), x, x, out) })
		swapped(func(out vector) { f.VSHUFF32X4(operand.U8(0xb1), x, x, out) })
	} else {
		swapped(func(out vector) { f.VPERM2F128(operand.U8(1), x, x, out) })
	}
	swapped(func(out vector) { f.VPERMILPS(operand.U8(0x4e), x, out) })
	swapped(func(out vector) { f.VPERMILPS(operand.U8(0xb1), x, out) })
	return x
}

func (f *function) storeFirstLane(to memory, v vector) { f.VMOVSS(v.(reg.Vec).AsX(), to) }
