package fit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/perceptron/perceptron/internal/cpu"
	"github.com/perceptron/perceptron/internal/encode"
	"github.com/perceptron/perceptron/internal/graph"
	"github.com/perceptron/perceptron/internal/kernel"
)

// Recipe holds every setting that decides the weights, apart from the data and the seed.
type Recipe struct {
	Preset   string         `json:"preset"`
	Encoding encode.Options `json:"encoding"`

	Members  int       `json:"members"`
	Variants []Variant `json:"variants"`
	// Blended trains one member of each variant on the same rows, and weighs the variants on the rest.
	// Without it, each member has a split of its own and an equal share.
	Blended bool `json:"blended"`

	Hidden     []int          `json:"hidden"`     // none makes a linear model
	Activation graph.Function `json:"activation"` // may be left to the variants
	Dropout    float64        `json:"dropout"`
	// Waves is how many waves embed each rank.
	Waves int `json:"waves"`
	// WaveBoost and EmbeddingBoost multiply the learning rate of the waves and of sparse features.
	WaveBoost      float64 `json:"wave_boost"`
	EmbeddingBoost float64 `json:"embedding_boost"`
	// ScaleBoost, unless 0, gives each input a learned scale, and multiplies its learning rate.
	ScaleBoost float64 `json:"scale_boost"`

	Optimizer    graph.Method `json:"optimizer"`
	LearningRate float64      `json:"learning_rate"`
	Schedule     Schedule     `json:"schedule"`
	Momentum     float64      `json:"momentum"` // Adam's β₁
	Memory       float64      `json:"memory"`   // Adam's β₂
	WeightDecay  float64      `json:"weight_decay"`
	Smoothing    float64      `json:"smoothing"` // of class labels
	Averaging    float64      `json:"averaging"` // the decay of the weights' moving average; 0 keeps none
	Precision    string       `json:"precision"`

	// BatchSize is the most rows in a step. An epoch's steps are as equal as they can be.
	BatchSize int  `json:"batch_size"`
	Epochs    int  `json:"epochs"`
	Shuffle   bool `json:"shuffle"`

	// Validation is the share of the rows on which each member validates.
	Validation float64 `json:"validation"`
	// Patience, unless 0, stops a member after that many epochs without a better validation loss.
	Patience int `json:"patience"`
	// Slack keeps the latest weights whose validation loss is within this share of the best.
	Slack float64 `json:"slack"`
}

// The precisions of the matrix products in training.
const (
	Float32  = "float32"
	BFloat16 = "bf16"
)

// Limits far above real use, so that a slip of the finger is refused before it takes the memory.
const (
	maxMembers = 1024
	maxLayers  = 256
	maxWidth   = 1 << 16
	maxEpochs  = 10_000_000
	maxWeights = 1 << 29 // over all members
)

// SettingError says what is wrong with one setting.
type SettingError struct {
	// Field is the setting's name in Recipe.
	Field, Problem string
}

func (e *SettingError) Error() string { return e.Field + ": " + e.Problem }

// Check returns a *SettingError for the first setting that cannot work.
func (r *Recipe) Check() error {
	problems := []*SettingError{
		within("Members", r.Members, 1, maxMembers),
		within("Epochs", r.Epochs, 1, maxEpochs),
		within("BatchSize", r.BatchSize, 1, 1<<31-1),
		within("WeightDecay", r.WeightDecay, 0, 1000),
		oneOf("Activation", r.variant(0).Activation, graph.Functions),
		oneOf("Optimizer", r.Optimizer, graph.Methods),
		oneOf("Schedule", r.Schedule, Schedules),
		oneOf("Precision", r.Precision, []string{Float32, BFloat16}),
		belowOne("Dropout", r.Dropout),
		belowOne("Momentum", r.Momentum),
		require("LearningRate", r.LearningRate > 0 && r.LearningRate < 1e30, "must be a positive number, not %g", r.LearningRate),
		require("Hidden", len(r.Hidden) <= maxLayers, "has %d layers; the most is %d", len(r.Hidden), maxLayers),
	}
	for _, width := range r.Hidden {
		problems = append(problems, within("Hidden", width, 1, maxWidth))
	}
	tier, err := kernel.Active()
	if err != nil {
		return err
	}
	problems = append(problems,
		require("Precision", r.Precision != BFloat16 || tier.HasBFloat16(), "%v; use float32 here", cpu.ErrNoBFloat16))
	for _, problem := range problems {
		if problem != nil {
			return problem
		}
	}
	return nil
}

func require(field string, ok bool, format string, args ...any) *SettingError {
	if ok {
		return nil
	}
	return &SettingError{Field: field, Problem: fmt.Sprintf(format, args...)}
}

func within[T int | float64](field string, value, least, most T) *SettingError {
	return require(field, value >= least && value <= most, "must lie between %v and %v, not %v", least, most, value)
}

func belowOne(field string, value float64) *SettingError {
	return require(field, value >= 0 && value < 1, "must be at least 0 and below 1, not %g", value)
}

func oneOf[T ~string](field string, value T, choices []T) *SettingError {
	names := make([]string, len(choices))
	for i, choice := range choices {
		names[i] = string(choice)
	}
	return require(field, slices.Contains(choices, value), "%q is not one of %s", value, strings.Join(names, ", "))
}
