package tutorial

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"strings"
	"unicode/utf8"
)

const (
	leastCharacters = 2000
	textSource      = "any long text in UTF-8 will do; Tiny Shakespeare is at " +
		"https://raw.githubusercontent.com/karpathy/char-rnn/master/data/tinyshakespeare/input.txt"
)

// ReadText returns the first nine tenths of a text's characters, to learn from, and the rest, to be scored on.
func ReadText(path string) (training, validation string, err error) {
	data, err := os.ReadFile(path)
	text := []rune(strings.ReplaceAll(strings.TrimPrefix(string(data), "\ufeff"), "\r\n", "\n"))
	switch {
	case err != nil:
	case !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0:
		err = errors.New(path + " is not text in UTF-8")
	case len(text) < leastCharacters:
		err = fmt.Errorf("%s has %d characters, and at least %d are needed", path, len(text), leastCharacters)
	}
	if err != nil {
		return "", "", fmt.Errorf("%w (%s)", err, textSource)
	}
	cut := len(text) * 9 / 10
	return string(text[:cut]), string(text[cut:]), nil
}
