package metric

import "math"

// Residuals scores predicted numbers. The zero value is ready to use.
type Residuals struct {
	absolute  Mean
	errors    norm
	mean      float64 // of the actual values
	deviation norm    // of the actual values from their mean
}

// Add includes one row.
func (r *Residuals) Add(actual, predicted, weight float64) {
	if weight == 0 {
		return
	}
	before := r.absolute.weight
	r.absolute.Add(math.Abs(actual-predicted), weight)
	r.errors.add(actual-predicted, weight)

	// West's update, which loses nothing to a large offset.
	share := weight / r.absolute.weight
	delta := actual - r.mean
	r.mean += delta * share
	r.deviation.add(delta, before*share)
}

// MAE returns the mean absolute error.
func (r *Residuals) MAE() (float64, error) { return r.absolute.Value() }

// RMSE returns the root of the mean squared error.
func (r *Residuals) RMSE() (float64, error) {
	meanSquare, err := ratio(r.errors.squares, r.absolute.weight, noRows)
	return r.errors.scale * math.Sqrt(meanSquare), err
}

// R2 returns the share of the actual values' variance that the predictions explain.
func (r *Residuals) R2() (float64, error) {
	switch {
	case r.absolute.weight == 0:
		return 0, noRows
	case r.deviation.scale == 0:
		return 0, constantTarget
	}
	scale := r.errors.scale / r.deviation.scale
	return max(1-scale*scale*r.errors.squares/r.deviation.squares, -math.MaxFloat64), nil
}

// norm is a weighted sum of squares, kept as scale² x squares so that values such as 1e300 do not overflow.
type norm struct{ scale, squares float64 }

func (n *norm) add(x, weight float64) {
	x = math.Abs(x)
	switch {
	case x == 0 || weight == 0:
	case x > n.scale:
		shrink := n.scale / x
		n.scale, n.squares = x, n.squares*shrink*shrink+weight
	default:
		x /= n.scale
		n.squares += weight * x * x
	}
}
