// Command syntax writes how often each larger package of Go's standard library, as built for linux/amd64,
// uses each kind of syntax, per thousand nodes of its syntax trees. From the repository root:
//
//	go run ./examples/generate/syntax
package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// leastNodes leaves out packages so small that their rates are mostly chance.
const leastNodes = 3000

var kinds = []string{"calls", "selectors", "ifs", "loops", "cases", "returns", "assignments", "indexes", "arithmetic", "bit_ops", "numbers", "strings"}

func main() {
	list := exec.Command("go", "list", "-f", `{{.ImportPath}}|{{.Dir}}|{{join .GoFiles " "}}`, "std")
	list.Env = append(os.Environ(), "GOOS=linux", "GOARCH=amd64", "CGO_ENABLED=0")
	list.Stderr = os.Stderr
	listing, err := list.Output()
	if err != nil {
		log.Fatal(err)
	}
	table := []byte("package,directory," + strings.Join(kinds, ",") + "\n")
	for line := range strings.Lines(string(listing)) {
		fields := strings.Split(line, "|")
		name := fields[0]
		counts, nodes := count(fields[1], strings.Fields(fields[2]))
		if nodes < leastNodes {
			continue
		}
		directory, _, _ := strings.Cut(name, "/")
		table = fmt.Appendf(table, "%s,%s", name, directory)
		for _, kind := range kinds {
			table = fmt.Appendf(table, ",%.1f", 1000*float64(counts[kind])/float64(nodes))
		}
		table = append(table, '\n')
	}
	if err := os.WriteFile("examples/go-syntax.csv", table, 0o644); err != nil {
		log.Fatal(err)
	}
}

func count(dir string, files []string) (counts map[string]int, nodes int) {
	counts = map[string]int{}
	for _, file := range files {
		tree, err := parser.ParseFile(token.NewFileSet(), filepath.Join(dir, file), nil, parser.SkipObjectResolution)
		if err != nil {
			log.Fatal(err)
		}
		if ast.IsGenerated(tree) {
			continue
		}
		for node := range ast.Preorder(tree) {
			counts[kindOf(node)]++
			nodes++
		}
	}
	return counts, nodes
}

var tokenKinds = map[token.Token]string{
	token.ADD: "arithmetic", token.SUB: "arithmetic", token.MUL: "arithmetic", token.QUO: "arithmetic", token.REM: "arithmetic",
	token.AND: "bit_ops", token.OR: "bit_ops", token.XOR: "bit_ops", token.SHL: "bit_ops", token.SHR: "bit_ops", token.AND_NOT: "bit_ops",
	token.INT: "numbers", token.FLOAT: "numbers", token.STRING: "strings",
}

func kindOf(node ast.Node) string {
	switch node := node.(type) {
	case *ast.CallExpr:
		return "calls"
	case *ast.SelectorExpr:
		return "selectors"
	case *ast.IfStmt:
		return "ifs"
	case *ast.ForStmt, *ast.RangeStmt:
		return "loops"
	case *ast.CaseClause:
		return "cases"
	case *ast.ReturnStmt:
		return "returns"
	case *ast.AssignStmt:
		return "assignments"
	case *ast.IndexExpr, *ast.SliceExpr:
		return "indexes"
	case *ast.BinaryExpr:
		return tokenKinds[node.Op]
	case *ast.BasicLit:
		return tokenKinds[node.Kind]
	}
	return ""
}
