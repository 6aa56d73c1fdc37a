package fbxfile

import "slices"

// TicksPerSecond is the usual unit of time.
const TicksPerSecond = 46186158000

// A Scene is a whole file. Its unit is the metre until a test sets another.
type Scene struct {
	Record
	Header               *Record
	Settings             *Object
	objects, connections *Record
}

// An Object is one of a scene.
type Object struct {
	*Record
	scene      *Scene
	id         int
	properties *Record
}

// NewScene returns one with no objects.
func NewScene() *Scene {
	s := new(Scene)
	s.Header = s.Add("FBXHeaderExtension")
	s.Header.Add("FBXVersion", 7500)
	s.Settings = &Object{Record: s.Add("GlobalSettings")}
	s.Settings.Set("UnitScaleFactor", 100)
	s.objects = s.Add("Objects")
	s.connections = s.Add("Connections")
	return s
}

// Object adds one.
func (s *Scene) Object(class, name, subclass string) *Object {
	id := len(s.objects.Children) + 1
	return &Object{Record: s.objects.Add(class, id, Name{Class: class, Name: name}, subclass), scene: s, id: id}
}

// Set gives the object a property, or a new value for one.
func (o *Object) Set(property string, values ...any) *Object {
	if o.properties == nil {
		o.properties = o.Add("Properties70")
	}
	o.properties.Add("P", append([]any{property, "", "", "A"}, values...)...)
	return o
}

// With adds a record to the object.
func (o *Object) With(name string, values ...any) *Object {
	o.Add(name, values...)
	return o
}

// In connects the object to others that it is a part of.
func (o *Object) In(owners ...*Object) *Object {
	for _, owner := range owners {
		o.scene.connections.Add("C", "OO", o.id, owner.id)
	}
	return o
}

// Drives connects the object to a property of another.
func (o *Object) Drives(target *Object, property string) *Object {
	o.scene.connections.Add("C", "OP", o.id, target.id, property)
	return o
}

// Element adds a LayerElement of a Geometry, and returns it for its arrays.
func (o *Object) Element(name, mapping, reference string) *Record {
	element := o.Add("LayerElement"+name, 0)
	element.Add("MappingInformationType", mapping)
	element.Add("ReferenceInformationType", reference)
	return element
}

// Node adds a Model.
func (s *Scene) Node(name string) *Object { return s.Object("Model", name, "Null") }

// Geometry adds polygons.
func (s *Scene) Geometry(points []float64, polygons ...[]int32) *Object {
	var corners []int32
	for _, polygon := range polygons {
		corners = append(corners, polygon...)
		corners[len(corners)-1] ^= -1
	}
	return s.Object("Geometry", "", "Mesh").With("Vertices", points).With("PolygonVertexIndex", corners)
}

// Triangle adds a Geometry whose corners are at 1 on X, Y and Z, with normals and texture coordinates.
func (s *Scene) Triangle() *Object {
	geometry := s.Geometry([]float64{1, 0, 0, 0, 1, 0, 0, 0, 1}, []int32{0, 1, 2})
	geometry.Element("Normal", "AllSame", "Direct").Add("Normals", []float64{1, 1, 1})
	geometry.Element("UV", "ByPolygonVertex", "Direct").Add("UV", []float64{0, 0, 1, 0, 0, 0.75})
	return geometry
}

// Texture adds one that names a file.
func (s *Scene) Texture(path string) *Object {
	return s.Object("Texture", path, "").With("FileName", path)
}

// Bind adds a Cluster to a skin. The bone was at the given place in the mesh's space when it was bound.
func (s *Scene) Bind(skin, bone *Object, at [3]float64, points []int32, weights []float64) {
	cluster := s.Object("Deformer", "", "Cluster").In(skin).With("Indexes", points).With("Weights", weights)
	cluster.With("Transform", []float64{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -at[0], -at[1], -at[2], 1})
	bone.In(cluster)
}

// Stack adds an AnimationStack with a range in seconds, and returns that with its first layer.
func (s *Scene) Stack(name string, start, stop int) (stack, layer *Object) {
	stack = s.Object("AnimationStack", name, "")
	stack.Set("LocalStart", start*TicksPerSecond).Set("LocalStop", stop*TicksPerSecond)
	return stack, s.Object("AnimationLayer", "", "").In(stack)
}

// A Style is the flags and the data that all the keys of a curve have.
type Style struct {
	Flags int32
	Data  [4]float32
}

// Linear joins keys by straight lines.
var Linear = Style{Flags: 4}

// Animate gives one component of a property a key at each second from 0 on, and returns the curve.
func (s *Scene) Animate(layer, target *Object, property, component string, style Style, values ...float32) *Object {
	var times []int64
	for second := range int64(len(values)) {
		times = append(times, second*TicksPerSecond)
	}
	curveNode := s.Object("AnimationCurveNode", "", "").In(layer).Drives(target, property)
	curve := s.Object("AnimationCurve", "", "").Drives(curveNode, "d|"+component)
	curve.With("KeyTime", times).With("KeyValueFloat", slices.Clone(values)).With("KeyAttrFlags", []int32{style.Flags})
	return curve.With("KeyAttrDataFloat", Bits(style.Data[:])).With("KeyAttrRefCount", []int32{int32(len(values))})
}
