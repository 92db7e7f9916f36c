package main

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/perceptron/perceptron"
)

func loadModel(path string) (*perceptron.Model, error) {
	model, err := perceptron.LoadFile(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%s: no such model file; \"perceptron train\" makes one", path)
	case err != nil && !isModel(path):
		return nil, fmt.Errorf("%w; MODEL comes first, and is a file that \"perceptron train\" wrote", err)
	}
	return model, err
}

// isModel tells a model, even a damaged one, from a table: by its name, or by the short length and the
// brace with which safetensors begins.
func isModel(path string) bool {
	if filepath.Ext(path) == ".safetensors" {
		return true
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false // a look at a pipe would take bytes out of it
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	var start [9]byte
	_, err = io.ReadFull(file, start[:])
	return err == nil && binary.LittleEndian.Uint64(start[:]) < 1<<32 && start[8] == '{'
}
