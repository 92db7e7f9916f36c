package main

import (
	"fmt"
	"math"
	"math/bits"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/perceptron/perceptron/table"
)

const mebibyte = 1 << 20

func (s *settings) addMemoryFlag(cmd *cobra.Command) {
	addFlags(cmd, scaleFlags, func(f *pflag.FlagSet) {
		f.Var(byteSize(&s.config.Memory), "memory", "stream the rows, and stay under this `SIZE`, such as 256MiB")
	})
}

// byteSize reads MB as a million bytes, and M as Slurm and Docker do, as MiB.
func byteSize(p *int64) pflag.Value {
	return parsedFlag{"a size, such as 256MiB or 2GB", func(text string) bool {
		number := strings.TrimRight(strings.ToLower(text), "kmgtib")
		unit := map[string]float64{
			"": 1, "b": 1, "kb": 1e3, "mb": 1e6, "gb": 1e9, "tb": 1e12, "k": 1 << 10, "m": 1 << 20, "g": 1 << 30, "t": 1 << 40,
			"ki": 1 << 10, "mi": 1 << 20, "gi": 1 << 30, "ti": 1 << 40, "kib": 1 << 10, "mib": 1 << 20, "gib": 1 << 30, "tib": 1 << 40,
		}[strings.ToLower(text)[len(number):]]
		value, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
		*p = int64(value * unit)
		return err == nil && value*unit >= 1 && value*unit < 1<<60
	}}
}

// programBytes is what the process takes that Go's limit does not count: the pages of its own code and data.
const programBytes = 28 * mebibyte

// holdMemory makes the garbage collector keep the process under the budget.
func holdMemory(budget int64) {
	if budget > 0 {
		debug.SetMemoryLimit(min(budget-budget/32-programBytes, debug.SetMemoryLimit(-1)))
	}
}

// availableMemory is the least of the machine's memory, the container's and GOMEMLIMIT. It ignores what is in use just
// now, so that a command does the same each time.
func availableMemory() int64 {
	least := uint64(debug.SetMemoryLimit(-1))
	for _, limit := range []memlimit.Provider{memlimit.FromCgroup, memlimit.FromSystem} {
		if bytes, err := limit(); err == nil {
			least = min(least, bytes)
		}
	}
	return int64(least)
}

// automaticBudget is for a table that does not fit in the available memory. More than 2 GiB would hardly be used.
// It is a power of two, so that a checkpoint resumes on a machine with about the same memory.
func automaticBudget(available int64) int64 {
	return mebibyte << (bits.Len64(uint64(min(max(available/4*3/mebibyte, 64), 2048))) - 1)
}

// mostGrowth is how many times the size of its text a table can take in training: for "a," a hundred indicators.
const mostGrowth = 300

// textBytes estimates the size of the named files as text.
func textBytes(names []string) (bytes int64) {
	const packing = 5
	for _, name := range names {
		paths, _ := filepath.Glob(name) // a name need not be a valid pattern
		if entries, err := os.ReadDir(name); err == nil {
			for _, entry := range entries {
				paths = append(paths, filepath.Join(name, entry.Name()))
			}
		} else if len(paths) == 0 {
			paths = []string{name}
		}
		for _, path := range paths {
			info, err := os.Stat(path)
			if err != nil {
				continue
			}
			if slices.Contains([]string{".gz", ".zst", ".zstd", ".bz2", ".zip", ".parquet", ".xlsx"}, strings.ToLower(filepath.Ext(path))) {
				bytes += (packing - 1) * info.Size()
			}
			bytes += info.Size()
		}
	}
	return bytes
}

// growth estimates, from a table's first rows, how many times the size of its text it takes in training.
func growth(first *table.Table) float64 {
	const bytesPerRow, garbage, mostIndicators = 100, 1.5, 100
	rows := min(first.Rows(), 100)
	text, held := 0, rows*bytesPerRow
	for _, c := range first.Columns() {
		own := rows
		for row := range rows {
			own += len(c.Text(row))
		}
		switch text += own; {
		case c.Type() == table.Text || c.Type() == table.Sparse:
			held += 6 * own
		case c.Type() == table.Date:
			held += 60 * rows
		case c.Type() == table.Category && len(c.Levels()) <= mostIndicators:
			held += (14 + 4*len(c.Levels())) * rows
		default:
			held += 20 * rows
		}
	}
	return garbage * float64(held) / float64(text)
}

func inMebibytes(bytes float64) string { return fmt.Sprintf("%.0fMiB", math.Ceil(bytes/mebibyte)) }
