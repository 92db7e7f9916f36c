package serve_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"math/rand/v2"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/perceptron/perceptron"
	"github.com/perceptron/perceptron/serve"
	"github.com/perceptron/perceptron/table"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

const (
	markupColumn = `<img src=x onerror=alert(1)>`
	markupLabel  = `</script><b id=injected>`
	longAccount  = "90071992547409931"
)

var customers = sync.OnceValue(func() *table.Table {
	random, text := rand.New(rand.NewPCG(1, 2)), "age,account,"+markupColumn+",churned,spend,tags\n"
	for range 300 {
		age, plan, account := 18+random.IntN(60), []string{"free", "pro", "<i>"}[random.IntN(3)], []string{longAccount, "90071992547409932"}[random.IntN(2)]
		churned, tags := "no", "a;b"
		if plan == "free" && age < 60 {
			churned, tags = markupLabel, "c"
		}
		text += fmt.Sprintf("%d,%s,%s,%s,%.2f,%s\n", age, account, plan, churned, float64(2*age)+5*random.NormFloat64(), tags)
	}
	return must(table.Read(strings.NewReader(text), table.Options{Types: map[string]table.Type{"account": table.Category}}))
})

func train(config perceptron.Config) *perceptron.Model {
	if config.Model == "" {
		config.Preset, config.Epochs = "fast", 30
	}
	return must(perceptron.Train(context.Background(), customers(), config))
}

var models = sync.OnceValue(func() map[string]*perceptron.Model {
	return map[string]*perceptron.Model{
		"churn": train(perceptron.Config{Targets: []string{"churned"}, Ignore: []string{"spend", "tags"}}),
		"rule":  train(perceptron.Config{Targets: []string{"churned"}, Ignore: []string{"spend", "tags"}, Model: "perceptron", Epochs: 5}),
		"both":  train(perceptron.Config{Targets: []string{"spend", "churned"}, Ignore: []string{"tags"}}),
		"tags":  train(perceptron.Config{Targets: []string{"tags"}, Task: perceptron.Multilabel, Ignore: []string{"spend", "churned"}}),
	}
})

func row(age any, plan any) map[string]any {
	return map[string]any{"age": age, "account": json.Number(longAccount), markupColumn: plan, "extra": []any{map[string]any{"]": `"}`}}}
}

func body(instances ...any) string {
	return string(must(json.MarshalIndent(map[string]any{"instances": instances}, "", " ")))
}

// A running server listens on a free port of loopback until its test ends.
type running struct {
	address string
	stop    func() error
	client  http.Client

	lock sync.Mutex
	log  bytes.Buffer
}

func (r *running) Write(line []byte) (int, error) {
	r.lock.Lock()
	defer r.lock.Unlock()
	return r.log.Write(line)
}

func (r *running) logged() string {
	r.lock.Lock()
	defer r.lock.Unlock()
	return r.log.String()
}

// start serves the files, or else all of models.
func start(t *testing.T, options serve.Options, files ...string) *running {
	t.Helper()
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	r := &running{address: listener.Addr().String(), client: http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 16}}}
	options.Logger = slog.New(slog.NewJSONHandler(r, nil))
	server := serve.New(options)
	for _, path := range files {
		check(t, server.AddFile(path))
	}
	for _, name := range []string{"churn", "rule", "both", "tags"} {
		if files == nil {
			check(t, server.Add(name, models()[name]))
		}
	}
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan error)
	go func() { done <- server.Serve(ctx, listener) }()
	r.stop = sync.OnceValue(func() error {
		r.client.CloseIdleConnections()
		cancel()
		return <-done
	})
	t.Cleanup(func() { check(t, r.stop()) })
	return r
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type answer struct {
	status int
	text   string

	Predictions  []map[string]any
	Explanations json.RawMessage
	Error, Field string
	Instance     *int
}

func readAnswer(response *http.Response) answer {
	defer response.Body.Close()
	a := answer{status: response.StatusCode, text: string(must(io.ReadAll(response.Body)))}
	if response.Header.Get("Content-Type") == "application/json" {
		if err := json.Unmarshal([]byte(a.text), &a); err != nil {
			panic(fmt.Errorf("%w: %s", err, a.text))
		}
	}
	return a
}

// call posts a body, or gets the path if that is empty.
func (r *running) call(path, body string, authorization ...string) answer {
	request := must(http.NewRequest(map[bool]string{true: "GET", false: "POST"}[body == ""], "http://"+r.address+path, strings.NewReader(body)))
	request.Header["Authorization"] = authorization
	return readAnswer(must(r.client.Do(request)))
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited in vain for %s", what)
		}
	}
}

func wantText(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("there is no %q in %.2000s", part, text)
		}
	}
}
