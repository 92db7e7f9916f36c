package train

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"time"

	"github.com/perceptron/perceptron/internal/atomicfile"
	"github.com/perceptron/perceptron/internal/fit"
	"github.com/perceptron/perceptron/internal/safetensors"
)

// Checkpoint says where and how often a network's training is saved. Without a path it is not.
type Checkpoint struct {
	Path   string
	Every  time.Duration
	Resume bool
}

// A checkpoint file is safetensors: a tensor of bytes for each member, and these metadata.
const headerKey, checksumKey = "perceptron.checkpoint", "perceptron.checksum"

// checkpointVersion changes with the layout of a member's state. Every older one must still resume.
const checkpointVersion = 1

type checkpointHeader struct {
	Version int   `json:"version"`
	Members int   `json:"members"`
	Epochs  int   `json:"epochs"`
	Facts   facts `json:"facts"`
}

func checksum(header string, members [][]byte) string {
	sum := crc32.ChecksumIEEE([]byte(header))
	for _, member := range members {
		sum = crc32.Update(sum, crc32.IEEETable, member)
	}
	return fmt.Sprintf("%08x", sum)
}

func (c Checkpoint) write(header checkpointHeader, members [][]byte) error {
	text, err := json.Marshal(header)
	if err != nil {
		return err
	}
	file := safetensors.File{Metadata: map[string]string{headerKey: string(text), checksumKey: checksum(string(text), members)}}
	for i, state := range members {
		file.Tensors = append(file.Tensors, safetensors.Tensor{Name: memberName(i), DType: "U8", Shape: []int{len(state)}, Data: state})
	}
	if err := atomicfile.Write(c.Path, file.Write); err != nil {
		return fmt.Errorf("cannot save the checkpoint: %w", err)
	}
	return nil
}

// read returns nil if there is nothing to resume. It refuses a file that is no checkpoint even without Resume, since
// that would be overwritten.
func (c Checkpoint) read() (*safetensors.File, error) {
	disk, err := os.Open(c.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer disk.Close()
	const start = `{"__metadata__":{"` + headerKey
	r := bufio.NewReader(disk)
	prefix, err := r.Peek(safetensors.MagicBytes - 1 + len(start))
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, err
	case len(prefix) == 0:
		return nil, nil
	case !safetensors.IsStart(prefix) || string(prefix[safetensors.MagicBytes-1:]) != start:
		return nil, fmt.Errorf("%s is not a checkpoint; give --checkpoint a name of its own", c.Path)
	case !c.Resume:
		return nil, nil
	}
	file, err := safetensors.Read(r)
	if err != nil {
		return nil, c.damaged(err)
	}
	return file, nil
}

func (c Checkpoint) damaged(cause error) error {
	return fmt.Errorf("the checkpoint %s is damaged: %w; delete it to start afresh", c.Path, cause)
}

// load returns no members if there is nothing to resume.
func (c Checkpoint) load() (header checkpointHeader, members [][]byte, err error) {
	file, err := c.read()
	if file == nil {
		return header, nil, err
	}
	for i := range file.Tensors {
		state, err := file.Tensor(memberName(i))
		if err != nil {
			return header, nil, c.damaged(err)
		}
		members = append(members, state.Data)
	}
	text := file.Metadata[headerKey]
	if checksum(text, members) != file.Metadata[checksumKey] {
		return header, nil, c.damaged(errors.New("its checksum is wrong"))
	}
	if err := json.Unmarshal([]byte(text), &header); header.Version > checkpointVersion {
		return header, nil, fmt.Errorf("the checkpoint %s is from a newer perceptron; resume with that, or delete it to start afresh", c.Path)
	} else if err != nil {
		return header, nil, c.damaged(err)
	}
	return header, members, nil
}

// checkpoints returns nil if the job keeps none. Only rank 0 needs to reach the file.
func (j *Job) checkpoints(recipe *fit.Recipe, now facts) (*fit.Checkpoints, error) {
	c, group := j.Options.Checkpoint, j.Options.Cluster
	if c.Path == "" {
		return nil, nil
	}
	from := make([][]byte, recipe.Members)
	if group.Rank() == 0 {
		atomicfile.RemoveLeftovers(c.Path)
		then, members, err := c.load()
		if err != nil {
			return nil, err
		}
		if changes := then.Facts.changes(now, "was", "is now"); members != nil && changes != "" {
			return nil, fmt.Errorf("the checkpoint %s is of another training: %s; give the same data and settings, or delete it to start afresh",
				c.Path, changes)
		}
		copy(from, members)
	}
	for i := range from {
		all, err := group.Exchange(from[i])
		if err != nil {
			return nil, err
		}
		from[i] = all[0]
	}
	if len(from[0]) == 0 {
		from = nil
	}
	header := checkpointHeader{checkpointVersion, recipe.Members, recipe.Epochs, now}
	return &fit.Checkpoints{From: from, Every: c.Every, Save: func(members [][]byte) error { return c.write(header, members) }}, nil
}

// memberName sorts after the metadata's key, which so starts the file.
func memberName(i int) string { return fmt.Sprint("member", i) }
