package main

// trigram is an interpolated Kneser-Ney model with Chen and Goodman's three discounts. Each order
// gives up a little of every count, and shares that out as the next lower order would.
type trigram struct {
	orders [3]order // single words, pairs, triples
	words  int
}

// gram is a word after two others. The lower orders set the places that they ignore to anyWord.
type gram struct {
	before [2]int
	word   int
}

const anyWord = -1

// shorter returns the gram of the next lower order.
func (g gram) shorter() gram {
	if g.before[0] == anyWord {
		g.before[1] = anyWord
	}
	g.before[0] = anyWord
	return g
}

type order struct {
	counts    map[gram]int
	discounts [4]float64 // for counts of 0, 1, 2, and 3 or more
	// For each context, the sum of its counts and of their discounts.
	totals, spare map[[2]int]float64
}

func newTrigram(text []int, words int) *trigram {
	t, counts := &trigram{words: words}, map[gram]int{}
	for i := 2; i < len(text); i++ {
		counts[gram{[2]int{text[i-2], text[i-1]}, text[i]}]++
	}
	for n := 2; n >= 0; n-- {
		t.orders[n] = newOrder(counts)
		// A lower order counts after how many different words a gram was seen, not how often.
		counts = map[gram]int{}
		for g := range t.orders[n].counts {
			counts[g.shorter()]++
		}
	}
	return t
}

func newOrder(counts map[gram]int) order {
	o := order{counts: counts, totals: map[[2]int]float64{}, spare: map[[2]int]float64{}}
	var seen [6]float64 // how many grams have each count
	sizes := map[[2]int][4]float64{}
	for g, count := range counts {
		seen[min(count, 5)]++
		o.totals[g.before] += float64(count)
		size := sizes[g.before]
		size[min(count, 3)]++
		sizes[g.before] = size
	}
	for k := 1; k <= 3; k++ {
		o.discounts[k] = float64(k) - float64(k+1)*seen[1]/(seen[1]+2*seen[2])*seen[k+1]/seen[k]
		if !(o.discounts[k] > 0 && o.discounts[k] < float64(k)) {
			o.discounts[k] = float64(k) / 2 // the text is too short for the estimate
		}
	}
	for before, size := range sizes {
		o.spare[before] = size[1]*o.discounts[1] + size[2]*o.discounts[2] + size[3]*o.discounts[3]
	}
	return o
}

func (t *trigram) probability(first, second, word int) float64 {
	triple, p := gram{[2]int{first, second}, word}, 1/float64(t.words)
	for n, g := range [3]gram{triple.shorter().shorter(), triple.shorter(), triple} {
		if o := &t.orders[n]; o.totals[g.before] > 0 {
			count := o.counts[g]
			p = (float64(count) - o.discounts[min(count, 3)] + o.spare[g.before]*p) / o.totals[g.before]
		}
	}
	return p
}
