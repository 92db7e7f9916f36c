package main

import (
	"net/http/httptest"
	"strings"
	"testing"
)

func TestTheEmbeddedModelAnswers(t *testing.T) {
	handler, err := newHandler()
	if err != nil {
		t.Fatal(err)
	}
	for query, want := range map[string]string{
		"bill_length_mm=47&flipper_length_mm=215&island=Biscoe":    `"species":"Gentoo"`,
		"bill_length_mm=37&flipper_length_mm=185&island=Torgersen": `"species":"Adelie"`,
		"bill_length_mm=long": `"long" is not a number`,
	} {
		recorder := httptest.NewRecorder()
		handler.ServeHTTP(recorder, httptest.NewRequest("GET", "/species?"+query, nil))
		if got := recorder.Body.String(); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", query, got, want)
		}
	}
}
