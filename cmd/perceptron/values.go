package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"
)

// A parsedFlag hands its text to a function. Help shows no default for it, since the preset decides that.
type parsedFlag struct {
	takes string // what to give instead of a value that set refuses
	set   func(string) bool
}

func (parsedFlag) String() string { return "" }
func (parsedFlag) Type() string   { return "value" }

func (f parsedFlag) Set(text string) error {
	if !f.set(strings.TrimSpace(text)) {
		return fmt.Errorf("give %s, not %q", f.takes, text)
	}
	return nil
}

// optionalFloat is for a setting of which 0 is a real choice.
func optionalFloat(p **float64) pflag.Value {
	return parsedFlag{"a number, such as 0.1", func(text string) bool {
		value, err := strconv.ParseFloat(text, 64)
		*p = &value
		return err == nil
	}}
}

func optionalInt(p **int) pflag.Value {
	return parsedFlag{"a whole number", func(text string) bool {
		value, err := strconv.Atoi(text)
		*p = &value
		return err == nil
	}}
}

// positiveInt refuses 0, which the library would take for "not given". So do the next three.
func positiveInt(p *int) pflag.Value {
	return parsedFlag{"a whole number from 1", func(text string) bool {
		var err error
		*p, err = strconv.Atoi(text)
		return err == nil && *p > 0
	}}
}

func positiveFloat(p *float64) pflag.Value {
	return parsedFlag{"a number above 0", func(text string) bool {
		var err error
		*p, err = strconv.ParseFloat(text, 64)
		return err == nil && *p > 0
	}}
}

func level(p *float64) pflag.Value {
	return parsedFlag{"a number between 0 and 1, such as 0.9", func(text string) bool {
		var err error
		*p, err = strconv.ParseFloat(text, 64)
		return err == nil && *p > 0 && *p < 1
	}}
}

// duration takes a bare number as seconds.
func duration(p *time.Duration) pflag.Value {
	return parsedFlag{"a duration, such as 30s or 5m", func(text string) bool {
		if _, err := strconv.ParseFloat(text, 64); err == nil {
			text += "s"
		}
		var err error
		*p, err = time.ParseDuration(text)
		return err == nil && *p > 0
	}}
}

func widths(p *[]int) pflag.Value {
	return parsedFlag{"the layers' widths, such as 256,128, or none", func(text string) bool {
		if *p = []int{}; text == "none" {
			return true
		}
		for item := range strings.SplitSeq(text, ",") {
			width, err := strconv.Atoi(strings.TrimSpace(item))
			if err != nil || width < 1 {
				return false
			}
			*p = append(*p, width)
		}
		return true
	}}
}

// addSwitch defines --name and --no-name. With neither, *p stays nil; with both, the later one counts.
func addSwitch(f *pflag.FlagSet, p **bool, name, on, off string) {
	set := func(meaning bool) func(string) error {
		return func(text string) error {
			given, err := strconv.ParseBool(text)
			if err != nil {
				return errors.New("it takes no value")
			}
			*p = new(given == meaning)
			return nil
		}
	}
	f.BoolFunc(name, on, set(true))
	f.BoolFunc("no-"+name, off, set(false))
}
