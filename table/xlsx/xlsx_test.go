package xlsx

import (
	"archive/zip"
	"bytes"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/perceptron/perceptron/table"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// read returns a sheet as CSV, and the notes; or the error.
func read(file []byte, sheet string) string {
	r, err := table.Join(table.Options{}, func() (table.Source, error) { return Source(bytes.NewReader(file), int64(len(file)), sheet) })
	if err != nil {
		return err.Error()
	}
	t, err := r.ReadAll()
	if err != nil {
		return err.Error()
	}
	var text strings.Builder
	must(0, table.NewCSVWriter(&text).Write(t))
	return text.String() + strings.Join(t.Notes(), "\n")
}

func saved(book *excelize.File) []byte { return must(book.WriteToBuffer()).Bytes() }

func TestCellsAreReadByValueNotAsDisplayed(t *testing.T) {
	for _, c := range []struct {
		value  any
		format any
		want   string
	}{
		{1234.56789, 3, "1234.56789"},
		{0.12345, 9, "0.12345"},
		{1.23456789012345e-7, 11, "1.23456789012345e-07"},
		{-5.5, `"days" 0;[Red]\d0`, "-5.5"},
		{1.5, "General", "1.5"},
		{1.5, "[h]:mm", "1.5"},
		{45323, 14, "2024-02-01"},
		{45323.75, "d/m/yy", "2024-02-01T18:00:00Z"},
		{45323, `[$-409]mmmm`, "2024-02-01"},
		{45323.999988426, 22, "2024-02-01T23:59:59Z"},
		{0.5, 20, "1970-01-01T12:00:00Z"},
		{true, 0, "TRUE"},
		{"text", 14, "text"},
	} {
		book, style := excelize.NewFile(), &excelize.Style{}
		if code, ok := c.format.(string); ok {
			style.CustomNumFmt = &code
		} else {
			style.NumFmt = c.format.(int)
		}
		must(0, book.SetSheetCol("Sheet1", "A1", &[]any{"x", c.value}))
		must(0, book.SetCellStyle("Sheet1", "A2", "A2", must(book.NewStyle(style))))
		if got := read(saved(book), ""); got != "x\n"+c.want+"\n" {
			t.Errorf("%v as %v is %q, not %q", c.value, c.format, got, c.want)
		}
	}
}

func TestDaysFrom1904(t *testing.T) {
	book := excelize.NewFile()
	must(0, book.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: new(true)}))
	must(0, book.SetSheetCol("Sheet1", "A1", &[]any{"x", time.Date(2024, 2, 1, 0, 0, 0, 0, time.UTC)}))
	if got := read(saved(book), ""); got != "x\n2024-02-01\n" {
		t.Error(got)
	}
}

func TestSheets(t *testing.T) {
	book := excelize.NewFile()
	for _, name := range []string{"Hidden", "Sales", "2"} {
		must(book.NewSheet(name))
		must(0, book.SetCellValue(name, "B2", "A title"))
		for i, row := range [][]any{{"sheet", "x", "y"}, {"in " + name, 1, 2}, {}, {"in " + name, 3}, {"Total", 4, 2}} {
			must(0, book.SetSheetRow(name, fmt.Sprint("B", i+4), &row))
		}
	}
	must(0, book.SetSheetVisible("Hidden", false))
	file := saved(book)
	for sheet, want := range map[string]string{
		"":      "sheet,x,y\nin Sales,1,2\nin Sales,3,\n" + `read the sheet "Sales"; --sheet chooses another: "Sheet1", "Hidden", "2"`,
		"sales": "sheet,x,y\nin Sales,1,2\nin Sales,3,\nskipped 1 row",
		"3":     "sheet,x,y\nin Sales",
		"2":     "sheet,x,y\nin 2",
		"1":     "the file holds no table",
		"Costs": `no sheet "Costs"; --sheet takes one of "Sheet1", "Hidden", "Sales", "2"`,
	} {
		if got := read(file, sheet); !strings.HasPrefix(got, want) {
			t.Errorf("sheet %q gives %q", sheet, got)
		}
	}
}

func TestAMissingColumnPointsToOtherSheets(t *testing.T) {
	book := excelize.NewFile()
	must(0, book.SetCellValue("Sheet1", "A1", "Cover"))
	must(book.NewSheet("Data"))
	file := saved(book)
	opts := table.Options{Fields: []table.Field{{Name: "x", Type: table.Number}}}
	_, err := table.Join(opts, func() (table.Source, error) { return Source(bytes.NewReader(file), int64(len(file)), "") })
	if err == nil || !strings.Contains(err.Error(), `--sheet chooses another: "Data"`) {
		t.Error(err)
	}
}

func TestAHugeWorkbookIsRefusedUnread(t *testing.T) {
	for _, size := range []uint64{alwaysTaken + 1, 1 << 63} {
		var file bytes.Buffer
		w := zip.NewWriter(&file)
		must(w.CreateRaw(&zip.FileHeader{Name: "xl/worksheets/sheet1.xml", UncompressedSize64: size}))
		must(0, w.Close())
		if got := read(file.Bytes(), ""); !strings.Contains(got, "limit of 1024 MiB") {
			t.Error(got)
		}
	}
}
