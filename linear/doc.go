// Package linear is the perceptron family on plain slices, in float64.
//
// A [Learner] follows a [Rule], one row at a time ([Learner.Update]) or for epochs over a slice or a stream
// ([Learner.Fit], [Learner.FitStream]). It hands out immutable [Model] values, which predict from any goroutine, can be
// stored ([Model.State], [Restore]) and can carry on learning ([Model.Learner]). [Separate] decides whether any
// hyperplane parts two classes, and proves its answer. A [Circuit] computes logic with McCulloch-Pitts units.
//
// With the zero [Config] the rule is Rosenblatt's, as textbooks print it. Class 0 is d = −1 and class 1 is d = +1. From
// w = 0 and b = 0, for each row:
//
//	y = sign(w·x + b), with sign(0) = +1
//	w += η(d − y)x
//	b += η(d − y)
//
// With more than two classes each has its own w and b, and the highest score wins (of equal scores, the first). A mistake
// adds ηx to the right class's weights and takes it from its strongest rival's.
//
// Rows, features and classes are counted from 0. No function changes or keeps a slice that it is given.
package linear
