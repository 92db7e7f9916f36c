package main

import (
	"bytes"
	"compress/gzip"
	"os"
	"path/filepath"
	"testing"

	"github.com/perceptron/perceptron/examples/internal/tutorial/tutorialtest"
)

// stripes returns IDX files of 20 images, in which the class is where a bright stripe lies.
func stripes() map[string][]byte {
	images, labels := []byte{0, 0, 8, 3, 0, 0, 0, 20, 0, 0, 0, side, 0, 0, 0, side}, []byte{0, 0, 8, 1, 0, 0, 0, 20}
	for i := range 20 {
		image := make([]byte, side*side)
		copy(image[i%3*10*side:], bytes.Repeat([]byte{255}, 6*side))
		images, labels = append(images, image...), append(labels, byte(i%3))
	}
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write(images)
	w.Close()
	return map[string][]byte{
		"train-images-idx3-ubyte.gz": packed.Bytes(), "train-labels-idx1-ubyte": labels,
		"t10k-images-idx3-ubyte": images, "t10k-labels-idx1-ubyte": labels,
	}
}

func folder(t *testing.T, files map[string][]byte) string {
	dir := t.TempDir()
	for name, data := range files {
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestLearnsStripes(t *testing.T) {
	if got := tutorialtest.Train(t, program, folder(t, stripes())); len(got) != 1 || got["test_accuracy"] != 1.0 {
		t.Errorf("got %v", got)
	}
}

func TestBadDataSaysWhereToGetIt(t *testing.T) {
	tutorialtest.Refuses(t, program, t.TempDir(), "train-images", "dataset-fashion-mnist")
	good := stripes()
	for _, c := range []struct {
		name, want string
		data       []byte
	}{
		{"train-images-idx3-ubyte.gz", "is damaged", good["train-images-idx3-ubyte.gz"][:40]},
		{"t10k-images-idx3-ubyte", "announces 20 items", good["t10k-images-idx3-ubyte"][:1000]},
		{"t10k-images-idx3-ubyte", "IDX header", good["t10k-labels-idx1-ubyte"]},
		{"t10k-labels-idx1-ubyte", "IDX header", nil},
		{"t10k-labels-idx1-ubyte", "1 labels for 20 images", []byte{0, 0, 8, 1, 0, 0, 0, 1, 0}},
		{"t10k-labels-idx1-ubyte", "the label 10", append(good["t10k-labels-idx1-ubyte"][:27:27], 10)},
	} {
		files := stripes()
		files[c.name] = c.data
		tutorialtest.Refuses(t, program, folder(t, files), c.want, "https://github.com/zalandoresearch/fashion-mnist")
	}
}
