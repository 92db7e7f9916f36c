package table

import "bytes"

// looksLikeLIBSVM judges the first lines. Where sparse features are expected, lines with only a label will do.
func looksLikeLIBSVM(text []byte, expected bool) bool {
	const judged = 20
	lines, pairs := 0, 0
	for line := range bytes.Lines(text) {
		label, rest := cutLabel(line)
		if len(label) == 0 && wordLength(bytes.TrimSpace(rest)) == 0 {
			continue
		}
		if lines == judged || lines > 0 && line[len(line)-1] != '\n' {
			break
		}
		if lines == 0 && !expected && kindOf(string(label)) == wordCell && !bytes.Contains(rest, []byte(":")) || !isLabel(label) {
			return false
		}
		lines++
		// Only the first pair decides, so that a fault after it is reported as one in a LIBSVM file.
		if first := bytes.TrimSpace(rest); wordLength(first) > 0 {
			index, _, found := bytes.Cut(first[:wordLength(first)], []byte(":"))
			if isPair := found && (allDigits(view(index)) || view(index) == "qid") && bytes.Count(first[:wordLength(first)], []byte(":")) == 1; isPair {
				pairs++
			} else if pairs == 0 {
				return false
			}
		}
	}
	return pairs > 0 || expected && lines > 0
}

// isLabel takes a number, a word or a list of whole numbers, and not the start of a row of cells, or a date.
func isLabel(text []byte) bool {
	_, isNumber := parseAmount(string(text))
	return isNumber || !bytes.ContainsAny(text, ",;|\"/-") || len(bytes.Trim(text, "0123456789,")) == 0
}

// cutLabel splits a line after its label, which a file for prediction may leave out.
func cutLabel(line []byte) (label, rest []byte) {
	for len(line) > 0 && (line[0] == ' ' || line[0] == '\t') {
		line = line[1:]
	}
	n := wordLength(line)
	if bytes.IndexByte(line[:n], ':') >= 0 {
		return nil, line
	}
	return line[:n], line[n:]
}

func (in *input) openLIBSVM(text *lineReader, opts *Options) error {
	in.dialect, in.target, in.sparse = "LIBSVM", "label", true
	in.declared = map[int]Field{1: {Type: Sparse}}
	for line := range bytes.Lines(text.ahead) {
		if label, _ := cutLabel(line); bytes.ContainsRune(label, ',') {
			in.declared[0] = Field{Type: Text} // lists of labels, and not decimal commas
		}
	}
	if err := in.setNames([]string{"label", "features"}); err != nil {
		return err
	}
	in.read = text.blocks(opts, cutLines, in.parseLIBSVM)
	return nil
}

func (in *input) parseLIBSVM(b *block, p piece) error {
	b.reset(in.wants, 0)
	if b.columns[1] == nil || b.columns[1].sparse == nil {
		b.columns[1] = &cells{sparse: newSparseRows(p.lines, bytes.Count(p.text, []byte(":")))}
	}
	labels, features := b.columns[0], b.columns[1].sparse
	features.offsets, features.indices, features.values = features.offsets[:1], features.indices[:0], features.values[:0]
	line := p.line - 1
	for text := range bytes.Lines(p.text) {
		line++
		label, rest := cutLabel(text)
		if len(label) == 0 && wordLength(rest) == 0 {
			continue
		}
		if err := features.addPairs(rest); err != nil {
			return in.at(line).errorf("%w", err)
		}
		if bytes.IndexByte(label, ',') >= 0 && in.declared[0].Type != Text {
			return in.at(line).errorf("%s is a list of labels, unlike those of the first lines", quote(string(label)))
		}
		if labels != nil {
			labels.addText(label)
		}
		b.endRow(in.at(line))
	}
	return nil
}
