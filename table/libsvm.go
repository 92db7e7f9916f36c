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
		if lines == 0 && !expected && kindOf(string(label)) == wordCell && !bytes.Contains(rest, []byte(":")) || bytes.ContainsAny(label, ";|\"") {
			return false
		}
		if lines++; bytes.ContainsRune(label, '-') && !isPlainNumber(label) {
			return false
		}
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

func isPlainNumber(text []byte) bool {
	_, ok := parseAmount(string(text))
	return ok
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
	in.types = map[int]Type{1: Sparse}
	if err := in.setNames([]string{"label", "features"}); err != nil {
		return err
	}
	in.read = text.blocks(opts, cutLines, in.parseLIBSVM)
	return nil
}

func (in *input) parseLIBSVM(p piece) (*block, error) {
	b := newBlock(in.wants[:1], p.lines)
	labels, features := b.columns[0], newSparseRows(p.lines, bytes.Count(p.text, []byte(":")))
	b.columns = append(b.columns, &cells{sparse: features})
	line := p.line - 1
	for text := range bytes.Lines(p.text) {
		line++
		label, rest := cutLabel(text)
		if len(label) == 0 && wordLength(rest) == 0 {
			continue
		}
		if err := features.addPairs(rest); err != nil {
			return nil, in.at(line).errorf("%w", err)
		}
		if bytes.IndexByte(label, ',') >= 0 {
			return nil, in.at(line).errorf("%s is a list of labels, or this is not LIBSVM; a row may have one label", quote(string(label)))
		}
		if labels != nil {
			labels.addText(label)
		}
		b.endRow(in.at(line))
	}
	return b, nil
}
