package script

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"

	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/authored"
	"github.com/packcook/packcook/pack/jsondoc"
)

var parameterName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_.-]*$`)

// scalarRanges has the bounds of the numeric types. The first two take only whole numbers.
var scalarRanges = map[string][2]float64{
	"u32": {0, math.MaxUint32}, "i32": {math.MinInt32, math.MaxInt32}, "f32": {-math.MaxFloat32, math.MaxFloat32}, "f64": {-math.MaxFloat64, math.MaxFloat64},
}

var vectorLengths = map[string]int{"vec2": 2, "vec3": 3, "vec4": 4, "color": 4}

// A binding is a parameter that build does not see. Its value is written into an output afterwards.
type binding struct {
	name, asset string
	path        []any
	value       any
}

// values checks the parameters, and returns each one's value: the nearest instance's, or else its default.
func (r *run) values(d *definition, list any) *authored.Object {
	values, names := authored.NewObject(), []string{}
	if len(authored.As[[]any](list)) == 0 {
		r.invalid(pack.CodeParameter, "parameters", "a non-empty array", list)
	}
	for i, item := range authored.As[[]any](list) {
		parameter, where := authored.As[*authored.Object](item), fmt.Sprintf("parameters[%d]", i)
		name := parameter.Text("name")
		if !parameterName.MatchString(name) || slices.Contains(names, name) {
			r.invalid(pack.CodeParameter, where+".name", "a name that starts with a letter, and that no other parameter has", parameter.Get("name"))
		}
		names = append(names, name)
		r.checkDescriptor(parameter, where)
		value, expected := accept(parameter, parameter.Get("default"))
		if expected != "" {
			r.invalid(pack.CodeParameter, where+".default", expected, parameter.Get("default"))
		}
		if at := slices.IndexFunc(r.overrides, func(v jsondoc.Value) bool { return v.Get(name).Exists() }); at >= 0 {
			override := r.overrides[at].Get(name)
			if value, expected = accept(parameter, authored.From(override)); expected != "" {
				r.badOverride(at, override, expected, override.Describe())
			}
		}
		if apply := parameter.Object("apply"); apply != nil {
			d.bindings = append(d.bindings, binding{name, apply.Text("asset"), apply.List("path"), value})
		} else {
			values.Set(name, value)
		}
	}
	for at, overrides := range r.overrides {
		for name, override := range overrides.Members() {
			if !slices.Contains(names, name) {
				r.badOverride(at, override, "one of the parameters "+pack.Alternatives(names), strconv.Quote(name))
			}
		}
	}
	return values
}

func (r *run) badOverride(depth int, override jsondoc.Value, expected, actual string) {
	fault := pack.Fault(pack.CodeParameter, override.Path(), expected, actual, "correct the value")
	if depth > 0 {
		fault.Hint = "correct the value in the parent instance"
		r.Checker.Add(fault, r.Document.ProducerAt)
		return
	}
	r.Checker.Add(fault, override.Position())
}

func (r *run) checkDescriptor(parameter *authored.Object, where string) {
	kind := parameter.Text("type")
	_, scalar := scalarRanges[kind]
	for field, value := range parameter.All() {
		_, isNumber := value.(float64)
		allowed := map[string]bool{
			"name": true, "type": true, "default": true, "minimum": scalar && isNumber, "maximum": scalar && isNumber,
			"values": kind == "enum", "kind": kind == "asset-guid", "apply": len(authored.As[*authored.Object](value).List("path")) > 0,
		}
		if !allowed[field] {
			r.invalid(pack.CodeParameter, where+"."+field, "no such field on a parameter of type "+strconv.Quote(kind), value)
		}
	}
}

// accept returns a value as build receives it, or else what was expected.
func accept(parameter *authored.Object, value any) (accepted any, expected string) {
	kind, holds := parameter.Text("type"), false
	switch bounds, scalar := scalarRanges[kind]; {
	case scalar:
		for i, field := range []string{"minimum", "maximum"} {
			if bound, ok := parameter.Get(field).(float64); ok {
				bounds[i] = min(max(bound, scalarRanges[kind][0]), scalarRanges[kind][1])
			}
		}
		number, isNumber := value.(float64)
		holds, expected = isNumber && bounds[0] <= number && number <= bounds[1], fmt.Sprintf("a number from %g to %g", bounds[0], bounds[1])
		if kind == "u32" || kind == "i32" {
			holds, expected = holds && number == math.Trunc(number), fmt.Sprintf("an integer from %.0f to %.0f", bounds[0], bounds[1])
		}
	case vectorLengths[kind] > 0:
		numbers := authored.Numbers[float64](authored.As[[]any](value))
		holds, expected = len(numbers) == vectorLengths[kind], fmt.Sprintf("%d numbers", vectorLengths[kind])
		if kind == "color" {
			holds, expected = holds && slices.Min(numbers) >= 0 && slices.Max(numbers) <= 1, expected+" from 0 to 1"
		}
	case kind == "bool":
		_, holds = value.(bool)
		expected = "true or false"
	case kind == "string":
		_, holds = value.(string)
		expected = "a string"
	case kind == "enum":
		text, isText := value.(string)
		holds = isText && slices.ContainsFunc(parameter.List("values"), func(choice any) bool { return authored.As[string](choice) == text })
		expected = "one of " + authored.Describe(parameter.Get("values"))
	case kind == "asset-guid":
		var guid pack.GUID
		guid, holds = authored.GUID(value)
		value, expected = authored.GUIDBytes(guid), "a GUID"
	default:
		expected = "a parameter of type bool, string, u32, i32, f32, f64, enum, vec2, vec3, vec4, color or asset-guid"
	}
	if holds {
		return value, ""
	}
	return nil, expected
}

// apply writes a binding's value into its output. The containers must exist, and the place must be free.
func (r *run) apply(b binding, outputs *authored.Object) {
	container := outputs.Get(b.asset)
	for _, step := range b.path[:len(b.path)-1] {
		if index, ok := step.(float64); ok && index >= 0 && int(index) < len(authored.As[[]any](container)) {
			container = container.([]any)[int(index)]
		} else {
			container = authored.As[*authored.Object](container).Get(authored.As[string](step))
		}
	}
	object, name := authored.As[*authored.Object](container), authored.As[string](b.path[len(b.path)-1])
	if object == nil || name == "" || object.Has(name) {
		r.invalid(pack.CodeParameter, "the apply of "+b.name, "a path to a free member of an object in "+strconv.Quote(b.asset), b.path)
		return
	}
	object.Set(name, b.value)
}
