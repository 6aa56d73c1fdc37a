package script

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/internal/format/wording"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/authored"
	"github.com/packcook/packcook/pack/jsondoc"
)

var parameterName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_.-]*$`)

// A binding is a parameter that build does not see. Its value is written into an output afterwards.
type binding struct {
	parameter string
	// output is a source key, and path leads from that output to the member to write. The path is never empty.
	output string
	path   []any
	value  any
}

// readParameters checks the parameters, and returns the values that build gets. It adds the others to the bindings.
func (r *run) readParameters(d *definition, value any) *authored.Object {
	list := authored.As[[]any](value)
	if len(list) == 0 {
		r.reportField(diag.Parameter, "parameters", "a non-empty array", value)
	}
	values := authored.NewObject()
	var names []string
	for i, item := range list {
		parameter := authored.As[*authored.Object](item)
		where := fmt.Sprintf("parameters[%d]", i)
		name := parameter.Text("name")
		if !parameterName.MatchString(name) || slices.Contains(names, name) {
			const expected = "a name that starts with a letter, and that no other parameter has"
			r.reportField(diag.Parameter, where+".name", expected, parameter.Get("name"))
		}
		names = append(names, name)
		r.checkParameterFields(parameter, where)

		chosen := r.chooseValue(parameter, where)
		apply := parameter.Object("apply")
		if apply == nil {
			values.Set(name, chosen)
			continue
		}
		bound := binding{parameter: name, output: apply.Text("asset"), path: apply.List("path"), value: chosen}
		d.bindings = append(d.bindings, bound)
	}
	r.checkOverrideNames(names)
	return values
}

func (r *run) checkParameterFields(parameter *authored.Object, where string) {
	typeName := parameter.Text("type")
	for field, value := range parameter.All() {
		if !allowsField(typeName, field, value) {
			expected := "no such field on a parameter of type " + strconv.Quote(typeName)
			r.reportField(diag.Parameter, where+"."+field, expected, value)
		}
	}
}

// allowsField reports whether a parameter of a type may have a field with this value.
func allowsField(typeName, field string, value any) bool {
	switch field {
	case "name", "type", "default":
		return true
	case "minimum", "maximum":
		_, isScalar := scalarTypes[typeName]
		_, isNumber := value.(float64)
		return isScalar && isNumber
	case "values":
		return typeName == "enum"
	case "kind":
		return typeName == "asset-guid"
	case "apply":
		return len(authored.As[*authored.Object](value).List("path")) > 0
	}
	return false
}

// chooseValue returns a parameter's value from the nearest instance that sets it, or else its default.
// The default is checked either way.
func (r *run) chooseValue(parameter *authored.Object, where string) any {
	value, expected := accept(parameter, parameter.Get("default"))
	if expected != "" {
		r.reportField(diag.Parameter, where+".default", expected, parameter.Get("default"))
	}
	for depth, overrides := range r.lineage.overrides {
		override := overrides.Get(parameter.Text("name"))
		if !override.Exists() {
			continue
		}
		value, expected = accept(parameter, authored.From(override))
		if expected != "" {
			r.reportOverride(depth, override, expected, override.Describe())
		}
		break
	}
	return value
}

// checkOverrideNames reports each value of an instance that is for none of the parameters.
func (r *run) checkOverrideNames(parameters []string) {
	for depth, overrides := range r.lineage.overrides {
		for name, override := range overrides.Members() {
			if !slices.Contains(parameters, name) {
				expected := "one of the parameters " + wording.Alternatives(parameters)
				r.reportOverride(depth, override, expected, strconv.Quote(name))
			}
		}
	}
}

// reportOverride reports a value of the instance that lies depth parents above the one being cooked.
func (r *run) reportOverride(depth int, override jsondoc.Value, expected, actual string) {
	fault := pack.Fault(diag.Parameter, override.Path(), expected, actual, "correct the value")
	if depth == 0 {
		r.Checker.Add(fault, override.Position())
		return
	}
	fault.Hint = "correct the value in the parent instance"
	r.Checker.Add(fault, r.Document.ProducerAt)
}

// bind writes a binding's value into its output. The containers on its path must exist, and the member must not.
func (r *run) bind(b binding, outputs *authored.Object) {
	container := outputs.Get(b.output)
	last := len(b.path) - 1
	for _, step := range b.path[:last] {
		container = child(container, step)
	}
	object := authored.As[*authored.Object](container)
	member := authored.As[string](b.path[last])
	if object == nil || member == "" || object.Has(member) {
		expected := "a path to a free member of an object in " + strconv.Quote(b.output)
		r.reportField(diag.Parameter, "the apply of "+b.parameter, expected, b.path)
		return
	}
	object.Set(member, b.value)
}

// child returns the item of an array at an index, or the member of an object with a name, or nil.
func child(container, step any) any {
	list := authored.As[[]any](container)
	index, isIndex := step.(float64)
	if isIndex && index >= 0 && index < float64(len(list)) {
		return list[int(index)]
	}
	return authored.As[*authored.Object](container).Get(authored.As[string](step))
}
