//go:build unix

package main

import (
	"bufio"
	"encoding/csv"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/perceptron/perceptron"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func readFile(t *testing.T, dir, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, name))
	check(t, err)
	return string(data)
}

// shell runs a line as a person would paste it, and returns its standard output.
func shell(t *testing.T, dir, line string) string {
	t.Helper()
	var stderr strings.Builder
	cmd := exec.Command("sh", "-c", line)
	cmd.Dir, cmd.Stderr, cmd.Env = dir, &stderr, append(os.Environ(), "TMPDIR="+dir)
	stdout, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", line, err, &stderr)
	}
	return string(stdout)
}

// trained returns a folder with churn.csv and model.safetensors.
func trained(t *testing.T) string {
	t.Helper()
	t.Parallel()
	dir := t.TempDir()
	check(t, os.WriteFile(filepath.Join(dir, "churn.csv"), churn(200), 0o666))
	shell(t, dir, "perceptron train churn.csv --target churned --preset plain --epochs 3")
	return dir
}

func TestPrintedProbabilitiesAreExactlyTheLibrarys(t *testing.T) {
	dir := trained(t)
	model, err := perceptron.LoadFile(filepath.Join(dir, "model.safetensors"))
	check(t, err)
	printed := shell(t, dir, "perceptron predict model.safetensors churn.csv --keep age,plan,region,spend")
	rows, err := csv.NewReader(strings.NewReader(printed)).ReadAll()
	check(t, err)
	if len(rows) != 201 {
		t.Fatalf("got %d lines", len(rows))
	}
	for _, row := range rows[1:] {
		want, err := model.Predict(map[string]any{"age": row[0], "plan": row[1], "region": row[2], "spend": row[3]})
		check(t, err)
		if yes, _ := strconv.ParseFloat(row[6], 64); row[4] != want.Label || yes != want.Probabilities["yes"] {
			t.Fatalf("got %v, want %v", row, want.Answer)
		}
	}
}

func TestPrintedFlagsTrainTheSameModel(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	_, rows, _ := strings.Cut(string(churn(100)), "\n")
	check(t, os.WriteFile(filepath.Join(dir, "odd.csv"), []byte(`id,age,plan,"a, ""b""",spend,it's $gone`+"\n"+rows), 0o666))
	for _, command := range []string{
		`train odd.csv -t "it's \$gone" --ignore '"a, ""b"""' --preset fast --epochs 2 --balance --no-shuffle --test 0.1 && perceptron inspect model.safetensors`,
		`tune odd.csv -t spend --preset plain --hidden 4 --epochs 4 --trials 4`,
	} {
		printed := shell(t, dir, "perceptron "+command)
		shell(t, dir, "perceptron train odd.csv -o again.safetensors "+printed[strings.LastIndex(printed, "--target"):])
		if readFile(t, dir, "again.safetensors") != readFile(t, dir, "model.safetensors") {
			t.Errorf("another model came from the flags in\n%s", printed)
		}
	}
}

func TestTheDemosSuggestionsWork(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "my files")
	check(t, os.Mkdir(dir, 0o777))
	steps, suggestions, _ := strings.Cut(shell(t, dir, "perceptron demo"), "Try next:\n")
	for _, want := range []string{"CC0", "species on 68 rows", "\nAdelie,0.", "\nGentoo,0.", "\nChinstrap,0."} {
		if !strings.Contains(steps, want) {
			t.Errorf("%q is not in\n%s", want, steps)
		}
	}
	if strings.Count(suggestions, "\n") < 4 {
		t.Errorf("the suggestions are %q", suggestions)
	}
	for line := range strings.Lines(suggestions) {
		if line = strings.TrimSpace(line); strings.Contains(line, "--target") {
			line += " --epochs 2"
		}
		shell(t, dir, line)
	}
}

func TestADamagedModelIsRefused(t *testing.T) {
	dir := trained(t)
	whole := readFile(t, dir, "model.safetensors")
	for _, damaged := range []string{whole[:len(whole)/2], whole[:len(whole)-4] + "oops"} {
		check(t, os.WriteFile(filepath.Join(dir, "damaged"), []byte(damaged), 0o666))
		said := shell(t, dir, "perceptron inspect damaged 2>&1; echo status $?")
		if !strings.HasPrefix(said, "error: damaged") || !strings.HasSuffix(said, "\nstatus 1\n") {
			t.Errorf("it said %q", said)
		}
	}
}

// interrupt sends Ctrl-C to cmd once ready returns, and returns the rest of its standard error.
func interrupt(t *testing.T, cmd *exec.Cmd, ready func(stderr *bufio.Reader)) string {
	t.Helper()
	pipe, err := cmd.StderrPipe()
	check(t, err)
	check(t, cmd.Start())
	defer cmd.Process.Kill() //nolint:errcheck // only a failed test leaves it running
	stderr := bufio.NewReader(pipe)
	ready(stderr)
	check(t, cmd.Process.Signal(os.Interrupt))
	rest, _ := io.ReadAll(stderr)
	if _ = cmd.Wait(); cmd.ProcessState.ExitCode() != exitInterrupted {
		t.Fatalf("%v after\n%s", cmd.ProcessState, rest)
	}
	return string(rest)
}

func TestAnInterruptedTrainingKeepsTheOldModel(t *testing.T) {
	dir := trained(t)
	old := readFile(t, dir, "model.safetensors")
	// An interruption within the first epoch has no model to save, so wait longer until there is one.
	for wait := 20 * time.Millisecond; ; wait *= 2 {
		cmd := exec.Command("perceptron", strings.Fields("train churn.csv -t churned --preset plain --epochs 1000000 --patience 0")...)
		cmd.Dir = dir
		message := interrupt(t, cmd, func(stderr *bufio.Reader) {
			for line := ""; !strings.HasPrefix(line, "Learning"); {
				var err error
				line, err = stderr.ReadString('\n')
				check(t, err)
			}
			time.Sleep(wait)
		})
		if readFile(t, dir, "model.safetensors") != old {
			t.Fatal("the old model changed")
		}
		if strings.Contains(message, "as model.interrupted.safetensors") {
			break
		} else if !strings.Contains(message, "nothing was saved") || wait > 10*time.Second {
			t.Fatalf("it said %q", message)
		}
	}
	shell(t, dir, "perceptron predict model.interrupted.safetensors churn.csv")
}

func TestAnInterruptedPredictionLeavesNoFile(t *testing.T) {
	dir := trained(t)
	cmd := exec.Command("perceptron", "predict", "model.safetensors", "-", "-o", "out.csv")
	cmd.Dir = dir
	stdin, err := cmd.StdinPipe()
	check(t, err)
	message := interrupt(t, cmd, func(*bufio.Reader) {
		_, err := stdin.Write(churn(30_000)) // more than a pipe holds, so the command is reading; it then waits for more
		check(t, err)
	})
	files, err := os.ReadDir(dir)
	check(t, err)
	if len(files) != 2 || !slices.Contains(strings.Split(message, "\n"), "interrupted: nothing was saved") {
		t.Errorf("it said %q, and left %v", message, files)
	}
}
