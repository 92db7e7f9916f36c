package table

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
	"strings"
)

func looksLikeARFF(text []byte) bool {
	for line := range bytes.Lines(text) {
		if line = bytes.TrimSpace(line); len(line) > 0 && line[0] != '%' {
			keyword, _ := cutARFF(line, " \t")
			return strings.EqualFold(string(keyword), "@relation")
		}
	}
	return false
}

// An arffFile is what the header of an ARFF file declares.
type arffFile struct {
	in    *input
	names []string
	zeros []string // what a sparse row means by leaving a column out
}

func (in *input) openARFF(text *lineReader, opts *Options) error {
	a := &arffFile{in: in}
	in.dialect, in.declared = "ARFF", map[int]Field{}
	for done := false; !done; {
		head, err := text.peek(blockBytes, cutLines)
		if err != nil {
			return err
		}
		if len(head) == 0 {
			return in.errorf("the ARFF header has no @data line")
		}
		for line := range bytes.Lines(head) {
			if done, err = a.declare(bytes.TrimSpace(line), text.line); err != nil {
				return err
			}
			if text.skip(len(line)); done {
				break
			}
		}
	}
	if err := in.setNames(a.names); err != nil {
		return err
	}
	in.read = text.blocks(opts, cutLines, a.parse)
	return nil
}

// declare reads a line of the header, and reports whether it was the last.
func (a *arffFile) declare(line []byte, number int) (done bool, err error) {
	if len(line) == 0 || line[0] == '%' {
		return false, nil
	}
	if err := a.in.checkText(line, number); err != nil {
		return false, err
	}
	keyword, rest := cutARFF(line, " \t%")
	switch strings.ToLower(string(keyword)) {
	case "@relation", "@input", "@inputs", "@output", "@outputs": // the last four are KEEL's
	case "@attribute":
		err = a.addAttribute(rest)
	case "@data":
		if done = true; len(a.names) == 0 {
			err = errors.New("no @attribute comes before @data")
		}
	default:
		err = fmt.Errorf("found %s where @attribute or @data belongs", quote(string(keyword)))
	}
	if err != nil {
		return false, a.in.at(number).errorf("%w", err)
	}
	return done, nil
}

func (a *arffFile) addAttribute(text []byte) error {
	if len(a.names) == MaxColumns {
		return errTooManyColumns
	}
	name, rest := cutARFF(text, " \t{")
	kind, pattern := cutARFF(rest, " \t[%")
	var field Field
	var zero []byte
	switch lower := strings.ToLower(string(kind)); {
	case bytes.HasPrefix(rest, []byte("{")):
		field, zero = nominal(rest[1:])
	case lower == "numeric" || lower == "real" || lower == "integer":
		field.Type, zero = Number, []byte("0")
	case lower == "date":
		field.DateOrder = patternOrder(pattern)
	case lower != "string":
		return fmt.Errorf("attribute %s has the type %s; only numeric, nominal, string and date are read", quote(string(name)), quote(string(kind)))
	}
	a.in.declared[len(a.names)] = field
	a.names, a.zeros = append(a.names, string(name)), append(a.zeros, string(zero))
	return nil
}

// nominal reads a list of labels, up to its closing brace. One such as NA is then no missing value.
func nominal(list []byte) (field Field, first []byte) {
	field.Type = Category
	first, _ = cutARFF(list, ",}")
	for more := true; more; {
		var label []byte
		label, list = cutARFF(list, ",}")
		if always, _ := usualMarker(string(label)); always && string(label) != "?" {
			field.Missing = []string{"?"}
		}
		list, more = bytes.CutPrefix(list, []byte(","))
	}
	return field, first
}

// patternOrder reads a pattern of Java's SimpleDateFormat.
func patternOrder(pattern []byte) string {
	first := bytes.IndexAny(pattern, "dMy")
	if first < 0 {
		return ""
	}
	return orderNames[dayFirst+order(strings.IndexByte("dMy", pattern[first]))]
}

// cutARFF takes one value, quoted or ending before any of the given bytes, and the blanks around it.
func cutARFF(text []byte, ends string) (value, rest []byte) {
	text = bytes.TrimLeft(text, " \t")
	if len(text) > 0 && (text[0] == '\'' || text[0] == '"') {
		for i := 1; i < len(text); i++ {
			c := text[i]
			if c == text[0] {
				return value, bytes.TrimLeft(text[i+1:], " \t")
			}
			if c == '\\' && i+1 < len(text) {
				i++
				c = text[i]
				if control := strings.IndexByte("ntr", c); control >= 0 {
					c = "\n\t\r"[control]
				}
			}
			value = append(value, c)
		}
	}
	end := bytes.IndexAny(text, ends)
	if end < 0 {
		end = len(text)
	}
	return bytes.TrimSpace(text[:end]), bytes.TrimLeft(text[end:], " \t")
}

func (a *arffFile) parse(b *block, p piece) error {
	b.reset(a.in.wants, min(p.lines, len(p.text)/len(a.names)+1))
	line, written := p.line-1, 0
	for text := range bytes.Lines(p.text) {
		line++
		if text = bytes.TrimSpace(text); len(text) == 0 || text[0] == '%' {
			continue
		}
		add := a.addDense
		if text[0] == '{' {
			add = a.addSparse
		}
		err := add(b, text)
		if written += len(text); err == nil && tooSparse(written, b.rows*len(a.names)) {
			err = errTooSparse
		}
		if err != nil {
			return a.in.at(line).errorf("%w", err)
		}
		b.endRow(a.in.at(line))
	}
	return nil
}

func (a *arffFile) addDense(b *block, text []byte) error {
	ends := ",%"
	if !bytes.ContainsRune(text, ',') {
		ends = " \t%"
	}
	for i, c := range b.columns {
		if i > 0 && (len(text) == 0 || text[0] == '%') {
			return fmt.Errorf("%s where the header declares %d", count(i, "value"), len(b.columns))
		}
		var value []byte
		value, text = cutARFF(bytes.TrimPrefix(text, []byte(",")[:min(i, 1)]), ends)
		if err := addARFF(c, value); err != nil {
			return err
		}
	}
	// A weight in braces or a comment may follow.
	if text = bytes.TrimLeft(text, ", \t"); len(text) > 0 && text[0] != '{' && text[0] != '%' {
		return fmt.Errorf("%s follows the %s that the header declares", quote(string(text)), count(len(b.columns), "value"))
	}
	return nil
}

func (a *arffFile) addSparse(b *block, text []byte) error {
	next := 0
	fillTo := func(column int) {
		for ; next < column; next++ {
			if c := b.columns[next]; c != nil {
				c.addText([]byte(a.zeros[next]))
			}
		}
	}
	for text = bytes.TrimLeft(text[1:], " \t"); !bytes.HasPrefix(text, []byte("}")); text = bytes.TrimLeft(text, ", \t") {
		var index, value []byte
		index, text = cutARFF(text, " \t,}")
		column, err := strconv.Atoi(string(index))
		if err != nil || column < next || column >= len(b.columns) {
			return fmt.Errorf("found %s where an attribute's number from %d to %d, or }, belongs", quote(string(index)), next, len(b.columns)-1)
		}
		fillTo(column)
		value, text = cutARFF(text, ",}")
		if err := addARFF(b.columns[column], value); err != nil {
			return err
		}
		next++
	}
	fillTo(len(b.columns))
	return nil
}

func addARFF(c *cells, value []byte) error {
	if len(value) > maxCellBytes {
		return errCellTooLong
	}
	if view(value) == "?" {
		value = nil
	}
	if c != nil {
		c.addText(value)
	}
	return nil
}
