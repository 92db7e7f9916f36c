package split

import (
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func sequence(n int, of func(i int) int) []int32 {
	values := make([]int32, n)
	for i := range values {
		values[i] = int32(of(i))
	}
	return values
}

func all(n int) []int32 { return sequence(n, func(i int) int { return i }) }

func valuesAt(values, rows []int32) map[int32]int {
	counts := make(map[int32]int)
	for _, row := range rows {
		counts[values[row]]++
	}
	return counts
}

func drawRule(t *rapid.T, n int) Rule {
	column := func(name string, levels int32) []int32 {
		if rapid.Bool().Draw(t, "no "+name) {
			return nil
		}
		return rapid.SliceOfN(rapid.Int32Range(0, levels), n, n).Draw(t, name)
	}
	return Rule{Classes: column("classes", 5), Groups: column("groups", 20), Seed: rapid.Uint64().Draw(t, "seed")}
}

func checkDivision(t *rapid.T, rule Rule, s Split, n int) {
	if got := slices.Sorted(slices.Values(slices.Concat(s.Train, s.Held))); !slices.Equal(got, all(n)) {
		t.Fatalf("%v does not divide the rows", s)
	}
	if len(s.Train) == 0 || len(s.Held) == 0 {
		t.Fatalf("%v has an empty side", s)
	}
	for _, held := range s.Held {
		if slices.ContainsFunc(s.Train, func(row int32) bool { return rule.group(row) == rule.group(held) }) {
			t.Fatalf("the group of row %d is on both sides", held)
		}
	}
}

func TestSharesKeepGroupsTogetherAndClassesInTraining(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(2, 120).Draw(t, "rows")
		rule := drawRule(t, n)
		splits, err := rule.Shares(all(n), rapid.Float64Range(0.001, 0.99).Draw(t, "share"), rapid.IntRange(1, 12).Draw(t, "count"))
		if err != nil && rule.Classes == nil && rule.Groups == nil {
			t.Fatal(err)
		}
		for _, s := range splits {
			checkDivision(t, rule, s, n)
			if rule.Classes != nil && len(valuesAt(rule.Classes, s.Train)) != len(valuesAt(rule.Classes, all(n))) {
				t.Fatal("training lost a class")
			}
		}
	})
}

func TestFoldsHoldOutEveryRowOnce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(2, 120).Draw(t, "rows")
		rule, k := drawRule(t, n), rapid.IntRange(2, min(n, 60)).Draw(t, "folds")
		splits, err := rule.Folds(all(n), k)
		if rule.Groups != nil && len(valuesAt(rule.Groups, all(n))) < k {
			if err == nil || !strings.Contains(err.Error(), "than groups") {
				t.Fatalf("got %v", err)
			}
			return
		}
		var held []int32
		for _, s := range splits {
			checkDivision(t, rule, s, n)
			held = append(held, s.Held...)
		}
		if slices.Sort(held); !slices.Equal(held, all(n)) {
			t.Fatalf("held %v, %v", held, err)
		}
	})
}

func TestSharesAreStratifiedDistinctAndThenDealtRound(t *testing.T) {
	classes := sequence(1000, func(i int) int { return i / 900 })
	for name, groups := range map[string][]int32{"rows": nil, "groups": sequence(1000, func(i int) int { return i / 5 })} {
		splits, err := Rule{Classes: classes, Groups: groups}.Shares(all(1000), 0.1, 12)
		if err != nil {
			t.Fatal(err)
		}
		var held []int32
		for _, s := range splits[:10] {
			if counts := valuesAt(classes, s.Held); counts[0] != 90 || counts[1] != 10 {
				t.Errorf("%s: held %v", name, counts)
			}
			held = append(held, s.Held...)
		}
		if slices.Sort(held); !slices.Equal(held, all(1000)) || !slices.Equal(splits[11].Held, splits[1].Held) {
			t.Errorf("%s: the shares overlap, or are not dealt round", name)
		}
	}
}

func TestShareSizeAndSeed(t *testing.T) {
	for _, share := range []float64{0.01, 0.15, 0.2, 0.3, 0.7} {
		a, _ := Rule{Seed: 1}.Shares(all(1000), share, 1)
		b, _ := Rule{Seed: 2}.Shares(all(1000), share, 1)
		if len(a[0].Held) != int(math.Round(1000*share)) || slices.Equal(a[0].Held, b[0].Held) {
			t.Errorf("share %v holds %d rows, or ignores the seed", share, len(a[0].Held))
		}
	}
}

func TestHeldRowsComeLater(t *testing.T) {
	rule := Rule{Times: []float64{5, 1, 4, math.NaN(), 2, 5, 3, 4, 1, 5}}
	splits, err := rule.Shares(all(10), 0.2, 2)
	if want := []int32{0, 5, 9}; err != nil || !slices.Equal(splits[0].Held, want) || !slices.Equal(splits[1].Held, want) {
		t.Errorf("got %v, %v", splits, err)
	}
	splits, err = rule.Folds(all(10), 5)
	if err != nil {
		t.Fatal(err)
	}
	for fold, s := range splits {
		early := func(row int32) bool { return !(rule.Times[row] >= float64(fold+1)) }
		if !slices.Equal(s.Train, slices.DeleteFunc(all(10), func(row int32) bool { return !early(row) })) ||
			slices.ContainsFunc(s.Held, func(row int32) bool { return rule.Times[row] != float64(fold+1) }) {
			t.Errorf("fold %d is %v", fold, s)
		}
	}
	if _, err := rule.Folds(all(10), 6); err == nil {
		t.Error("six times made seven periods")
	}
	if _, err := (Rule{Times: []float64{1, 1}}).Shares(all(2), 0.5, 1); err == nil {
		t.Error("equal times were parted")
	}
}
