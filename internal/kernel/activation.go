package kernel

import "math"

// Function is an activation function.
type Function int

// The activation functions.
const (
	ReLU Function = iota
	Sigmoid
	Tanh
	SiLU
	GELU
	functionCount
)

type activation struct {
	y, slope, x []float32
	dropout     Dropout
}

// Activate sets y to f(x) and, unless it is nil, slope to f'(x), both times the dropout's factors.
func (c *Core) Activate(y, slope, x []float32, f Function, dropout Dropout) {
	mustFit(len(y) == len(x) && (slope == nil || len(slope) == len(x)))
	raceWrite(y)
	raceWrite(slope)
	raceRead(x)
	a := &c.activation
	for i := 0; i < len(x); i += elementsPerCall {
		a.y, a.slope, a.x, a.dropout = y[i:], nil, x[i:min(i+elementsPerCall, len(x))], dropout.From(i)
		if slope != nil {
			a.slope = slope[i:]
		}
		c.tier.activate[f](a)
	}
}

func activateGo(at func(x float32) (y, slope float32)) func(*activation) {
	return func(a *activation) {
		for i, x := range a.x {
			y, slope := at(x)
			factor := a.dropout.Factor(i)
			a.y[i] = y * factor
			if a.slope != nil {
				a.slope[i] = slope * factor
			}
		}
	}
}

func reluAt(x float32) (y, slope float32) {
	if x > 0 {
		slope = 1
	}
	return max(x, 0), slope
}

func sigmoidAt(x float32) (y, slope float32) {
	y = 1 / (1 + exp2(-math.Log2E*x))
	return y, y - y*y
}

func tanhAt(x float32) (y, slope float32) {
	y = 2/(1+exp2(-2*math.Log2E*x)) - 1
	return y, 1 - y*y
}

func siluAt(x float32) (y, slope float32) {
	s, _ := sigmoidAt(x)
	y = x * s
	return y, s + y*(1-s)
}

func geluAt(x float32) (y, slope float32) {
	below := float32(math.Erfc(float64(-x)/math.Sqrt2) / 2)
	return x * below, below + x*exp2(-math.Log2E/2*x*x)/(math.Sqrt2*math.SqrtPi)
}

// exp2 returns 2^t to a part in ten million, with t held where the result is a normal number.
func exp2(t float32) float32 {
	t = min(max(t, -125), 125)
	whole := int32(t+127.5) - 127
	f := t - float32(whole)
	power := 1 + f*(0.693146978+f*(0.24022242+f*(0.055507338+f*(0.00967151833+f*0.00132647234))))
	return power * math.Float32frombits(uint32(whole+127)<<23)
}
