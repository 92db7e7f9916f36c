// Package tutorialtest runs an example program as its user would.
package tutorialtest

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/perceptron/perceptron/examples/internal/tutorial"
)

// File writes a file in a new folder, and returns its path.
func File(t *testing.T, contents string) string {
	path := filepath.Join(t.TempDir(), "data")
	if err := os.WriteFile(path, []byte(contents), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// Train runs a program with --json and --save, checks that --load prints the same, and returns the result.
func Train[Result fmt.Stringer](t *testing.T, program tutorial.Program[Result], args ...string) (result map[string]any) {
	t.Helper()
	weights := filepath.Join(t.TempDir(), "weights.safetensors")
	var printed [2]strings.Builder
	for i, flag := range []string{"--save", "--load"} {
		// One stream takes both outputs, so anything but the object spoils it.
		if status := program.Execute(append(args, "--json", flag, weights), &printed[i], &printed[i]); status != 0 {
			t.Fatalf("%s: exit status %d: %s", flag, status, &printed[i])
		}
	}
	if err := json.Unmarshal([]byte(printed[0].String()), &result); err != nil || printed[0].String() != printed[1].String() {
		t.Fatalf("got %s after training and %s after loading; %v", &printed[0], &printed[1], err)
	}
	return result
}

// Refuses checks that a program fails on the data, with a message that holds each of the given phrases.
func Refuses[Result fmt.Stringer](t *testing.T, program tutorial.Program[Result], data string, phrases ...string) {
	t.Helper()
	var stdout, stderr strings.Builder
	status := program.Execute([]string{"--json", data}, &stdout, &stderr)
	for _, phrase := range phrases {
		if status != 1 || stdout.Len() > 0 || !strings.Contains(stderr.String(), phrase) {
			t.Errorf("got exit status %d, %q and %q; want 1 and a message with %q", status, &stdout, &stderr, phrase)
		}
	}
}
