package fit

import "slices"

// standing is what a member last reported.
type standing struct {
	done   float64
	epochs int
	losses Epoch
}

// report is called by the goroutine that trains the member.
func (r *run) report(member, steps int) {
	if r.job.Progress == nil {
		return
	}
	l := r.learners[member]
	now := standing{done: float64(steps) / float64(l.steps()), epochs: len(l.history)}
	if now.epochs > 0 {
		now.losses = l.history[now.epochs-1]
	}
	if l.stopReason() != "" {
		now.done = 1
	}
	r.reporting.Lock()
	defer r.reporting.Unlock()
	r.standings[slices.Index(r.own, member)] = now
	r.job.Progress(summarize(r.standings, l.recipe.Epochs))
}

func summarize(standings []standing, epochs int) Progress {
	var losses meanEpoch
	done, slowest, furthest := 0.0, epochs, 0
	for _, s := range standings {
		done, furthest = done+s.done, max(furthest, s.epochs)
		if s.done < 1 {
			slowest = min(slowest, s.epochs)
		}
		if s.epochs > 0 {
			losses.add(s.losses)
		}
	}
	return Progress{Done: done / float64(len(standings)), Epoch: min(slowest, furthest), Epochs: epochs, Losses: losses.Epoch}
}

// meanEpoch is a running mean.
type meanEpoch struct {
	Epoch
	count float64
}

func (m *meanEpoch) add(e Epoch) {
	m.count++
	m.TrainingLoss += (e.TrainingLoss - m.TrainingLoss) / m.count
	m.ValidationLoss += (e.ValidationLoss - m.ValidationLoss) / m.count
}
