package kernel

import (
	"fmt"
	"math"
	"slices"
	"testing"
)

func (f *fixture) product(m, depth, n int, transposeA, transposeB bool) *Product {
	operand := func(rows, columns int, transposed bool) Matrix {
		if transposed {
			return f.matrix(columns, rows)
		}
		return f.matrix(rows, columns)
	}
	p := &Product{
		C: f.matrix(m, n), A: operand(m, depth, transposeA), B: operand(depth, n, transposeB),
		TransposeA: transposeA, TransposeB: transposeB,
		Accumulate: f.IntN(2) == 0, Finish: Finish(f.IntN(4)), BFloat16: f.core.tier.HasBFloat16() && f.IntN(3) == 0,
	}
	p.With = f.strided(m, n, p.C.Stride).Data
	if f.IntN(2) == 0 {
		p.Bias = f.vector(n)
	}
	for i := 0; !p.Accumulate && i < m; i++ {
		copy(p.C.Row(i), slices.Repeat([]float32{float32(math.NaN())}, n))
	}
	return p
}

// element works out one element of a product in float64.
func (p *Product) element(i, j, depth int) float64 {
	at := func(m Matrix, i, j int, transposed bool) float64 {
		if transposed {
			i, j = j, i
		}
		bits := math.Float32bits(m.Row(i)[j])
		if p.BFloat16 {
			bits = (bits + 0x7fff + bits>>16&1) &^ 0xffff
		}
		return float64(math.Float32frombits(bits))
	}
	sum := 0.0
	if p.Accumulate {
		sum = float64(p.C.Row(i)[j])
	}
	for k := range depth {
		sum += at(p.A, i, k, p.TransposeA) * at(p.B, k, j, p.TransposeB)
	}
	if p.Bias != nil {
		sum += float64(p.Bias[j])
	}
	switch with := float64(p.With[i*p.C.Stride+j]); {
	case p.Finish == FinishReLU:
		return max(sum, 0)
	case p.Finish == FinishMul:
		return sum * with
	case p.Finish == FinishGate && with <= 0:
		return 0
	}
	return sum
}

func (f *fixture) checkProduct(p *Product, depth int) {
	before := *p
	before.C, before.A, before.B = clone(p.C), clone(p.A), clone(p.B)
	f.core.Multiply(p)
	what := fmt.Sprintf("%dx%dx%d, transposes %t %t, finish %d, bfloat16 %t",
		p.C.Rows, depth, p.C.Columns, p.TransposeA, p.TransposeB, p.Finish, p.BFloat16)
	for i := range p.C.Rows {
		for j, got := range p.C.Row(i) {
			f.near(what, got, before.element(i, j, depth), 1e-6*float64(depth))
		}
	}
	f.agree("A", p.A, before.A, 0)
	f.agree("B", p.B, before.B, 0)
	f.release()
}

func TestProductAtEveryTileShape(t *testing.T) {
	onEachTier(t, func(f *fixture) {
		for m := 1; m <= 2*tileRows+2; m++ {
			for n := 1; n <= 66; n++ {
				depth := 1 + f.IntN(35)
				f.checkProduct(f.product(m, depth, n, f.IntN(2) == 0, f.IntN(2) == 0), depth)
			}
		}
	})
}

func TestProductAcrossBlocks(t *testing.T) {
	onEachTier(t, func(f *fixture) {
		for _, size := range [][3]int{{rowBlock + 7, 9, 70}, {7, 2*depthBlock + 3, 19}, {packingRows + 1, 33, 257}} {
			for transposes := range 4 {
				f.checkProduct(f.product(size[0], size[1], size[2], transposes&1 != 0, transposes&2 != 0), size[1])
			}
		}
		for _, transposed := range []bool{false, true} {
			p := f.product(13, 20, 140, transposed, false)
			p.A = f.strided(p.A.Rows, p.A.Columns, 1024) // is packed
			f.checkProduct(p, 20)
		}
	})
}

func TestThinProducts(t *testing.T) {
	onEachTier(t, func(f *fixture) {
		for n := 60; n < 600; n += 1 + f.IntN(12) {
			f.checkProduct(f.product(1, 9, n, false, false), 9)
			p := f.product(n/4, 9, 1+n%8, true, false)
			p.Accumulate, p.Bias, p.Finish = false, nil, FinishNone
			f.checkProduct(p, 9)
		}
	})
}

func TestProductRowIsTheSameInAnyBatch(t *testing.T) {
	onEachTier(t, func(f *fixture) {
		const m, depth, n = 61, depthBlock + 50, 100
		whole := Product{C: f.matrix(m, n), A: f.matrix(m, depth), B: f.matrix(depth, n), Bias: f.vector(n)}
		for i := range m {
			f.core.Activate(whole.A.Row(i), nil, whole.A.Row(i), ReLU, Dropout{})
		}
		f.core.Multiply(&whole)
		for i := range m {
			alone := whole
			alone.C, alone.A = Dense(make([]float32, n), 1, n), clone(whole.A.RowRange(i, i+1))
			f.core.Multiply(&alone)
			f.agree("row", alone.C, whole.C.RowRange(i, i+1), 0)
		}
	})
}

func TestOversizedViewPanicsBeforeAnyKernelRuns(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("no panic")
		}
	}()
	square := Dense(make([]float32, 4), 2, 2)
	Supported()[0].NewCore().Multiply(&Product{C: Dense(make([]float32, 3), 2, 2), A: square, B: square})
}

func BenchmarkProduct(b *testing.B) {
	tier, err := Active()
	if err != nil {
		b.Fatal(err)
	}
	b.Run("peak", func(b *testing.B) {
		flops := 0
		for b.Loop() {
			flops += tier.Peak()
		}
		b.ReportMetric(float64(flops)/b.Elapsed().Seconds()/1e9, "GFLOP/s")
	})
	filled := func(rows, columns int, transposed bool) Matrix {
		if transposed {
			rows, columns = columns, rows
		}
		m := Dense(Aligned(rows*columns), rows, columns)
		for i := range m.Data {
			m.Data[i] = float32(math.Sin(float64(i)))
		}
		return m
	}
	for _, s := range [][3]int{{32, 64, 64}, {256, 128, 128}, {256, 100, 100}, {256, 257, 257}, {256, 256, 256}, {128, 784, 256}, {1024, 1024, 1024}} {
		for _, form := range []string{"NN", "NT", "TN"} {
			p := Product{TransposeA: form[0] == 'T', TransposeB: form[1] == 'T'}
			p.C, p.A, p.B = filled(s[0], s[2], false), filled(s[0], s[1], p.TransposeA), filled(s[1], s[2], p.TransposeB)
			b.Run(fmt.Sprintf("%dx%dx%d/%s", s[0], s[1], s[2], form), func(b *testing.B) {
				core := tier.NewCore()
				for b.Loop() {
					core.Multiply(&p)
				}
				b.ReportMetric(2*float64(s[0]*s[1]*s[2])*float64(b.N)/b.Elapsed().Seconds()/1e9, "GFLOP/s")
			})
		}
	}
}
