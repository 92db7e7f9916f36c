// Package xlsx reads a sheet of an Excel workbook as a table.
package xlsx

import (
	"archive/zip"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/perceptron/perceptron/table"
)

// Limits on a workbook's unpacked size. Sheets pack to no less than a fiftieth.
const (
	maxUnpacked  = 1 << 30
	maxShrinkage = 200
	alwaysTaken  = 32 << 20
)

// Source opens one sheet of a workbook for [table.Join]: the one with the given name or number from 1,
// or for "" the first that is visible and holds anything. Numbers come with the 15 digits that Excel keeps,
// whatever their cells display, and formulas as their last saved results.
func Source(r io.ReaderAt, size int64, sheet string) (source table.Source, err error) {
	defer catch(&err)
	if err := checkSize(r, size); err != nil {
		return table.Source{}, err
	}
	book, err := excelize.OpenReader(io.NewSectionReader(r, 0, size), excelize.Options{UnzipSizeLimit: maxUnpacked})
	if book != nil {
		defer func() {
			if source.Close == nil {
				book.Close()
			}
		}()
	}
	if err != nil {
		return table.Source{}, damaged(err)
	}
	if err := plainFormats(book); err != nil {
		return table.Source{}, damaged(err)
	}
	name, err := chooseSheet(book, sheet)
	if err != nil {
		return table.Source{}, err
	}
	rows, err := book.Rows(name)
	if err != nil {
		return table.Source{}, damaged(err)
	}
	source = table.Source{
		Format: fmt.Sprintf("workbook, sheet %q", name),
		Next:   func() ([]any, error) { return nextRow(rows) },
		Close:  func() error { return errors.Join(rows.Close(), book.Close()) },
	}
	if others := slices.DeleteFunc(book.GetSheetList(), func(s string) bool { return s == name }); sheet == "" && len(others) > 0 {
		source.Notes = []string{fmt.Sprintf("read the sheet %q; --sheet chooses another: %s", name, list(others))}
	}
	return source, nil
}

func checkSize(r io.ReaderAt, size int64) error {
	archive, err := zip.NewReader(r, size)
	if err != nil {
		return damaged(err)
	}
	var unpacked uint64
	for _, part := range archive.File {
		if part.Name == "xl/workbook.bin" {
			return errors.New("binary .xlsb workbooks are not read: save it as .xlsx or CSV")
		}
		unpacked += min(part.UncompressedSize64, maxUnpacked+1)
	}
	if unpacked > maxUnpacked || unpacked > alwaysTaken && unpacked > maxShrinkage*uint64(size) {
		return fmt.Errorf("the workbook unpacks to more than the limit of %d MiB, or of %d times its size: save the sheet as CSV",
			maxUnpacked>>20, maxShrinkage)
	}
	return nil
}

func chooseSheet(book *excelize.File, wanted string) (string, error) {
	names := book.GetSheetList()
	if len(names) == 0 {
		return "", errors.New("the file is not a workbook, or has no sheets")
	}
	if wanted == "" {
		return names[max(0, slices.IndexFunc(names, func(name string) bool { return holdsCells(book, name) }))], nil
	}
	for _, name := range names {
		if strings.EqualFold(strings.TrimSpace(name), strings.TrimSpace(wanted)) {
			return name, nil
		}
	}
	if number, err := strconv.Atoi(wanted); err == nil && number >= 1 && number <= len(names) {
		return names[number-1], nil
	}
	return "", fmt.Errorf("no sheet %q; --sheet takes one of %s", wanted, list(names))
}

func holdsCells(book *excelize.File, sheet string) bool {
	if visible, _ := book.GetSheetVisible(sheet); !visible {
		return false
	}
	rows, err := book.Rows(sheet)
	if err != nil {
		return false
	}
	defer rows.Close()
	for {
		if row, err := nextRow(rows); err != nil || len(row) > 0 {
			return err == nil
		}
	}
}

func nextRow(rows *excelize.Rows) (_ []any, err error) {
	defer catch(&err)
	if !rows.Next() {
		return nil, cmp.Or(rows.Error(), io.EOF)
	}
	cells, err := rows.Columns()
	if err != nil {
		return nil, damaged(err)
	}
	row := make([]any, len(cells))
	for i, cell := range cells {
		row[i] = plainCell(cell)
	}
	return row, nil
}

func list(names []string) string {
	const shown = 20
	var quoted []string
	for _, name := range names[:min(len(names), shown)] {
		quoted = append(quoted, fmt.Sprintf("%.40q", name))
	}
	if len(names) > shown {
		quoted = append(quoted, fmt.Sprintf("and %d more", len(names)-shown))
	}
	return strings.Join(quoted, ", ")
}

func damaged(cause error) error {
	return fmt.Errorf("the workbook is cut off or damaged: %.200q", cause.Error())
}

// catch turns a panic of the library on a malformed file into an error.
func catch(err *error) {
	if cause := recover(); cause != nil {
		*err = damaged(fmt.Errorf("%v", cause))
	}
}
