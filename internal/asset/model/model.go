// Package model is the neutral form of a 3D model: nodes, meshes, materials, images, skins and clips, as they are
// before any engine has a say in them.
//
// A reader of a file format only parses into a Model. Package lower then makes its assets, so every format gets the
// same repairs, limits and output. The conventions are glTF's: right-handed with Y up, counter-clockwise fronts,
// texture coordinates from the top left, linear colour factors, radians and seconds.
//
// The structure of a model is plain data, and its bulk (vertices, keys, image files) lies behind Load functions. So a
// model can be outlined without the files that it names, and a cook holds only what it is working on. Load functions
// may run at the same time and more than once. Their lists may share the file's memory, so nothing may change them.
//
// A reader guarantees that every index is None or in range, that nodes form trees, and that all numbers are finite.
package model

import (
	"fmt"

	"github.com/packcook/packcook/internal/codec/geometry"
	"github.com/packcook/packcook/pack"
)

// None is the index of an object that is absent.
const None = -1

// A Model is the content of one file. Objects refer to each other by their positions in these lists.
type Model struct {
	Source
	Scenes    []Scene
	Nodes     []Node
	Meshes    []Mesh
	Materials []Material
	Images    []Image
	Samplers  []Sampler
	Skins     []Skin
	Clips     []Clip
	// Warnings are what the reader had to repair or leave out of the structure.
	Warnings pack.Diagnostics
}

// An Object is what all the parts of a model have in common.
type Object struct {
	// Name is the one that the author gave, or "".
	Name string
	// Key replaces the source key that the name would give, where the engine has another rule for the format.
	Key string
	// Extra marks an object that the engine's own importer does not list. A sidecar may lack it.
	Extra bool
	// List and Index say where the file has the object, in the format's own words.
	List  string
	Index int
}

// OwnKey returns Key, for code that takes any sort of object.
func (o Object) OwnKey() string { return o.Key }

// Label returns how a diagnostic names the object, as in `meshes[2] "Door"`.
func (o Object) Label() string {
	if o.Name == "" {
		return fmt.Sprintf("%s[%d]", o.List, o.Index)
	}
	return fmt.Sprintf("%s[%d] %q", o.List, o.Index, o.Name)
}

// A Scene shows trees of nodes.
type Scene struct {
	Object
	// Roots may lie below nodes that the scene does not show, but none lies below another.
	Roots []int
}

// A Node is a place in the hierarchy.
type Node struct {
	Object
	Parent   int
	Children []int
	// Transform is relative to the parent.
	Transform geometry.Transform
	// Posable says that the clips of other files may move the node.
	Posable bool

	Mesh, Skin int
	// Weights replace those of the mesh's morph targets, unless they are nil.
	Weights []float32
	// LoadInstances returns where the mesh is drawn, relative to the node. It is nil if the mesh is drawn once.
	LoadInstances func() ([]geometry.Transform, error)
	InstanceCount int

	Camera *Camera
	Light  *Light
}

// A Camera looks along its node's −Z.
type Camera struct {
	Orthographic bool
	// FieldOfView is the vertical one of a perspective camera.
	FieldOfView float32
	// Aspect is nil if a perspective camera takes that of the viewport.
	Aspect *float32
	// HalfWidth and HalfHeight are the size of an orthographic camera.
	HalfWidth, HalfHeight float32
	Near                  float32
	// Far is nil if there is no limit.
	Far *float32
}

// A LightType is the shape of a light.
type LightType int

// The types of light. Directional and spot lights shine along their node's −Z.
const (
	Directional LightType = iota
	Point
	Spot
)

// A Light is a light with no area.
type Light struct {
	Type      LightType
	Color     [3]float32
	Intensity float32
	// Range is nil if there is no limit.
	Range *float32
	// InnerCone and OuterCone are a spot's angles from its axis.
	InnerCone, OuterCone float32
}

// Or returns an optional value, or its default.
func Or[T any](value *T, absent T) T {
	if value == nil {
		return absent
	}
	return *value
}
