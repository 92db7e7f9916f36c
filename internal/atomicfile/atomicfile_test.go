package atomicfile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func text(s string) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, s)
		return err
	}
}

func mustWrite(t *testing.T, path, contents string) {
	t.Helper()
	if err := Write(path, text(contents)); err != nil {
		t.Fatal(err)
	}
}

func expectContents(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("%s holds %q, %v; want %q", path, got, err, want)
	}
}

func TestFailedWriteLeavesTheOldFileAndNothingElse(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "model")
	mustWrite(t, path, "old")
	failure := errors.New("full disk")
	err := Write(path, func(w io.Writer) error {
		_ = text(strings.Repeat("new", 1<<16))(w)
		expectContents(t, path, "old") // what a kill at this moment would leave
		return failure
	})
	if !errors.Is(err, failure) {
		t.Errorf("got %v", err)
	}
	expectContents(t, path, "old")
	if entries, _ := os.ReadDir(dir); len(entries) != 1 {
		t.Errorf("the directory holds %v", entries)
	}
}

func TestLinksAndPermissionsSurvive(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("no Unix links or permissions")
	}
	path, link := filepath.Join(t.TempDir(), "model"), filepath.Join(t.TempDir(), "link")
	mustWrite(t, path, "old")
	if err := errors.Join(os.Chmod(path, 0o600), os.Symlink(path, link)); err != nil {
		t.Fatal(err)
	}
	mustWrite(t, link, "new")
	expectContents(t, path, "new")
	if info, _ := os.Stat(path); info.Mode().Perm() != 0o600 {
		t.Errorf("the mode is %v", info.Mode())
	}
}

func TestErrorsNameTheCallersPath(t *testing.T) {
	path := filepath.Join(t.TempDir(), "absent", "model")
	if err := Write(path, text("new")); !errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), path) {
		t.Errorf("got %v", err)
	}
	if err := Write(t.TempDir(), text("new")); err == nil {
		t.Error("a directory was replaced")
	}
}

func TestLeftoversOfOtherFilesStay(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"a", "b"} {
		if err := os.WriteFile(filepath.Join(dir, temporaryPrefix(name)+"x.tmp"), nil, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	RemoveLeftovers(filepath.Join(dir, "a"))
	if left, err := os.ReadDir(dir); err != nil || len(left) != 1 || left[0].Name() != temporaryPrefix("b")+"x.tmp" {
		t.Errorf("left %v, %v", left, err)
	}
}
