// Package nn builds and trains neural networks of any acyclic shape, on the graph and the kernels
// that the models for tables use.
//
// A [Network] is described once, as expressions on [Tensor] values that start from its inputs.
// Nothing is computed until a [Trainer] or a [Predictor] compiles the description and runs it on a
// batch. The first mistake in a description is kept and later calls do nothing, so only
// [NewTrainer], [NewPredictor] or [Network.Err] need be checked.
//
// Values are float32, stored with the last axis varying fastest. The first axis of a batch has the
// length [Rows], which is known only at run time. Images are [Rows x height x width x channels],
// and sequences [Rows x length x width].
//
// A name stands for its weights: layers with the same name share them, and files hold them under
// that name, laid out as PyTorch does.
//
// A network, trainer or predictor is for one goroutine at a time. Any number of predictors can run
// on one network at once, while nothing changes its weights. On one kernel tier, the same seed and
// batches give the same bits at any thread count.
package nn
