package table

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// cleanName makes a name safe to print: one line, without padding or control characters.
func cleanName(name string) string {
	return strings.Join(strings.FieldsFunc(strings.ToValidUTF8(name, "\ufffd"), func(r rune) bool {
		return isPadding(r) || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
	}), " ")
}

// looseName is equal for "Price (EUR)", "price_eur", "priceEur" and R's "Price..EUR.".
func looseName(name string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(" _-.()/#", r) {
			return -1
		}
		return r
	}, fold(cleanName(name)))
}

func numberedName(position int) string { return "column" + strconv.Itoa(position) }

// uniqueNames cleans a header, numbers its empty names, and turns a second "x" into "x_2".
func uniqueNames(header []string) (names, notes []string) {
	names = make([]string, len(header))
	written := make(map[string]bool, len(header))
	for i, name := range header {
		names[i] = cleanName(name)
		written[names[i]] = true
	}
	uses := make(map[string]int, len(header))
	for i, name := range names {
		base := cmp.Or(name, numberedName(i+1))
		uses[base]++
		if uses[base] == 1 && (name != "" || !written[base]) {
			names[i] = base
			continue
		}
		for uses[base] = max(uses[base], 2); written[base+"_"+strconv.Itoa(uses[base])]; {
			uses[base]++
		}
		names[i] = base + "_" + strconv.Itoa(uses[base])
		written[names[i]] = true
		notes = append(notes, fmt.Sprintf("column %d is also named %s; it is read as %s", i+1, quote(base), quote(names[i])))
	}
	return names, abridged(notes, "repeated name")
}

// A nameIndex finds columns by the names that people type.
type nameIndex struct {
	names     []string
	positions []int // each column's number; nil if they count from 1

	tiers [len(nameTiers)]map[string]int // built on demand; -1 where several columns share a key
}

// nameTiers go from the strictest comparison to the loosest.
var nameTiers = [...]func(string) string{cleanName, func(s string) string { return fold(cleanName(s)) }, looseName}

// lookup returns the one column that goes by name, or -1.
func (x *nameIndex) lookup(name string) int {
	for tier, key := range nameTiers {
		if x.tiers[tier] == nil {
			x.tiers[tier] = make(map[string]int, len(x.names))
			for i, name := range x.names {
				k := key(name)
				if _, taken := x.tiers[tier][k]; taken {
					i = -1
				}
				x.tiers[tier][k] = i
			}
		}
		if i, ok := x.tiers[tier][key(name)]; ok {
			return i
		}
	}
	return -1
}

// find is lookup that also takes a column's number, and explains a failure.
func (x *nameIndex) find(name string) (int, error) {
	if i := x.lookup(name); i >= 0 {
		return i, nil
	}
	number, err := strconv.Atoi(trim(name))
	if err != nil {
		return 0, x.notFound(name)
	}
	for i := range x.names {
		if x.positions == nil && i+1 == number || x.positions != nil && x.positions[i] == number {
			return i, nil
		}
	}
	return 0, fmt.Errorf("no column %d: the table has %s, counted from 1", number, count(len(x.names), "column"))
}

// notFound explains a name that a person typed.
func (x *nameIndex) notFound(name string) error {
	const shown = 5
	if len(x.names) == 0 {
		return fmt.Errorf("no column %s: the table has no columns", quote(name))
	}
	if !slices.ContainsFunc(x.names, func(name string) bool { return strings.TrimRight(name, "0123456789") != "column" }) {
		return fmt.Errorf("no column %s: the table has no header, so give the column's number, from 1 to %d; if the first row does hold names, give --header", quote(name), len(x.names))
	}
	nearest, _ := byNearness(name, x.names)
	nearest = nearest[:min(shown, len(nearest))]
	for i, candidate := range nearest {
		nearest[i] = quote(candidate)
	}
	return fmt.Errorf("no column %s; the nearest names are %s%s", quote(name), strings.Join(nearest, ", "), x.unsplitHint())
}

// lacks explains that columns which another file had are not there. One of spare may be the first, renamed.
func (x *nameIndex) lacks(names, spare []string) error {
	hint := x.unsplitHint()
	if nearest, distances := byNearness(names[0], spare); hint == "" && len(spare) > 0 && 3*distances[nearest[0]] <= len(names[0]) {
		hint = fmt.Sprintf("; if %s is %s, rename it", quote(nearest[0]), quote(names[0]))
	}
	return fmt.Errorf("it lacks the needed %s%s", listColumns(names), hint)
}

// unsplitHint is for a file whose whole header became one name.
func (x *nameIndex) unsplitHint() string {
	switch {
	case len(x.names) != 1:
		return ""
	case strings.ContainsAny(x.names[0], ",;"):
		return "; the file was read as one column: take off any quotes around whole lines, or give --separator"
	}
	return "; the file was read as one column: if it has more, give --separator"
}

// byNearness sorts a copy of the candidates by their distance from name.
func byNearness(name string, candidates []string) (nearest []string, distances map[string]int) {
	want := looseName(name)
	distances = make(map[string]int, len(candidates))
	for _, candidate := range candidates {
		loose := looseName(candidate)
		distances[candidate] = editDistance(want, loose)
		if len(want) > 2 && strings.Contains(loose, want) {
			distances[candidate] = min(distances[candidate], 1)
		}
	}
	nearest = slices.Clone(candidates)
	slices.SortStableFunc(nearest, func(a, b string) int { return distances[a] - distances[b] })
	return nearest, distances
}

// editDistance is Levenshtein's distance between the starts of a and b.
func editDistance(a, b string) int {
	const compared = 64
	a, b = a[:min(len(a), compared)], b[:min(len(b), compared)]
	var row [compared + 1]int
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
