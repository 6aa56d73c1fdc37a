package source

import (
	"bytes"
	"testing"
)

// FuzzNames reads a shader's id and a ref, which are the names that lead to other files.
func FuzzNames(f *testing.F) {
	const module = "#define_import_path game::a\r\n#import game::b::{c, d::e}\n  #import \"x.wgsl\" as x"
	f.Add([]byte(module), `@lib\..\b.wgsl`)
	f.Add([]byte("\xff\xfe#\x00"), "../assets/a.wgsl")
	f.Fuzz(func(t *testing.T, shader []byte, ref string) {
		read := func() ([]byte, error) { return bytes.Clone(shader), nil }
		files := map[string]func() ([]byte, error){"assets/a.wgsl": read, "lib/b.wgsl": read}
		tree := Declared(files, map[string]string{"lib": "lib"}, nil)
		if found, err := tree.Shader(ref); err == nil && !isShader(found) {
			t.Errorf("%q names %q, which is no shader", ref, found)
		}
		if located, err := tree.Locate("assets/m.pack.json", ref); err == nil && !within(".", located) {
			t.Errorf("%q leads out, to %q", ref, located)
		}
		if resolved, err := tree.Resolve("assets/m.pack.json", ref); err == nil && !isShader(resolved) {
			t.Errorf("%q leads to %q, which is no file", ref, resolved)
		}
	})
}
