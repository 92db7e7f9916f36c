// Package commandline writes settings as the flags that a person would type for them.
package commandline

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"unicode"

	"github.com/perceptron/perceptron"
)

// FlagName returns the flag for a Go field: learning-rate for LearningRate.
func FlagName(field string) string {
	switch field {
	case "Targets":
		return "target"
	case "ValidationTable":
		return "validation-file"
	}
	var name strings.Builder
	previous := 'A'
	for _, r := range field {
		if unicode.IsUpper(r) && !unicode.IsUpper(previous) {
			name.WriteByte('-')
		}
		name.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return name.String()
}

// Flags returns an item such as "--epochs 40" for each field of a struct that is set and that JSON stores.
func Flags(settings any) (flags []string) {
	for field, value := range reflect.ValueOf(settings).Fields() {
		if !field.IsExported() || field.Tag.Get("json") == "-" || value.IsZero() {
			continue
		}
		name := FlagName(field.Name)
		switch value := reflect.Indirect(value).Interface().(type) {
		case bool:
			if !value {
				name = "no-" + name
			}
			flags = append(flags, "--"+name)
		case []string:
			for _, item := range value {
				flags = append(flags, "--"+name+" "+Quote(listItem(name, item)))
			}
		case []int:
			flags = append(flags, "--"+name+" "+Widths(value))
		case map[string]float64:
			for _, key := range slices.Sorted(maps.Keys(value)) {
				flags = append(flags, "--"+name+" "+Quote(fmt.Sprint(key, "=", value[key])))
			}
		case []perceptron.Layer:
			text, _ := json.Marshal(map[string]any{"layers": value}) // they were read from JSON
			flags = append(flags, "--"+name+" "+Quote(string(text)))
		default:
			flags = append(flags, "--"+name+" "+Quote(fmt.Sprint(value)))
		}
	}
	return flags
}

// listItem quotes as CSV does, since a list flag splits at commas. --target does not.
func listItem(flag, item string) string {
	if flag == "target" || !strings.ContainsAny(item, `,"`) {
		return item
	}
	return `"` + strings.ReplaceAll(item, `"`, `""`) + `"`
}

// Widths writes hidden layers as --hidden takes them.
func Widths(layers []int) string {
	if len(layers) == 0 {
		return "none"
	}
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(layers), "[]"), " ", ",")
}

// Quote returns word in a form that the shell takes as one argument, and leaves unchanged.
func Quote(word string) string {
	plain := "_-+.,:/"
	if runtime.GOOS == "windows" {
		plain += `\~`
	}
	special := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(plain, r)
	}
	switch {
	case word != "" && !strings.ContainsFunc(word, special):
		return word
	case runtime.GOOS == "windows":
		return `"` + strings.ReplaceAll(word, `"`, `""`) + `"`
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
