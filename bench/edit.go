package main

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
)

// edits are changes that alter one declaration's output: a file pattern, and text to replace in it.
var edits = [][3]string{
	{"d00/a0000.pack.json", "0.5", "0.25"},
	{"t00.png.meta.json", `"srgb"`, `"linear"`},
	{"m05.gltf", `"metallicFactor": 0`, `"metallicFactor": 1`},
	{"sky/noon.hdr.meta.json", `"importSettings": {`, `"importSettings": {"edited": 1`},
	{"s0000.pack.ts", "0.5", "0.25"},
}

// edit changes one file of a generated project, and returns how to change it back.
func edit(project string) (undo func(), err error) {
	for _, e := range edits {
		name := filepath.Join(project, "assets", e[0])
		if original, err := os.ReadFile(name); err == nil {
			undo = func() { _ = os.WriteFile(name, original, 0o666) }
			return undo, os.WriteFile(name, bytes.Replace(original, []byte(e[1]), []byte(e[2]), 1), 0o666)
		}
	}
	return nil, errors.New("the project has no file to edit")
}
