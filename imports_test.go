package perceptron_test

import (
	"go/build"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/perceptron/perceptron"

// reach returns all that a package of this module imports, itself or through the module's other packages.
func reach(t *testing.T, dir string, found map[string]bool) map[string]bool {
	t.Helper()
	p, err := build.ImportDir(dir, 0)
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range p.Imports {
		rest, own := strings.CutPrefix(path, module)
		if own {
			path = "." + rest
		}
		if !found[path] {
			if found[path] = true; own {
				reach(t, path, found)
			}
		}
	}
	return found
}

func TestAServiceLinksLittle(t *testing.T) {
	for path := range reach(t, ".", map[string]bool{}) {
		first, _, _ := strings.Cut(path, "/")
		standard := !strings.Contains(first, ".") && !slices.Contains([]string{"net", "C", "plugin"}, first) && path != "os/exec"
		if !standard && first != "." && !strings.HasPrefix(path, "golang.org/x/sys/") && !strings.HasPrefix(path, "golang.org/x/text/") {
			t.Errorf("the root package links %s", path)
		}
	}
}

func TestPackagesImportOnlyFromRowsAbove(t *testing.T) {
	rows := [][]string{
		{"./internal/kernel", "./internal/parallel", "./internal/metric", "./internal/split", "./internal/calibrate", "./internal/safetensors", "./internal/atomicfile", "./internal/cluster", "./internal/scratch"},
		{"./table", "./internal/graph", "./linear"},
		{"./internal/encode", "./internal/cpu", "./internal/block"},
		{"./internal/model", "./nn"},
		{"./internal/fit", "./internal/target"},
		{"./internal/score", "./internal/textbook"},
		{"./internal/train"},
		{"."},
		{"./table/parquet", "./table/xlsx", "./mpi", "./explain", "./onnx"},
		{"./table/open", "./report", "./serve"},
		{"./cmd/perceptron"},
	}
	for i, row := range rows {
		for _, dir := range row {
			imports := reach(t, dir, map[string]bool{})
			for _, later := range slices.Concat(rows[i:]...) {
				if imports[later] {
					t.Errorf("%s imports %s", dir, later)
				}
			}
		}
	}
}
