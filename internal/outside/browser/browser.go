// Package browser opens pages in headless Chromium, for tests.
package browser

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/perceptron/perceptron/internal/outside"
)

// A Tab fails its test if anything goes wrong in it.
type Tab struct {
	t   *testing.T
	ctx context.Context
}

// Open starts Chromium for the length of a test, or skips the test.
func Open(t *testing.T) Tab {
	t.Helper()
	path, err := exec.LookPath("chromium")
	if err != nil {
		outside.Lacking(t, "chromium on the PATH")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"), chromedp.WSURLReadTimeout(2*time.Minute))
	ctx, cancel := context.WithTimeout(context.WithoutCancel(t.Context()), 5*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	return Tab{t, ctx}
}

// Do carries out steps.
func (tab Tab) Do(steps ...chromedp.Action[chromedp.Void]) {
	tab.t.Helper()
	if err := chromedp.Do(tab.ctx, steps...); err != nil {
		tab.t.Fatal(err)
	}
}

// Get returns the result of an action.
func Get[T any](tab Tab, action chromedp.Action[T]) T {
	tab.t.Helper()
	result, err := chromedp.Run(tab.ctx, action)
	if err != nil {
		tab.t.Fatal(err)
	}
	return result
}

// Keep saves a screenshot or a PDF for a person to look at, if PERCEPTRON_SCREENSHOTS names a folder.
func (tab Tab) Keep(name string, capture chromedp.Action[[]byte]) {
	tab.t.Helper()
	if folder := os.Getenv("PERCEPTRON_SCREENSHOTS"); folder != "" {
		if err := os.WriteFile(filepath.Join(folder, name), Get(tab, capture), 0o666); err != nil {
			tab.t.Fatal(err)
		}
	}
}
