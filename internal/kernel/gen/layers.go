package main

import "math"

// leastExponent is that of package kernel.
const leastExponent = -100

// layers emits the kernels of kernel.layerKernels.
func (f *file) layers() {
	f.scale()
	f.squares()
	f.maskedSoftmax()
	f.softmaxGradient()
	f.normalize()
	f.normGradient()
	f.gainGradient()
	f.pool()
	f.unpool()
	f.tiles("segments"+f.suffix, tile{segmented: true})
	f.activation("drop", func(f *function, x vector) (y, slope vector) { return x, f.clone(f.constant(1)) })
}

// factor returns the factor of a kernel.grid in every lane.
func (f *function) factor() vector { return f.coefficient(f.arguments(), "factor") }

// withinMask sets the lanes outside the mask to zero, in place.
func (f *function) withinMask(v vector) vector {
	switch {
	case !f.partial:
	case f.wide():
		f.VMOVAPS_Z(v, f.mask, v)
	default:
		f.VANDPS(f.mask, v, v)
	}
	return v
}

// total returns, in every lane, the sum that add builds up over a run of n elements.
func (f *function) total(n register, add func(sum vector, at func(register) memory)) vector {
	sum := f.zero()
	f.eachVector(n, func(at func(register) memory) { add(sum, at) })
	return f.fold(sum, f.add)
}

func (f *file) scale() {
	f.define("scale"+f.suffix, func(f *function) {
		factor := f.factor()
		f.eachRow(func(g gridRow) {
			f.eachVector(g.columns, func(at func(register) memory) { f.store(at(g.dst), f.mul(f.load(at(g.a)), factor)) })
		})
	})
}

func (f *file) squares() {
	f.define("squares"+f.suffix, func(f *function) {
		f.eachRow(func(g gridRow) {
			f.storeFirstLane(memory{Base: g.dst}, f.total(g.columns, func(sum vector, at func(register) memory) {
				x := f.load(at(g.a))
				f.addProduct(sum, x, x)
			}))
		})
	})
}

func (f *file) maskedSoftmax() {
	f.define("maskedSoftmax"+f.suffix, func(f *function) {
		factor := f.factor()
		f.eachRow(func(g gridRow) {
			score := func(at func(register) memory) vector {
				return f.addProduct(f.loadOr(at(g.b), float32(math.Inf(-1))), f.load(at(g.a)), factor)
			}
			largest := f.clone(f.constant(-math.MaxFloat32))
			f.eachVector(g.columns, func(at func(register) memory) { f.VMAXPS(score(at), largest, largest) })
			largest = f.fold(largest, f.atLeast)
			sum := f.total(g.columns, func(sum vector, at func(register) memory) {
				exponent := f.sub(score(at), largest)
				power := f.exp2(exponent)
				// A product, so that a NaN is not lost.
				share := f.mul(power, f.keepWhereLess(f.clone(f.constant(1)), f.constant(leastExponent), exponent))
				f.store(at(g.dst), share)
				f.VADDPS(share, sum, sum)
			})
			inverse := f.div(f.constant(1), sum)
			f.eachVector(g.columns, func(at func(register) memory) { f.store(at(g.dst), f.mul(f.load(at(g.dst)), inverse)) })
		})
	})
}

func (f *file) softmaxGradient() {
	f.define("softmaxGradient"+f.suffix, func(f *function) {
		factor := f.factor()
		f.eachRow(func(g gridRow) {
			mean := f.total(g.columns, func(sum vector, at func(register) memory) { f.addProduct(sum, f.load(at(g.a)), f.load(at(g.b))) })
			f.eachVector(g.columns, func(at func(register) memory) {
				f.store(at(g.dst), f.mul(f.mul(f.load(at(g.b)), factor), f.sub(f.load(at(g.a)), mean)))
			})
		})
	})
}
