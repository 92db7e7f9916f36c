package main

import "fmt"

// length trains the default preset in memory on ever longer tables.
func (b bench) length() error {
	if err := b.writeTable("test.csv", testRows, 2, false); err != nil {
		return err
	}
	fmt.Println("| Rows | Seconds | Microseconds a row | Peak memory | Test error |\n|---|---|---|---|---|")
	for _, rows := range []int{10_000, 100_000, 1_000_000} {
		if err := b.writeTable("rows.csv", rows, 1, false); err != nil {
			return err
		}
		trained, err := b.measure(nil, b.program, "train", "rows.csv", "--target", "y")
		if err != nil {
			return err
		}
		tested, err := b.measure(nil, b.program, "evaluate", "model.safetensors", "test.csv")
		if err != nil {
			return err
		}
		fmt.Printf("| %d | %.1f | %.0f | %.0f MiB | %.2f%% |\n", rows, trained.seconds, 1e6*trained.seconds/float64(rows), trained.mebibytes, 100*tested.ErrorRate)
	}
	fmt.Println()
	return nil
}
