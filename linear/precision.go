package linear

import (
	"math"
	"math/big"
)

// exactBits holds any sum of products of float64 values without rounding. A big.Float uses only the words it needs.
const exactBits = 4400

func exact(v float64) *big.Float { return new(big.Float).SetPrec(exactBits).SetFloat64(v) }

// A number is an immutable value with more precision than float64.
type number[T any] interface {
	of(v float64) T // at the receiver's precision
	bits() int
	add(T) T
	mul(T) T
	div(T) T
	addProduct(a, b T) T
	neg() T
	positive() bool
	float() float64
	big() *big.Float
}

func less[T number[T]](a, b T) bool { return b.add(a.neg()).positive() }

// A pair is the sum of two float64 values, the second below the last digit of the first: about 104 bits, and fast.
type pair struct{ hi, lo float64 }

func (pair) of(v float64) pair { return pair{hi: v} }
func (pair) bits() int         { return 104 }
func (a pair) neg() pair       { return pair{-a.hi, -a.lo} }
func (a pair) positive() bool  { return a.hi > 0 }
func (a pair) float() float64  { return a.hi }

func (a pair) big() *big.Float {
	if !finite(a.hi) || !finite(a.lo) {
		return exact(0) // whatever is built on it then fails its check
	}
	sum := exact(a.hi)
	return sum.Add(sum, exact(a.lo))
}

func (a pair) add(b pair) pair {
	sum := a.hi + b.hi
	part := sum - a.hi
	return renormalise(sum, (a.hi-(sum-part))+(b.hi-part)+(a.lo+b.lo))
}

func (a pair) mul(b pair) pair {
	product := float64(a.hi * b.hi)
	return renormalise(product, math.FMA(a.hi, b.hi, -product)+(float64(a.hi*b.lo)+float64(a.lo*b.hi)))
}

func (a pair) addProduct(b, c pair) pair { return a.add(b.mul(c)) }

func (a pair) div(b pair) pair {
	quotient := a.hi / b.hi
	return renormalise(quotient, a.addProduct(b, pair{hi: -quotient}).hi/b.hi)
}

func renormalise(hi, lo float64) pair {
	sum := hi + lo
	return pair{sum, lo - (sum - hi)}
}

// A long has as many bits as it was made with, and no practical limit on its exponent.
type long struct{ v *big.Float }

func newLong(bits uint) long { return long{new(big.Float).SetPrec(bits)} }

func (a long) of(v float64) long { return long{newLong(a.v.Prec()).v.SetFloat64(v)} }
func (a long) bits() int         { return int(a.v.Prec()) }
func (a long) add(b long) long   { return long{new(big.Float).Add(a.v, b.v)} }
func (a long) mul(b long) long   { return long{new(big.Float).Mul(a.v, b.v)} }
func (a long) neg() long         { return long{new(big.Float).Neg(a.v)} }
func (a long) positive() bool    { return a.v.Sign() > 0 }
func (a long) big() *big.Float   { return new(big.Float).SetPrec(exactBits).Set(a.v) }

func (a long) div(b long) long {
	if b.v.Sign() == 0 {
		return b // big.Float would panic later; the search sees that it has stalled
	}
	return long{new(big.Float).Quo(a.v, b.v)}
}

func (a long) addProduct(b, c long) long {
	var product big.Float
	return long{new(big.Float).Add(a.v, product.Mul(b.v, c.v))}
}

func (a long) float() float64 { return rounded(a.v) }

func rounded(v *big.Float) float64 {
	f, _ := v.Float64()
	return f
}
