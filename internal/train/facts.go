package train

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"maps"
	"slices"
	"strings"
	"unsafe"

	"github.com/perceptron/perceptron/internal/cluster"
	"github.com/perceptron/perceptron/internal/fit"
	"github.com/perceptron/perceptron/internal/kernel"
	"github.com/perceptron/perceptron/table"
)

// facts are all that decides a network's weights, by the names that a person knows them by. They tell whether a
// checkpoint, or another rank, belongs to the same training.
type facts map[string]string

// A fact that starts with hashed can only be said to differ.
const hashed = "#"

func hashOf(data []byte) string { return fmt.Sprintf("%s%08x", hashed, crc32.ChecksumIEEE(data)) }

// recipeFact covers the parts of a preset that no setting reaches. It is stored whole, so that a release which
// changes a preset can still tell how an older checkpoint must go on.
const recipeFact = "this version's recipe"

const ranksFact = "the number of ranks that share the rows"

// changes lists the differences, or returns "".
func (f facts) changes(other facts, ownVerb, otherVerb string) string {
	const mostShown = 6
	if a, b := cmp.Or(f[ranksFact], "1"), cmp.Or(other[ranksFact], "1"); a != b { // then the digests differ too
		return fmt.Sprintf("%s %s %s and %s %s", ranksFact, ownVerb, a, otherVerb, b)
	}
	var valued, differing []string
	names := slices.Sorted(slices.Values(slices.Concat(slices.Collect(maps.Keys(f)), slices.Collect(maps.Keys(other)))))
	for _, name := range slices.Compact(names) {
		switch a, b := f[name], other[name]; {
		case a == b || name == recipeFact:
		case strings.HasPrefix(a, hashed) && strings.HasPrefix(b, hashed):
			differing = append(differing, name+" differs")
		default:
			valued = append(valued, fmt.Sprintf("%s %s %s and %s %s", name, ownVerb, spoken(a), otherVerb, spoken(b)))
		}
	}
	all := slices.Concat(valued, differing)
	if len(all) == 0 && f[recipeFact] != other[recipeFact] {
		return recipeFact + " differs"
	} else if len(all) > mostShown {
		all = append(all[:mostShown], fmt.Sprintf("and %d more", len(all)-mostShown))
	}
	return strings.Join(all, "; ")
}

func spoken(fact string) string {
	if strings.HasPrefix(fact, hashed) {
		return "present"
	}
	return cmp.Or(fact, "absent")
}

// needsFacts spares an ordinary training the checksums.
func (o *Options) needsFacts() bool { return o.Checkpoint.Path != "" || o.Cluster != nil }

// facts describes the job, whose rows have the given digest, and checks that all ranks agree.
func (j *Job) facts(recipe *fit.Recipe, rows digest) (facts, error) {
	f := facts(j.Options.Settings(*recipe))
	f["the number of rows in the data"] = fmt.Sprint(rows.Rows)
	for i, name := range rows.Names {
		f[fmt.Sprintf("the data's column %q", name)] = fmt.Sprintf("%s%d:%08x", hashed, i, rows.Sums[i])
	}
	stored, err := json.Marshal(recipe)
	if err != nil {
		return nil, err
	}
	f[recipeFact] = string(stored)
	if t := j.Options.ValidationTable; t != nil {
		var held digest
		held.add(t)
		f["--validation-file"] = hashOf(fmt.Append(nil, held))
	}
	if from := j.Data.From; from != nil {
		sum := crc32.NewIEEE()
		if err := from.Write(sum); err != nil {
			return nil, err
		}
		f["--from"] = hashOf(sum.Sum(nil))
	}
	if group := j.Options.sharing(); group != nil {
		f[ranksFact] = fmt.Sprint(group.Size())
	}
	return f, f.agree(j.Options.Cluster)
}

// agree also compares the kernels: with others, a rank would round differently and drift away.
func (f facts) agree(group *cluster.Group) error {
	tier, err := kernel.Active()
	if err != nil {
		return err
	}
	own := maps.Clone(f)
	own["the kind of CPU (which PERCEPTRON_KERNELS sets)"] = tier.Name
	all, err := cluster.Collect(group, own)
	for rank := 1; err == nil && rank < len(all); rank++ {
		if changes := all[0].changes(all[rank], "on rank 0 is", fmt.Sprintf("on rank %d is", rank)); changes != "" {
			return fmt.Errorf("ranks 0 and %d do not have the same training: %s", rank, changes)
		}
	}
	return err
}

// A digest has a checksum for each column of a table, which may come in chunks.
type digest struct {
	Rows  int64
	Names []string
	Sums  []uint32
}

func (d *digest) add(t *table.Table) {
	d.Rows += int64(t.Rows())
	for i, c := range t.Columns() {
		if i == len(d.Names) {
			d.Names, d.Sums = append(d.Names, c.Name()), append(d.Sums, 0)
		}
		offsets, indices, values := c.Sparse()
		for _, part := range [][]byte{bytesOf(c.Numbers()), bytesOf(levelSums(c)), bytesOf(offsets), bytesOf(indices), bytesOf(values)} {
			d.Sums[i] = crc32.Update(d.Sums[i], crc32.IEEETable, part)
		}
	}
}

// levelSums returns a checksum of each row's label or text.
func levelSums(c *table.Column) []uint32 {
	byCode, sums := make([]uint32, len(c.Levels())+1), make([]uint32, len(c.Codes()))
	for code, level := range c.Levels() {
		byCode[code+1] = crc32.ChecksumIEEE([]byte(level))
	}
	for row, code := range c.Codes() {
		sums[row] = byCode[code+1]
	}
	return sums
}

// merged returns the digest of all ranks' rows.
func (d digest) merged(group *cluster.Group) (digest, error) {
	shares, err := cluster.Collect(group, d)
	if err != nil {
		return d, err
	}
	all := shares[0]
	for _, share := range shares[1:] {
		all.Rows += share.Rows
		for i, sum := range share.Sums[:min(len(share.Sums), len(all.Sums))] {
			all.Sums[i] = crc32.Update(all.Sums[i], crc32.IEEETable, binary.LittleEndian.AppendUint32(nil, sum))
		}
	}
	return all, nil
}

// bytesOf views numbers as bytes, in this machine's own order.
func bytesOf[T int | int32 | int64 | uint32 | float64](s []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), len(s)*int(unsafe.Sizeof(T(0))))
}
