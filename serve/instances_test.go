package serve

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"testing"
	"unicode/utf8"
)

func FuzzItemsAgreeWithPackageJSON(f *testing.F) {
	for _, seed := range []string{`{}`, `[ ]`, `7`, `[1,-2.5e3 ,null,[[],{}],"a\\","]"]`, "{\"a\\u0062\" :\n{\"b\":[1,\"}\"]},\"\":true,\"c\":\"\\\"\"\t}"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		if text = bytes.TrimSpace(text); !json.Valid(text) || !utf8.Valid(text) {
			return
		}
		var list, wantList []json.RawMessage
		object, wantObject := map[string]json.RawMessage{}, map[string]json.RawMessage{}
		for key, value := range items(text) {
			if key == nil {
				list = append(list, value)
			} else {
				object[string(unquoted(key))] = value
			}
		}
		_, _ = json.Unmarshal(text, &wantList), json.Unmarshal(text, &wantObject) // at most one fits
		same := func(a, b json.RawMessage) bool { return bytes.Equal(a, b) }
		if !slices.EqualFunc(list, wantList, same) || !maps.EqualFunc(object, wantObject, same) {
			t.Errorf("got %s and %s, want %s and %s", list, object, wantList, wantObject)
		}
	})
}
