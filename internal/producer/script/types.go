package script

import (
	"fmt"
	"math"
	"slices"

	"github.com/packcook/packcook/pack/authored"
)

// A scalarType is the numbers that a parameter may take.
type scalarType struct {
	low, high float64
	whole     bool
}

var scalarTypes = map[string]scalarType{
	"u32": {low: 0, high: math.MaxUint32, whole: true},
	"i32": {low: math.MinInt32, high: math.MaxInt32, whole: true},
	"f32": {low: -math.MaxFloat32, high: math.MaxFloat32},
	"f64": {low: -math.MaxFloat64, high: math.MaxFloat64},
}

var vectorLengths = map[string]int{"vec2": 2, "vec3": 3, "vec4": 4}

// accept returns a parameter's value in the form that build receives. If the value does not fit the parameter's type,
// it returns what was expected instead.
func accept(parameter *authored.Object, value any) (accepted any, expected string) {
	fits, expected := fitsType(parameter, value)
	if !fits {
		return nil, expected
	}
	if parameter.Text("type") == "asset-guid" {
		guid, _ := authored.GUID(value)
		return authored.GUIDBytes(guid), ""
	}
	return value, ""
}

// fitsType tests a value against a parameter's type, and describes that type.
func fitsType(parameter *authored.Object, value any) (fits bool, description string) {
	typeName := parameter.Text("type")
	switch typeName {
	case "u32", "i32", "f32", "f64":
		scalar := scalarTypes[typeName].narrowedBy(parameter)
		return scalar.has(value), scalar.String()
	case "vec2", "vec3", "vec4":
		length := vectorLengths[typeName]
		return len(numbersOf(value)) == length, fmt.Sprintf("%d numbers", length)
	case "color":
		channels := numbersOf(value)
		fits = len(channels) == 4 && slices.Min(channels) >= 0 && slices.Max(channels) <= 1
		return fits, "4 numbers from 0 to 1"
	case "bool":
		_, fits = value.(bool)
		return fits, "true or false"
	case "string":
		_, fits = value.(string)
		return fits, "a string"
	case "enum":
		text, isText := value.(string)
		fits = isText && slices.Contains(parameter.List("values"), any(text))
		return fits, "one of " + authored.Describe(parameter.Get("values"))
	case "asset-guid":
		_, fits = authored.GUID(value)
		return fits, "a GUID"
	}
	return false, "a parameter of type bool, string, u32, i32, f32, f64, enum, vec2, vec3, vec4, color or asset-guid"
}

// numbersOf reads a plain array of numbers. A typed array is no value of a parameter.
func numbersOf(value any) []float64 { return authored.Numbers[float64](authored.As[[]any](value)) }

// narrowedBy applies a parameter's own minimum and maximum, as far as they lie within the type.
func (t scalarType) narrowedBy(parameter *authored.Object) scalarType {
	narrowed := t
	if minimum, ok := parameter.Get("minimum").(float64); ok {
		narrowed.low = min(max(minimum, t.low), t.high)
	}
	if maximum, ok := parameter.Get("maximum").(float64); ok {
		narrowed.high = min(max(maximum, t.low), t.high)
	}
	return narrowed
}

func (t scalarType) has(value any) bool {
	number, isNumber := value.(float64)
	if !isNumber || number < t.low || number > t.high {
		return false
	}
	return !t.whole || number == math.Trunc(number)
}

func (t scalarType) String() string {
	if t.whole {
		return fmt.Sprintf("an integer from %.0f to %.0f", t.low, t.high)
	}
	return fmt.Sprintf("a number from %g to %g", t.low, t.high)
}
