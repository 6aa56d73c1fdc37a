// Package document reads glTF 2.0 files, in the format's own terms.
//
// Once a File is open, every index in its JSON is in range and its nodes form trees. Binary data and other files are
// read only on demand, and are checked then. Each error is a *pack.Diagnostic that gives the JSON path of the fault.
package document

import (
	stdjson "encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/jsonc"

	"github.com/packcook/packcook/internal/asset/model"
	"github.com/packcook/packcook/internal/codec/draco"
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/pack/jsondoc"
)

var format = model.Format{
	Name:       "gltf",
	Invalid:    diag.GLTFInvalid,
	OutOfRange: diag.GLTFBounds,
	TooLarge:   diag.GLTFTooLarge,
	PastLimit:  diag.GLTFPastLimit,
	Dropped:    diag.GLTFDropped,
	Repaired:   diag.GLTFRepaired,
	Hint:       "export the model again; the Khronos glTF validator lists all its faults",
}

// readable are the extensions that a file may require, besides those of materials.
var readable = []string{
	"KHR_mesh_quantization", "EXT_meshopt_compression", "KHR_texture_transform", "KHR_lights_punctual",
	"EXT_mesh_gpu_instancing", "EXT_texture_webp", "KHR_texture_basisu", "KHR_meshopt_compression", dracoExtension,
	"MSFT_lod", "MSFT_screencoverage",
	// These say nothing about what is drawn.
	"KHR_xmp", "KHR_xmp_json_ld",
}

// Supported reports whether a file may require an extension. A material without one of its layers still draws.
func Supported(extension string) bool {
	return slices.Contains(readable, extension) || strings.HasPrefix(extension, "KHR_materials_")
}

// A File is an open .gltf or .glb file. It is safe for concurrent use.
type File struct {
	Document
	model.Source
	// Parents has each node's parent, or model.None.
	Parents []int

	size int
	// binaryChunk is that of a GLB.
	binaryChunk []byte
	read        func(ref string) ([]byte, error)

	// Each of these loads its item once.
	buffers []func() ([]byte, error)
	views   []func() ([]byte, error)
	floats  []func() (Floats, error)
	// dracoMeshes has one for each buffer view.
	dracoMeshes []func() (*draco.Mesh, error)
}

// Open reads a .gltf or .glb file, whichever its content is. read returns other files, named relative to the same
// folder as name; Open does not call it.
func Open(name string, data []byte, read func(ref string) ([]byte, error)) (*File, error) {
	f := &File{Source: model.Source{File: name, Format: format}, size: len(data), read: read}
	text, err := f.unwrap(data)
	if err != nil {
		return nil, err
	}
	if err := f.parse(text); err != nil {
		return nil, err
	}
	if err := f.checkSupport(); err != nil {
		return nil, err
	}
	for i := range f.Materials {
		f.Materials[i].dropPoorFallback(slices.Contains(f.ExtensionsRequired, SpecularGlossiness))
	}
	if err := f.validate(); err != nil {
		return nil, err
	}
	f.buffers = lazily(len(f.Buffers), f.loadBuffer)
	f.views = lazily(len(f.BufferViews), f.loadView)
	f.floats = lazily(len(f.Accessors), f.loadFloats)
	f.dracoMeshes = lazily(len(f.BufferViews), f.loadDraco)
	return f, nil
}

func (f *File) parse(text []byte) error {
	err := json.Unmarshal(jsonc.ToJSON(text), &f.Document, json.MatchCaseInsensitiveNames(true))
	if errors.Is(err, jsontext.ErrDuplicateName) {
		if last, valid := keepLastMembers(text); valid {
			text = last
			f.Document = Document{}
			err = json.Unmarshal(text, &f.Document, json.MatchCaseInsensitiveNames(true))
		}
	}
	if err != nil {
		return f.explain(text, err)
	}
	return nil
}

// keepLastMembers rewrites a text so that, of the members of an object that have one name, only the last is left.
// That is glTF's rule, and the standard library's for maps. Reading into a struct would merge them.
func keepLastMembers(text []byte) (rewritten []byte, valid bool) {
	var value any
	if err := stdjson.Unmarshal(jsonc.ToJSON(text), &value); err != nil {
		return nil, false
	}
	rewritten, err := stdjson.Marshal(value)
	return rewritten, err == nil
}

// explain words the failure to parse a text. It parses the text again, in a way that keeps positions and paths.
func (f *File) explain(text []byte, failure error) error {
	root, err := jsondoc.Parse(text)
	if syntax, ok := errors.AsType[*jsondoc.SyntaxError](err); ok {
		where := fmt.Sprintf("line %d, column %d", syntax.Line, syntax.Column)
		return f.Fault(diag.GLTFHeader, where, "glTF JSON or a GLB file", syntax.Cause)
	}
	// glTF 1.0 has objects where 2.0 has lists.
	if version := root.Get("asset").Get("version"); !strings.HasPrefix(version.Text(), "2.") {
		return f.wrongVersion("asset.version", version.Describe())
	}
	var pointer jsontext.Pointer
	if semantic, ok := errors.AsType[*json.SemanticError](failure); ok {
		pointer = semantic.JSONPointer
	} else if syntactic, ok := errors.AsType[*jsontext.SyntacticError](failure); ok {
		pointer = syntactic.JSONPointer
	}
	value := follow(root, pointer)
	return f.Fault(diag.GLTFInvalid, value.Path(), "the type and range that glTF gives this field", value.Describe())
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

func (f *File) checkSupport() error {
	if !strings.HasPrefix(f.Asset.Version, "2.") {
		return f.wrongVersion("asset.version", strconv.Quote(f.Asset.Version))
	}
	if least := f.Asset.MinVersion; least != "" && least != "2.0" {
		return f.wrongVersion("asset.minVersion", strconv.Quote(least))
	}
	for i, extension := range f.ExtensionsRequired {
		if !Supported(extension) {
			return f.unsupported(fmt.Sprintf("extensionsRequired[%d]", i), extension)
		}
	}
	return nil
}

func (f *File) wrongVersion(field, version string) error {
	fault := f.Fault(diag.GLTFVersion, field, `"2.0"`, version)
	return fault.Saying("%s: %s is %s, and only glTF 2.0 can be read", f.File, field, version)
}

// unsupported returns the error for an extension that the file cannot do without.
func (f *File) unsupported(where, extension string) error {
	fault := f.Fault(diag.GLTFExtension, where, "an extension that packcook reads", extension)
	fault.Hint = "export the model without it, for example by importing it into Blender and exporting it again"
	return fault.Saying("%s: %s needs %s, which packcook does not read", f.File, where, extension)
}
