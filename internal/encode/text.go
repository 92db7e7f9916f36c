package encode

import (
	"cmp"
	"math"
	"slices"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// The hash is FNV-1a over a word's lower-case runes. Model files depend on it, and on the number of buckets.
const (
	bucketBits = 18
	hashStart  = 14695981039346656037
	hashPrime  = 1099511628211
)

// appendBuckets appends the hash buckets of a text's words and pairs of adjacent words, in order and without repeats.
// A word is a run of letters and digits, or one character of a script that is written without spaces.
func appendBuckets(dst []int32, text string) []int32 {
	start := len(dst)
	var word, previous uint64 // 0 stands for none
	endWord := func() {
		if word == 0 {
			return
		}
		dst = append(dst, bucket(word))
		if previous != 0 {
			dst = append(dst, bucket((previous^' ')*hashPrime+word))
		}
		word, previous = 0, word
	}
	for _, r := range composed(text) {
		alone := r >= utf8.RuneSelf && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.So)
		if alone {
			endWord()
		}
		if alone || unicode.IsLetter(r) || unicode.IsDigit(r) || r >= utf8.RuneSelf && unicode.IsMark(r) {
			word = (cmp.Or(word, hashStart) ^ uint64(unicode.ToLower(r))) * hashPrime
			if !alone {
				continue
			}
		}
		endWord()
	}
	endWord()
	slices.Sort(dst[start:])
	return dst[:start+len(slices.Compact(dst[start:]))]
}

// composed makes an accented letter the same rune however it was typed.
func composed(text string) string {
	if norm.NFC.QuickSpanString(text) == len(text) {
		return text
	}
	return norm.NFC.String(text)
}

func bucket(hash uint64) int32 {
	return int32((hash ^ hash>>32) * 0x9e3779b97f4a7c15 >> (64 - bucketBits))
}

// fitText keeps the buckets that the most rows use. One that a single row uses teaches nothing about other rows.
func fitText(texts []Level, options Options) *vocabulary {
	if options.Literal {
		return &vocabulary{Span: 1 << bucketBits}
	}
	rows := make([]int, 1<<bucketBits)
	var buckets []int32
	for _, text := range texts {
		buckets = appendBuckets(buckets[:0], text.Label)
		for _, b := range buckets {
			rows[b] += text.Rows
		}
	}
	var keys []int64
	for b, n := range rows {
		if n >= min(options.MinLevelRows, sparseLevelRows) {
			keys = append(keys, int64(b))
		}
	}
	slices.SortStableFunc(keys, func(a, b int64) int { return rows[b] - rows[a] })
	keys = keys[:min(len(keys), options.MaxNGrams)]
	slices.Sort(keys)
	return newVocabulary(keys)
}

// putText gives the known n-grams equal values, whose squares add up to 1.
func (o *output[F]) putText(c *column, text string) {
	rows, start := o.rows, len(o.rows.Indices)
	buckets := appendBuckets(rows.Indices, text)
	rows.Indices = buckets[:start]
	for _, b := range buckets[start:] {
		if feature, ok := c.Features.find(int64(b)); ok {
			rows.Indices = append(rows.Indices, int32(c.at.Sparse+feature))
		}
	}
	known := len(rows.Indices) - start
	value := F(1 / math.Sqrt(float64(known)))
	for range known {
		rows.Values = append(rows.Values, value)
	}
}
