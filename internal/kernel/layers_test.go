package kernel

import (
	"maps"
	"math"
	"slices"
	"testing"
)

func TestRowKernelsOfLayersMatchTheirTwins(t *testing.T) {
	twin := portable.NewCore()
	kernels := map[string]func(c *Core, dst, a, b Matrix, gain, bias []float32){
		"scale":            func(c *Core, dst, a, _ Matrix, _, _ []float32) { c.Scale(dst, a, -0.3) },
		"squares":          func(c *Core, dst, a, _ Matrix, _, _ []float32) { c.Squares(dst.Row(0)[:1], a.RowRange(1, 2)) },
		"drop":             func(c *Core, dst, a, _ Matrix, _, _ []float32) { c.Drop(dst.Row(0), a.Row(0), NewDropout(0.4, 1, 2)) },
		"softmax gradient": func(c *Core, dst, a, b Matrix, _, _ []float32) { c.SoftmaxGradient(dst, a, b, 0.5) },
		"normalize":        func(c *Core, dst, a, _ Matrix, gain, bias []float32) { c.Normalize(dst, a, gain, bias) },
		"norm gradient":    func(c *Core, dst, a, b Matrix, gain, _ []float32) { c.NormGradient(dst, a, b, gain) },
		"gain gradient":    func(c *Core, dst, a, b Matrix, _, _ []float32) { c.AddGainGradient(dst.Row(0), a, b) },
	}
	onEachTier(t, func(f *fixture) {
		for _, name := range slices.Sorted(maps.Keys(kernels)) {
			for n := range tails {
				dst, a, b, gain, bias := f.matrix(3, n), f.matrix(3, n), f.matrix(3, n), f.vector(n), f.vector(n)
				want := clone(dst)
				kernels[name](twin, want, a, b, gain, bias)
				kernels[name](f.core, dst, a, b, gain, bias)
				f.agree(name, dst, want, 5e-5)
				f.release()
			}
		}
	})
}

func TestPoolingMatchesItsTwin(t *testing.T) {
	twin := portable.NewCore()
	onEachTier(t, func(f *fixture) {
		for channels := range tails {
			w := Window{Height: 3 + f.IntN(4), Width: 3 + f.IntN(4), Channels: channels, Size: 1 + f.IntN(3)}
			w.Stride = w.Size
			down, across := w.Places()
			image, pooled, choices := f.vector(w.Height*w.Width*channels), f.vector(down*across*channels), f.vector(down*across*channels)
			for i, x := range image {
				image[i] = float32(math.Round(float64(x))) // makes ties
			}
			wantImage, wantPooled, wantChoices := slices.Clone(image), slices.Clone(pooled), slices.Clone(choices)
			twin.MaxPool(wantPooled, wantChoices, image, w)
			f.core.MaxPool(pooled, choices, image, w)
			f.agree("pooled", row(pooled), row(wantPooled), 0)
			f.agree("choices", row(choices), row(wantChoices), 0)
			twin.Unpool(wantImage, pooled, choices, w)
			f.core.Unpool(image, pooled, choices, w)
			f.agree("unpooled", row(image), row(wantImage), 0)
			f.release()
		}
	})
}

func TestPoolingPassesNaNOn(t *testing.T) {
	onEachTier(t, func(f *fixture) {
		for at := range 4 {
			image, pooled := []float32{1, -2, 3, 0}, []float32{0}
			image[at] = float32(math.NaN())
			if f.core.MaxPool(pooled, nil, image, Window{Height: 2, Width: 2, Channels: 1, Size: 2, Stride: 2}); !math.IsNaN(float64(pooled[0])) {
				f.Errorf("%v became %g", image, pooled[0])
			}
		}
	})
}

func TestConvolutionAgreesWithPlainSums(t *testing.T) {
	onEachTier(t, func(f *fixture) {
		for _, filters := range []int{1, 3, 8, 16, 17, 32, 47, 64, 70, 128} {
			w := Window{Height: 4 + f.IntN(12), Width: 4 + f.IntN(12), Channels: []int{1, 3, 18}[f.IntN(3)], Size: 1 + f.IntN(3), Stride: 1 + f.IntN(3)/2}
			w.Padding = f.IntN(w.Size)
			down, across := w.Places()
			size := w.Height * w.Width * w.Channels
			image, weights, bias, upstream := f.vector(size), f.matrix(w.Patch(), filters), f.vector(filters), f.strided(down*across, filters, filters)
			out, imageGradient, filterGradient := f.matrix(down*across, filters), f.vector(size), f.matrix(w.Patch(), filters)
			wantOut, wantImage, wantFilter := clone(out), make([]float32, size), clone(filterGradient)
			for place := range down * across {
				copy(wantOut.Row(place), bias)
				for k := range w.Patch() {
					y, x := place/across*w.Stride+k/w.Channels/w.Size-w.Padding, place%across*w.Stride+k/w.Channels%w.Size-w.Padding
					if at := (y*w.Width+x)*w.Channels + k%w.Channels; y >= 0 && y < w.Height && x >= 0 && x < w.Width {
						addScaledGo(wantOut.Row(place), weights.Row(k), image[at])
						addScaledGo(wantFilter.Row(k), upstream.Row(place), image[at])
						wantImage[at] += dot(upstream.Row(place), weights.Row(k))
					}
				}
			}
			f.core.Convolve(Product{C: out, B: weights, Bias: bias}, image, w)
			f.core.ImageGradients(imageGradient, weights, w, func(int) Matrix { return upstream })
			f.core.AddFilterGradient(filterGradient, upstream, image, w)
			f.agree("result", out, wantOut, 1e-4)
			f.agree("image's gradient", row(imageGradient), row(wantImage), 1e-4)
			f.agree("filters' gradient", filterGradient, wantFilter, 1e-4)
			f.release()
		}
	})
}

// attendPlainly returns the sum of attention's result times upstream, in float64.
func attendPlainly(out Matrix, h Head, upstream Matrix, causal bool) (total float64) {
	for i := range out.Rows {
		sums, sum := make([]float64, out.Columns), 0.0
		for j := 0; j < out.Rows && (!causal || j <= i); j++ {
			score := 0.0
			for k, query := range h.Queries.Row(i) {
				score += float64(query) * float64(h.Keys.Row(j)[k])
			}
			share := math.Exp(score / math.Sqrt(float64(out.Columns)))
			sum += share
			for k, value := range h.Values.Row(j) {
				sums[k] += share * float64(value)
			}
		}
		for k, x := range sums {
			out.Row(i)[k], total = float32(x/sum), total+x/sum*float64(upstream.Row(i)[k])
		}
	}
	return total
}

func TestAttentionAgreesWithPlainSumsAndDifferences(t *testing.T) {
	onEachTier(t, func(f *fixture) {
		for i, length := range []int{1, 1, 7, 7, 33, 33, 70, 70, 64, 32} {
			width, causal := 1+f.IntN(34), i%2 == 0
			matrix := func() Matrix { return f.matrix(length, width) }
			h, gradient, out, upstream := Head{matrix(), matrix(), matrix()}, Head{matrix(), matrix(), matrix()}, matrix(), matrix()
			want := clone(out)
			attendPlainly(want, h, upstream, causal)
			f.core.Attend(out, h, causal)
			f.agree("result", out, want, 1e-5)
			f.core.AttendGradient(gradient, h, upstream, causal)
			for _, pair := range [][2]Matrix{{h.Queries, gradient.Queries}, {h.Keys, gradient.Keys}, {h.Values, gradient.Values}} {
				for _, position := range []int{0, length / 2, length - 1} {
					const step = 1.0 / 256
					k := f.IntN(width)
					x := &pair[0].Row(position)[k]
					at := func(offset float32) float64 {
						defer func(old float32) { *x = old }(*x)
						*x += offset
						return attendPlainly(want, h, upstream, causal)
					}
					f.near("gradient", pair[1].Row(position)[k], (at(step)-at(-step))/(2*step), 2e-4)
				}
			}
			f.release()
		}
	})
}
