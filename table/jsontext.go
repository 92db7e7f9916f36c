package table

import (
	"bytes"
	"encoding/json"
	"io"
	"iter"
	"slices"
)

// The functions here walk JSON that encoding/json has found valid. Unlike it, they keep the order of keys.

// members yields the quoted keys of an object, with their values.
func members(object []byte) iter.Seq2[[]byte, []byte] {
	return func(yield func(key, value []byte) bool) {
		for i := skipJSONSpace(object, 1); object[i] == '"'; {
			keyEnd, _ := skipJSONValue(object, i)
			start := skipJSONSpace(object, keyEnd)
			end, _ := skipJSONValue(object, start)
			if !yield(object[i:keyEnd], object[start:end]) {
				return
			}
			i = skipJSONSpace(object, end)
		}
	}
}

// skipJSONSpace passes over commas and colons too.
func skipJSONSpace(text []byte, i int) int {
	for text[i] <= ' ' || text[i] == ',' || text[i] == ':' {
		i++
	}
	return i
}

// skipJSONValue returns the end of an object, or of a value inside one, and how deep it nests.
func skipJSONValue(text []byte, i int) (end, deepest int) {
	for depth := 0; ; i++ {
		switch text[i] {
		case '"':
			for i++; text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
		case '{', '[':
			depth++
			deepest = max(deepest, depth)
		case '}', ']':
			depth--
		default:
			if next := text[i+1]; next > ' ' && next != ',' && next != '}' {
				continue
			}
		}
		if depth == 0 {
			return i + 1, deepest
		}
	}
}

func unquoteJSON(quoted []byte) []byte {
	var text string
	if bytes.IndexByte(quoted, '\\') < 0 || json.Unmarshal(quoted, &text) != nil {
		return quoted[1 : len(quoted)-1]
	}
	return []byte(text)
}

// A jsonText feeds a decoder. It tells the line of an offset, and fails once the decoder reads too far past
// the last one asked for.
type jsonText struct {
	r      io.Reader
	err    error  // of r
	ahead  []byte // from offset on
	given  int    // of ahead
	offset int64
	line   int

	inString, escaped bool // at ahead[given]
}

func (t *jsonText) Read(p []byte) (int, error) {
	const lookahead = len("Infinity")
	if t.given > maxRowBytes {
		return 0, errRowTooLong
	}
	for t.err == nil && len(t.ahead) <= t.given+lookahead {
		var n int
		if len(t.ahead) == cap(t.ahead) {
			t.ahead = slices.Grow(t.ahead, min(1<<10+len(t.ahead)+int(min(t.offset, blockBytes)), blockBytes))
		}
		n, t.err = t.r.Read(t.ahead[len(t.ahead):cap(t.ahead)])
		t.ahead = t.ahead[:len(t.ahead)+n]
	}
	n := len(t.ahead) - t.given
	if t.err == nil {
		n -= lookahead
	} else if n == 0 {
		return 0, t.err
	}
	n = min(n, len(p))
	t.replaceNonFinite(t.ahead[t.given:], n)
	t.given += copy(p[:n], t.ahead[t.given:])
	return n, nil
}

// replaceNonFinite overwrites the NaN and Infinity that Python writes, which JSON lacks, where they start in text[:n].
func (t *jsonText) replaceNonFinite(text []byte, n int) {
	for i := range n {
		switch c := text[i]; {
		case t.escaped:
			t.escaped = false
		case c == '"':
			t.inString = !t.inString
		case t.inString:
			t.escaped = c == '\\'
		case c == 'N' && bytes.HasPrefix(text[i:], []byte("NaN")):
			copy(text[i:], ` ""`)
		case c == 'I' && bytes.HasPrefix(text[i:], []byte("Infinity")):
			copy(text[i:], "1.0e9999")
		}
	}
}

// advance returns the line of an offset, which is no less than the last.
func (t *jsonText) advance(offset int64) int {
	n := int(min(max(0, offset-t.offset), int64(t.given)))
	t.line += bytes.Count(t.ahead[:n], newline)
	t.ahead, t.given, t.offset = t.ahead[n:], t.given-n, t.offset+int64(n)
	return t.line
}
