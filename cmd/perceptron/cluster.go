package main

import (
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"strconv"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/perceptron/perceptron"
	"github.com/perceptron/perceptron/internal/console"
)

// A world is the ranks of an MPI job.
type world interface {
	perceptron.Cluster
	io.Closer
	Cores() int
}

func (s *settings) addDistributeFlag(cmd *cobra.Command) {
	addFlags(cmd, scaleFlags, func(f *pflag.FlagSet) {
		f.StringVar(&s.config.Distribute, "distribute", "", "`WHAT` the ranks of mpirun or srun divide: rows (the default), members or none")
	})
	completeWith(cmd, "distribute", "rows", "members", "none")
}

// launchedRanks is how many copies of this process Open MPI, MPICH or srun says that it has started.
func launchedRanks() int {
	for _, name := range []string{"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"} {
		if ranks, err := strconv.Atoi(os.Getenv(name)); err == nil {
			return ranks
		}
	}
	return 1
}

// joinCluster makes this process one rank of the training, if a launcher has started several. Only rank 0 speaks then.
func (a *app) joinCluster(s *settings, names []string) (err error) {
	c, ranks := &s.config, launchedRanks()
	if c.Distribute == "none" {
		c.Distribute, ranks = "", 1
	}
	if ranks <= 1 {
		return nil
	}
	if a.world, err = joinMPI(ranks); err != nil {
		return err
	}
	if c.Cluster = a.world; !a.leads() {
		silent := console.New(io.Discard)
		a.out, a.log, a.errors = silent, silent, silent
	}
	if a.threads == 0 {
		a.threads = a.world.Cores()
		runtime.GOMAXPROCS(a.threads)
	}
	switch {
	case a.world.Size() != ranks:
		return fmt.Errorf("%d processes were started, and MPI has joined %d of them; use this MPI library's own mpirun, or srun --mpi=pmix", ranks, a.world.Size())
	case slices.Contains(s.inputs(names), "-"):
		return usageErrorf("standard input reaches only one rank; name files that all ranks can read")
	}
	a.log.Sayf("Training on %d ranks, with %s each.", ranks, console.Counted(a.threads, "thread"))
	return nil
}

// leads reports whether this process is the one that writes files and results.
func (a *app) leads() bool { return a.world == nil || a.world.Rank() == 0 }

// leaveCluster comes after the last message, since mpirun ends all ranks as soon as one has exited with an error.
func (a *app) leaveCluster() {
	if a.world != nil {
		_ = a.world.Close() // the work is done, and MPI reports its own faults
	}
}
