package perceptron

import (
	"cmp"
	"encoding/json"
	"strings"
	"time"

	"github.com/perceptron/perceptron/internal/cluster"
	"github.com/perceptron/perceptron/internal/fit"
	"github.com/perceptron/perceptron/internal/train"
)

const defaultCheckpointEvery = 30 * time.Second

func (c Config) checkScale() error {
	inherited, _ := c.inherit() // method reports that
	return firstProblem(
		require("Memory", c.Memory == 0 || c.Memory >= train.LeastMemory, "%.3g MiB is too little; the least is %d MiB", float64(c.Memory)/(1<<20), train.LeastMemory>>20),
		require("Memory", c.Memory == 0 || c.Memory >= train.LeastFamilyMemory || !inherited.inFamily(),
			"the perceptron family needs at least %d MiB", train.LeastFamilyMemory>>20),
		require("CheckpointEvery", c.CheckpointEvery >= 0, "must be 0 or more, not %v", c.CheckpointEvery),
		require("CheckpointEvery", c.CheckpointEvery == 0 || c.Checkpoint != "", "it needs a checkpoint file"),
		require("Resume", !c.Resume || c.Checkpoint != "", "it needs the checkpoint file to resume from"),
		oneOf("Distribute", c.Distribute, []string{byRows, byMembers}),
		require("TimeLimit", c.TimeLimit == 0 || c.Cluster == nil, "the ranks of a cluster have no common clock; set --epochs"),
		require("Model", c.Cluster == nil || !inherited.inFamily(), "the perceptron family learns row by row, so it cannot use a cluster"),
		require("Preset", c.Cluster == nil || inherited.Preset != textbookPreset, "textbook cannot use a cluster; plain can"),
	)
}

// onlyOnce refuses the settings that are for one training, in work that makes many.
func (c Config) onlyOnce(work string) *ConfigError {
	return cmp.Or(require("Cluster", c.Cluster == nil, "%s runs in one process", work), c.needsNoStream(),
		require("Checkpoint", c.Checkpoint == "", "%s keeps no checkpoints", work))
}

// needsNoStream refuses the settings that a table in memory cannot honour.
func (c Config) needsNoStream() *ConfigError {
	return cmp.Or(require("Memory", c.Memory == 0, "the table is in memory already; TrainStream keeps to a budget"),
		require("Distribute", c.Cluster == nil || c.Distribute == byMembers, "ranks divide the rows in TrainStream; here they can divide the members"))
}

func (c Config) addScale(options *train.Options) {
	options.Checkpoint = train.Checkpoint{Path: c.Checkpoint, Every: cmp.Or(c.CheckpointEvery, defaultCheckpointEvery), Resume: c.Resume}
	group := cluster.New(c.Cluster)
	options.Cluster, options.SpreadMembers = group, group != nil && c.Distribute == byMembers
	options.Memory, options.Settings = c.Memory, c.asFlags
}

// asFlags returns the stored settings by their flags' names, with all that the recipe resolved.
func (c Config) asFlags(recipe fit.Recipe) map[string]string {
	c = c.withRecipe(recipe)
	if c.Validation = &recipe.Validation; c.Task == "auto" {
		c.Task = ""
	}
	c.Model = mlpModel
	var fields map[string]json.RawMessage
	stored, _ := json.Marshal(c) // Check has passed its numbers
	_ = json.Unmarshal(stored, &fields)
	flags := map[string]string{"--seed": "0"}
	for key, value := range fields {
		if key == "targets" {
			key = "target"
		}
		flags["--"+strings.ReplaceAll(key, "_", "-")] = cmp.Or(strings.Trim(string(value), "[]"), "none")
	}
	return flags
}
