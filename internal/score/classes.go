package score

import (
	"github.com/perceptron/perceptron/internal/metric"
	"github.com/perceptron/perceptron/internal/model"
)

// classes scores a target whose answer is one label.
type classes struct {
	head                *model.Head
	positive, commonest int

	confusion     *metric.Confusion // its last class stands for all that the model does not know
	probabilities metric.Probabilities
	ranking       *metric.OneVsRest
}

func newClasses(head *model.Head, positive int) *classes {
	return &classes{
		head: head, positive: positive, commonest: likeliest(head.Constant),
		confusion: metric.NewConfusion(head.Width() + 1),
		ranking:   metric.NewOneVsRest(head.Width()),
	}
}

func (c *classes) Add(row Row) {
	actual := int(row.Actual[0])
	if actual < 0 {
		c.confusion.Add(c.head.Width(), c.head.Class(row.Answer), row.Weight)
		return
	}
	c.confusion.Add(actual, c.head.Class(row.Answer), row.Weight)
	c.ranking.Add(actual, row.Answer, row.Weight)
	if c.head.HasProbabilities() {
		c.probabilities.Add(actual, row.Answer, row.Weight)
	}
}

func (c *classes) Result() Result {
	r := Result{Baseline: c.baseline()}
	errorRate, err := c.confusion.ErrorRate()
	r.set(ErrorRate)(errorRate, err)
	r.set(Accuracy)(1-errorRate, err)
	r.set(BalancedAccuracy)(c.confusion.BalancedAccuracy())
	r.set(AUC)(c.ranking.AUC())
	if c.head.HasProbabilities() {
		r.set(LogLoss)(c.probabilities.LogLoss())
		r.set(CalibrationError)(c.probabilities.CalibrationError())
	}
	if c.head.Task == model.Binary {
		r.setDetection(c.confusion, c.positive)
	} else {
		r.set(F1)(c.confusion.MacroF1())
	}
	width := c.head.Width()
	for class, predicted := range c.confusion.Matrix()[:width] {
		label := Label{Support: c.confusion.Support(class)}
		label.setDetection(c.confusion, class)
		r.Labels, r.Confusion = append(r.Labels, label), append(r.Confusion, predicted[:width])
	}
	return r
}

// baseline scores the constant answer, for which each class's rows count as one.
func (c *classes) baseline() map[string]float64 {
	var wrong metric.Mean
	var probabilities metric.Probabilities
	for class := range c.head.Width() + 1 {
		wrong.Add(indicator(class != c.commonest), c.confusion.Support(class))
		if class < c.head.Width() {
			probabilities.Add(class, c.head.Constant, c.confusion.Support(class))
		}
	}
	var f Figures
	errorRate, err := wrong.Value()
	f.set(ErrorRate)(errorRate, err)
	f.set(Accuracy)(1-errorRate, err)
	f.set(LogLoss)(probabilities.LogLoss())
	return f.Values
}

func (f *Figures) setDetection(confusion *metric.Confusion, class int) {
	f.set(Precision)(confusion.Precision(class))
	f.set(Recall)(confusion.Recall(class))
	f.set(F1)(confusion.F1(class))
}
