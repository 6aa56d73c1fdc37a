package js

import (
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestAScriptStartsWithItsInterpreter(t *testing.T) {
	for _, c := range []struct{ line, installed, want string }{
		{line: "#!/usr/bin/env python3\n", installed: "/py/python3 /py/python", want: "/py/python3 FILE"},
		{line: "\ufeff#!/usr/bin/env python3\r\n", installed: "/py/python", want: "/py/python FILE"},
		{line: "#!/usr/bin/python3 -u\n", installed: "/WindowsApps/python3 /os/py", want: "/os/py -u FILE"},
		{line: "#!/usr/bin/python3\n", installed: "/WindowsApps/python3", want: "/WindowsApps/python3 FILE"},
		{line: "#! /bin/sh", installed: "/git/sh", want: "/git/sh FILE"},
		{line: "#!/usr/bin/env -S deno run -A\n", installed: "/d/deno", want: "/d/deno run -A FILE"},
		{line: "#!/usr/bin/env ruby\n", want: "its #! line asks for ruby, which is not on the PATH"},
		{line: "MZ\x90\x00", installed: "/git/sh", want: "FILE"},
		{line: "#!/usr/bin/env\n", want: "FILE"},
	} {
		file := filepath.Join(t.TempDir(), "cook")
		if err := os.WriteFile(file, []byte(c.line), 0o666); err != nil {
			t.Fatal(err)
		}
		command := interpreted(file, func(name string) (string, error) {
			installed := strings.Fields(c.installed)
			if i := slices.IndexFunc(installed, func(program string) bool { return path.Base(program) == name }); i >= 0 {
				return installed[i], nil
			}
			return "", exec.ErrNotFound
		})
		got := strings.ReplaceAll(strings.Join(command.Args, " "), file, "FILE")
		if command.Err != nil {
			got = command.Err.Error()
		}
		if got != c.want {
			t.Errorf("%q gives %q, want %q", c.line, got, c.want)
		}
	}
}
