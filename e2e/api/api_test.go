// Package api_test holds the public Go API to what a host needs.
//
// It reads the source alone, so it is quick. names.txt lists every public name, and a change of the API is a change of
// that file, which a reviewer sees. Run the test with -update to write it.
package api_test

import (
	"flag"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	. "github.com/packcook/packcook/internal/testkit/fixture"
)

var update = flag.Bool("update", false, "rewrite names.txt")

// publicFolders hold the Go packages that a host may import.
var publicFolders = []string{"catalog", "cook", "ddc", "pack", "vite/protocol"}

// A survey collects the public names of some files.
type survey struct {
	names []string
	// leaks are the names whose signatures have a type of an internal package.
	leaks []string

	// These describe the file that is being read.
	folder          string
	internalImports []string
}

func surveyCheckout() *survey {
	s := new(survey)
	root := os.DirFS(Checkout())
	for _, folder := range publicFolders {
		Check(fs.WalkDir(root, folder, func(name string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
				return err
			case slices.Contains([]string{"internal", "testdata"}, entry.Name()):
				return fs.SkipDir
			case strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go"):
				s.addFile(name, Must(fs.ReadFile(root, name)))
			}
			return nil
		}))
	}
	slices.Sort(s.names)
	s.names = slices.Compact(s.names) // Each platform's file may declare the same name.
	return s
}

func (s *survey) addFile(name string, source []byte) {
	file := Must(parser.ParseFile(token.NewFileSet(), name, source, parser.SkipObjectResolution))
	s.folder = path.Dir(name)
	s.internalImports = nil
	for _, spec := range file.Imports {
		imported := Must(strconv.Unquote(spec.Path.Value))
		switch {
		case !strings.Contains(imported+"/", "/internal/"):
		case spec.Name != nil:
			s.internalImports = append(s.internalImports, spec.Name.Name)
		default:
			s.internalImports = append(s.internalImports, path.Base(imported))
		}
	}
	for _, declaration := range file.Decls {
		switch d := declaration.(type) {
		case *ast.FuncDecl:
			s.addFunction(d)
		case *ast.GenDecl:
			s.addSpecs(d)
		}
	}
}

func (s *survey) addFunction(function *ast.FuncDecl) {
	name := function.Name.Name
	if !ast.IsExported(name) {
		return
	}
	if function.Recv != nil {
		name = typeName(function.Recv.List[0].Type) + "." + name
	}
	if ast.IsExported(name) {
		s.add(name, function.Type)
	}
}

func (s *survey) addSpecs(declaration *ast.GenDecl) {
	for _, spec := range declaration.Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			if spec.Name.IsExported() {
				s.addType(spec)
			}
		case *ast.ValueSpec:
			for i, name := range spec.Names {
				signature := spec.Type
				// A variable with no type takes that of its value.
				if signature == nil && declaration.Tok == token.VAR && i < len(spec.Values) {
					signature = spec.Values[i]
				}
				if name.IsExported() {
					s.add(name.Name, signature)
				}
			}
		}
	}
}

func (s *survey) addType(spec *ast.TypeSpec) {
	var members *ast.FieldList
	switch t := spec.Type.(type) {
	case *ast.StructType:
		members = t.Fields
	case *ast.InterfaceType:
		members = t.Methods
	default:
		s.add(spec.Name.Name, spec.Type)
		return
	}
	s.add(spec.Name.Name, nil)
	for _, member := range members.List {
		names := member.Names
		if names == nil {
			names = []*ast.Ident{{Name: typeName(member.Type)}}
		}
		for _, name := range names {
			if name.IsExported() {
				s.add(spec.Name.Name+"."+name.Name, member.Type)
			}
		}
	}
}

// typeName returns the name of a receiver's type or of an embedded one.
func typeName(expression ast.Expr) string {
	switch e := expression.(type) {
	case *ast.Ident:
		return e.Name
	case *ast.SelectorExpr:
		return e.Sel.Name
	case *ast.StarExpr:
		return typeName(e.X)
	case *ast.IndexExpr:
		return typeName(e.X)
	}
	return ""
}

func (s *survey) add(name string, signature ast.Expr) {
	name = s.folder + "." + name
	s.names = append(s.names, name)
	if signature == nil {
		return
	}
	for node := range ast.Preorder(signature) {
		selector, ok := node.(*ast.SelectorExpr)
		if ok && slices.Contains(s.internalImports, typeName(selector.X)) {
			s.leaks = append(s.leaks, name)
			return
		}
	}
}

func TestNoPublicSignatureNamesAnInternalType(t *testing.T) {
	for _, name := range surveyCheckout().leaks {
		t.Errorf("%s has a type that a host cannot name", name)
	}
}

func TestTheAPIChangesOnlyOnPurpose(t *testing.T) {
	file := filepath.Join(Checkout(), "e2e/api/names.txt")
	names := surveyCheckout().names
	if *update {
		Check(os.WriteFile(file, []byte(strings.Join(names, "\n")+"\n"), 0o644))
	}
	listed := strings.Fields(string(Must(os.ReadFile(file))))
	for _, name := range names {
		if !slices.Contains(listed, name) {
			t.Errorf("%s is new: make it internal or, if a host needs it, run this test with -update", name)
		}
	}
	for _, name := range listed {
		if !slices.Contains(names, name) {
			t.Errorf("%s is gone: give the upgrade step in CHANGELOG.md, and run this test with -update", name)
		}
	}
}

func TestTheSurveyFindsLeaks(t *testing.T) {
	var s survey
	s.addFile("p/p.go", []byte(`package p
		import "example.com/m/internal/hidden"
		type Alias = hidden.T
		type Struct struct { *hidden.T; Field []hidden.T; private hidden.T }
		func (*Struct) Method(func(hidden.T)) {}
		func Clean() { var _ hidden.T }
		var Value = hidden.T{}`))
	want := []string{"p.Alias", "p.Struct.T", "p.Struct.Field", "p.Struct.Method", "p.Value"}
	if !slices.Equal(s.leaks, want) {
		t.Errorf("got %v, want %v", s.leaks, want)
	}
}
