package table

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
)

func looksLikeJSON(text []byte) bool {
	if len(text) == 0 || text[0] != '{' && text[0] != '[' {
		return false
	}
	rest := bytes.TrimLeft(text[1:], " \t\n")
	return len(rest) == 0 || bytes.IndexByte([]byte(`{}[]"`), rest[0]) >= 0
}

// A jsonFile reads objects, one after another or in an array. A key becomes a column when it first appears.
type jsonFile struct {
	in      *input
	known   []Field
	text    *jsonText
	decoder *json.Decoder
	inArray bool
	done    bool
	record  json.RawMessage
	at      place

	columns       map[string]int
	taken         map[string]bool // the columns' names
	block         *block
	path          []byte
	rows, written int
}

func (in *input) openJSON(r io.Reader, start []byte, known []Field) error {
	j := &jsonFile{in: in, known: known, columns: map[string]int{}, taken: map[string]bool{}}
	in.dialect, in.growing, in.read = "JSON Lines", true, oneByOne(j.nextBlock)
	return j.start(r, start, 1)
}

func (j *jsonFile) start(r io.Reader, start []byte, line int) error {
	j.text = &jsonText{r: r, line: line}
	j.decoder = json.NewDecoder(j.text)
	if j.inArray = bytes.HasPrefix(start, []byte("[")); j.inArray {
		j.in.dialect = "JSON array"
		if _, err := j.decoder.Token(); err != nil {
			return j.syntaxError(err)
		}
	}
	return nil
}

func (j *jsonFile) nextBlock() (*block, error) {
	if j.done {
		return nil, nil
	}
	j.block = &block{}
	for ; j.block.size < chunkBlocks*blockBytes; j.block.size += len(j.record) + 1 {
		if err := j.nextRecord(); err != nil {
			return nil, err
		}
		if j.done {
			break
		}
		if err := j.addRecord(); err != nil {
			return nil, j.at.errorf("%w", err)
		}
	}
	if j.rows == 0 || len(j.in.names) == 0 {
		return nil, j.in.errorf("the JSON holds no rows")
	}
	for _, c := range j.block.columns {
		if c != nil {
			c.pad(j.block.rows)
		}
	}
	return j.block, nil
}

func (j *jsonFile) nextRecord() error {
	if j.inArray && !j.decoder.More() {
		if _, err := j.decoder.Token(); err != nil {
			return j.syntaxError(err)
		}
		j.inArray = false
	}
	err := j.decoder.Decode(&j.record)
	if j.done = err == io.EOF && !j.inArray; j.done {
		return nil
	}
	if err != nil {
		return j.syntaxError(err)
	}
	j.at = j.in.at(j.text.advance(j.decoder.InputOffset() - int64(len(j.record))))
	if err := j.in.checkText(j.record, j.at.line); err != nil {
		return err
	}
	if j.record[0] != '{' {
		return j.at.errorf("found %s where an object with a key for each column belongs", quote(string(j.record)))
	}
	if j.rows == 0 && !j.inArray && !j.decoder.More() {
		return j.unwrap()
	}
	return nil
}

// unwrap looks at an object that is the whole file. It reads {"data": [{...}]} as its one array of objects.
func (j *jsonFile) unwrap() error {
	var arrays [][]byte
	nested, needed, all := 0, 0, 0
	for key, value := range members(j.record) {
		if name := string(unquoteJSON(key)); slices.ContainsFunc(j.known, func(f Field) bool { return f.Name == name }) && value[0] != '[' && value[0] != '{' {
			needed++
		}
		if all++; value[0] == '[' || value[0] == '{' {
			nested++
		}
		if value[0] == '[' && value[skipJSONSpace(value, 1)] == '{' {
			arrays = append(arrays, value)
		}
	}
	if 2*needed > len(j.known) {
		return nil // it is one row
	}
	if len(arrays) == 1 {
		rows := arrays[0]
		line := j.at.line + bytes.Count(j.record[:cap(j.record)-cap(rows)], newline)
		j.record = nil
		if err := j.start(bytes.NewReader(rows), rows, line); err != nil {
			return err
		}
		return j.nextRecord()
	}
	if nested == all && all > 1 {
		return j.at.errorf(`the JSON is laid out by columns; write an object for each row (in pandas, orient="records")`)
	}
	return nil
}

func (j *jsonFile) syntaxError(err error) error {
	// The decoder stands before the value that it could not read. Reading that alone tells how far in the fault lies.
	offset := j.decoder.InputOffset()
	rest, _ := io.ReadAll(j.decoder.Buffered())
	value := bytes.TrimLeft(rest, ", \t\r\n")
	offset += int64(len(rest) - len(value))
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(value, new(json.RawMessage))); ok && isSyntax(err) {
		offset += max(0, syntax.Offset-1)
	}
	switch at := j.in.at(j.text.advance(offset)); {
	case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		return at.errorf("the JSON is cut off")
	case isSyntax(err) && bytes.HasSuffix([]byte(err.Error()), []byte("max depth")):
		return at.errorf("%w", errTooDeep)
	case isSyntax(err):
		return at.errorf("bad JSON: %w", err)
	default:
		return at.errorf("%w", err)
	}
}

func isSyntax(err error) bool {
	_, ok := errors.AsType[*json.SyntaxError](err)
	return ok
}

var errTooDeep = fmt.Errorf("the JSON is nested deeper than the limit of %d levels", maxNesting)

func (j *jsonFile) addRecord() error {
	if _, depth := skipJSONValue(j.record, 0); depth > maxNesting {
		return errTooDeep
	}
	j.path = j.path[:0]
	if err := j.addObject(j.record); err != nil {
		return err
	}
	if j.rows++; tooSparse(j.written, j.rows*len(j.in.names)) {
		return errTooSparse
	}
	j.block.endRow(j.at)
	return nil
}

// addObject names the members of a nested object like "address.city".
func (j *jsonFile) addObject(object []byte) error {
	parent := len(j.path)
	for key, value := range members(object) {
		const longestName = 4096
		if j.path = append(j.path[:parent], unquoteJSON(key)...); len(j.path) > longestName {
			return fmt.Errorf("a key is longer than the limit of %d bytes", longestName)
		}
		var err error
		if value[0] == '{' {
			j.path = append(j.path, '.')
			err = j.addObject(value)
		} else {
			err = j.addValue(value)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (j *jsonFile) addValue(value []byte) error {
	if len(value) > maxCellBytes {
		return errCellTooLong
	}
	c, err := j.column()
	if err != nil {
		return err
	}
	c.truncate(j.block.rows) // of a repeated key, the last counts
	c.pad(j.block.rows)
	switch j.written++; value[0] {
	case '"':
		c.addText(unquoteJSON(value))
	case 'n':
		c.addWord("")
	case 't', 'f', '[':
		c.addText(value)
	default:
		c.addJSONNumber(value)
	}
	return nil
}

// addJSONNumber keeps the spelling, unless the point could later pass for a thousands separator.
func (c *cells) addJSONNumber(text []byte) {
	c.addText(text)
	if last := c.rows() - 1; doubtful(c.values[last], c.forms[last]) {
		c.forms[last] = formShortest
	}
}

func (j *jsonFile) column() (*cells, error) {
	at, ok := j.columns[string(j.path)]
	if !ok {
		if at = len(j.in.names); at == MaxColumns {
			return nil, errTooManyColumns
		}
		name := cleanName(string(j.path))
		if name == "" {
			name = numberedName(at + 1)
		}
		for j.taken[name] {
			name = fmt.Sprintf("%s_%d", name, at+1)
		}
		j.columns[string(j.path)], j.taken[name] = at, true
		j.in.names, j.in.usedWidth = append(j.in.names, name), at+1
	}
	for len(j.block.columns) <= at {
		j.block.columns = append(j.block.columns, nil)
	}
	if j.block.columns[at] == nil {
		j.block.columns[at] = newCells(0)
	}
	return j.block.columns[at], nil
}
