package main

// normEpsilon is kernel.NormEpsilon.
const normEpsilon = 1e-5

// In these kernels the grid's factor is 1 / columns.

// centred returns a function that loads a row's vectors less the row's mean.
func (f *function) centred(row, columns register, factor vector) func(at func(register) memory) vector {
	mean := f.mul(f.total(columns, func(sum vector, at func(register) memory) { f.VADDPS(f.load(at(row)), sum, sum) }), factor)
	return func(at func(register) memory) vector { return f.withinMask(f.sub(f.load(at(row)), mean)) }
}

// inverseDeviation overwrites the sum of squares.
func (f *function) inverseDeviation(squares, factor vector) vector {
	f.VSQRTPS(f.mulAdd(squares, factor, f.constant(normEpsilon)), squares)
	return f.div(f.constant(1), squares)
}

// standardized returns a function that loads a row's vectors with mean 0 and deviation 1.
func (f *function) standardized(row, columns register, factor vector) func(at func(register) memory) vector {
	centred := f.centred(row, columns, factor)
	inverse := f.inverseDeviation(f.total(columns, func(sum vector, at func(register) memory) {
		x := centred(at)
		f.addProduct(sum, x, x)
	}), factor)
	return func(at func(register) memory) vector { return f.mul(centred(at), inverse) }
}

func (f *file) normalize() {
	f.define("normalize"+f.suffix, func(f *function) {
		factor, gain, bias := f.factor(), f.pointer(f.arguments().Field("gain")), f.pointer(f.arguments().Field("bias"))
		f.eachRow(func(g gridRow) {
			x := f.standardized(g.a, g.columns, factor)
			f.eachVector(g.columns, func(at func(register) memory) {
				f.store(at(g.dst), f.mulAdd(x(at), f.load(at(gain)), f.load(at(bias))))
			})
		})
	})
}

func (f *file) normGradient() {
	f.define("normGradient"+f.suffix, func(f *function) {
		factor, gain := f.factor(), f.pointer(f.arguments().Field("gain"))
		f.eachRow(func(g gridRow) {
			centred := f.centred(g.b, g.columns, factor)
			upstream := func(at func(register) memory) vector { return f.mul(f.load(at(g.a)), f.load(at(gain))) }
			squares, shift, stretch := f.zero(), f.zero(), f.zero()
			f.eachVector(g.columns, func(at func(register) memory) {
				x, up := centred(at), upstream(at)
				f.addProduct(squares, x, x)
				f.VADDPS(up, shift, shift)
				f.addProduct(stretch, up, x)
			})
			inverse := f.inverseDeviation(f.fold(squares, f.add), factor)
			shift = f.mul(f.fold(shift, f.add), factor)
			stretch = f.mul(f.mul(f.fold(stretch, f.add), factor), f.mul(inverse, inverse))
			f.eachVector(g.columns, func(at func(register) memory) {
				f.store(at(g.dst), f.mul(f.subProduct(f.sub(upstream(at), shift), stretch, centred(at)), inverse))
			})
		})
	})
}

func (f *file) gainGradient() {
	f.define("gainGradient"+f.suffix, func(f *function) {
		factor := f.factor()
		f.eachRow(func(g gridRow) {
			x := f.standardized(g.b, g.columns, factor)
			f.eachVector(g.columns, func(at func(register) memory) {
				f.store(at(g.dst), f.addProduct(f.load(at(g.dst)), f.load(at(g.a)), x(at)))
			})
		})
	})
}
