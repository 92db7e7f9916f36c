package table

import (
	"cmp"
	"database/sql/driver"
	"encoding"
	"fmt"
	"io"
	"reflect"
	"strings"
)

// FromStructs makes a table of a slice of structs, or of pointers to them. Each exported field is a column,
// named by its `table` tag, else its `json` tag, else itself; the tag "-" leaves it out. Fields hold
// what [Field.Parse] takes, and a nil pointer is a missing value. Strings are typed as cells of a file are.
func FromStructs(slice any, opts Options) (*Table, error) {
	rows := reflect.ValueOf(slice)
	if rows.Kind() != reflect.Slice || pointee(rows.Type().Elem()).Kind() != reflect.Struct {
		return nil, fmt.Errorf("table.FromStructs takes a slice of structs, not a %T", slice)
	}
	names, paths := structColumns(pointee(rows.Type().Elem()))
	if len(names) == 0 {
		return nil, fmt.Errorf("%v has no exported fields", rows.Type().Elem())
	}
	row, next := make([]any, len(names)), 0
	return readSource(Source{Name: opts.Name, Format: "Go structs", Size: int64(rows.Len()), Names: names, Next: func() ([]any, error) {
		if next == rows.Len() {
			return nil, io.EOF
		}
		item := reflect.Indirect(rows.Index(next))
		next++
		clear(row)
		for i := 0; item.IsValid() && i < len(paths); i++ {
			if field, err := item.FieldByIndexErr(paths[i]); err == nil {
				row[i] = field.Interface()
			}
		}
		return row, nil
	}}, opts)
}

func pointee(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}

// structColumns lists a struct's fields and those that it embeds.
func structColumns(t reflect.Type) (names []string, paths [][]int) {
	var whole []int // the embedded field that was last taken as one column, or left out
	for _, field := range reflect.VisibleFields(t) {
		if whole != nil && len(field.Index) > len(whole) && reflect.DeepEqual(field.Index[:len(whole)], whole) {
			continue
		}
		tag, _, _ := strings.Cut(cmp.Or(field.Tag.Get("table"), field.Tag.Get("json")), ",")
		isValue := field.Type.Implements(reflect.TypeFor[driver.Valuer]()) || field.Type.Implements(reflect.TypeFor[encoding.TextMarshaler]())
		if field.Anonymous && pointee(field.Type).Kind() == reflect.Struct && !isValue && tag != "-" {
			continue
		}
		if whole = field.Index; field.IsExported() && tag != "-" {
			names, paths = append(names, cmp.Or(tag, field.Name)), append(paths, field.Index)
		}
	}
	return names, paths
}

// SQLRows is the part of [database/sql.Rows] that [FromSQL] uses.
type SQLRows interface {
	Columns() ([]string, error)
	Next() bool
	Scan(dest ...any) error
	Err() error
}

// FromSQL makes a table of the remaining rows of a query. NULL is a missing value. The caller closes rows.
func FromSQL(rows SQLRows, opts Options) (*Table, error) {
	names, err := rows.Columns()
	if err != nil {
		return nil, err
	}
	row, pointers := make([]any, len(names)), make([]any, len(names))
	for i := range row {
		pointers[i] = &row[i]
	}
	return readSource(Source{Name: opts.Name, Format: "SQL rows", Names: append([]string{}, names...), Next: func() ([]any, error) {
		if !rows.Next() {
			return nil, cmp.Or(rows.Err(), io.EOF)
		}
		return row, rows.Scan(pointers...)
	}}, opts)
}
