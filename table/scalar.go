package table

import (
	"database/sql/driver"
	"encoding"
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"time"
)

// A scalar is one cell before its column's type is known: a word, a number or a time.
type scalar struct {
	form   form // formWord, formShortest or formTime
	number float64
	word   string
}

func wordScalar(s string) scalar { return scalar{form: formWord, word: trim(s)} }

func numberScalar(v float64) scalar {
	if math.IsNaN(v) {
		return wordScalar("")
	}
	return scalar{form: formShortest, number: v}
}

func integerScalar(v int64) scalar {
	if v >= 1<<53 || v <= -1<<53 {
		return wordScalar(strconv.FormatInt(v, 10))
	}
	return numberScalar(float64(v))
}

// float32Scalar gives the number that v prints as, so that 0.1 is the same in every format.
func float32Scalar(v float32) scalar {
	var buffer [32]byte
	printed, _ := strconv.ParseFloat(view(strconv.AppendFloat(buffer[:0], float64(v), 'e', -1, 32)), 64)
	return numberScalar(printed)
}

// jsonScalar reads a JSON number, whose point is never a thousands separator.
func jsonScalar(text []byte) scalar {
	if v, f, end := scanNumber(text, 0, false); f != formWord && end == len(text) {
		return numberScalar(v)
	}
	return wordScalar(string(text))
}

func (s scalar) text() string {
	if s.form == formWord {
		return s.word
	}
	return s.form.format(s.number)
}

func toScalar(value any) (scalar, error) {
	switch v := value.(type) {
	case nil:
		return wordScalar(""), nil
	case float64:
		return numberScalar(v), nil
	case *float64:
		if v != nil {
			return numberScalar(*v), nil
		}
	case int:
		return integerScalar(int64(v)), nil
	case uint8:
		return numberScalar(float64(v)), nil
	case string:
		return wordScalar(v), nil
	case []byte:
		return wordScalar(string(v)), nil
	case json.Number:
		return jsonScalar([]byte(v)), nil
	case time.Time:
		if v.IsZero() {
			return wordScalar(""), nil
		}
		return scalar{form: formTime, number: unixSeconds(v)}, nil
	}
	return reflectScalar(value)
}

func reflectScalar(value any) (scalar, error) {
	v := reflect.ValueOf(value)
	if v.Kind() == reflect.Pointer && v.IsNil() {
		return wordScalar(""), nil
	}
	if valuer, ok := value.(driver.Valuer); ok {
		inner, err := valuer.Value()
		if err != nil {
			return scalar{}, err
		}
		if driver.IsValue(inner) {
			return toScalar(inner)
		}
	}
	switch {
	case v.CanInt():
		return integerScalar(v.Int()), nil
	case v.CanUint() && v.Uint() > math.MaxInt64:
		return wordScalar(strconv.FormatUint(v.Uint(), 10)), nil
	case v.CanUint():
		return integerScalar(int64(v.Uint())), nil
	case v.Kind() == reflect.Float32:
		return float32Scalar(float32(v.Float())), nil
	case v.Kind() == reflect.Float64:
		return numberScalar(v.Float()), nil
	case v.Kind() == reflect.Bool:
		return wordScalar(strconv.FormatBool(v.Bool())), nil
	case v.Kind() == reflect.String:
		return wordScalar(v.String()), nil
	}
	if marshaler, ok := value.(encoding.TextMarshaler); ok {
		text, err := marshaler.MarshalText()
		return wordScalar(string(text)), err
	}
	if v.Kind() == reflect.Pointer && v.Elem().Kind() != reflect.Interface && v.Elem().Kind() != reflect.Pointer {
		return toScalar(v.Elem().Interface())
	}
	return scalar{}, fmt.Errorf("a cell cannot hold a %T", value)
}
