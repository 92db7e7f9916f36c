package table

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"
)

func numericRows(rows, columns int) string {
	random := rand.New(rand.NewPCG(1, 1))
	return lines(rows, func(int) string {
		var line []byte
		for range columns {
			line = fmt.Appendf(line, ",%.6f", random.NormFloat64())
		}
		return string(line[1:])
	})
}

// benchmarkRead reports the bytes a cell that the table holds, and that were ever allocated for it.
func benchmarkRead(b *testing.B, text string, cells int) {
	var before, after runtime.MemStats
	var table *Table
	runtime.GC()
	runtime.ReadMemStats(&before)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		var err error
		if table, err = Read(strings.NewReader(text), Options{}); err != nil {
			b.Fatal(err)
		}
	}
	runtime.GC()
	runtime.ReadMemStats(&after)
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*cells), "ns/cell")
	b.ReportMetric(float64(after.HeapAlloc-before.HeapAlloc)/float64(cells), "held-B/cell")
	b.ReportMetric(float64(after.TotalAlloc-before.TotalAlloc)/float64(b.N*cells), "allocated-B/cell")
	runtime.KeepAlive(table)
	runtime.KeepAlive(text)
}

// BenchmarkRead reads each kind of table at two lengths, of which the second is tenfold.
func BenchmarkRead(b *testing.B) {
	const sample = 1000
	for _, kind := range []struct {
		name, header, rows string
		columns            int
	}{
		{"numbers", "", numericRows(sample, 32), 32},
		{"mixed", "at,plan,price,age\n", lines(sample, func(i int) string {
			return fmt.Sprintf("2024-01-31 10:%02d:%02d,plan %d,\"$1,%03d.50\",%d", i/60, i%60, i%7, i, i%90)
		}), 4},
		{"json", "", lines(sample, func(i int) string { return fmt.Sprintf(`{"a":%d.5,"b":"plan %d","c":null,"d":true}`, i, i%7) }), 4},
		{"libsvm", "", lines(sample, func(i int) string { return fmt.Sprintf("+1 %d:0.25 2000:1 30000:0.123456 %d:1", i, 40000+i) }), 5},
	} {
		for _, rows := range []int{30_000, 300_000} {
			b.Run(fmt.Sprintf("%s/rows=%d", kind.name, rows), func(b *testing.B) {
				benchmarkRead(b, kind.header+strings.Repeat(kind.rows, rows/sample), rows*kind.columns)
			})
		}
	}
}

// BenchmarkStream reports the largest heap seen between chunks, which must not follow the rows.
func BenchmarkStream(b *testing.B) {
	const sample = 1000
	text := numericRows(sample, 8)
	for _, rows := range []int{500_000, 5_000_000} {
		b.Run(fmt.Sprintf("rows=%d", rows), func(b *testing.B) {
			size := int64(len(text)) * int64(rows/sample)
			b.SetBytes(size)
			runtime.GC()
			var stats runtime.MemStats
			var peak uint64
			for b.Loop() {
				r, err := NewReader(io.LimitReader(&endless{text: text}, size), Options{})
				for err == nil {
					_, err = r.Next()
					runtime.ReadMemStats(&stats)
					peak = max(peak, stats.HeapAlloc)
				}
				if !errors.Is(err, io.EOF) {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(peak)/1e6, "peak-MB")
		})
	}
}
