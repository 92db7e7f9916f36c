package serve

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"net/http"
	"slices"
	"strconv"

	"github.com/perceptron/perceptron/table"
)

const example = `{"instances": [{"column": value, ...}]}`

// split finds the instances in the body. Package json checks it, and nothing is decoded before it is needed.
func (c *call) split(most int) *refusal {
	body := bytes.TrimSpace(bytes.TrimPrefix(c.body.Bytes(), []byte("\ufeff")))
	if !json.Valid(body) {
		err := json.Unmarshal(body, new(json.RawMessage))
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			err = fmt.Errorf("%w, at byte %d", err, syntax.Offset)
		}
		return refuse(http.StatusBadRequest, "the body is not JSON: %v; send %s", err, example)
	}
	var list []byte
	for key, value := range items(body) {
		if key := string(unquoted(key)); key == "instances" || key == "inputs" && list == nil {
			list = value
		}
	}
	if list == nil || list[0] != '[' {
		return refuse(http.StatusBadRequest, "the body has no list of instances; send %s", example)
	}
	c.instances = c.instances[:0]
	for _, instance := range items(list) {
		if len(c.instances) == most {
			return refuse(http.StatusRequestEntityTooLarge, "there are more instances than the limit of %d; send fewer at a time", most)
		}
		c.instances = append(c.instances, instance)
	}
	return nil
}

// readInstance hands take each value of an object, or of a list in the order of the model's columns.
func (c *call) readInstance(v *version, i int, take func(place int, raw []byte) error) *refusal {
	c.given = append(c.given[:0], make([]bool, len(v.fields))...)
	instance, count := c.instances[i], 0
	if instance[0] != '{' && instance[0] != '[' {
		return refuseInstance(i, "", errors.New("an instance is an object with a value for each column"))
	}
	for key, raw := range items(instance) {
		place, used := count, count < len(v.fields)
		if count++; key != nil {
			place, used = v.places[string(unquoted(key))]
		}
		if !used {
			continue
		}
		if err := take(place, raw); err != nil {
			return refuseInstance(i, v.fields[place].Name, err)
		}
		c.given[place] = true
	}
	if instance[0] == '[' && count != len(v.fields) {
		return refuseInstance(i, "", fmt.Errorf("the list has %d values, and the model has %d columns", count, len(v.fields)))
	}
	if place := slices.Index(c.given, false); place >= 0 {
		name := v.fields[place].Name
		return refuseInstance(i, name, fmt.Errorf("column %q is absent; send null for a missing value", name))
	}
	return nil
}

// readCell takes a short way for a known category or a plain number, which nearly every value is.
func (v *version) readCell(dst *table.Cell, place int, raw []byte) error {
	field := &v.fields[place]
	if field.Type == table.Category && raw[0] == '"' {
		if level, ok := v.levels[place][string(unquoted(raw))]; ok {
			*dst = table.Cell{Label: level}
			return nil
		}
	} else if field.Type == table.Number && field.Missing == nil {
		if number, err := strconv.ParseFloat(string(raw), 64); err == nil {
			*dst = table.Cell{Number: number}
			return nil
		}
	}
	value, err := cellValue(field, raw)
	if err == nil {
		*dst, err = field.Parse(value)
	}
	return err
}

// cellValue returns what Field.Parse takes for a JSON value.
func cellValue(field *table.Field, raw []byte) (any, error) {
	switch first := raw[0]; {
	case first == '"':
		return string(unquoted(raw)), nil
	case first == 'n':
		return nil, nil
	case first == 't' || first == 'f':
		return first == 't', nil
	case first == '{' && field.Type == table.Sparse:
		var features map[int64]float64
		if json.Unmarshal(raw, &features) != nil {
			return nil, fmt.Errorf(`column %q: sparse features look like {"3": 1, "7": 0.5} or "3:1 7:0.5"`, field.Name)
		}
		return features, nil
	case first == '{' || first == '[':
		return nil, fmt.Errorf("column %q: a value is a number, a string, true, false or null, and not a list or an object", field.Name)
	case field.Type == table.Number:
		number, _ := strconv.ParseFloat(string(raw), 64) // out of range is infinite, which the model notes
		return number, nil
	}
	return json.Number(raw), nil // keeps every digit of an identifier
}

// items yields the raw keys and values of a valid JSON object, or nil and each element of an array.
func items(container []byte) iter.Seq2[[]byte, []byte] {
	return func(yield func(key, value []byte) bool) {
		if container[0] != '{' && container[0] != '[' {
			return
		}
		for rest := skipFiller(container[1:]); len(rest) > 1; {
			var key, value []byte
			if container[0] == '{' {
				key, rest = cutValue(rest)
			}
			if value, rest = cutValue(rest); !yield(key, value) {
				return
			}
		}
	}
}

func isFiller(c byte) bool { return c <= ' ' || c == ',' || c == ':' }

func skipFiller(text []byte) []byte {
	for isFiller(text[0]) {
		text = text[1:]
	}
	return text
}

// cutValue takes the first value from the inside of a valid container.
func cutValue(text []byte) (value, rest []byte) {
	for i, depth := 0, 0; ; i++ {
		switch text[i] {
		case '"':
			for i++; text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
		case '{', '[':
			depth++
		case '}', ']':
			depth--
		}
		if depth == 0 && (isFiller(text[i+1]) || text[i+1] == '}' || text[i+1] == ']') {
			return text[:i+1], skipFiller(text[i+1:])
		}
	}
}

// unquoted returns the text of a valid JSON string, or nil for nil.
func unquoted(raw []byte) []byte {
	if raw == nil {
		return nil
	} else if bytes.IndexByte(raw, '\\') < 0 {
		return raw[1 : len(raw)-1]
	}
	var text string
	_ = json.Unmarshal(raw, &text) // it is valid
	return []byte(text)
}
