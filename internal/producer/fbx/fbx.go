// Package fbx is the `fbx` importer. It parses the scene of an FBX file into the neutral model.
//
// A file is a flat list of objects, and connections between them (objects.go). Each other file of the package follows
// those connections to one sort of thing: nodes, materials, meshes with their skins and blend shapes, or clips.
//
// Two rules keep files and tools working together. A node keeps the path of names that the file gives it, whatever the
// file's units, axes and pivots, so that a clip from one file moves a character from another. And an object that the
// engine's own importer lists keeps the position and the key that it has there; all others come later, as Extra.
package fbx

import (
	"errors"
	"strings"

	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/asset/model"
	"github.com/packcook/packcook/internal/asset/modelfile"
	container "github.com/packcook/packcook/internal/codec/fbx"
	"github.com/packcook/packcook/internal/format/diag"
)

// Producer handles sidecars whose importer is "fbx".
type Producer = modelfile.Importer[reader]

type reader struct{}

func (reader) Name() string         { return "fbx" }
func (reader) Version() string      { return "fbx/1" }
func (reader) Extensions() []string { return []string{".fbx"} }

// NewSettings implements modelfile.Configurable.
func (reader) NewSettings() map[string]any { return map[string]any{convertUnits: true} }

// A parser fills one model. Only the model's Load functions may run at the same time, and they do not change it.
type parser struct {
	*modelfile.File
	*document
	model *model.Model
	space space

	// nodes has each parent before its children.
	nodes  []*node
	nodeOf map[*object]*node
}

func (reader) Parse(file *modelfile.File) (*model.Model, error) {
	tree, err := container.Parse(file.Data)
	if err != nil {
		return nil, refusal(file, err)
	}
	p := &parser{File: file, document: newDocument(tree), model: new(model.Model)}
	if tree.Child("Objects") == nil || tree.Child("Connections") == nil {
		return nil, p.Invalid("the file", "the lists of objects and of connections", "no scene")
	}
	p.readSpace()
	for _, step := range []func() error{p.readNodes, p.readMeshes, p.readClips} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	if err := p.spend(0); err != nil {
		return nil, err
	}
	p.markPosable()
	return p.model, nil
}

// refusal explains why the container could not be read.
func refusal(file *modelfile.File, err error) error {
	fault := file.Fault(diag.ModelInvalid, "the file", "FBX 7 or later", err.Error()).
		Saying("%s cannot be read: %v", file.File, err)
	if _, isOld := errors.AsType[container.VersionError](err); isOld {
		fault.Message += ", and packcook reads FBX 7 and later"
		fault.Hint = "export it again as FBX 2011 or later, or convert it with Autodesk's FBX Converter"
	}
	if errors.Is(err, container.ErrTooLarge) {
		fault.Code = diag.ModelTooLarge
		fault.Hint = "split it into several files"
	}
	return fault
}

// numbers reads one of the arrays in a record of an object. It gives nil for one that is absent.
func numbers[T container.Number](file *modelfile.File, owner *object, array *container.Record) ([]T, error) {
	list, err := container.Numbers[T](array)
	if err != nil {
		return nil, file.Fault(diag.ModelInvalid, owner.Label(), "arrays that can be read", err.Error()).
			Saying("%s: in %s, %v", file.File, owner.Label(), err)
	}
	return list, nil
}

// finiteNumbers reads an array whose numbers cannot be guessed if they are broken.
func finiteNumbers[T float32 | float64](file *modelfile.File, owner *object, name string) ([]T, error) {
	list, err := numbers[T](file, owner, owner.record.Child(name))
	for _, number := range list {
		if !isFinite(float64(number)) {
			return nil, file.Invalid(owner.Label(), "finite numbers", "infinity or NaN in "+name)
		}
	}
	return list, err
}

// keyed gives an object the source key that the engine's importer would.
func keyed(assetKind string, described model.Object) model.Object {
	described.Key = "fbx:" + assetKind
	if name := strings.TrimSpace(described.Name); name != "" {
		described.Key += ":" + name
	}
	return described
}

func sceneOf(roots []int) model.Scene {
	return model.Scene{Object: keyed(kind.Scene, model.Object{List: "scenes"}), Roots: roots}
}
