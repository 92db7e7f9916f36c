package serve_test

import (
	"bufio"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/perceptron/perceptron"
	"github.com/perceptron/perceptron/explain"
	"github.com/perceptron/perceptron/serve"
	"github.com/perceptron/perceptron/table"
)

const predictChurn = "/v1/models/churn:predict"

// wanted is the library's prediction, as a client decodes the server's.
func wanted(m *perceptron.Model, row map[string]any, level float64) (decoded map[string]any) {
	p, want := must(m.Predict(row)), map[string]any{}
	for _, a := range p.Targets {
		prefix := ""
		if len(p.Targets) > 1 {
			prefix = a.Target + "_"
		}
		if want[prefix+"prediction"] = a.Value; a.Labels != nil {
			want[prefix+"prediction"] = a.Labels
		} else if a.Label != "" {
			want[prefix+"prediction"] = a.Label
		}
		if a.Probabilities != nil {
			want[prefix+"probabilities"] = a.Probabilities
		}
		if lower, upper, err := a.Interval(level); err == nil {
			want[prefix+"lower"], want[prefix+"upper"] = lower, upper
		}
	}
	for i := range p.Notes {
		p.Notes[i].Rows, want["notes"] = 0, p.Notes
	}
	_ = json.Unmarshal(must(json.Marshal(want)), &decoded)
	return decoded
}

func TestTheServerAgreesWithTheLibrary(t *testing.T) {
	server := start(t, serve.Options{})
	rows := []any{row(nil, nil), row("41", "PRO "), row(1e300, "never \"seen\""), row(true, 7)}
	for age := range 120 {
		rows = append(rows, row(float64(age)+0.125, []string{"free", "<i>"}[age%2]))
	}
	var clients sync.WaitGroup
	for name, m := range models() {
		path, level := "/v1/models/"+name+":predict", 0.0
		if name == "both" {
			path, level = path+"?interval=0.8", 0.8
		}
		// Requests of every size come at once, so that they share batches.
		for _, size := range []int{1, 1, 1, 5, len(rows)} {
			clients.Go(func() {
				for some := range slices.Chunk(rows, size) {
					a := server.call(path, body(some...))
					for i, r := range some {
						if want := wanted(m, r.(map[string]any), level); a.status != 200 || !reflect.DeepEqual(a.Predictions[i], want) {
							t.Errorf("%s: got %.500s, want %v", name, a.text, want)
							return
						}
					}
				}
			})
		}
	}
	clients.Wait()
	if a := server.call(predictChurn, `{"inputs":[[41,`+longAccount+`,"pro"]]}`); !reflect.DeepEqual(a.Predictions[0], wanted(models()["churn"], row(41, "pro"), 0)) || strings.Contains(a.text, "notes") {
		t.Errorf("a list of values gives %s", a.text)
	}
	wantText(t, server.call(predictChurn, `{"instances":[]}`).text, `{"predictions":[]}`)
}

func TestListReadyExplainAndMetrics(t *testing.T) {
	server := start(t, serve.Options{})
	wantText(t, server.call("/v1/models", "").text, `{"models":["churn","rule","both","tags"]}`)
	wantText(t, server.call("/v1/models/churn", "").text, `{"name":"churn","ready":true,"columns":[{"name":"age","type":"number"`, `"task":"binary"`)

	a := server.call("/v1/models/churn:explain", body(row(30, "new")))
	want := must(json.Marshal([]explain.Explanation{must(must(explain.New(models()["churn"], explain.Options{})).Row(row(30, "new")))}))
	if len(a.Predictions) != 1 || string(a.Explanations) != string(want) {
		t.Errorf("got %s, want %s", a.text, want)
	}
	wantText(t, server.call("/v1/models/both:explain", body(row(30, "pro"))).text, `"explanations":[[{"target":"spend"`, `{"target":"churned"`)
	server.call("/v1/models/absent:predict", "{}")
	wantText(t, server.call("/metrics", "").text,
		`perceptron_requests_total{code="200",model="churn",verb="explain"} 1`, `perceptron_requests_total{code="404",model="",verb="predict"} 1`,
		`perceptron_predictions_total{model="churn"} 1`, `perceptron_unfamiliar_values_total{column="`+markupColumn+`",model="churn"} 1`,
		`perceptron_request_duration_seconds_count{model="both",verb="explain"} 1`, "perceptron_requests_in_flight 0", "go_goroutines")
}

func TestRefusalsNameTheirCause(t *testing.T) {
	server, good := start(t, serve.Options{MaxRows: 200, MaxBody: 100_000}), row(30, "pro")
	for _, c := range []struct {
		path, body  string
		status      int
		text, field string
	}{
		{predictChurn, body(good, row("old\n{}", "pro")), 400, `instances[1]: column "age"`, "age"},
		{predictChurn, body(good, row(30, []int{1})), 400, "not a list", markupColumn},
		{predictChurn, body(good, map[string]any{"age": 1}), 400, "send null", "account"},
		{predictChurn, body(7), 400, "instances[0]: an instance is an object", ""},
		{predictChurn, body([]int{1, 2}), 400, "2 values", ""},
		{predictChurn, `{"instances": [{"age": NaN}]}`, 400, "at byte 24", ""},
		{predictChurn, strings.Repeat("[", 50_000), 400, "not JSON", ""},
		{predictChurn, `[{"age": 1}]`, 400, "no list of instances", ""},
		{predictChurn, `{"instances": null}`, 400, "no list of instances", ""},
		{predictChurn + "?interval=0.9", body(good), 400, "not a number", ""},
		{"/v1/models/both:predict?interval=wide", body(good), 400, "such as 0.9", ""},
		{predictChurn, body(slices.Repeat([]any{good}, 201)...), 413, "limit of 200", ""},
		{"/v1/models/churn:explain", body(good, good, good), 413, "limit of 2;", ""},
		{predictChurn, strings.Repeat(" ", 100_001), 413, "100000 bytes", ""},
		{predictChurn, "", 405, "POST", ""},
		{"/v1/models/churn", "{}", 405, "GET", ""},
		{"/v1/models/chrun:predict", body(good), 404, `"churn"`, ""},
		{"/v1/models/churn:classify", body(good), 404, ":predict", ""},
		{"/a%0Ab", "", 404, "there is no", ""},
	} {
		a := server.call(c.path, c.body)
		if a.status != c.status || !strings.Contains(a.Error, c.text) || a.Field != c.field || c.field != "" && *a.Instance != 1 {
			t.Errorf("%s %.80s: got %d %s", c.path, c.body, a.status, a.text)
		}
	}
	chunked := must(server.client.Post("http://"+server.address+predictChurn, "", io.MultiReader(strings.NewReader(strings.Repeat(" ", 100_001)))))
	if a := readAnswer(chunked); a.status != 413 {
		t.Errorf("a body of no stated length gives %d %s", a.status, a.text)
	}
	wantText(t, server.logged(), `"level":"WARN","msg":"request","method":"POST","path":"/v1/models/churn:predict","status":413`)
	for line := range strings.Lines(server.logged()) {
		if !json.Valid([]byte(line)) {
			t.Errorf("the log has the line %s", line)
		}
	}
}

func TestARowThatOverflowsFailsAlone(t *testing.T) {
	data := must(table.New(table.NumberColumn("x", []float64{-2, -1, 1, 2}), table.CategoryColumn("y", []string{"a", "b", "b", "a"})))
	server := serve.New(serve.Options{})
	check(t, server.Add("m", must(perceptron.Train(t.Context(), data, perceptron.Config{Model: "kernel", Kernel: "polynomial", Degree: 4}))))
	var clients sync.WaitGroup
	for i := range 40 {
		clients.Go(func() {
			recorder := httptest.NewRecorder()
			server.ServeHTTP(recorder, httptest.NewRequest("POST", "/v1/models/m:predict", strings.NewReader(body([]int{2}, []float64{[]float64{1, 1e300}[i%2]}))))
			wantText(t, recorder.Body.String(), []string{`}},{"prediction":"`, `"instance":1,"field":"x"`}[i%2])
		})
	}
	clients.Wait()
}

func TestTheToken(t *testing.T) {
	server := start(t, serve.Options{Token: "s3cret"})
	for path, request := range map[string]string{"/v1/models": "", "/v1/models/churn": "", "/metrics": "", predictChurn: body(row(1, "pro"))} {
		for header, want := range map[string]int{"": 401, "Bearer s3cre": 401, "Basic s3cret": 401, "Bearer s3cret": 200, "bearer s3cret": 200} {
			if a := server.call(path, request, header); a.status != want {
				t.Errorf("%s with %q gives %d", path, header, a.status)
			}
		}
	}
	if a := server.call("/", ""); a.status != 200 || strings.Contains(a.text, "churn") || strings.Contains(server.logged(), "s3cre") {
		t.Errorf("the page or the log gives something away: %d %s", a.status, a.text)
	}
}

// elsewhere is a listener on loopback that claims another address.
type elsewhere struct{ net.Listener }

func (elsewhere) Addr() net.Addr { return &net.TCPAddr{IP: net.IPv4zero, Port: 8080} }

func TestItWarnsBeyondLoopbackWithoutAToken(t *testing.T) {
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	for _, token := range []string{"", "s3cret"} {
		log := new(running)
		server := serve.New(serve.Options{Token: token, Logger: slog.New(slog.NewJSONHandler(log, nil))})
		check(t, server.Serve(ended, elsewhere{must(net.Listen("tcp", "127.0.0.1:0"))}))
		if strings.Contains(log.logged(), "without a token") != (token == "") {
			t.Errorf("with the token %q, it logs %s", token, log.logged())
		}
	}
}

// stall sends all of a request but its last byte.
func stall(t *testing.T, server *running) (finish func(rest string) answer) {
	t.Helper()
	connection, request := must(net.Dial("tcp", server.address)), body(row(30, "pro"))
	t.Cleanup(func() { connection.Close() })
	fmt.Fprintf(connection, "POST %s HTTP/1.1\r\nHost: test\r\nContent-Length: %d\r\n\r\n%s", predictChurn, len(request), request[:len(request)-1])
	return func(rest string) answer {
		fmt.Fprint(connection, rest)
		return readAnswer(must(http.ReadResponse(bufio.NewReader(connection), nil)))
	}
}

func TestASlowClientIsRefused(t *testing.T) {
	if a := stall(t, start(t, serve.Options{Timeout: time.Second}))(""); a.status != 408 || a.Error == "" {
		t.Errorf("got %d %s", a.status, a.text)
	}
}

func TestAFullServerRefusesAndAStoppingOneFinishes(t *testing.T) {
	server := start(t, serve.Options{MaxInFlight: 1, Timeout: time.Minute})
	finish := stall(t, server)
	eventually(t, "the request to begin", func() bool {
		return strings.Contains(server.call("/metrics", "").text, "perceptron_requests_in_flight 1")
	})
	if a := stall(t, server)(""); a.status != 503 || a.Error == "" {
		t.Errorf("got %d %s", a.status, a.text)
	}
	go func() { _ = server.stop() }() // the cleanup checks its result
	eventually(t, "the stop", func() bool { return strings.Contains(server.logged(), "stopping") })
	if a := finish("}"); a.status != 200 || len(a.Predictions) != 1 {
		t.Errorf("got %d %s", a.status, a.text)
	}
}

func TestReloadingKeepsAnswering(t *testing.T) {
	path := filepath.Join(t.TempDir(), "churn.safetensors")
	check(t, models()["churn"].SaveFile(path))
	server := start(t, serve.Options{}, path)
	ctx, cancel := context.WithCancel(t.Context())
	var load sync.WaitGroup
	defer load.Wait()
	defer cancel()
	load.Go(func() {
		for ctx.Err() == nil {
			if a := server.call(predictChurn, body(row(30, "pro"))); a.status != 200 {
				t.Errorf("under load: %d %s", a.status, a.text)
			}
		}
	})
	serves := func(name string) {
		t.Helper()
		if a := server.call(predictChurn, body(row(30, "pro"))); !reflect.DeepEqual(a.Predictions[0], wanted(models()[name], row(30, "pro"), 0)) {
			t.Errorf("got %s, want the answer of %s", a.text, name)
		}
	}
	replace := func(name string) {
		t.Helper()
		check(t, models()[name].SaveFile(path))
		sum := fmt.Sprintf("%x", sha256.Sum256(must(os.ReadFile(path))))
		eventually(t, "the reload", func() bool { return strings.Contains(server.call("/v1/models/churn", "").text, sum) })
		serves(name)
	}
	replace("rule")
	for _, spoil := range []func() error{func() error { return os.Truncate(path, 100) }, func() error { return os.Remove(path) }} {
		failures := strings.Count(server.logged(), "cannot reload")
		check(t, spoil())
		eventually(t, "the complaint", func() bool { return strings.Count(server.logged(), "cannot reload") > failures })
		serves("rule")
	}
	replace("churn")
	wantText(t, server.call("/metrics", "").text, `perceptron_reloads_total{model="churn",result="failed"} 2`)
	if server := serve.New(serve.Options{}); server.AddFile(path) != nil || server.AddFile(path) == nil {
		t.Error("two models got one name")
	}
}
