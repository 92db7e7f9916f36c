package main

import (
	"flag"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/perceptron/perceptron"
)

var updateAPI = flag.Bool("update-api", false, "rewrite api.txt")

// TestAPI holds the names that others rely on: exported Go, commands and flags, JSON keys, and variables and metrics.
func TestAPI(t *testing.T) {
	const root, path = "../..", "../../api.txt"
	var l listing
	l.command(newApp(io.Discard, io.Discard).rootCommand())
	for _, name := range perceptron.MetricNames() {
		l.add("json metric %s", name)
	}
	if err := l.module(root); err != nil {
		t.Fatal(err)
	}
	slices.Sort(l)
	now := slices.Compact(l)
	if *updateAPI {
		if err := os.WriteFile(path, []byte(strings.Join(now, "\n")+"\n"), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	listed := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
	for _, line := range listed {
		if !slices.Contains(now, line) {
			t.Errorf("gone or changed, which breaks its users: %s", line)
		}
	}
	for _, line := range now {
		if !slices.Contains(listed, line) {
			t.Errorf("new: %s", line)
		}
	}
	if t.Failed() {
		t.Log("If that is meant: go test ./cmd/perceptron -run TestAPI -update-api")
	}
}

type listing []string

func (l *listing) add(format string, args ...any) { *l = append(*l, fmt.Sprintf(format, args...)) }

func (l *listing) command(cmd *cobra.Command) {
	l.add("command %s", cmd.CommandPath())
	cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
		line := fmt.Sprintf("command %s --%s", cmd.CommandPath(), f.Name)
		if f.Shorthand != "" {
			line += " -" + f.Shorthand
		}
		if f.NoOptDefVal == "" {
			line += " VALUE"
		}
		l.add("%s", line)
	})
	for _, sub := range cmd.Commands() {
		l.command(sub)
	}
}

// module reads every source file, whatever its build tags.
func (l *listing) module(root string) error {
	return fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		switch name := filepath.Base(path); {
		case err != nil:
			return err
		case entry.IsDir() && path != "." && (name[0] == '.' || slices.Contains([]string{"bench", "examples", "testdata", "gen", "outside"}, name)):
			return fs.SkipDir
		case !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(root, path), nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		folder := filepath.ToSlash(filepath.Join("perceptron", filepath.Dir(path)))
		if file.Name.Name != "main" && !strings.Contains(folder, "/internal") {
			l.exported("go "+folder, file)
		}
		l.names(folder, file)
		return nil
	})
}

func (l *listing) exported(prefix string, file *ast.File) {
	for _, declaration := range file.Decls {
		switch d := declaration.(type) {
		case *ast.FuncDecl:
			receiver := ""
			if d.Recv != nil {
				receiver = types.ExprString(d.Recv.List[0].Type) + "."
			}
			if d.Name.IsExported() && (receiver == "" || ast.IsExported(strings.TrimPrefix(receiver, "*"))) {
				l.add("%s %s%s %s", prefix, strings.TrimPrefix(receiver, "*"), d.Name, typeText(d.Type))
			}
		case *ast.GenDecl:
			for _, spec := range d.Specs {
				if s, ok := spec.(*ast.TypeSpec); ok && s.Name.IsExported() {
					l.exportedType(prefix+" "+s.Name.Name, s.Type)
				} else if s, ok := spec.(*ast.ValueSpec); ok {
					l.exportedValues(prefix, d.Tok, s)
				}
			}
		}
	}
}

func (l *listing) exportedValues(prefix string, kind token.Token, spec *ast.ValueSpec) {
	for i, name := range spec.Names {
		if name.IsExported() && kind == token.CONST && i < len(spec.Values) {
			l.add("%s %s const = %s", prefix, name, types.ExprString(spec.Values[i]))
		} else if name.IsExported() {
			l.add("%s %s %s", prefix, name, kind)
		}
	}
}

func (l *listing) exportedType(prefix string, definition ast.Expr) {
	structure, ok := definition.(*ast.StructType)
	if !ok {
		l.add("%s type %s", prefix, typeText(definition))
		return
	}
	l.add("%s type struct", prefix)
	for _, field := range structure.Fields.List {
		if embedded := typeText(field.Type); field.Names == nil && ast.IsExported(strings.TrimPrefix(embedded, "*")) {
			l.add("%s embeds %s", prefix, embedded)
		}
		for _, name := range field.Names {
			if name.IsExported() {
				l.add("%s.%s %s", prefix, name, typeText(field.Type))
			}
		}
	}
}

// typeText leaves out the names of parameters, which no caller depends on.
func typeText(expression ast.Expr) string {
	ast.Inspect(expression, func(node ast.Node) bool {
		if f, ok := node.(*ast.FuncType); ok {
			f.Params, f.Results = unnamed(f.Params), unnamed(f.Results)
		}
		return true
	})
	return types.ExprString(expression)
}

func unnamed(fields *ast.FieldList) *ast.FieldList {
	list := new(ast.FieldList)
	for i := 0; fields != nil && i < len(fields.List); i++ {
		list.List = append(list.List, slices.Repeat([]*ast.Field{{Type: fields.List[i].Type}}, max(len(fields.List[i].Names), 1))...)
	}
	return list
}

var ownName = regexp.MustCompile(`^(perceptron|PERCEPTRON)_\w+$`)

// names finds JSON keys, those of the model file too, in struct tags and in the command's maps.
func (l *listing) names(folder string, file *ast.File) {
	literal := func(expression ast.Node) (text string) {
		if l, ok := expression.(*ast.BasicLit); ok && l != nil && l.Kind == token.STRING {
			text, _ = strconv.Unquote(l.Value)
		}
		return text
	}
	owner, isCommand := "", file.Name.Name == "main"
	key := func(name string) {
		if name != "" && name != "-" {
			l.add("json %s %s%s", folder, owner, name)
		}
	}
	for _, declaration := range file.Decls {
		owner = ""
		ast.Inspect(declaration, func(node ast.Node) bool {
			switch n := node.(type) {
			case *ast.TypeSpec:
				owner = n.Name.Name + "."
			case *ast.Field:
				name, _, _ := strings.Cut(reflect.StructTag(literal(n.Tag)).Get("json"), ",")
				key(name)
			case *ast.CompositeLit:
				for i := 0; isCommand && n.Type != nil && types.ExprString(n.Type) == "map[string]any" && i < len(n.Elts); i++ {
					key(literal(n.Elts[i].(*ast.KeyValueExpr).Key))
				}
			case *ast.AssignStmt:
				for _, left := range n.Lhs {
					if index, ok := left.(*ast.IndexExpr); ok && isCommand {
						key(literal(index.Index))
					}
				}
			case *ast.BasicLit:
				if ownName.MatchString(literal(n)) {
					l.add("name %s", literal(n))
				}
			}
			return true
		})
	}
}
