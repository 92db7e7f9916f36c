package calibrate

import "math"

const expSteps = 256

// powersOfTwo holds the bits of 2^(i/expSteps).
var powersOfTwo = func() (bits [expSteps]uint64) {
	for i := range bits {
		bits[i] = math.Float64bits(math.Exp2(float64(i) / expSteps))
	}
	return bits
}()

// Exp is math.Exp to 12 digits, in a fraction of its time, which shows in the answer for a single row.
func Exp(x float64) float64 {
	if !(x*x < 700*700) {
		return math.Exp(x)
	}
	const rounder = 0x1.8p52 // adding it leaves the nearest whole number in the low bits
	rounded := x*(expSteps/math.Ln2) + rounder
	steps, rest := int64(int32(math.Float64bits(rounded))), x-(rounded-rounder)*(math.Ln2/expSteps)
	power := math.Float64frombits(powersOfTwo[steps&(expSteps-1)] + uint64(steps>>8)<<52)
	return power * (1 + rest + rest*rest*(0.5+rest*(1.0/6)))
}
