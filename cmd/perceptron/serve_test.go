package main

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"strings"
	"testing"
)

func TestServeAgreesWithPredictAndStopsCleanly(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv(tokenVariable, "s3cret\n")
	const instance = `{"age": 41, "plan": "free", "region": null, "spend": "80.5"}`
	for name, content := range map[string][]byte{"churn.csv": churn(200), "new.jsonl": []byte(instance)} {
		if err := os.WriteFile(name, content, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	var predicted, log bytes.Buffer
	if newApp(io.Discard, &log).run(t.Context(), strings.Fields("train churn.csv -t churned --preset fast --epochs 3 -o churn.safetensors")) != 0 ||
		newApp(&predicted, &log).run(t.Context(), strings.Fields("predict churn.safetensors new.jsonl --json")) != 0 {
		t.Fatal(log.String())
	}
	var want struct {
		Prediction string
		Yes        float64 `json:"probability_yes"`
	}
	if err := json.Unmarshal(predicted.Bytes(), &want); err != nil {
		t.Fatal(err)
	}

	log.Reset()
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	output, stdout := io.Pipe()
	status := make(chan int, 1)
	go func() {
		defer stdout.Close()
		status <- newApp(stdout, &log).run(ctx, strings.Fields("serve churn.safetensors --listen 127.0.0.1:0 --log-requests --json"))
	}()
	var started struct{ URL string }
	if err := json.NewDecoder(output).Decode(&started); err != nil {
		t.Fatal(err, log.String())
	}
	request, _ := http.NewRequest("POST", started.URL+"/v1/models/churn:predict", strings.NewReader(`{"instances": [`+instance+`]}`))
	request.Header.Set("Authorization", "Bearer s3cret")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	var got struct {
		Predictions [1]struct {
			Prediction    string
			Probabilities map[string]float64
		}
	}
	err = json.NewDecoder(response.Body).Decode(&got)
	if p := got.Predictions[0]; err != nil || p.Prediction != want.Prediction || p.Probabilities["yes"] != want.Yes || want.Yes == 0 {
		t.Errorf("got %+v and %v, want %+v", got, err, want)
	}
	if stop(); <-status != 0 || !strings.Contains(log.String(), `"status":200`) || !strings.Contains(log.String(), `"msg":"stopped"`) {
		t.Errorf("it ended badly:\n%s", log.String())
	}
}
