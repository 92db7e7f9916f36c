package perceptron

import (
	"cmp"
	"encoding/json"
	"strings"
	"time"

	"github.com/perceptron/perceptron/internal/fit"
	"github.com/perceptron/perceptron/internal/train"
)

const defaultCheckpointEvery = 30 * time.Second

func (c Config) checkScale() error {
	return firstProblem(
		require("CheckpointEvery", c.CheckpointEvery >= 0, "must be 0 or more, not %v", c.CheckpointEvery),
		require("CheckpointEvery", c.CheckpointEvery == 0 || c.Checkpoint != "", "it needs a checkpoint file"),
		require("Resume", !c.Resume || c.Checkpoint != "", "it needs the checkpoint file to resume from"),
	)
}

// onlyOnce refuses the settings that are for one training, in work that makes many.
func (c Config) onlyOnce(work string) *ConfigError {
	return require("Checkpoint", c.Checkpoint == "", "%s keeps no checkpoints", work)
}

func (c Config) addScale(options *train.Options) {
	options.Checkpoint = train.Checkpoint{Path: c.Checkpoint, Every: cmp.Or(c.CheckpointEvery, defaultCheckpointEvery), Resume: c.Resume}
	options.Settings = c.asFlags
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
