package main

import (
	"math"
)

// gridRow points at the current row of each matrix in a kernel.grid.
type gridRow struct{ dst, a, b, columns, aStride register }

func (f *function) eachRow(body func(gridRow)) {
	g := f.arguments()
	dstStride, aStride, bStride := f.bytes(g.Field("dstStride"), f.GP64()), f.bytes(g.Field("aStride"), f.GP64()), f.bytes(g.Field("bStride"), f.GP64())
	row := gridRow{f.pointer(g.Field("dst")), f.pointer(g.Field("a")), f.pointer(g.Field("b")), f.integer(g.Field("columns")), aStride}
	f.repeat(f.integer(g.Field("rows")), 1, func() {
		body(row)
		f.ADDQ(dstStride, row.dst)
		f.ADDQ(aStride, row.a)
		f.ADDQ(bStride, row.b)
	})
}

func (f *file) elementwise() {
	combining := func(name string, combine func(f *function, a vector, b memory) vector) {
		f.define(name+f.suffix, func(f *function) {
			f.eachRow(func(g gridRow) {
				f.eachVector(g.columns, func(at func(register) memory) {
					f.store(at(g.dst), combine(f, f.load(at(g.a)), at(g.b)))
				})
			})
		})
	}
	// A copy packs strips of large matrices, where the processor does not foresee the next row.
	f.define("copy"+f.suffix, func(f *function) {
		f.eachRow(func(g gridRow) {
			later := f.GP64()
			f.LEAQ(memory{Base: g.a, Index: g.aStride, Scale: 8}, later)
			f.eachVector(g.columns, func(at func(register) memory) {
				f.PREFETCHT0(at(later))
				f.store(at(g.dst), f.load(at(g.a)))
			})
		})
	})
	combining("add", func(f *function, a vector, b memory) vector { return f.add(a, f.load(b)) })
	combining("mul", func(f *function, a vector, b memory) vector { return f.mul(a, f.load(b)) })
	combining("gate", func(f *function, a vector, b memory) vector { return f.keepWhereLess(a, f.constant(0), f.load(b)) })

	f.define("addScaled"+f.suffix, func(f *function) {
		dst, x, factor := f.pointer(f.Param("dst")), f.pointer(f.Param("x")), f.broadcast(address(f.Param("factor")))
		f.eachVector(f.integer(f.Param("dst").Len()), func(at func(register) memory) {
			f.store(at(dst), f.addProduct(f.load(at(dst)), factor, f.load(at(x))))
		})
	})
}

func (f *file) softmax() {
	f.define("softmax"+f.suffix, func(f *function) {
		f.eachRow(func(g gridRow) {
			logits := func(at memory) vector { return f.loadOr(at, float32(math.Inf(-1))) }
			largest := f.clone(f.constant(-math.MaxFloat32))
			f.eachVector(g.columns, func(at func(register) memory) { f.VMAXPS(logits(at(g.a)), largest, largest) })
			largest = f.fold(largest, f.atLeast)

			// Computed twice: in a short row, loading what a masked store has just written stalls.
			exp := func(at memory) vector { return f.exp2(f.mul(f.sub(logits(at), largest), f.constant(math.Log2E))) }
			sum := f.zero()
			f.eachVector(g.columns, func(at func(register) memory) { f.VADDPS(exp(at(g.a)), sum, sum) })
			sum = f.fold(sum, f.add)
			f.eachVector(g.columns, func(at func(register) memory) { f.store(at(g.dst), f.div(exp(at(g.a)), sum)) })
			f.storeFirstLane(memory{Base: g.b}, largest)
			f.storeFirstLane(memory{Base: g.b, Disp: 4}, sum)
		})
	})
}
