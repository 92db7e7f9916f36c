package table

import (
	"fmt"
	"io"
	"strings"
	"testing"
)

// longFile spans several chunks, and has line ends inside quotes.
func longFile(rows int) string {
	return "n,label,remark\n" + lines(rows, func(i int) string {
		return fmt.Sprintf("%d.25,L%d,\"a,\n%s\"", i, i%11, strings.Repeat("b", 100+i%50))
	})
}

func TestChunksAndThreadsChangeNothing(t *testing.T) {
	const rows = 35_000
	text := longFile(rows) + "Total,,\n"
	whole := mustRead(t, text, Options{Threads: 1})
	if wantTable(t, mustRead(t, text, Options{Threads: 4}), dump(whole)); whole.Rows() != rows {
		t.Fatalf("%d rows", whole.Rows())
	}
	chunks, err := chunksOf(text, Options{})
	if err != nil || len(chunks) < 3 {
		t.Fatalf("%d chunks, %v", len(chunks), err)
	}
	row := 0
	for _, chunk := range chunks {
		n, label := chunk.Columns()[0], chunk.Columns()[1]
		for i := range chunk.Rows() {
			if n.Numbers()[i] != float64(row)+0.25 || label.Text(i) != fmt.Sprint("L", row%11) || chunk.Where(i) != fmt.Sprint("line ", 2+2*row) {
				t.Fatalf("row %d is %v, %s at %s", row, n.Numbers()[i], label.Text(i), chunk.Where(i))
			}
			row++
		}
	}
	if row != rows {
		t.Errorf("the chunks have %d rows", row)
	}
}

func TestLabelsThatStartToRepeatShareALevel(t *testing.T) {
	c := mustRead(t, "id,x\n"+lines(1000, func(i int) string { return fmt.Sprintf("c%d,1", i%300) }), Options{Keep: []string{"id"}}).Kept()[0]
	if len(c.Levels()) != 300 || c.Codes()[999] != 99 {
		t.Errorf("%d levels, the last row's being %d", len(c.Levels()), c.Codes()[999])
	}
}

func TestAFooterIsFoundWhereverBlocksEnd(t *testing.T) {
	for rows := blockBytes/8 - 4; rows < blockBytes/8+4; rows++ {
		text := "kind,xy\n" + strings.Repeat("abc,123\n", rows) + "Total,999\n\nSource: the office\n"
		if got := mustRead(t, text, Options{}).Rows(); got != rows {
			t.Errorf("%d rows are read as %d", rows, got)
		}
	}
}

func TestTheFirstErrorIsReported(t *testing.T) {
	good := strings.Repeat("1,2\n", 40_000)
	for _, threads := range []int{1, 4} {
		_, err := Read(strings.NewReader("a,b\n"+good+"1,2,3\n"+good+"\xff,2\n"+good), Options{Threads: threads})
		wantError(t, err, "line 40002: 3 cells")
	}
}

func TestAStreamDoesNotChangeItsMindInSilence(t *testing.T) {
	padding := strings.Repeat("x", 200)
	for first, later := range map[string]string{"02/01/2024": "31/01/2024", `"1,234"`: `"1,5"`} {
		text := "a,b\n" + strings.Repeat(first+","+padding+"\n", 12_000) + strings.Repeat(later+",y\n", 400)
		_, err := chunksOf(text, Options{})
		wantError(t, err, "were read as", "give --d")
	}
}

func TestLongLIBSVMAndJSONStreams(t *testing.T) {
	const rows = 12_000
	for _, format := range []string{"%d 1:0.5 7:%[1]d # %s", `{"label":%d,"b":"%s"}`} {
		text := lines(rows, func(i int) string { return fmt.Sprintf(format, i, strings.Repeat("x", 200)) })
		chunks, err := chunksOf(text, Options{})
		if err != nil || len(chunks) != 2 || chunks[0].Rows()+chunks[1].Rows() != rows {
			t.Fatalf("%d chunks, %v", len(chunks), err)
		}
		whole := mustRead(t, text, Options{})
		var last []int
		for row := chunks[0].Rows(); row < rows; row++ {
			last = append(last, row)
		}
		wantTable(t, chunks[1], dump(whole.Select(last)))
	}
}

func join(opts Options, texts ...string) (*Table, error) {
	var sources []func() (Source, error)
	for i, text := range texts {
		sources = append(sources, func() (Source, error) {
			return Source{Name: fmt.Sprint("f", i+1), Text: strings.NewReader(text), Size: int64(len(text))}, nil
		})
	}
	r, err := Join(opts, sources...)
	if err != nil {
		return nil, err
	}
	return r.ReadAll()
}

func TestJoin(t *testing.T) {
	table, err := join(Options{}, "a,b,\n1.5,x,\n", "B;A\ny;2,5\n", "a,b\n", `{"a":3}`, "4,z\n")
	if err != nil {
		t.Fatal(err)
	}
	if wantTable(t, table, "a number 1.5|2.5|3|4; b category x|y|_|z"); table.Where(1) != "f2, line 2" {
		t.Error(table.Where(1))
	}
	_, err = join(Options{}, "a,b\n1,2\n", "a,c\n1,2\n")
	wantError(t, err, "f2: its columns differ from those of f1", `"b"`)
	_, err = join(Options{}, "label,features\n1,2\n", "1 1:1\n")
	wantError(t, err, "LIBSVM")
}

func TestAWrongSizeDoesNoHarm(t *testing.T) {
	text := "a,b\n" + strings.Repeat("1,2\n", 100_000)
	for _, size := range []int64{-1, 10, 200_000, 1 << 62} {
		table, err := readSource(Source{Text: strings.NewReader(text), Size: size}, Options{})
		if err != nil || table.Rows() != 100_000 || cap(table.Columns()[0].Numbers()) > 120_000 {
			t.Errorf("size %d: %v", size, err)
		}
	}
}

func TestInputPastALimitIsRefusedEarly(t *testing.T) {
	for _, c := range []struct {
		start, repeated, message string
		mostRead                 int
	}{
		{strings.Repeat("a,", MaxColumns) + "a\n", "1\n", "100000 columns", 1 << 20},
		{"a,b\n1,\"", "xxxxxxx\n", "16 MiB", 40 << 20},
		{"a,b\n1," + strings.Repeat("x", maxCellBytes+1) + "\n", "1,2\n", "16 MiB", 40 << 20},
		{"a,b\n1,", "x", "64 MiB", 65 << 20},
		{"", `{"a":`, "64 levels", 1 << 20},
		{strings.Repeat(`{"a":`, 65) + "1" + strings.Repeat("}", 65), "{}", "64 levels", 1 << 20},
		{"@relation r\n", "@attribute a real\n", "100000 columns", 4 << 20},
		{lines(1, func(int) string { return strings.Repeat("a,", 5000) }), "1,2\n", "LIBSVM", 20 << 20},
	} {
		rest := &endless{text: strings.Repeat(c.repeated, 1000)}
		_, err := Read(io.MultiReader(strings.NewReader(c.start), rest), Options{})
		if wantError(t, err, c.message); rest.read > c.mostRead {
			t.Errorf("%s: read %d bytes", c.message, rest.read)
		}
	}
}
