package parquet

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
)

// A convertFunc turns a value that is not null into a cell. To spare an allocation it may fill number and return that.
type convertFunc func(v parquet.Value, number *float64) any

// converter returns nil for a type that makes no cell.
func converter(t parquet.Type, logical format.LogicalTypeValue) convertFunc {
	if t.LogicalType() != nil {
		logical = t.LogicalType().Value
	}
	switch logical := logical.(type) {
	case *format.DateType:
		return func(v parquet.Value, _ *float64) any { return time.Unix(int64(v.Int32())*86400, 0) }
	case *format.TimestampType:
		return moments(logical.Unit)
	case *format.TimeType:
		return moments(logical.Unit)
	case *format.DecimalType:
		return func(v parquet.Value, number *float64) any { return decimal(v, int(logical.Scale), number) }
	case *format.UUIDType:
		return func(v parquet.Value, _ *float64) any {
			b := v.ByteArray()
			return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
		}
	case *format.Float16Type:
		return func(v parquet.Value, _ *float64) any { return float16(binary.LittleEndian.Uint16(v.ByteArray())) }
	case *format.IntType:
		if !logical.IsSigned && t.Kind() == parquet.Int64 {
			return func(v parquet.Value, _ *float64) any { return v.Uint64() }
		} else if !logical.IsSigned {
			return func(v parquet.Value, _ *float64) any { return v.Uint32() }
		}
	case *format.BsonType, *format.GeometryType, *format.GeographyType:
		return nil
	case *format.NullType:
		return func(parquet.Value, *float64) any { return nil }
	}
	if t.Kind() == parquet.FixedLenByteArray {
		return nil
	}
	return plainValue
}

func plainValue(v parquet.Value, number *float64) any {
	switch v.Kind() {
	case parquet.Boolean:
		return v.Boolean()
	case parquet.Float:
		return v.Float()
	case parquet.Double:
		*number = v.Double()
	case parquet.Int32, parquet.Int64:
		n := integer(v)
		if n >= 1<<53 || n <= -1<<53 {
			return n
		}
		*number = float64(n)
	case parquet.Int96: // the timestamp of Impala and Spark: nanoseconds, and a Julian day
		const julianDayOf1970 = 2440588
		words := v.Int96()
		return time.Unix((int64(words[2])-julianDayOf1970)*86400, int64(words[1])<<32|int64(words[0]))
	default:
		if !utf8.Valid(v.ByteArray()) {
			return fmt.Sprintf("0x%x", v.ByteArray())
		}
		return string(v.ByteArray())
	}
	return number
}

func integer(v parquet.Value) int64 {
	if v.Kind() == parquet.Int32 {
		return int64(v.Int32())
	}
	return v.Int64()
}

func moments(unit format.TimeUnit) convertFunc {
	perSecond := int64(1e9)
	switch unit.Value.(type) {
	case *format.MilliSeconds:
		perSecond = 1e3
	case *format.MicroSeconds:
		perSecond = 1e6
	}
	return func(v parquet.Value, _ *float64) any {
		return time.Unix(integer(v)/perSecond, integer(v)%perSecond*(1e9/perSecond))
	}
}

// decimal goes by way of the digits, so that it rounds once and leaves a long identifier whole.
func decimal(v parquet.Value, scale int, number *float64) any {
	const mostBytes = 32 // of 76 digits
	var unscaled big.Int
	if v.Kind() == parquet.Int32 || v.Kind() == parquet.Int64 {
		unscaled.SetInt64(integer(v))
	} else if b := v.ByteArray(); len(b) == 0 || len(b) > mostBytes {
		return nil
	} else if unscaled.SetBytes(b); b[0] >= 0x80 { // two's complement
		unscaled.Sub(&unscaled, new(big.Int).Lsh(big.NewInt(1), uint(8*len(b))))
	}
	if scale == 0 {
		return unscaled.String()
	}
	*number, _ = strconv.ParseFloat(unscaled.String()+"e"+strconv.Itoa(-scale), 64)
	return number
}

func float16(bits uint16) float64 {
	exponent, fraction := int(bits>>10&0x1f), float64(bits&0x3ff)
	size := math.Ldexp(1024+fraction, exponent-25)
	switch {
	case exponent == 0:
		size = math.Ldexp(fraction, -24)
	case exponent == 0x1f && fraction == 0:
		size = math.Inf(1)
	case exponent == 0x1f:
		return math.NaN()
	}
	if bits >= 0x8000 {
		return -size
	}
	return size
}
