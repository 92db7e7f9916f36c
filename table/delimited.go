package table

import "bytes"

// openDelimited finds the separator and the header in the first rows.
func (in *input) openDelimited(text *lineReader, opts *Options, known []Field) error {
	head, err := in.peekHead(text)
	if err != nil {
		return err
	}
	sep, _ := opts.separator()
	if line, _, _ := bytes.Cut(head, newline); len(line) == len("sep=;") && bytes.EqualFold(line[:4], []byte("sep=")) {
		if declared, err := (Options{Separator: string(line[4:])}).separator(); sep == 0 && err == nil {
			sep = declared
		}
		text.skip(len(line) + 1)
		head = head[len(line)+1:]
	}
	if sep == 0 {
		sep = guessSeparator(head, known)
	}
	cut := sep.cut
	if sep != '\t' && escapesQuotes(head, sep) {
		doubleQuotes(head)
		cut = func(l *lineReader) (int, error) {
			doubleQuotes(l.ahead)
			return sep.cut(l)
		}
	}
	sample, err := in.sampleRows(head, text.line, sep)
	if err != nil {
		return err
	}
	in.dialect, in.semicolons = sep.String(), sep == ';'
	shape, err := in.useLayout(sample, opts, known)
	if err != nil {
		return err
	}
	start := 0
	if shape.data > 0 {
		start = sample[shape.data-1].end
	}
	spans := alignedSpans(head[start:sample[len(sample)-1].end], sep, len(in.names))
	text.skip(start)
	file := &delimitedFile{in: in, sep: sep, shape: shape, spans: spans}
	in.read = text.blocks(opts, cut, file.parse)
	return nil
}

type delimitedFile struct {
	in    *input
	sep   separator
	shape *layout
	spans []span // of the columns, if they are aligned
}

// peekHead returns enough whole lines to judge a file by.
func (in *input) peekHead(text *lineReader) ([]byte, error) {
	const enoughLines, mostBytes = 20, 4 << 20
	if line, _, _ := bytes.Cut(text.ahead, newline); bytes.Count(line, []byte{0})*4 > len(line) {
		return nil, in.at(1).errorf("this is not text; if it is UTF-16 without a byte-order mark, give --encoding utf-16le")
	}
	for size := blockBytes; ; size *= 2 {
		head, err := text.peek(size, cutLines)
		if err != nil {
			return nil, err
		}
		if text.eof || size >= mostBytes || bytes.Count(head, newline) >= enoughLines {
			return head, in.checkText(head, text.line)
		}
	}
}

func (in *input) sampleRows(head []byte, line int, sep separator) (sample []sampleRow, err error) {
	var budget sampleBudget
	for i := 0; i < len(head) && !budget.spent(); {
		cells, end := sep.split(nil, head, i)
		if len(cells) > MaxColumns {
			return nil, in.at(line).errorf("%w", errTooManyColumns)
		}
		row := newSampleRow(cells, line)
		row.end, row.comment = end, row.comment || sep.isBlank() && len(cells) > 0 && row.cells[0] == "#"
		sample = append(sample, row)
		budget.add(row)
		line, i = line+bytes.Count(head[i:end], newline), end
	}
	return sample, nil
}

func (d *delimitedFile) parse(b *block, p piece) error {
	in, sep := d.in, d.sep
	g := in.newGrid(b.reset(in.wants, min(p.lines, len(p.text)/len(in.wants)+1)), d.shape)
	var row [][]byte
	quickUntil := p.line + p.lines
	if p.last {
		quickUntil -= longestTail
	}
	for i, line := 0, p.line; i < len(p.text); {
		if line < quickUntil && !sep.isBlank() {
			if end := g.addPlainRow(p.text, i, sep); end > 0 {
				g.endRow(in.at(line))
				i, line = end, line+1
				continue
			}
			g.truncate(g.rows)
		}
		start := i
		row, i = sep.split(row[:0], p.text, i)
		if len(row) < len(d.spans) {
			row = placeCells(row, p.text[start:i], d.spans)
		}
		if err := g.add(row, in.at(line)); err != nil {
			return err
		}
		line += bytes.Count(p.text[start:i], newline)
	}
	if p.last {
		g.dropFooter()
	}
	return nil
}

// addPlainRow is the quick way through a row that is on one line and is plainly data: it parses numbers
// as it finds their ends. It returns where the next row starts, or 0 if grid.add must judge the row.
func (g *grid) addPlainRow(text []byte, i int, sep separator) int {
	if text[i] == '#' {
		return 0
	}
	comma, filled, last := sep != ',', 0, len(g.columns)-1
	for at, c := range g.columns {
		stop := byte(sep)
		if at == last {
			stop = '\n'
		}
		if c != nil && !c.verbatim && text[i] <= '9' {
			if v, f, end := scanNumber(text, i, comma); f != formWord && text[end] == stop {
				c.add(v, f)
				i, filled = end+1, filled+1
				continue
			}
		}
		cell, end := sep.cell(text, i)
		if text[end] != stop || end-i > maxCellBytes || end-i != len(cell) && bytes.IndexByte(text[i:end], '\n') >= 0 ||
			at == g.shape.probe && g.shape.isProbe(cell) || g.shape.isNameAmongValues(cell, at) {
			return 0
		}
		if c != nil {
			c.addText(cell)
		}
		if i = end + 1; len(cell) > 0 {
			filled++
		}
	}
	if filled < 2 && (filled == 0 || last > 0 || !isDigit(text[i-2])) {
		return 0
	}
	g.written += len(g.columns)
	g.endTail()
	return i
}
