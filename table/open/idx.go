package open

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"

	"github.com/perceptron/perceptron/table"
)

// idxSizes gives the bytes of a value for each of the type codes of IDX, the format of MNIST.
var idxSizes = map[byte]int{0x08: 1, 0x09: 1, 0x0b: 2, 0x0c: 4, 0x0d: 4, 0x0e: 8}

func (f *file) isIDX() bool {
	start, _ := f.Peek(4)
	return len(start) == 4 && start[0] == 0 && start[1] == 0 && idxSizes[start[2]] != 0 && start[3] != 0
}

// An idxReader reads the items along the first dimension of an IDX array.
type idxReader struct {
	r      io.Reader
	code   byte
	items  uint32
	values int // in an item
	item   []byte
}

func newIDXReader(f *file) (*idxReader, error) {
	if !f.isIDX() {
		return nil, errors.New("the file is not in the IDX format")
	}
	var magic [4]byte
	_, _ = io.ReadFull(f, magic[:]) // isIDX has seen them
	shape := make([]uint32, magic[3])
	if binary.Read(f, binary.BigEndian, shape) != nil {
		return nil, errors.New("the IDX header is cut off")
	}
	values := uint64(1)
	for _, size := range shape[1:] {
		if values *= uint64(size); values == 0 || values >= table.MaxColumns {
			return nil, fmt.Errorf("an image has the shape %v; it must have from 1 to %d values", shape[1:], table.MaxColumns-1)
		}
	}
	return &idxReader{r: f, code: magic[2], items: shape[0], values: int(values), item: make([]byte, int(values)*idxSizes[magic[2]])}, nil
}

// read fills dst with the next item.
func (x *idxReader) read(dst []any) error {
	if x.items == 0 {
		return io.EOF
	}
	x.items--
	if _, err := io.ReadFull(x.r, x.item); err == io.EOF {
		return io.ErrUnexpectedEOF
	} else if err != nil {
		return err
	}
	for i := range dst {
		switch x.code {
		case 0x08:
			dst[i] = x.item[i]
		case 0x09:
			dst[i] = int(int8(x.item[i]))
		case 0x0b:
			dst[i] = int(int16(binary.BigEndian.Uint16(x.item[2*i:])))
		case 0x0c:
			dst[i] = int(int32(binary.BigEndian.Uint32(x.item[4*i:])))
		case 0x0d:
			dst[i] = math.Float32frombits(binary.BigEndian.Uint32(x.item[4*i:]))
		default:
			dst[i] = math.Float64frombits(binary.BigEndian.Uint64(x.item[8*i:]))
		}
	}
	return nil
}

// readIDX gives the columns pixel1, pixel2 and so on, row by row of the image, and then label.
func (o Options) readIDX(f *file) (table.Source, error) {
	images, err := newIDXReader(f)
	if err != nil {
		return table.Source{}, err
	}
	source := table.Source{Format: "IDX", Size: int64(images.items), Names: make([]string, images.values)}
	for i := range source.Names {
		source.Names[i] = "pixel" + strconv.Itoa(i+1)
	}
	var labels *idxReader
	if o.Labels != "" {
		if labels, err = o.openLabels(f, images.items); err != nil {
			return table.Source{}, fmt.Errorf("--labels %v", pathError(o.Labels, err)) //nolint:errorlint // so that the images' file is not blamed
		}
		source.Names, source.Target = append(source.Names, "label"), "label"
	} else if len(o.Fields) == 0 {
		source.Notes = []string{"the images have no labels: name their file with --labels"}
	}
	row := make([]any, len(source.Names))
	source.Next = func() ([]any, error) {
		if err := images.read(row[:images.values]); err != nil || labels == nil {
			return row, err
		}
		if labels.read(row[images.values:]) != nil {
			return nil, fmt.Errorf("the labels in %s are cut off", printable(o.Labels))
		}
		return row, nil
	}
	return source, nil
}

func (o Options) openLabels(images *file, count uint32) (*idxReader, error) {
	f, err := o.openUnpacked(o.Labels)
	if err != nil {
		return nil, err
	}
	images.closers = append(images.closers, f.close)
	labels, err := newIDXReader(f)
	switch {
	case err != nil:
		return nil, err
	case labels.values != 1:
		return nil, errors.New("the file holds images, not labels")
	case labels.items != count:
		return nil, fmt.Errorf("there are %d labels for %d images", labels.items, count)
	}
	return labels, nil
}
