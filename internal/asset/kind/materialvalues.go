package kind

import (
	"math"
	"strconv"
	"strings"

	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// sampled are the kinds that a material can use as a texture.
const sampled = Texture + "|" + Video + "|" + Equirect

// The shapes of material values, besides "N numbers".
const (
	shapeNumber  = "a number"
	shapeBool    = "true or false"
	shapeTexture = "a texture"
	shapeNull    = "null"
)

// parameterShapes gives the values that a parameter type takes: in current, then in studio-0.3.
var parameterShapes = map[string][2]string{
	"bool":    {shapeBool, shapeBool},
	"f32":     {shapeNumber, shapeNumber},
	"i32":     {shapeNumber, shapeNumber},
	"u32":     {shapeNumber, shapeNumber},
	"vec2":    {"2 numbers", "2 numbers|3 numbers|4 numbers"},
	"vec3":    {"3 numbers", "3 numbers|4 numbers"},
	"vec4":    {"4 numbers", "4 numbers"},
	"color":   {"4 numbers", "3 numbers|4 numbers"},
	"texture": {shapeTexture, shapeTexture},
}

func (s *subject) materialValues(child bool) {
	values, parameters := s.Payload.Get("values"), s.Payload.Get("parameters")
	if values.Exists() && !s.Object(values) || parameters.Exists() && !s.Array(parameters) {
		return
	}
	declared := s.parameters(parameters, values, child)
	closed := !s.studio && !child && parameters.Exists()
	s.Lineage.Closed = closed
	misread := false
	for name, value := range values.Members() {
		shapes, isDeclared := declared[name]
		// Without a parameter list only the shader knows its textures, and the engine's are all named alike.
		texture := pack.Among(shapes, shapeTexture) || !parameters.Exists() && strings.HasSuffix(name, "Texture")
		shape := s.materialValue(value, texture, child)
		switch {
		case child && !s.studio:
			s.Lineage.Fields = append(s.Lineage.Fields, pack.Field{Name: strings.Clone(name), Shapes: shape, At: value.Position()})
		case child:
			index, ok := value.Int()
			misread = misread || ok && !texture && 0 <= index && index < len(s.Refs)
		case closed && !isDeclared:
			s.fault(value, "a value that parameters declares", "the undeclared value "+name, "declare it in parameters, or remove parameters altogether")
		case shapes != "" && !pack.Among(shapes, shape):
			s.Fail(value, strings.ReplaceAll(shapes, "|", " or "), "give the value the type that parameters declares")
		case s.studio && isDeclared && value.Type() == jsondoc.String:
			s.Fail(value, `{"texture": GUID}`, "wrap the GUID: a declared texture takes only the object form")
		}
	}
	if misread && !parameters.Exists() {
		s.protectIntegers(values)
	}
}

// protectIntegers stops the 0.3 loader from turning a child's values, such as
// `metallic: 0`, into the GUIDs at those positions of refs.
func (s *subject) protectIntegers(values jsondoc.Value) {
	s.Payload.Add("parameters", "[]")
	for name, value := range values.Members() {
		if value.Type() == jsondoc.Number && strings.HasSuffix(name, "Texture") {
			value.Replace(`{"texture":` + value.JSON() + "}")
		}
	}
}

// parameters returns the shapes that each parameter takes; "" stands for a type that is not known here.
func (s *subject) parameters(parameters, values jsondoc.Value, child bool) map[string]string {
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
		name, kind := s.Text(parameter.Get("name")), s.Text(parameter.Get("type"))
		byEra, known := parameterShapes[kind]
		shapes, optional := byEra[0], parameter.Get("optional").True()
		if s.studio {
			shapes = byEra[1]
			s.Need(known || kind == "" || !given[name], parameter.Get("type"), "bool, f32, i32, u32, vec2, vec3, vec4, color or texture")
		}
		if known && optional {
			shapes += "|" + shapeNull
		}
		declared[name] = shapes
		if !s.studio {
			s.Lineage.Fields = append(s.Lineage.Fields, pack.Field{Name: name, Shapes: shapes})
		}
		if !child && !given[name] && !optional && kind != "texture" && !parameter.Get("default").Exists() {
			s.Report(pack.Warning, pack.CodeValueMissing, parameter, "a value or a default for "+name, "neither",
				"add values."+name+": the runtime refuses to load the material without it")
		}
	}
	return declared
}

// materialValue checks one value by itself and returns its shape.
func (s *subject) materialValue(v jsondoc.Value, texture, child bool) string {
	switch v.Type() {
	case jsondoc.Bool:
		return shapeBool
	case jsondoc.Null:
		return shapeNull
	case jsondoc.Array:
		for _, item := range v.Items() {
			s.float32(item)
		}
		return strconv.Itoa(v.Len()) + " numbers"
	case jsondoc.Number:
		if !texture {
			s.float32(v)
			return shapeNumber
		}
		if child && !s.studio {
			s.otherEra(v, `{"texture": index}`, "use the object form, since a child declares no texture fields")
		}
		s.refByIndex(v, sampled)
		return shapeTexture
	case jsondoc.String:
		if _, isGUID := pack.ParseGUID(v.Text()); !isGUID && !texture {
			s.Fail(v, "true or false, a number, a list of numbers or a texture", "")
			return shapeNumber
		}
		if texture {
			s.refByGUID(v, sampled)
		} else {
			s.refByGUID(v, "")
		}
		return shapeTexture
	default:
		if !texture && !v.Get("texture").Exists() {
			return "an object"
		}
		s.textureValue(v)
		return shapeTexture
	}
}

func (s *subject) textureValue(v jsondoc.Value) {
	texture, sampler := v.Get("texture"), v.Get("sampler")
	s.ref(texture, sampled)
	if !sampler.Exists() {
		return
	}
	// The loaders resolve a sampler's index only beside a texture's index.
	if guid := s.ref(sampler, Sampler); texture.Type() == jsondoc.String && sampler.Type() == jsondoc.Number {
		sampler.Replace(string(guid.AppendJSON(nil)))
	}
}

func (s *subject) float32(v jsondoc.Value) {
	if number, ok := v.Float(); v.Type() == jsondoc.Number {
		s.Need(ok && math.Abs(number) <= math.MaxFloat32, v, "a number that float32 can hold")
	}
}
