// Stylecheck holds the two rules of the project's Go style that no stock linter has:
//
//   - An `if` or a `switch` carries only the statement whose result it tests.
//   - A literal that names its struct type names the fields too.
//
// It takes Go files as its arguments, prints each breach, and exits with 1 if there is any.
package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
)

func main() {
	breaches, err := check(os.Args[1:])
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(2)
	}
	for _, breach := range breaches {
		fmt.Println(breach)
	}
	if len(breaches) > 0 {
		os.Exit(1)
	}
}

// A structName is a struct type that some file of a folder declares. go vet covers the types of other packages.
type structName struct{ folder, name string }

func check(names []string) (breaches []string, err error) {
	positions := token.NewFileSet()
	files := make([]*ast.File, len(names))
	structs := map[structName]bool{}
	for i, name := range names {
		if files[i], err = parser.ParseFile(positions, name, nil, parser.SkipObjectResolution); err != nil {
			return nil, err
		}
		for node := range ast.Preorder(files[i]) {
			if spec, ok := node.(*ast.TypeSpec); ok {
				_, isStruct := spec.Type.(*ast.StructType)
				structs[structName{folder: filepath.Dir(name), name: spec.Name.Name}] = isStruct
			}
		}
	}
	for i, file := range files {
		isStruct := func(name string) bool { return structs[structName{folder: filepath.Dir(names[i]), name: name}] }
		for node := range ast.Preorder(file) {
			if advice := advise(node, isStruct); advice != "" {
				breaches = append(breaches, fmt.Sprintf("%s: %s", positions.Position(node.Pos()), advice))
			}
		}
	}
	return breaches, nil
}

// advise returns what to change about a node, or "".
func advise(node ast.Node, isStruct func(name string) bool) string {
	const ownLine = "give this statement a line of its own"
	switch node := node.(type) {
	case *ast.IfStmt:
		if node.Init != nil && !tests(node.Cond, node.Init) {
			return ownLine
		}
	case *ast.SwitchStmt:
		if node.Init != nil && !tests(node.Body, node.Init) && (node.Tag == nil || !tests(node.Tag, node.Init)) {
			return ownLine
		}
	case *ast.CompositeLit:
		name, isNamed := node.Type.(*ast.Ident)
		if isNamed && isStruct(name.Name) && slices.ContainsFunc(node.Elts, isPositional) {
			return "name the fields of " + name.Name
		}
	}
	return ""
}

func isPositional(element ast.Expr) bool {
	_, keyed := element.(*ast.KeyValueExpr)
	return !keyed
}

// tests reports whether a statement is there to give a condition its subject. It must either declare a variable that
// the condition uses, or assign the results of one call, whose last is a plain variable that the condition uses.
func tests(condition ast.Node, statement ast.Stmt) bool {
	assignment, ok := statement.(*ast.AssignStmt)
	if !ok || len(assignment.Rhs) > 1 {
		return false
	}
	isUsed := func(target ast.Expr) bool { return mentions(condition, target) }
	if assignment.Tok == token.DEFINE {
		return slices.ContainsFunc(assignment.Lhs, isUsed)
	}
	_, isCall := assignment.Rhs[0].(*ast.CallExpr)
	canFail := isCall || len(assignment.Lhs) == 2
	return assignment.Tok == token.ASSIGN && canFail && isUsed(assignment.Lhs[len(assignment.Lhs)-1])
}

func mentions(tree ast.Node, target ast.Expr) bool {
	variable, ok := target.(*ast.Ident)
	if !ok {
		return false
	}
	for node := range ast.Preorder(tree) {
		if name, ok := node.(*ast.Ident); ok && name.Name == variable.Name {
			return true
		}
	}
	return false
}
