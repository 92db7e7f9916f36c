//go:build mpi && linux

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/perceptron/perceptron"
	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/internal/outside"
)

// mpirun returns the start of a shell line. Open MPI listens on every interface, so it gets a network of loopback alone.
func mpirun(t *testing.T, ranks int) string {
	t.Helper()
	const isolated = `unshare --net --map-root-user sh -c 'ip link set lo up && exec "$@"' - `
	if exec.Command("sh", "-c", isolated+"mpirun --version").Run() != nil {
		outside.Lacking(t, "mpirun, ip and a network namespace")
	}
	return fmt.Sprintf("%smpirun --allow-run-as-root --oversubscribe --timeout 120 -n %d ", isolated, ranks)
}

// withParts returns a folder with churn.csv, and the same rows in parts/ as files of the given lengths.
func withParts(t *testing.T, lengths ...int) string {
	t.Helper()
	dir, rows := t.TempDir(), 0
	for _, length := range lengths {
		rows += length
	}
	check(t, os.WriteFile(filepath.Join(dir, "churn.csv"), churn(rows), 0o666))
	check(t, os.Mkdir(filepath.Join(dir, "parts"), 0o777))
	lines := slices.Collect(bytes.Lines(churn(rows)))
	header, rest := lines[0], lines[1:]
	for i, length := range lengths {
		check(t, os.WriteFile(filepath.Join(dir, "parts", fmt.Sprint(i, ".csv")), slices.Concat(header, bytes.Join(rest[:length], nil)), 0o666))
		rest = rest[length:]
	}
	return dir
}

func weightsIn(t *testing.T, dir string) []float32 {
	t.Helper()
	m, err := perceptron.LoadFile(filepath.Join(dir, "model.safetensors"))
	check(t, err)
	return model.Of(m).Scorer.(*model.Network).Weights
}

func largestGap(a, b []float32) (gap float64) {
	for i := range a {
		gap = max(gap, math.Abs(float64(a[i]-b[i])))
	}
	return gap
}

// One step of plain SGD on all rows, at a rate of 1, moves each weight by its gradient.
func TestMPIRanksHaveTheGradientOfOneProcess(t *testing.T) {
	dir := withParts(t, 500, 0, 1, 99)
	const step = " -t churned --preset plain --hidden 8,8 --activation tanh --optimizer sgd --momentum 0 --schedule constant" +
		" --validation 0 --epochs 1 --batch-size 600 --json --learning-rate "
	shell(t, dir, "perceptron train churn.csv"+step+"1e-20")
	start := weightsIn(t, dir)
	shell(t, dir, "perceptron train churn.csv"+step+"1")
	alone := weightsIn(t, dir)
	if moved := largestGap(start, alone); moved < 0.01 {
		t.Fatalf("the largest gradient is only %g", moved)
	}
	for _, ranks := range []int{2, 4} {
		for _, data := range []string{"churn.csv", "'parts/*.csv'"} {
			check(t, os.Remove(filepath.Join(dir, "model.safetensors")))
			var printed struct{ Rows int }
			check(t, json.Unmarshal([]byte(shell(t, dir, mpirun(t, ranks)+"perceptron train "+data+step+"1")), &printed))
			if gap := largestGap(alone, weightsIn(t, dir)); gap > 1e-6 || printed.Rows != 600 {
				t.Errorf("%d ranks on %s: %d rows, and the gradients differ by %g", ranks, data, printed.Rows, gap)
			}
		}
	}
}

func TestMPISpreadMembersGiveTheSameBytes(t *testing.T) {
	dir := withParts(t, 300)
	const line = "perceptron train churn.csv -t churned --hidden 8,8 --members 5 --epochs 3"
	shell(t, dir, line+" -o alone.safetensors")
	shell(t, dir, mpirun(t, 3)+line+" --distribute members")
	if readFile(t, dir, "model.safetensors") != readFile(t, dir, "alone.safetensors") {
		t.Error("the models differ")
	}
}

func TestMPIABadRowEndsTheJobWithItsRanksMessage(t *testing.T) {
	dir := withParts(t, 50, 50, 50, 50)
	bad := readFile(t, dir, "parts/2.csv") + "1,2,free,north,3,no,extra\n"
	check(t, os.WriteFile(filepath.Join(dir, "parts", "2.csv"), []byte(bad), 0o666))
	said := shell(t, dir, mpirun(t, 4)+"perceptron train parts -t churned 2>&1; echo status $?; ls")
	if strings.Count(said, "error: rank 2: ") != 1 || !strings.Contains(said, "2.csv, line 52") ||
		!strings.Contains(said, "\nstatus 1\n") || strings.Contains(said, "model.safetensors") {
		t.Errorf("it said\n%s", said)
	}
}

func TestMPIAJobResumesAfterARankIsKilled(t *testing.T) {
	dir := withParts(t, 700, 300)
	const line = "perceptron train parts -t churned --hidden 16,16 --members 2 --batch-size 16 --epochs 40 "
	shell(t, dir, mpirun(t, 2)+line+"-o unbroken.safetensors")

	const resumable = line + "--checkpoint state --resume "
	cmd := exec.Command("sh", "-c", mpirun(t, 2)+`sh -c 'echo $$ >pid$OMPI_COMM_WORLD_RANK; exec `+resumable+`--checkpoint-every 1ms'`)
	cmd.Dir = dir
	ended := begin(t, cmd)
	if !afterSaves(filepath.Join(dir, "state"), 4, ended) {
		t.Fatal("the job ended before it was killed")
	}
	pid, err := strconv.Atoi(strings.TrimSpace(readFile(t, dir, "pid1")))
	check(t, err)
	check(t, syscall.Kill(pid, syscall.SIGKILL))
	if <-ended; cmd.ProcessState.Success() {
		t.Fatal("the job survived its rank")
	}
	shell(t, dir, mpirun(t, 2)+resumable)
	if readFile(t, dir, "model.safetensors") != readFile(t, dir, "unbroken.safetensors") {
		t.Error("the models differ")
	}
}
