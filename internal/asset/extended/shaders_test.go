package extended

import (
	"slices"
	"testing"
)

const importer = "#define_import_path game::a\r\n#import game::b::{c, d::e}\n  #import \"x.wgsl\" as x"

func TestEveryPrefixOfAnImportCounts(t *testing.T) {
	want := []string{"game", "game::b", "game::b::c", "game::b::d", "game::b::d::e"}
	if got := shaderImports([]byte(importer)); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func FuzzShaderImports(f *testing.F) {
	f.Add([]byte(importer))
	f.Fuzz(func(t *testing.T, shader []byte) {
		if slices.Contains(shaderImports(shader), "") {
			t.Error("an import with no name")
		}
	})
}
