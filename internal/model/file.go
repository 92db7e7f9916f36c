package model

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/perceptron/perceptron/internal/encode"
	"github.com/perceptron/perceptron/internal/safetensors"
)

// Version is the newest file format that this package reads, and the one that it writes.
const Version = 1

// The metadata's keys. The scorer's description is stored under the name of its kind.
const (
	versionKey  = "perceptron_version"
	checksumKey = "checksum"
	encoderKey  = "encoder"
	headsKey    = "heads"
	scorerKey   = "scorer"
	spreadKey   = "spread"
	linearKey   = "baseline"
	recordKey   = "training"
)

type tensorSet map[string]safetensors.Tensor

// scorerKinds loads each kind of scorer from what its store method returned, and checks it against the layout.
var scorerKinds = map[string]func(description []byte, tensors tensorSet, layout encode.Layout) (Scorer, error){
	networkKind: func(description []byte, tensors tensorSet, layout encode.Layout) (Scorer, error) {
		return loadNetwork(description, tensors, layout)
	},
	linearKind: loadLinear,
}

// A sideNetwork is an optional network beside the scorer. Its tensors' names start with its key and a slash.
type sideNetwork struct {
	key     string
	network **Network
	layout  encode.Layout
}

func (m *Model) sideNetworks() []sideNetwork {
	layout := m.Encoder.Layout()
	return []sideNetwork{{spreadKey, &m.Spread, SpreadLayout(layout, m.Heads)}, {linearKey, &m.Linear, layout}}
}

// tensorsUnder returns the tensors whose names start with the prefix, without it.
func tensorsUnder(file *safetensors.File, prefix string) tensorSet {
	tensors := tensorSet{}
	for _, t := range file.Tensors {
		if name, ok := strings.CutPrefix(t.Name, prefix); ok {
			tensors[name] = t
		}
	}
	return tensors
}

// Write writes the model's file.
func (m *Model) Write(w io.Writer) error {
	description, tensors := m.Scorer.store()
	parts := map[string]any{encoderKey: m.Encoder, headsKey: m.Heads, m.Scorer.Kind(): description, recordKey: m.Record}
	for _, side := range m.sideNetworks() {
		if *side.network == nil {
			continue
		}
		description, own := (*side.network).store()
		parts[side.key] = description
		for _, t := range own {
			t.Name = side.key + "/" + t.Name
			tensors = append(tensors, t)
		}
	}
	file := &safetensors.File{
		Metadata: map[string]string{versionKey: strconv.Itoa(Version), scorerKey: m.Scorer.Kind()},
		Tensors:  tensors,
	}
	for key, part := range parts {
		text, err := json.Marshal(part)
		if err != nil {
			return fmt.Errorf("storing the model's %s: %w", key, err)
		}
		file.Metadata[key] = string(text)
	}
	file.Metadata[checksumKey] = checksum(file)
	return file.Write(w)
}

// Read reads a model's file and checks all of it.
func Read(r io.Reader) (*Model, error) {
	file, err := safetensors.Read(r)
	if err != nil {
		return nil, err
	}
	stated, ok := file.Metadata[versionKey]
	if !ok {
		return nil, errors.New("a safetensors file, but not a perceptron model: its metadata has no " + versionKey)
	}
	// A later format may compute its checksum differently, so the version comes first.
	version, err := strconv.Atoi(stated)
	if err == nil && version > Version {
		return nil, fmt.Errorf("the file has format version %d, and this program reads up to version %d: upgrade perceptron", version, Version)
	}
	if version < 1 || file.Metadata[checksumKey] != checksum(file) {
		return nil, errors.New("the file was damaged or altered: its checksum does not match")
	}
	m, err := decode(file)
	if err != nil {
		return nil, fmt.Errorf("the model is not valid: %w", err)
	}
	return m, nil
}

func decode(file *safetensors.File) (*Model, error) {
	part := func(key string) []byte { return []byte(file.Metadata[key]) }
	m := &Model{Encoder: new(encode.Encoder), Record: part(recordKey)}
	if err := json.Unmarshal(part(encoderKey), m.Encoder); err != nil {
		return nil, fmt.Errorf("%s: %w", encoderKey, err)
	}
	if err := json.Unmarshal(part(headsKey), &m.Heads); err != nil {
		return nil, fmt.Errorf("%s: %w", headsKey, err)
	}
	kind := file.Metadata[scorerKey]
	load := scorerKinds[kind]
	if load == nil {
		return nil, fmt.Errorf("there is no scorer %q; a newer perceptron may have it", kind)
	}
	var err error
	if m.Scorer, err = load(part(kind), tensorsUnder(file, ""), m.Encoder.Layout()); err != nil {
		return nil, fmt.Errorf("%s: %w", kind, err)
	}
	for _, side := range m.sideNetworks() {
		if _, ok := file.Metadata[side.key]; !ok {
			continue
		}
		if *side.network, err = loadNetwork(part(side.key), tensorsUnder(file, side.key+"/"), side.layout); err != nil {
			return nil, fmt.Errorf("%s: %w", side.key, err)
		}
	}
	return m, m.check()
}

// checksum covers the file's contents and not their arrangement, so it survives a copy by another safetensors library.
func checksum(file *safetensors.File) string {
	hash := sha256.New()
	add := func(field []byte) {
		hash.Write(binary.LittleEndian.AppendUint64(nil, uint64(len(field))))
		hash.Write(field)
	}
	for _, key := range slices.Sorted(maps.Keys(file.Metadata)) {
		if key != checksumKey {
			add([]byte(key))
			add([]byte(file.Metadata[key]))
		}
	}
	byName := func(a, b safetensors.Tensor) int { return cmp.Compare(a.Name, b.Name) }
	for _, t := range slices.SortedFunc(slices.Values(file.Tensors), byName) {
		var shape []byte
		for _, size := range t.Shape {
			shape = binary.LittleEndian.AppendUint64(shape, uint64(size))
		}
		add([]byte(t.Name))
		add([]byte(t.DType))
		add(shape)
		add(t.Data)
	}
	return "sha256:" + hex.EncodeToString(hash.Sum(nil))
}
