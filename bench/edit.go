package main

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
)

// edits are changes that alter one declaration's output. Each project has the file of at least one.
var edits = []struct{ file, old, new string }{
	{file: "d00/a0000.pack.json", old: "0.5", new: "0.25"},
	{file: "t00.png.meta.json", old: `"srgb"`, new: `"linear"`},
	{file: "m05.gltf", old: `"metallicFactor": 0`, new: `"metallicFactor": 1`},
	{file: "sky/noon.hdr.meta.json", old: `"importSettings": {`, new: `"importSettings": {"edited": 1`},
	{file: "s0000.pack.ts", old: "0.5", new: "0.25"},
}

// edit changes one file of a generated project, and returns how to change it back.
func edit(project string) (undo func(), err error) {
	for _, e := range edits {
		name := filepath.Join(project, "assets", e.file)
		original, err := os.ReadFile(name)
		if err != nil {
			continue
		}
		undo = func() { _ = os.WriteFile(name, original, 0o666) }
		edited := bytes.Replace(original, []byte(e.old), []byte(e.new), 1)
		return undo, os.WriteFile(name, edited, 0o666)
	}
	return nil, errors.New("the project has no file to edit")
}

// afterEdit times a trial on a project that has one edit, and then takes the edit back.
func afterEdit(project string, run trial) trial {
	return func() (sample, error) {
		undo, err := edit(project)
		if err != nil {
			return sample{}, err
		}
		defer undo()
		settle()
		return run()
	}
}
