// Serve loads "perceptron serve" with wrk on loopback. It compares single-row predictions with an empty net/http
// handler, and then replaces the model 100 times under load. It needs Linux and wrk.
//
//	go build ./cmd/perceptron && go run ./bench/serve ./perceptron MODEL
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/perceptron/perceptron"
)

var (
	connections = flag.Int("connections", 64, "wrk's open connections")
	rounds      = flag.Int("rounds", 7, "pairs of one-second runs")
	reloads     = flag.Int("reloads", 100, "replacements of the model")
)

func main() {
	if flag.Parse(); flag.NArg() != 2 {
		log.Fatal("usage: serve [flags] PERCEPTRON MODEL")
	}
	folder, err := os.MkdirTemp("", "serve")
	if err == nil {
		err = errors.Join(run(flag.Arg(0), flag.Arg(1), folder), os.RemoveAll(folder))
	}
	if err != nil {
		log.Fatal(err)
	}
}

// A bench is a running server.
type bench struct {
	model             *perceptron.Model
	file, script, url string
}

func (b *bench) predictURL() string { return b.url + "/v1/models/model:predict" }

func run(program, path, folder string) (err error) {
	b := &bench{file: filepath.Join(folder, "model.safetensors"), script: filepath.Join(folder, "post.lua")}
	if b.model, err = perceptron.LoadFile(path); err != nil {
		return err
	}
	if err := errors.Join(b.model.SaveFile(b.file), b.writeScript()); err != nil {
		return err
	}
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	server := exec.CommandContext(ctx, program, "serve", b.file, "--listen", "127.0.0.1:0", "--json")
	output, err := server.StdoutPipe()
	if err = errors.Join(err, server.Start()); err != nil {
		return err
	}
	defer func() { stop(); _ = server.Wait() }() // its status is that it was killed
	var started struct{ URL string }
	if err := json.NewDecoder(output).Decode(&started); err != nil {
		return fmt.Errorf("the server did not start: %w", err)
	}
	b.url = started.URL
	fmt.Printf("%d columns, %d parameters, %d connections\n", len(b.model.Columns()), b.model.Training().Parameters, *connections)
	if err := b.compare(); err != nil || *reloads == 0 {
		return err
	}
	return b.replace()
}

func (b *bench) writeScript() error {
	row := map[string]any{}
	for _, c := range b.model.Columns() {
		if row[c.Name] = c.Mean; len(c.Levels) > 0 {
			row[c.Name] = c.Levels[0]
		}
	}
	body, err := json.Marshal(map[string]any{"instances": []any{row}})
	if err != nil {
		return err
	}
	return os.WriteFile(b.script, fmt.Appendf(nil, "wrk.method = 'POST'\nwrk.body = [====[%s]====]\n", body), 0o666)
}

// compare alternates the two, which are sent the same request, so that the machine's changes of pace hit both.
func (b *bench) compare() error {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	defer listener.Close()
	go func() { _ = http.Serve(listener, http.HandlerFunc(func(http.ResponseWriter, *http.Request) {})) }() // it ends with the listener
	var ratios []float64
	for range *rounds {
		var rates [2]float64
		for i, url := range []string{"http://" + listener.Addr().String(), b.predictURL()} {
			result, err := b.wrk(context.Background(), url, "1s")
			if err != nil {
				return err
			}
			rates[i] = find(result, `Requests/sec:\s+(\S+)`)
		}
		ratios = append(ratios, rates[1]/rates[0])
		fmt.Printf("empty handler %6.0f/s   predictions %6.0f/s   ratio %.2f\n", rates[0], rates[1], rates[1]/rates[0])
	}
	if slices.Sort(ratios); ratios != nil {
		fmt.Printf("median ratio %.2f\n", ratios[len(ratios)/2])
	}
	return nil
}

// replace waits for each reload before the next.
func (b *bench) replace() error {
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	failed := make(chan error, 1)
	go func() {
		defer stop()
		failed <- b.replaceEach(ctx)
	}()
	result, err := b.wrk(ctx, b.predictURL(), "10m")
	stop()
	if err = errors.Join(err, <-failed); err == nil {
		fmt.Printf("%d replacements during %.0f requests, of which none failed\n", *reloads, find(result, `(\d+) requests in`))
	}
	return err
}

func (b *bench) replaceEach(ctx context.Context) error {
	for i := 1; i <= *reloads; i++ {
		if err := b.model.SaveFile(b.file); err != nil {
			return err
		}
		var metrics string
		for find(metrics, `result="ok"} (\d+)`) < float64(i) {
			time.Sleep(50 * time.Millisecond)
			response, err := http.Get(b.url + "/metrics")
			if err != nil {
				return err
			}
			text, err := io.ReadAll(response.Body)
			if err = errors.Join(err, response.Body.Close(), ctx.Err()); err != nil {
				return err
			}
			metrics = string(text)
		}
		if i%20 == 0 || i == 1 {
			fmt.Printf("after replacement %3d: %.0f MiB resident\n", i, find(metrics, `\nprocess_resident_memory_bytes (\S+)`)/(1<<20))
		}
	}
	return nil
}

// wrk fails if any request did. When ctx ends, it stops and reports.
func (b *bench) wrk(ctx context.Context, url, duration string) (string, error) {
	cmd := exec.CommandContext(ctx, "wrk", "-t1", "-c", strconv.Itoa(*connections), "-d", duration, "-s", b.script, url)
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	output, err := cmd.CombinedOutput()
	if errors.Is(err, context.Canceled) {
		err = nil
	}
	if err != nil || regexp.MustCompile("Socket errors|Non-2xx").Match(output) {
		return "", errors.Join(err, fmt.Errorf("wrk failed:\n%s", output))
	}
	return string(output), nil
}

// find returns the number in a pattern's group, or 0.
func find(text, pattern string) (number float64) {
	if match := regexp.MustCompile(pattern).FindStringSubmatch(text); match != nil {
		number, _ = strconv.ParseFloat(match[1], 64)
	}
	return number
}
