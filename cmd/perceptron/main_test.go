package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"perceptron": main}) }

// TestScripts runs testdata/script. Each script starts with the file churn.csv.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 filepath.Join("testdata", "script"),
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			return os.WriteFile(filepath.Join(env.WorkDir, "churn.csv"), churn(200), 0o666)
		},
		Condition: func(name string) (bool, error) { return hasBuildTag(name), nil },
		Cmds:      map[string]func(*testscript.TestScript, bool, []string){"status": status, "json": jsonValue},
	})
}

func hasBuildTag(tag string) bool {
	info, _ := debug.ReadBuildInfo()
	return slices.ContainsFunc(info.Settings, func(s debug.BuildSetting) bool {
		return s.Key == "-tags" && slices.Contains(strings.Split(s.Value, ","), tag)
	})
}

// churn makes a table in which the young customers of the free plan leave, and spending follows age.
func churn(rows int) []byte {
	random := rand.New(rand.NewPCG(1, 2))
	text := []byte("customer_id,age,plan,region,spend,churned\n")
	for i := range rows {
		age, plan := 18+random.IntN(60), []string{"free", "pro", "team"}[random.IntN(3)]
		churned := "no"
		if plan == "free" && age < 60 {
			churned = "yes"
		}
		text = fmt.Appendf(text, "%d,%d,%s,%s,%.2f,%s\n", 90071992547409930+7*int64(i), age, plan,
			[]string{"north", "south"}[random.IntN(2)], float64(2*age)+10*random.NormFloat64(), churned)
	}
	return text
}

// status N ARGS... runs perceptron, and requires that exit status.
func status(ts *testscript.TestScript, _ bool, args []string) {
	err, got := ts.Exec("perceptron", args[1:]...), 0
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}

// json PATH [==|<|>] VALUE checks a value, such as targets.0.rows, of the one JSON object on standard output.
// With PATH alone, it checks that there is one.
func jsonValue(ts *testscript.TestScript, negated bool, args []string) {
	var value any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &value))
	value, holds := lookUp(value, args[0])
	if holds && len(args) == 3 {
		number, isNumber := value.(float64)
		bound, _ := strconv.ParseFloat(args[2], 64)
		holds = map[string]bool{"==": fmt.Sprint(value) == args[2], "<": isNumber && number < bound, ">": isNumber && number > bound}[args[1]]
	}
	if holds == negated {
		ts.Fatalf("%s is %v", args[0], value)
	}
}

func lookUp(value any, path string) (_ any, found bool) {
	for key := range strings.SplitSeq(path, ".") {
		switch container := value.(type) {
		case map[string]any:
			value, found = container[key]
		case []any:
			i, err := strconv.Atoi(key)
			if found = err == nil && i < len(container); found {
				value = container[i]
			}
		default:
			found = false
		}
		if !found {
			return nil, false
		}
	}
	return value, true
}
