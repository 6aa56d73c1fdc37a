package runfiles

import (
	"path/filepath"
	"testing"

	. "github.com/packcook/packcook/internal/testkit/fixture"
)

func TestEachPlaceThatBazelKeepsRunfiles(t *testing.T) {
	dir := t.TempDir()
	Files{
		"MANIFEST":                 "_main/other x\r\n _main/a\\sb C:/out/a b\\bs\r\n",
		"listed.runfiles_manifest": " _main/a\\sb /beside\n",
	}.Write(dir)
	for _, c := range []struct{ program, manifest, tree, want string }{
		{program: "listed", manifest: filepath.Join(dir, "MANIFEST"), tree: "/empty", want: `C:/out/a b\s`},
		{program: "listed", tree: "/tree", want: "/tree/_main/a b"},
		{program: "listed", want: "/beside"},
		{program: "linked", want: "../_main/a b"},
	} {
		t.Setenv("RUNFILES_MANIFEST_FILE", c.manifest)
		t.Setenv("RUNFILES_DIR", c.tree)
		find := Must(Open(filepath.Join(dir, c.program)))
		if got := Must(find("_main/a b")); got != filepath.FromSlash(c.want) {
			t.Errorf("%+v: found %s", c, got)
		}
	}

	if _, err := Must(Open(filepath.Join(dir, "listed")))("_main/absent"); err == nil {
		t.Error("a name that the manifest lacks should be an error")
	}
}
