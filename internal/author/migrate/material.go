package migrate

import (
	"strings"

	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

func migrateMaterial(e *editor, target pack.Target, material jsondoc.Value) {
	if old := kind.Obsolete(material, "paramValues", "values"); old.Exists() {
		e.rename(old, "values")
		e.forms["paramValues"]++
	}
	for _, pass := range material.Get("passes").Items() {
		migrateShader(e, pass)
		migrateRenderState(e, pass)
	}
	// A child of studio-0.3 has an empty list of parameters, which the current runtime refuses.
	parameters := material.Get("parameters")
	isEmpty := parameters.Type() == jsondoc.Array && parameters.Len() == 0
	if target == pack.Current && material.Get("parent").Exists() && isEmpty {
		e.remove(material, parameters)
		e.forms["parameters of a child"]++
	}
}

func migrateShader(e *editor, pass jsondoc.Value) {
	shader := kind.Obsolete(pass, "shader", "program")
	if !shader.Exists() {
		return
	}
	module := `"module"` + e.colon(shader) + e.written(shader)
	e.rename(shader, "program")
	e.replace(shader, e.nested(pass, shader, []string{module}))
	e.forms["shader"]++
}

// migrateRenderState moves the fields that a pass once had into its renderState.
func migrateRenderState(e *editor, pass jsondoc.Value) {
	state := pass.Get("renderState")
	if state.Exists() && state.Type() != jsondoc.Object {
		return
	}
	var moving []jsondoc.Value
	var texts []string
	for name, member := range pass.Members() {
		if kind.IsRenderState(name) && !state.Get(name).Exists() {
			moving = append(moving, member)
			texts = append(texts, jsondoc.Quote(name)+e.colon(member)+e.written(member))
			e.forms[name]++
		}
	}
	if len(moving) == 0 {
		return
	}
	if !state.Exists() {
		e.gather(pass, moving, "renderState", e.nested(pass, moving[0], texts))
		return
	}
	addToRenderState(e, pass, state, texts)
	for _, member := range moving {
		e.remove(pass, member)
	}
}

// addToRenderState puts members at the start of the object, where no trailing comma or comment is in the way.
func addToRenderState(e *editor, pass, state jsondoc.Value, members []string) {
	for _, first := range state.Members() {
		at := first.NameSpan().Start
		for _, member := range members {
			indented := strings.ReplaceAll(member, "\n", "\n"+e.indentUnit(pass, state))
			e.splice(at, at, indented+","+e.separator(first))
		}
		return
	}
	opening := state.Span().Start + 1
	whole := e.nested(pass, state, members)
	e.splice(opening, opening, whole[1:len(whole)-1])
}
