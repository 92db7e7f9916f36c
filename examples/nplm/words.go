package main

import (
	"regexp"
	"strings"
)

// As in the paper, punctuation marks count as words, and all words seen three times or fewer are one.
const leastCount = 4

var wordPattern = regexp.MustCompile(`[\pL\pM\pN]+(?:['’][\pL\pM]+)*|\S`)

func split(text string) []string { return wordPattern.FindAllString(strings.ToLower(text), -1) }

// vocabulary gives each common word a token from 1. All others have the token 0.
type vocabulary map[string]int

func newVocabulary(text string) vocabulary {
	v, counts := vocabulary{}, map[string]int{}
	for _, word := range split(text) {
		if counts[word]++; counts[word] == leastCount {
			v[word] = v.size()
		}
	}
	return v
}

func (v vocabulary) size() int { return len(v) + 1 }

func (v vocabulary) encode(text string) (tokens []int) {
	for _, word := range split(text) {
		tokens = append(tokens, v[word])
	}
	return tokens
}
