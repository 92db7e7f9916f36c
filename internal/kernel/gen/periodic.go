package main

import (
	"math"

	"github.com/mmcloughlin/avo/gotypes"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The layout of kernel.WaveSize: a frequency, a phase, and the shares.
const (
	embeddingWidth = 3
	waveSize       = 2 + embeddingWidth
)

func (f *file) periodic() {
	f.define("periodic"+f.suffix, func(f *function) {
		r := f.arguments()
		f.eachNumber(r, func(z vector, value func(e int) memory) {
			sums := f.zeros(embeddingWidth)
			f.eachWave(r, func(wave register) {
				cos := f.cos(f.turns(wave, f.phase(wave), z))
				for e, sum := range sums {
					f.addProduct(sum, f.waveWeight(wave, 2+e), cos)
				}
			})
			for e, sum := range sums {
				f.store(value(e), sum)
			}
		})
	})
}

func (f *file) waveGradient() {
	f.define("waveGradient"+f.suffix, func(f *function) {
		r := f.arguments()
		gradient := f.pointer(r.Field("gradient"))
		f.eachWave(r, func(wave register) {
			sums, phase := f.zeros(waveSize), f.phase(wave)
			f.eachNumber(r, func(z vector, upstream func(e int) memory) {
				turns := f.turns(wave, phase, z)
				cos, pull := f.cos(turns), f.zero()
				for e := range embeddingWidth {
					up := f.load(upstream(e))
					f.addProduct(sums[2+e], up, cos)
					f.addProduct(pull, up, f.waveWeight(wave, 2+e))
				}
				sin := f.sin(turns)
				f.subProduct(sums[0], f.mul(pull, z), sin)
				f.subProduct(sums[1], pull, sin)
			})
			sums[0] = f.mul(sums[0], f.constant(2*math.Pi))
			for i, sum := range sums {
				total, at := f.fold(sum, f.add).(reg.Vec).AsX(), memory{Base: gradient, Disp: 4 * i}
				f.VADDSS(at, total, total)
				f.VMOVSS(total, at)
			}
			f.ADDQ(operand.U8(4*waveSize), gradient)
		})
	})
}

func (f *function) zeros(n int) []vector {
	vectors := make([]vector, n)
	for i := range vectors {
		vectors[i] = f.zero()
	}
	return vectors
}

// eachNumber visits a kernel.waveRun's numbers, with the places of the values that go with them.
func (f *function) eachNumber(r gotypes.Component, body func(z vector, value func(e int) memory)) {
	numbers, values, stride := f.pointer(r.Field("z")), f.pointer(r.Field("values")), f.bytes(r.Field("stride"), f.GP64())
	f.repeat(f.integer(r.Field("z").Len()), f.lanes, func() {
		body(f.load(memory{Base: numbers}), func(e int) memory {
			if e == 0 {
				return memory{Base: values}
			}
			return memory{Base: values, Index: stride, Scale: uint8(e)}
		})
		f.ADDQ(operand.U8(f.vectorBytes()), numbers)
		f.ADDQ(operand.U8(f.vectorBytes()), values)
	})
}

func (f *function) eachWave(r gotypes.Component, body func(wave register)) {
	wave := f.pointer(r.Field("waves"))
	f.repeat(f.integer(r.Field("waves").Len()), waveSize, func() {
		body(wave)
		f.ADDQ(operand.U8(4*waveSize), wave)
	})
}

func (f *function) waveWeight(wave register, i int) vector {
	return f.broadcast(memory{Base: wave, Disp: 4 * i})
}

// phase returns the wave's phase in turns.
func (f *function) phase(wave register) vector {
	return f.mul(f.waveWeight(wave, 1), f.constant(1/(2*math.Pi)))
}

// turns returns the wave's angle at z in turns, between -1/2 and 1/2.
func (f *function) turns(wave register, phase, z vector) vector {
	return f.fraction(f.mulAdd(f.waveWeight(wave, 0), z, phase))
}

// cos and sin are minimax polynomials for half a turn either way, good to 1e-7.
func (f *function) cos(turns vector) vector {
	return f.polynomial(f.mul(turns, turns), 1, -19.7392045, 64.939119, -85.450165, 60.1678267, -25.9682934, 6.52958122)
}

func (f *function) sin(turns vector) vector {
	return f.mul(turns, f.polynomial(f.mul(turns, turns), 6.28318282, -41.3414214, 81.596183, -76.580091, 41.205352, -12.2711931))
}
