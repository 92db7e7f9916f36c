// Service is a small web service that carries its model inside its own binary. It names a penguin's species:
//
//	go run ./examples/service &
//	curl 'localhost:8080/species?bill_length_mm=47&flipper_length_mm=215&island=Biscoe'
//
// The model was trained on the Palmer penguins; cmd/perceptron/penguins/README.md gives the credit.
package main

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"flag"
	"log"
	"net/http"
	"time"

	"github.com/perceptron/perceptron"
)

//go:generate go run ../../cmd/perceptron train ../../cmd/perceptron/penguins/penguins.csv --target species --ignore sex,year --preset plain --hidden 16 -o penguins.safetensors
//go:embed penguins.safetensors
var modelFile []byte

func main() {
	address := flag.String("listen", "127.0.0.1:8080", "the address to listen on")
	flag.Parse()
	handler, err := newHandler()
	if err != nil {
		log.Fatal(err)
	}
	server := &http.Server{Addr: *address, Handler: handler, ReadTimeout: 10 * time.Second}
	log.Printf("listening on http://%s", *address)
	log.Fatal(server.ListenAndServe())
}

func newHandler() (http.Handler, error) {
	model, err := perceptron.Load(bytes.NewReader(modelFile))
	if err != nil {
		return nil, err
	}
	columns := model.Columns()
	mux := http.NewServeMux()
	mux.HandleFunc("GET /species", func(w http.ResponseWriter, r *http.Request) {
		row, query := map[string]any{}, r.URL.Query()
		for _, column := range columns {
			row[column.Name] = query.Get(column.Name) // read as a cell of a file, so "" is missing
		}
		p, err := model.Predict(row)
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		if err := json.NewEncoder(w).Encode(map[string]any{"species": p.Label, "probability": p.Probabilities[p.Label]}); err != nil {
			log.Print(err)
		}
	})
	return mux, nil
}
