package kind

import (
	"math"
	"strconv"
	"strings"

	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/internal/format/wording"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// sampled are the kinds that a material can use as a texture.
const sampled = Texture + "|" + Video + "|" + Equirect

// These are the shapes of material values, besides "N numbers". They are worded for diagnostics.
const (
	shapeNumber  = "a number"
	shapeBool    = "true or false"
	shapeTexture = "a texture"
	shapeObject  = "an object"
	shapeNull    = "null"
)

// parameterShapes gives the shapes of the values that each type of parameter takes, for each target.
var parameterShapes = map[string]struct{ current, studio string }{
	"bool":    {current: shapeBool, studio: shapeBool},
	"f32":     {current: shapeNumber, studio: shapeNumber},
	"i32":     {current: shapeNumber, studio: shapeNumber},
	"u32":     {current: shapeNumber, studio: shapeNumber},
	"vec2":    {current: "2 numbers", studio: "2 numbers|3 numbers|4 numbers"},
	"vec3":    {current: "3 numbers", studio: "3 numbers|4 numbers"},
	"vec4":    {current: "4 numbers", studio: "4 numbers"},
	"color":   {current: "4 numbers", studio: "3 numbers|4 numbers"},
	"texture": {current: shapeTexture, studio: shapeTexture},
}

// isNamedAsTexture stands in for a list of parameters. Without one only the shader knows which values are textures,
// but the engine's are all named alike.
func isNamedAsTexture(name string) bool { return strings.HasSuffix(name, "Texture") }

// materialValues checks each value, and compares those of a root with its parameters.
// A child's root may lie in another declaration, so a child's values go into its Lineage for the link step.
func (s *subject) materialValues(isChild bool) {
	values := s.Payload.Get("values")
	parameters := s.Payload.Get("parameters")
	if values.Exists() && !s.Object(values) {
		return
	}
	if parameters.Exists() && !s.Array(parameters) {
		return
	}
	declared := s.parameters(parameters, values, isChild)
	s.Lineage.Closed = !s.studio && !isChild && parameters.Exists()

	hasAmbiguousInteger := false
	for name, value := range values.Members() {
		isTexture := wording.Among(declared[name], shapeTexture) || !parameters.Exists() && isNamedAsTexture(name)
		shape := s.materialValue(value, isTexture, isChild)
		switch {
		case !isChild:
			s.rootValue(name, value, shape, declared)
		case !s.studio:
			field := pack.Field{Name: strings.Clone(name), Shapes: shape, At: value.Position()}
			s.Lineage.Fields = append(s.Lineage.Fields, field)
		case !isTexture && s.looksLikeRefIndex(value):
			hasAmbiguousInteger = true
		}
	}
	if hasAmbiguousInteger && !parameters.Exists() {
		s.protectIntegers(values)
	}
}

// rootValue compares one value of a root material with the shapes that its parameters declare.
func (s *subject) rootValue(name string, value jsondoc.Value, shape string, declared map[string]string) {
	shapes, isDeclared := declared[name]
	switch {
	case s.Lineage.Closed && !isDeclared:
		const hint = "declare it in parameters, or remove parameters altogether"
		s.fault(value, "a value that parameters declares", "the undeclared value "+name, hint)
	case shapes != "" && !wording.Among(shapes, shape):
		s.Fail(value, strings.ReplaceAll(shapes, "|", " or "), "give the value the type that parameters declares")
	case s.studio && isDeclared && value.Type() == jsondoc.String:
		s.Fail(value, `{"texture": GUID}`, "wrap the GUID: a declared texture takes only the object form")
	}
}

func (s *subject) looksLikeRefIndex(value jsondoc.Value) bool {
	index, ok := value.Int()
	return ok && 0 <= index && index < len(s.Refs)
}

// protectIntegers stops the studio-0.3 loader from turning a child's values, such as `metallic: 0`, into the GUIDs at
// those positions of refs. It does that only where there is no list of parameters, and with one it finds textures only
// in their object form.
func (s *subject) protectIntegers(values jsondoc.Value) {
	s.Payload.Add("parameters", "[]")
	for name, value := range values.Members() {
		if value.Type() == jsondoc.Number && isNamedAsTexture(name) {
			value.Replace(`{"texture":` + value.JSON() + "}")
		}
	}
}

// parameters checks the parameters, and returns the shapes that each takes. A type that is not known here takes "".
func (s *subject) parameters(parameters, values jsondoc.Value, isChild bool) map[string]string {
	if parameters.Len() == 0 {
		return nil
	}
	given := map[string]bool{}
	for name := range values.Members() {
		given[name] = true
	}
	declared := map[string]string{}
	for _, parameter := range parameters.Items() {
		if !s.Object(parameter) {
			continue
		}
		name := s.Text(parameter.Get("name"))
		declared[name] = s.shapesOf(parameter, given[name])
		if !s.studio {
			s.Lineage.Fields = append(s.Lineage.Fields, pack.Field{Name: name, Shapes: declared[name]})
		}
		if !isChild && !given[name] && needsValue(parameter) {
			hint := "add values." + name + ": the runtime refuses to load the material without it"
			s.Report(pack.Warning, diag.ValueMissing, parameter, "a value or a default for "+name, "neither", hint)
		}
	}
	return declared
}

func (s *subject) shapesOf(parameter jsondoc.Value, hasValue bool) string {
	typeName := s.Text(parameter.Get("type"))
	byTarget, known := parameterShapes[typeName]
	if !known {
		// The studio-0.3 runtime refuses a value of any other type.
		if s.studio && hasValue && typeName != "" {
			s.Fail(parameter.Get("type"), "bool, f32, i32, u32, vec2, vec3, vec4, color or texture", "")
		}
		return ""
	}
	shapes := byTarget.current
	if s.studio {
		shapes = byTarget.studio
	}
	if parameter.Get("optional").True() {
		shapes += "|" + shapeNull
	}
	return shapes
}

func needsValue(parameter jsondoc.Value) bool {
	isTexture := parameter.Get("type").Text() == "texture"
	return !isTexture && !parameter.Get("optional").True() && !parameter.Get("default").Exists()
}

// materialValue checks one value by itself and returns its shape. isTexture says that it is known to be a texture.
func (s *subject) materialValue(v jsondoc.Value, isTexture, isChild bool) string {
	switch v.Type() {
	case jsondoc.Bool:
		return shapeBool
	case jsondoc.Null:
		return shapeNull
	case jsondoc.Array:
		for _, item := range v.Items() {
			s.fitsFloat32(item)
		}
		return strconv.Itoa(v.Len()) + " numbers"
	case jsondoc.Number:
		return s.numberValue(v, isTexture, isChild)
	case jsondoc.String:
		return s.stringValue(v, isTexture)
	default:
		return s.objectValue(v, isTexture)
	}
}

func (s *subject) numberValue(v jsondoc.Value, isTexture, isChild bool) string {
	if !isTexture {
		s.fitsFloat32(v)
		return shapeNumber
	}
	if isChild && !s.studio {
		s.otherEra(v, `{"texture": index}`, "use the object form, since a child declares no texture fields")
	}
	s.refByIndex(v, sampled)
	return shapeTexture
}

func (s *subject) stringValue(v jsondoc.Value, isTexture bool) string {
	if isTexture {
		s.refByGUID(v, sampled)
		return shapeTexture
	}
	if _, isGUID := pack.ParseGUID(v.Text()); isGUID {
		s.refByGUID(v, "")
		return shapeTexture
	}
	s.Fail(v, "true or false, a number, a list of numbers or a texture", "")
	return shapeNumber
}

func (s *subject) objectValue(v jsondoc.Value, isTexture bool) string {
	texture := v.Get("texture")
	if !isTexture && !texture.Exists() {
		return shapeObject
	}
	s.ref(texture, sampled)
	if sampler := v.Get("sampler"); sampler.Exists() {
		guid := s.ref(sampler, Sampler)
		// The loaders resolve a sampler's index only beside a texture's index.
		if texture.Type() == jsondoc.String && sampler.Type() == jsondoc.Number {
			replaceWithGUID(sampler, guid)
		}
	}
	return shapeTexture
}

func (s *subject) fitsFloat32(v jsondoc.Value) {
	if v.Type() != jsondoc.Number {
		return
	}
	number, ok := v.Float()
	s.Need(ok && math.Abs(number) <= math.MaxFloat32, v, "a number that float32 can hold")
}
