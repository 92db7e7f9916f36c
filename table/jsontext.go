package table

import (
	"bytes"
	"encoding/json"
	"io"
	"iter"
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

// A countingReader tells the line of an offset, and fails once a decoder reads too far past the last one asked for.
type countingReader struct {
	r      io.Reader
	ahead  []byte // from offset on
	offset int64
	line   int
}

func (c *countingReader) Read(p []byte) (int, error) {
	if len(c.ahead) > maxRowBytes {
		return 0, errRowTooLong
	}
	n, err := c.r.Read(p[:min(len(p), blockBytes)])
	c.ahead = append(c.ahead, p[:n]...)
	return n, err
}

// advance returns the line of an offset, which is no less than the last.
func (c *countingReader) advance(offset int64) int {
	n := min(max(0, offset-c.offset), int64(len(c.ahead)))
	c.line += bytes.Count(c.ahead[:n], newline)
	c.ahead, c.offset = c.ahead[n:], c.offset+n
	return c.line
}
