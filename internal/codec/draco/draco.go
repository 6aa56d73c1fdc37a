// Package draco decodes triangle meshes in version 2.2 of the Draco bitstream, the one that glTF uses.
//
// A stream has the faces first, as a plain list (sequential.go) or as a walk over the surface (edgebreaker.go). Then
// come the attributes. Their values lie in the order of another walk (order.go), and each is stored as its difference
// from a guess that the values before it give (predict.go, normals.go, texcoords.go).
//
// Any stream may be damaged or hostile. Time and memory are bounded by its size, and an error names what was found, as
// a noun phrase. The result is the same on every processor.
package draco

import (
	"fmt"
)

// A Mesh is triangles of points.
type Mesh struct {
	PointCount int
	// Indices has three points for each face. There is at least one face.
	Indices    []uint32
	Attributes []Attribute
}

// An Attribute has Size numbers for each point.
type Attribute struct {
	// ID is the number by which glTF names it.
	ID   int
	Size int
	// IsInteger says that the values were stored as whole numbers. Any others may be infinite or NaN.
	IsInteger bool
	Values    []float32
}

const (
	signature    = "DRACO"
	triangleMesh = 1
	hasMetadata  = 0x8000

	methodSequential  = 0
	methodEdgebreaker = 1
)

// Decode returns the mesh in a stream.
func Decode(data []byte) (mesh *Mesh, err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case failure:
			mesh, err = nil, cause.error
		default:
			panic(cause)
		}
	}()
	in := newStream(data)
	mesh = new(Mesh)
	var faces *surface
	switch method := readHeader(in); method {
	case methodSequential:
		readSequential(in, mesh)
	case methodEdgebreaker:
		faces = readEdgebreaker(in)
		faces.numberPoints(mesh)
	default:
		fail("the unknown method %d", method)
	}
	readAttributes(in, mesh, faces)
	return mesh, nil
}

// A failure unwinds the decoder, so that its inner loops need not pass errors on. It never leaves Decode.
type failure struct{ error }

func fail(format string, args ...any) { panic(failure{error: fmt.Errorf(format, args...)}) }

// need fails unless something holds that does for every stream which an encoder writes.
func need(holds bool, what string) {
	if !holds {
		failDamaged(what)
	}
}

func failDamaged(what string) { fail("a stream with damaged %s", what) }

func readHeader(in *stream) (method byte) {
	if string(in.take(len(signature))) != signature {
		fail("data that does not start with %s", signature)
	}
	major, minor := in.byte(), in.byte()
	if in.byte() != triangleMesh {
		fail("a point cloud in place of a mesh")
	}
	if major != 2 || minor != 2 {
		fail("version %d.%d of the bitstream, and not 2.2", major, minor)
	}
	method = in.byte()
	if in.word(2)&hasMetadata != 0 {
		for range in.varint() {
			in.varint() // This is the attribute that the metadata is of.
			skipMetadata(in, 0)
		}
		skipMetadata(in, 0)
	}
	return method
}

func skipMetadata(in *stream, depth int) {
	const deepest = 32
	need(depth < deepest, "metadata")
	for range in.varint() {
		in.take(int(in.byte()))
		in.take(in.varint())
	}
	for range in.varint() {
		in.take(int(in.byte()))
		skipMetadata(in, depth+1)
	}
}
