package train

import (
	"cmp"
	"fmt"

	"github.com/perceptron/perceptron/internal/fit"
	"github.com/perceptron/perceptron/internal/model"
)

// A budget is the bytes that a process may take while it trains on a stream. It sizes the sample and the readers'
// windows, and so the model depends on it. At 0 they get the sizes of usualBudget, and nothing is refused.
type budget int64

const (
	mebibyte = 1 << 20
	// reserve is for the program itself, the chunks that are being read, and the garbage collector's slack.
	reserve = 56 * mebibyte
	// LeastMemory is the smallest budget.
	LeastMemory = 64 * mebibyte
	// LeastFamilyMemory is that of the perceptron family, whose sample and blocks have fixed sizes.
	LeastFamilyMemory = 256 * mebibyte

	usualBudget, largestSample = 512 * mebibyte, 256 * mebibyte
	// With fewer blocks, a window of a sorted table is too unlike the whole.
	fewestWindowBlocks, mostWindowBlocks = 32, 1024
)

// sampleBytes is a quarter of what is free: the sample is also held as text for a while, and studied.
func (b budget) sampleBytes() int { return int(min(b.quarter(), largestSample)) }

func (b budget) quarter() int64 { return int64(cmp.Or(b, usualBudget)-reserve) / 4 }

// windowBlocks shares another quarter among the members.
func (b budget) windowBlocks(members int) int {
	return int(min(max(b.quarter()/int64(members)/fit.BlockBytes, fewestWindowBlocks), mostWindowBlocks))
}

// check refuses a network that does not fit beside the sample and the windows.
func (b budget) check(job *Job, work *fit.Job, rows int) error {
	recipe, held := &work.Recipe, len(job.Splits[0].Held)
	batch := min(recipe.BatchSize, rows)/job.Options.sharing().Size() + 1
	network := work.Footprint(held, batch, job.Options.Checkpoint.Path != "" || job.Options.SpreadMembers)
	for i := range job.Heads {
		if job.Heads[i].Task == model.Regression {
			network += 4 * int64(min(held, mostIntervalRows)) * int64(work.Layout.Numbers+work.Layout.Indicators) * 2 // see fitSpread
			break
		}
	}
	fits := func(b budget) bool {
		return reserve+int64(b.sampleBytes())+int64(recipe.Members*b.windowBlocks(recipe.Members))*fit.BlockBytes+network <= int64(b)
	}
	if b == 0 || fits(b) {
		return nil
	}
	enough := b
	for !fits(enough) {
		enough += enough / 16
	}
	return &fit.SettingError{Field: "Memory", Problem: fmt.Sprintf(
		"%d MiB is too little for this network; give about %d MiB, or fewer --members, narrower --hidden layers or a smaller --batch-size",
		b/mebibyte, (enough+enough/4)/mebibyte)}
}
