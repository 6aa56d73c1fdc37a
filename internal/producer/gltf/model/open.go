// Package model reads glTF 2.0 files. Once a Model is open, every index in it
// is in range and its nodes form trees; binary data is checked as it is read.
// Each error is a *pack.Diagnostic that gives the JSON path of the fault.
package model

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/jsonc"

	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// Draco is the extension whose data can only be read through a fallback.
const Draco = "KHR_draco_mesh_compression"

// readable are the extensions that a file may require, besides those of
// materials. A material without one of its layers still draws.
var readable = []string{
	"KHR_mesh_quantization", "EXT_meshopt_compression", "KHR_texture_transform", "KHR_lights_punctual",
	"EXT_mesh_gpu_instancing", "EXT_texture_webp",
}

// Supported reports whether the importer understands an extension.
func Supported(extension string) bool {
	return slices.Contains(readable, extension) || strings.HasPrefix(extension, "KHR_materials_")
}

// A Model is an open file. It is safe for concurrent use.
type Model struct {
	Document
	// Name is the file as its sidecar refers to it.
	Name string
	// Parents has each node's parent, or -1.
	Parents []int

	size    int // of the file
	chunk   []byte
	read    func(ref string) ([]byte, error)
	buffers []func() ([]byte, error)
	views   []func() ([]byte, error)
	floats  []func() (Floats, error)
}

// Open reads a .gltf or .glb file, whichever its content is. read returns other
// files, named relative to the same folder as name; it is not called yet.
func Open(name string, data []byte, read func(ref string) ([]byte, error)) (*Model, error) {
	m := &Model{Name: name, size: len(data), read: read}
	text, err := m.unwrap(data)
	if err == nil {
		err = m.parse(text)
	}
	if err == nil {
		err = m.checkSupport()
	}
	if err == nil {
		err = m.validate()
	}
	if err != nil {
		return nil, err
	}
	m.buffers, m.views, m.floats = lazily(len(m.Buffers), m.loadBuffer), lazily(len(m.BufferViews), m.loadView), lazily(len(m.Accessors), m.loadFloats)
	return m, nil
}

// Fault returns an error about the JSON path where.
func (m *Model) Fault(code pack.Code, where, expected, actual string) *pack.Diagnostic {
	return pack.Fault(code, m.Name+": "+where, expected, actual, "export the model again; the Khronos glTF validator lists all its faults")
}

// unwrap returns the JSON, and keeps a GLB's binary chunk.
func (m *Model) unwrap(data []byte) (text []byte, err error) {
	if !bytes.HasPrefix(data, []byte("glTF")) {
		return data, nil
	}
	word := func(data []byte, offset int) int { return int(binary.LittleEndian.Uint32(data[offset:])) }
	short := m.Fault(pack.CodeGLTFHeader, "the GLB container", "as many bytes as its headers say", fmt.Sprintf("a file cut short at %d", len(data)))
	if len(data) >= 8 && word(data, 4) != 2 {
		return nil, m.Fault(pack.CodeGLTFVersion, "the GLB container", "version 2", strconv.Itoa(word(data, 4)))
	} else if len(data) < 20 || word(data, 8) < 20 || word(data, 8) > len(data) {
		return nil, short
	}
	for rest := data[12:word(data, 8)]; len(rest) >= 8; rest = rest[8+word(rest, 0):] {
		if word(rest, 0) > len(rest)-8 {
			return nil, short
		}
		if content := rest[8:][:word(rest, 0)]; string(rest[4:8]) == "JSON" && text == nil {
			text = bytes.TrimPrefix(bytes.TrimRight(content, "\x00"), []byte("\ufeff"))
		} else if string(rest[4:8]) == "BIN\x00" && m.chunk == nil {
			m.chunk = content
		}
	}
	return text, nil
}

func (m *Model) parse(text []byte) error {
	err := json.Unmarshal(jsonc.ToJSON(text), &m.Document, json.MatchCaseInsensitiveNames(true))
	if err == nil {
		return nil
	}
	root, syntax := jsondoc.Parse(text)
	if syntax, ok := errors.AsType[*jsondoc.SyntaxError](syntax); ok {
		return m.Fault(pack.CodeGLTFHeader, fmt.Sprintf("line %d, column %d", syntax.Line, syntax.Column), "glTF JSON or a GLB file", syntax.Cause)
	}
	if version := root.Get("asset").Get("version"); !strings.HasPrefix(version.Text(), "2.") {
		return m.Fault(pack.CodeGLTFVersion, "asset.version", `"2.0"`, version.Describe())
	}
	var pointer jsontext.Pointer
	if semantic, ok := errors.AsType[*json.SemanticError](err); ok {
		pointer = semantic.JSONPointer
	} else if syntactic, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		pointer = syntactic.JSONPointer
	}
	value := follow(root, pointer)
	return m.Fault(pack.CodeGLTFInvalid, value.Path(), "the type and range that glTF gives this field", value.Describe())
}

func follow(value jsondoc.Value, pointer jsontext.Pointer) jsondoc.Value {
	for token := range pointer.Tokens() {
		parent := value
		value = parent.Get(token)
		for i, item := range parent.Items() {
			if strconv.Itoa(i) == token {
				value = item
			}
		}
	}
	return value
}

func (m *Model) checkSupport() error {
	if !strings.HasPrefix(m.Asset.Version, "2.") {
		return m.Fault(pack.CodeGLTFVersion, "asset.version", `"2.0"`, strconv.Quote(m.Asset.Version))
	}
	for i, extension := range m.ExtensionsRequired {
		if !Supported(extension) {
			return m.Unsupported(fmt.Sprintf("extensionsRequired[%d]", i), extension)
		}
	}
	return nil
}

// Unsupported returns the error for an extension that the file cannot do without.
func (m *Model) Unsupported(where, extension string) error {
	fault := m.Fault(pack.CodeGLTFExtension, where, "an extension that packcook reads", extension)
	switch fault.Hint = "export the model without it, for example by importing it into Blender and exporting it again"; extension {
	case Draco, "KHR_meshopt_compression":
		fault.Hint = "decompress it with `npx @gltf-transform/cli copy in.glb out.glb`, or export it without compression"
	case "KHR_texture_basisu":
		fault.Hint = "convert its images with `npx @gltf-transform/cli ktxdecompress in.glb out.glb`, or export it with PNG or JPEG"
	}
	return fault
}
