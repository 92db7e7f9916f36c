package main

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

const (
	side    = 28
	classes = 10
	// The pixels of the training images have this mean and deviation.
	pixelMean, pixelDeviation = 73, 90

	source = "Fashion-MNIST's four files are at https://github.com/zalandoresearch/fashion-mnist, " +
		"and Debian's package dataset-fashion-mnist puts them in /usr/share/datasets/fashion-mnist"
)

type dataset struct{ pixels, labels []byte }

func (d dataset) appendImage(dst []float32, i int) []float32 {
	for _, pixel := range d.pixels[i*side*side:][:side*side] {
		dst = append(dst, (float32(pixel)-pixelMean)*(1.0/pixelDeviation))
	}
	return dst
}

func readFashion(dir string) (training, test dataset, err error) {
	if training, err = readDataset(filepath.Join(dir, "train")); err == nil {
		test, err = readDataset(filepath.Join(dir, "t10k"))
	}
	if err != nil {
		err = fmt.Errorf("%w (%s)", err, source)
	}
	return training, test, err
}

func readDataset(prefix string) (d dataset, err error) {
	if d.pixels, err = readIDX(prefix+"-images-idx3-ubyte", side, side); err != nil {
		return d, err
	}
	if d.labels, err = readIDX(prefix + "-labels-idx1-ubyte"); err != nil {
		return d, err
	}
	if images := len(d.pixels) / (side * side); images != len(d.labels) {
		return d, fmt.Errorf("%s-*: there are %d labels for %d images", prefix, len(d.labels), images)
	}
	if label := slices.Max(d.labels); label >= classes {
		return d, fmt.Errorf("%s-labels-idx1-ubyte has the label %d, but there are %d classes", prefix, label, classes)
	}
	return d, nil
}

// readIDX returns the bytes of an IDX file whose items have the given shape. The header is two zeros,
// 8 for unsigned bytes, the number of axes, and then the length of each.
func readIDX(path string, shape ...uint32) ([]byte, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		path += ".gz"
		data, err = readGzip(path)
	}
	if err != nil {
		return nil, err
	}
	r, header := bytes.NewBuffer(data), make([]uint32, 2+len(shape))
	if binary.Read(r, binary.BigEndian, header) != nil || header[0] != 8<<8+uint32(1+len(shape)) || !slices.Equal(header[2:], shape) {
		return nil, fmt.Errorf("%s lacks the IDX header that its name calls for", path)
	}
	size := uint64(header[1])
	for _, length := range shape {
		size *= uint64(length)
	}
	if size == 0 || size != uint64(r.Len()) {
		return nil, fmt.Errorf("%s announces %d items, but holds %d bytes", path, header[1], r.Len())
	}
	return r.Bytes(), nil
}

func readGzip(path string) (data []byte, err error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	r, err := gzip.NewReader(f)
	if err == nil {
		data, err = io.ReadAll(r)
	}
	if err != nil {
		return nil, fmt.Errorf("%s is damaged: %w", path, err)
	}
	return data, nil
}
