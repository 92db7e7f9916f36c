//go:build unix

package main

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// afterSaves returns true once the file has been replaced that many times, or false if the process ends first.
func afterSaves(path string, saves int, ended <-chan struct{}) bool {
	last, _ := os.Stat(path)
	for saves > 0 {
		select {
		case <-ended:
			return false
		case <-time.After(200 * time.Microsecond):
		}
		if now, err := os.Stat(path); err == nil && (last == nil || !os.SameFile(last, now) || now.ModTime() != last.ModTime()) {
			last, saves = now, saves-1
		}
	}
	return true
}

// begin starts a command, and returns a channel that is closed when it has ended.
func begin(t *testing.T, cmd *exec.Cmd) <-chan struct{} {
	t.Helper()
	check(t, cmd.Start())
	ended := make(chan struct{})
	go func() {
		_ = cmd.Wait()
		close(ended)
	}()
	t.Cleanup(func() { _ = cmd.Process.Kill() })
	return ended
}

func TestKillsAtRandomPointsChangeNothing(t *testing.T) {
	for _, flags := range []string{"--members 3", "--preset plain --memory 64MiB"} {
		t.Run(flags, func(t *testing.T) {
			t.Parallel()
			dir, random := t.TempDir(), rand.New(rand.NewPCG(9, 9))
			check(t, os.WriteFile(filepath.Join(dir, "churn.csv"), churn(1000), 0o666))
			line := "train churn.csv -t churned --hidden 16,16 --batch-size 16 --epochs 25 " + flags
			shell(t, dir, "perceptron "+line+" -o unbroken.safetensors")
			line += " --checkpoint state --resume"
			for i := range 8 {
				var stderr strings.Builder
				cmd := exec.Command("perceptron", strings.Fields(line+" --checkpoint-every 100us")...)
				cmd.Dir, cmd.Stderr = dir, &stderr
				ended, signal := begin(t, cmd), []syscall.Signal{syscall.SIGKILL, syscall.SIGKILL, syscall.SIGTERM}[i%3]
				// The first kill may come before any checkpoint; the others in a step, or while one is written.
				running := afterSaves(filepath.Join(dir, "state"), min(i, 1+random.IntN(3)), ended)
				time.Sleep(time.Duration(random.IntN(3000)) * time.Microsecond)
				_ = cmd.Process.Signal(signal)
				if <-ended; cmd.ProcessState.Success() && i > 1 {
					break
				}
				if code := cmd.ProcessState.ExitCode(); !running ||
					signal == syscall.SIGTERM && (code != exitInterrupted || !strings.Contains(stderr.String(), "--resume goes on from state")) {
					t.Fatalf("run %d: %v after\n%s", i, cmd.ProcessState, &stderr)
				}
			}
			shell(t, dir, "perceptron "+line)
			if readFile(t, dir, "model.safetensors") != readFile(t, dir, "unbroken.safetensors") {
				t.Error("the models differ")
			}
		})
	}
}
