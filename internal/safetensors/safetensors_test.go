package safetensors

import (
	"bytes"
	"encoding/binary"
	"errors"
	"os"
	"reflect"
	"runtime"
	"slices"
	"testing"
)

func pythonFile(t testing.TB) []byte {
	data, err := os.ReadFile("testdata/python.safetensors")
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestAgreesWithPython(t *testing.T) {
	want := &File{Metadata: map[string]string{"made by": "Python"}, Tensors: []Tensor{
		FromFloat64("scalar", []int{}, []float64{0.1}),
		FromFloat32("empty", []int{0, 3}, nil),
		FromFloat32("matrix", []int{2, 3}, []float32{1, 2, 3, 4, 5, -0.5}),
	}}
	var ours bytes.Buffer
	if err := want.Write(&ours); err != nil {
		t.Fatal(err)
	}
	for _, data := range [][]byte{pythonFile(t), ours.Bytes()} {
		got, err := Read(bytes.NewReader(data))
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("read %v, %v", got, err)
		}
	}
	if values, _ := want.Tensors[2].Float32s(); !slices.Equal(values, []float32{1, 2, 3, 4, 5, -0.5}) {
		t.Errorf("got %v", values)
	}
	if values, _ := want.Tensors[0].Float64s(); !slices.Equal(values, []float64{0.1}) {
		t.Errorf("got %v", values)
	}
	if _, err := want.Tensors[0].Float32s(); err == nil {
		t.Error("F64 was read as F32")
	}
}

func TestEveryPrefixIsCutOff(t *testing.T) {
	data := pythonFile(t)
	for n := range data {
		if _, err := Read(bytes.NewReader(data[:n])); !errors.Is(err, ErrCutOff) {
			t.Fatalf("%d bytes: %v", n, err)
		}
	}
}

func withHeader(header string, dataBytes int) []byte {
	return slices.Concat(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), []byte(header), make([]byte, dataBytes))
}

func TestBadFilesAreRefusedCheaply(t *testing.T) {
	for name, data := range map[string][]byte{
		"text":           []byte("age,plan\n41,pro\n"),
		"long header":    append(binary.LittleEndian.AppendUint64(nil, maxHeaderBytes), '{'),
		"huge tensor":    withHeader(`{"a":{"dtype":"U8","shape":[1000000000000],"data_offsets":[0,1000000000000]}}`, 4),
		"overflow":       withHeader(`{"a":{"dtype":"F32","shape":[4294967296,4294967296],"data_offsets":[0,0]}}`, 0),
		"negative shape": withHeader(`{"a":{"dtype":"F32","shape":[-1,-1],"data_offsets":[0,4]}}`, 4),
		"gap":            withHeader(`{"a":{"dtype":"F32","shape":[1],"data_offsets":[4,8]}}`, 8),
		"overlap":        withHeader(`{"a":{"dtype":"U8","shape":[1],"data_offsets":[0,1]},"b":{"dtype":"U8","shape":[1],"data_offsets":[0,1]}}`, 1),
		"unknown type":   withHeader(`{"a":{"dtype":"F33","shape":[1],"data_offsets":[0,4]}}`, 4),
		"trailing bytes": withHeader(`{}`, 1),
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := Read(bytes.NewReader(data))
		runtime.ReadMemStats(&after)
		if used := after.TotalAlloc - before.TotalAlloc; err == nil || used > 1<<20 {
			t.Errorf("%s: got %v after allocating %d bytes", name, err, used)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(pythonFile(f))
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := Read(bytes.NewReader(data))
		if err != nil {
			return
		}
		var again bytes.Buffer
		if err := file.Write(&again); err != nil {
			t.Fatal(err)
		}
		if _, err := Read(&again); err != nil {
			t.Fatal(err)
		}
	})
}
