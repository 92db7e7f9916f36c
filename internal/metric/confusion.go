package metric

// Confusion scores predicted classes, which are numbered from 0.
type Confusion struct {
	cells                    [][]float64 // [actual][predicted]; a row exists once its class has occurred
	actual, predicted, right []float64
	total, wrong             float64
}

// NewConfusion returns an empty Confusion for the given number of classes.
func NewConfusion(classes int) *Confusion {
	return &Confusion{
		cells:     make([][]float64, classes),
		actual:    make([]float64, classes),
		predicted: make([]float64, classes),
		right:     make([]float64, classes),
	}
}

// Add includes one row.
func (c *Confusion) Add(actual, predicted int, weight float64) {
	if c.cells[actual] == nil {
		c.cells[actual] = make([]float64, len(c.cells))
	}
	c.cells[actual][predicted] += weight
	c.actual[actual] += weight
	c.predicted[predicted] += weight
	c.total += weight
	if actual == predicted {
		c.right[actual] += weight
	} else {
		c.wrong += weight
	}
}

// Matrix returns a copy of the weights, indexed by actual and then by predicted class.
func (c *Confusion) Matrix() [][]float64 {
	matrix := make([][]float64, len(c.cells))
	for i, row := range c.cells {
		matrix[i] = make([]float64, len(c.cells))
		copy(matrix[i], row)
	}
	return matrix
}

// Support returns the weight of the rows that are of the class.
func (c *Confusion) Support(class int) float64 { return c.actual[class] }

// ErrorRate returns the share of rows predicted wrongly.
func (c *Confusion) ErrorRate() (float64, error) { return ratio(c.wrong, c.total, noRows) }

// Precision returns the share of the predictions of the class that are right.
func (c *Confusion) Precision(class int) (float64, error) {
	return ratio(c.right[class], c.predicted[class], neverPredicted)
}

// Recall returns the share of the rows of the class that are found.
func (c *Confusion) Recall(class int) (float64, error) {
	return ratio(c.right[class], c.actual[class], neverOccurs)
}

// F1 returns the harmonic mean of precision and recall. It is defined once the class occurs or is predicted.
func (c *Confusion) F1(class int) (float64, error) {
	return ratio(2*c.right[class], c.actual[class]+c.predicted[class], neverOccurs)
}

// MacroF1 returns the plain mean of F1 over the classes for which it is defined.
func (c *Confusion) MacroF1() (float64, error) { return c.overClasses(c.F1) }

// BalancedAccuracy returns the plain mean of recall over the classes that occur.
func (c *Confusion) BalancedAccuracy() (float64, error) { return c.overClasses(c.Recall) }

func (c *Confusion) overClasses(score func(class int) (float64, error)) (float64, error) {
	var mean Mean
	for class := range c.cells {
		if value, err := score(class); err == nil {
			mean.Add(value, 1)
		}
	}
	return mean.Value()
}
