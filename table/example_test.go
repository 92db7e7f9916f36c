package table_test

import (
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/perceptron/perceptron/table"
)

func ExampleRead() {
	export := `Orders, first quarter

Day;Amount;Paid
31.01.2024;1.234,50 €;yes
01.02.2024;n/a;no
`
	t, err := table.Read(strings.NewReader(export), table.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(t.Dialect())
	if err := table.NewCSVWriter(os.Stdout).Write(t); err != nil {
		log.Fatal(err)
	}
	// Output:
	// text separated by semicolons, header on line 3
	// Day,Amount,Paid
	// 2024-01-31,1234.5,yes
	// 2024-02-01,,no
}

func ExampleFromStructs() {
	type customer struct {
		Age  int    `table:"age"`
		Plan string `table:"plan"`
	}
	t, err := table.FromStructs([]customer{{41, "pro"}, {29, "free"}}, table.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, c := range t.Columns() {
		fmt.Println(c.Name(), c.Type())
	}
	// Output:
	// age number
	// plan category
}
