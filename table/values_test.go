package table

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"io"
	"math"
	"testing"
	"time"
)

func TestFromStructs(t *testing.T) {
	type Place struct{ City string }
	type member struct {
		*Place
		Age     *int    `json:"age,omitempty"`
		Score   float32 `json:"x" table:"score"`
		Joined  time.Time
		Active  bool
		Plan    sql.NullString
		Friends []int `table:"-"`
		secret  int
	}
	table, err := FromStructs([]*member{
		{&Place{"Oslo"}, new(41), 0.1, time.Date(2024, 1, 31, 0, 0, 0, 0, time.UTC), true, sql.NullString{String: "pro", Valid: true}, nil, 1},
		{Score: 2, secret: 2},
		nil,
	}, Options{})
	if err != nil {
		t.Fatal(err)
	}
	wantTable(t, table, "City category Oslo|_|_; age number 41|_|_; score number 0.1|2|_; Joined date 2024-01-31|_|_; "+
		"Active category true|false|_; Plan category pro|_|_")

	_, err = FromStructs([]struct{ Tags []string }{{}}, Options{})
	wantError(t, err, `row 1: column "Tags"`, "[]string")
	_, err = FromStructs([]int{1}, Options{})
	wantError(t, err, "slice of structs")
}

// A database answers any query with its rows, and then its error.
type database struct {
	driver.Conn
	rows [][]driver.Value
	err  error
}

func (d *database) Connect(context.Context) (driver.Conn, error) { return d, nil }
func (d *database) Driver() driver.Driver                        { return nil }
func (d *database) Close() error                                 { return nil }
func (d *database) Columns() []string                            { return []string{"id", "price", "at"} }

func (d *database) QueryContext(context.Context, string, []driver.NamedValue) (driver.Rows, error) {
	return d, nil
}

func (d *database) Next(dest []driver.Value) error {
	if len(d.rows) == 0 {
		return d.err
	}
	copy(dest, d.rows[0])
	d.rows = d.rows[1:]
	return nil
}

func TestFromSQL(t *testing.T) {
	query := func(end error) (*Table, error) {
		db := sql.OpenDB(&database{err: end, rows: [][]driver.Value{
			{int64(12345678901234567), []byte("1.50"), time.Date(2024, 1, 31, 1, 0, 0, 0, time.FixedZone("", 3600))},
			{int64(12345678901234568), nil, nil},
		}})
		defer db.Close()
		rows, err := db.Query("")
		if err != nil {
			return nil, err
		}
		defer rows.Close()
		return FromSQL(rows, Options{})
	}
	table, err := query(io.EOF)
	if err != nil {
		t.Fatal(err)
	}
	wantTable(t, table, "id category 12345678901234567|12345678901234568; price number 1.5|_; at date 2024-01-31|_")

	lost := errors.New("connection lost")
	if _, err := query(lost); !errors.Is(err, lost) {
		t.Errorf("a failed query gives %v", err)
	}
}

func TestNew(t *testing.T) {
	sparse, err := SparseColumn("s", []int{0, 1, 1}, []int64{4}, []float64{2})
	if err != nil {
		t.Fatal(err)
	}
	table, err := New(NumberColumn("n", []float64{1, math.NaN()}), CategoryColumn("c", []string{"NA", " na"}), TextColumn("t", []string{"", "a b"}), sparse)
	if err != nil {
		t.Fatal(err)
	}
	wantTable(t, table.Select([]int{1, 0, 0}), "n number _|1|1; c category NA|NA|NA; t text a b|_|_; s sparse |4:2|4:2")

	_, err = New(NumberColumn("a", []float64{1}), NumberColumn("b", nil))
	wantError(t, err, `"b" has 0 rows`)
	_, err = New(NumberColumn("a", nil), NumberColumn("a", nil))
	wantError(t, err, "two columns")
	_, err = SparseColumn("s", []int{0, 2}, []int64{4, 3}, []float64{1, 1})
	wantError(t, err, "ascending")
}
