// Package outside finds the other programs that some tests check against.
package outside

import (
	"os"
	"testing"
)

// Lacking skips a test whose program is absent. With PERCEPTRON_NO_SKIP set, as in CI, it fails the test.
func Lacking(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("PERCEPTRON_NO_SKIP") != "" {
		t.Fatalf("this test needs %s", what)
	}
	t.Skipf("this test needs %s", what)
}
