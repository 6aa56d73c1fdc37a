package main

import (
	"os"
	"path/filepath"
	"testing"
)

func TestEachRule(t *testing.T) {
	allowed := map[string]bool{
		"if err := f(); err != nil {}":        true,
		"if x.y, err = f(); err != nil {}":    true,
		"if v, ok := m[k]; ok {}":             true,
		"switch v := f(); { case v > 0: }":    true,
		"_ = pair{a: 1, b: 2}":                true,
		"_ = vector{1, 2}":                    true,
		"if f(); err != nil {}":               false,
		"if x.y = z; len(x.y) > 0 {}":         false,
		"if x.y = f(); len(x.y) > 0 {}":       false,
		"if v := f(); w > 0 {}":               false,
		"if a, b := f(), g(); a > 0 {}":       false,
		"if n++; n > 0 {}":                    false,
		"switch v := f(); { case other > 0:}": false,
		"_ = pair{1, 2}":                      false,
	}
	for statement, want := range allowed {
		file := filepath.Join(t.TempDir(), "a.go")
		text := "package a\ntype pair struct{ a, b int }\ntype vector [2]int\nfunc _() {\n" + statement + "\n}"
		if err := os.WriteFile(file, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		breaches, err := check([]string{file})
		if err != nil || (len(breaches) == 0) != want {
			t.Errorf("%s: got %v, %v", statement, breaches, err)
		}
	}
}
