package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestLongSparseInputIsStreamed(t *testing.T) {
	dir := t.TempDir()
	rows := bytes.Repeat([]byte("+1 1:1 3:0.5 # "+strings.Repeat("-", 500)+"\n-1 2:1 3:0.25\n"), 10_000)
	if err := os.WriteFile(filepath.Join(dir, "rows.libsvm"), rows, 0o666); err != nil {
		t.Fatal(err)
	}
	var models [][]byte
	for _, name := range []string{"rows.libsvm", "-"} {
		cmd := exec.Command("perceptron", "train", name, "--model", "averaged", "--epochs", "1", "--json")
		cmd.Dir, cmd.Stdin = dir, bytes.NewReader(rows)
		text, err := cmd.CombinedOutput()
		for _, want := range []string{"Streaming", "test-then-train error", `"rows":20000`} {
			if err != nil || !bytes.Contains(text, []byte(want)) {
				t.Fatalf("%s: %v, or %q is not in\n%s", name, err, want, text)
			}
		}
		model, err := os.ReadFile(filepath.Join(dir, "model.safetensors"))
		if err != nil {
			t.Fatal(err)
		}
		models = append(models, model)
	}
	if !bytes.Equal(models[0], models[1]) {
		t.Error("the file and standard input give different models")
	}
}
