package document

import (
	"fmt"
	"slices"

	"github.com/packcook/packcook/internal/codec/draco"
	"github.com/packcook/packcook/internal/format/diag"
)

const dracoExtension = "KHR_draco_mesh_compression"

// A Decompressed primitive is one that Draco held. Its counts hold, since encoders often leave stale ones in accessors.
type Decompressed struct {
	*draco.Mesh
	file      *File
	primitive *Primitive
}

// IsCompressed reports whether a primitive must be read through Decompress. Any plain copy is more exact.
func (f *File) IsCompressed(primitive *Primitive) bool {
	positions, hasPositions := primitive.Attributes["POSITION"]
	if primitive.Extensions.Draco == nil || !hasPositions {
		return false
	}
	return f.Accessors[positions].BufferView == nil || slices.Contains(f.ExtensionsRequired, dracoExtension)
}

// Decompress decodes a primitive that IsCompressed.
func (f *File) Decompress(primitive *Primitive) (*Decompressed, error) {
	mesh, err := f.dracoMeshes[*primitive.Extensions.Draco.BufferView]()
	return &Decompressed{Mesh: mesh, file: f, primitive: primitive}, err
}

func (f *File) loadDraco(view Int) (*draco.Mesh, error) {
	stream, err := f.views[view]()
	if err != nil {
		return nil, err
	}
	mesh, err := draco.Decode(stream)
	if err != nil {
		return nil, f.Fault(diag.GLTFInvalid, fmt.Sprintf("bufferViews[%d]", view), "a Draco mesh", err.Error())
	}
	return mesh, nil
}

// Has reports whether an attribute was compressed. Any other is read from its accessor. The receiver may be nil.
func (d *Decompressed) Has(name string) bool {
	if d == nil {
		return false
	}
	_, has := d.primitive.Extensions.Draco.Attributes[name]
	return has
}

// Floats is File.Floats for an attribute that the primitive has, and that was compressed.
func (d *Decompressed) Floats(name, where string, types ...string) (Floats, error) {
	index := d.primitive.Attributes[name]
	if err := d.file.checkType(index, where, types); err != nil {
		return Floats{}, err
	}
	accessor := &d.file.Accessors[index]
	id := int(d.primitive.Extensions.Draco.Attributes[name])
	size := elementSizes[accessor.Type]
	at := slices.IndexFunc(d.Attributes, func(each draco.Attribute) bool { return each.ID == id && each.Size == size })
	if at < 0 {
		expected := fmt.Sprintf("a Draco attribute with the id %d and %d numbers", id, size)
		return Floats{}, d.file.Fault(diag.GLTFAccessor, where, expected, "none")
	}
	values := d.Attributes[at].Values
	if d.Attributes[at].IsInteger {
		values = slices.Clone(values)
		accessor.normalize(values)
	}
	return repaired(values, size), nil
}
