package main

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"net/url"
	"os"
	"path/filepath"

	"github.com/go-json-experiment/json"

	"github.com/packcook/packcook/internal/testkit/fixture"
)

// edits are changes that alter one declaration's output. Each generated project has the file of at least one.
var edits = []struct{ file, old, new string }{
	{file: "d00/a0000.pack.json", old: "0.5", new: "0.25"},
	{file: "t00.png.meta.json", old: `"srgb"`, new: `"linear"`},
	{file: "m05.gltf", old: `"metallicFactor": 0`, new: `"metallicFactor": 1`},
	{file: "sky/noon.hdr.meta.json", old: `"importSettings": {`, new: `"importSettings": {"edited": 1`},
	{file: "s0000.pack.ts", old: "0.5", new: "0.25"},
}

// edit changes one file of a project, and returns how to change it back.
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
	return moveVertex(project)
}

// moveVertex moves the first vertex of the largest glTF model of a project.
func moveVertex(project string) (undo func(), err error) {
	models := modelsIn(project)
	if len(models) == 0 {
		return nil, errors.New("the project has no file to edit")
	}
	name, offset, err := firstVertex(models[0])
	if err != nil {
		return nil, fmt.Errorf("finding a vertex of %s: %w", models[0], err)
	}
	original, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	edited := bytes.Clone(original)
	x := math.Float32frombits(binary.LittleEndian.Uint32(edited[offset:]))
	binary.LittleEndian.PutUint32(edited[offset:], math.Float32bits(0.99*x+0.001))
	undo = func() { _ = os.WriteFile(name, original, 0o666) }
	return undo, os.WriteFile(name, edited, 0o666)
}

// firstVertex returns the file that holds a model's first position, and the offset of that.
func firstVertex(model string) (name string, offset int, err error) {
	text, err := os.ReadFile(model)
	if err != nil {
		return "", 0, err
	}
	if bytes.HasPrefix(text, []byte("glTF")) {
		const header, chunkHeader = 12, 8
		end := header + chunkHeader + int(binary.LittleEndian.Uint32(text[header:]))
		text = text[header+chunkHeader : end]
		offset = end + chunkHeader
	}
	var document any
	if err := json.Unmarshal(text, &document); err != nil {
		return "", 0, err
	}
	number := func(path ...any) int {
		value, _ := fixture.At(document, path...).(float64) // An absent offset is 0.
		return int(value)
	}
	accessor := number("meshes", 0, "primitives", 0, "attributes", "POSITION")
	view := number("accessors", accessor, "bufferView")
	offset += number("accessors", accessor, "byteOffset") + number("bufferViews", view, "byteOffset")
	uri, external := fixture.At(document, "buffers", number("bufferViews", view, "buffer"), "uri").(string)
	if !external {
		return model, offset, nil
	}
	name, err = url.PathUnescape(uri)
	return filepath.Join(filepath.Dir(model), name), offset, err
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
