package graph

// Method is the name of a rule that turns gradients into changes of the weights.
type Method string

// The methods. Under SGD the change is momentum × the last change − rate × gradient. AdamW shrinks
// the weights by rate × decay at each step; the first three add decay × weight to the gradient.
//
// Shampoo is AdamW, but for the matrices that are marked Whiten. Those follow their momentum, whitened on
// its shorter side (Gupta, Koren and Singer 2018), so that faint directions move as fast as strong ones.
const (
	SGD      Method = "sgd"
	Nesterov Method = "nesterov"
	Adam     Method = "adam"
	AdamW    Method = "adamw"
	Shampoo  Method = "shampoo"
)

// Methods lists the methods.
var Methods = []Method{SGD, Nesterov, Adam, AdamW, Shampoo}

// Optimizer describes the update phase of a training step. The rate and the momentum (Adam's β₁)
// are given at each step. Weights that only a sparse product reads are updated lazily: a step
// changes just the rows that its batch used.
type Optimizer struct {
	Method Method
	// Memory is Adam's β₂.
	Memory float64
	// Averaging, unless 0, keeps a moving average of the weights that decays by this factor.
	Averaging float64
	// Tuning holds what differs between parameters, by name.
	Tuning map[string]Tuning
}

// Tuning adapts an optimiser to one parameter.
type Tuning struct {
	// Boost multiplies the rate; 0 stands for 1.
	Boost float64
	Decay float64
	// Whiten marks the matrix of a hidden layer.
	Whiten bool
}
