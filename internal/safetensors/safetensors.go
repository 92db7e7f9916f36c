// Package safetensors reads and writes the safetensors container: the length of a header, the
// header in JSON, and the tensors' bytes end to end.
package safetensors

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
)

const (
	maxHeaderBytes = 100_000_000 // the format's own limit
	metadataKey    = "__metadata__"
	alignment      = 8
)

var (
	// ErrFormat means that the bytes do not begin as a safetensors file does.
	ErrFormat = errors.New("not a safetensors file")
	// ErrCutOff means that the file ends before all that its header announces.
	ErrCutOff = errors.New("the file is cut off")
)

// A File is a set of tensors with text metadata.
type File struct {
	Metadata map[string]string
	Tensors  []Tensor
}

// entry is a tensor's place in the header.
type entry struct {
	DType   string   `json:"dtype"`
	Shape   []int    `json:"shape"`
	Offsets [2]int64 `json:"data_offsets"`
}

// Tensor returns the tensor with the given name.
func (f *File) Tensor(name string) (Tensor, error) {
	for _, t := range f.Tensors {
		if t.Name == name {
			return t, nil
		}
	}
	return Tensor{}, fmt.Errorf("tensor %q is missing", name)
}

// Write writes the file. Equal contents give equal bytes.
func (f *File) Write(w io.Writer) error {
	// With the widest elements first, every tensor starts on a multiple of its element's size.
	tensors := slices.Clone(f.Tensors)
	slices.SortFunc(tensors, func(a, b Tensor) int {
		return cmp.Or(cmp.Compare(elementBytes[b.DType], elementBytes[a.DType]), cmp.Compare(a.Name, b.Name))
	})
	header, err := encodeHeader(f.Metadata, tensors)
	if err != nil {
		return err
	}
	if _, err := w.Write(header); err != nil {
		return err
	}
	for _, t := range tensors {
		if _, err := w.Write(t.Data); err != nil {
			return err
		}
	}
	return nil
}

func encodeHeader(metadata map[string]string, tensors []Tensor) ([]byte, error) {
	fields := make(map[string]any, len(tensors)+1)
	if len(metadata) > 0 {
		fields[metadataKey] = metadata
	}
	var offset int64
	for _, t := range tensors {
		if _, taken := fields[t.Name]; taken || t.Name == metadataKey {
			return nil, fmt.Errorf("the tensor name %q is taken", t.Name)
		}
		size := int64(len(t.Data))
		if err := t.checkSize(size); err != nil {
			return nil, err
		}
		fields[t.Name] = entry{t.DType, append([]int{}, t.Shape...), [2]int64{offset, offset + size}}
		offset += size
	}
	text, err := json.Marshal(fields)
	if err != nil {
		return nil, err
	}
	for len(text)%alignment != 0 {
		text = append(text, ' ')
	}
	if len(text) > maxHeaderBytes {
		return nil, fmt.Errorf("the header takes %d bytes; the format allows %d", len(text), maxHeaderBytes)
	}
	return append(binary.LittleEndian.AppendUint64(nil, uint64(len(text))), text...), nil
}

// Read reads a whole file. Its memory follows the bytes that r delivers, never a size that they claim.
func Read(r io.Reader) (*File, error) {
	header, err := readHeader(r)
	if err != nil {
		return nil, err
	}
	file, entries, err := decodeHeader(header)
	if err != nil {
		return nil, fmt.Errorf("the header is damaged: %w", err)
	}
	for i := range file.Tensors {
		t := &file.Tensors[i]
		offsets := entries[t.Name].Offsets
		if t.Data, err = readBytes(r, offsets[1]-offsets[0]); err != nil {
			return nil, err
		}
	}
	if _, err := readBytes(r, 1); err == nil {
		return nil, errors.New("there are bytes after the last tensor")
	} else if !errors.Is(err, ErrCutOff) {
		return nil, err
	}
	return file, nil
}

// MagicBytes is how much of a file [IsStart] needs.
const MagicBytes = 9

// IsStart reports whether prefix, the first [MagicBytes] of a file, could begin a safetensors file.
func IsStart(prefix []byte) bool {
	if len(prefix) < MagicBytes {
		return false
	}
	size := binary.LittleEndian.Uint64(prefix)
	return size >= 2 && size <= maxHeaderBytes && prefix[8] == '{'
}

func readHeader(r io.Reader) ([]byte, error) {
	prefix, err := readBytes(r, MagicBytes)
	if err != nil {
		return nil, err
	}
	if !IsStart(prefix) {
		return nil, ErrFormat
	}
	return readBytes(io.MultiReader(bytes.NewReader(prefix[8:]), r), int64(binary.LittleEndian.Uint64(prefix)))
}

// decodeHeader returns the file's tensors in the order of their bytes, without their data.
func decodeHeader(header []byte) (*File, map[string]entry, error) {
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(header, &fields); err != nil {
		return nil, nil, err
	}
	file, entries := new(File), make(map[string]entry)
	for name, field := range fields {
		if name == metadataKey {
			if err := json.Unmarshal(field, &file.Metadata); err != nil {
				return nil, nil, err
			}
			continue
		}
		var e entry
		if err := json.Unmarshal(field, &e); err != nil {
			return nil, nil, err
		}
		entries[name] = e
		file.Tensors = append(file.Tensors, Tensor{Name: name, DType: e.DType, Shape: e.Shape})
	}
	slices.SortFunc(file.Tensors, func(a, b Tensor) int {
		x, y := entries[a.Name].Offsets, entries[b.Name].Offsets
		return cmp.Or(slices.Compare(x[:], y[:]), cmp.Compare(a.Name, b.Name))
	})
	var end int64
	for _, t := range file.Tensors {
		offsets := entries[t.Name].Offsets
		if offsets[0] != end || offsets[1] < end {
			return nil, nil, fmt.Errorf("tensor %q does not start where the one before it ends", t.Name)
		}
		if err := t.checkSize(offsets[1] - end); err != nil {
			return nil, nil, err
		}
		end = offsets[1]
	}
	return file, entries, nil
}

func readBytes(r io.Reader, n int64) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, n))
	if err == nil && int64(len(data)) < n {
		return nil, ErrCutOff
	}
	return data, err
}
