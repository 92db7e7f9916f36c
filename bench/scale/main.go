// Command scale measures training on long tables, within a memory budget and on two MPI ranks, and prints the tables
// of docs/scaling.md. It needs Linux, 10 GB of memory, 6 GB in TMPDIR and, for the ranks, Open MPI.
//
//	go build -tags mpi ./cmd/perceptron && go run ./bench/scale ./perceptron [length|memory|ranks]...
package main

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"time"
)

type bench struct{ program, folder string }

func main() {
	log.SetFlags(0)
	if flag.Parse(); flag.NArg() == 0 {
		log.Fatal("usage: scale [flags] PERCEPTRON [length|memory|ranks]...")
	}
	if err := run(flag.Arg(0), flag.Args()[1:]); err != nil {
		log.Fatal(err)
	}
}

func run(program string, only []string) (err error) {
	var b bench
	if b.program, err = filepath.Abs(program); err != nil {
		return err
	}
	if b.folder, err = os.MkdirTemp("", "bench-scale"); err != nil {
		return err
	}
	defer os.RemoveAll(b.folder)
	for _, section := range []struct {
		name string
		run  func() error
	}{{"length", b.length}, {"memory", b.memory}, {"ranks", b.ranks}} {
		if err == nil && (len(only) == 0 || slices.Contains(only, section.name)) {
			err = section.run()
		}
	}
	return err
}

// An outcome is what a command printed with --json, and what it took.
type outcome struct {
	Rows, Parameters int
	ErrorRate        float64 `json:"error_rate"`

	seconds, mebibytes float64
}

// measure runs a command under GNU time, which a child of this process could not stand in for: it would start with
// this process's own peak.
func (b bench) measure(stdin io.Reader, line ...string) (result outcome, err error) {
	var stderr bytes.Buffer
	command := exec.Command("time", slices.Concat([]string{"--format", "peak %M"}, line, []string{"--json", "--quiet"})...)
	command.Dir, command.Stdin, command.Stderr = b.folder, stdin, &stderr
	start := time.Now()
	printed, err := command.Output()
	if result.seconds = time.Since(start).Seconds(); err != nil {
		return result, fmt.Errorf("%v: %w\n%s", line, err, &stderr)
	}
	if peak := regexp.MustCompile(`peak (\d+)\n$`).FindStringSubmatch(stderr.String()); peak != nil {
		kibibytes, _ := strconv.ParseFloat(peak[1], 64)
		result.mebibytes = kibibytes / 1024
	}
	return result, json.Unmarshal(printed, &result)
}
