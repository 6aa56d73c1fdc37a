package script

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/authored"
)

// A definition is a script's default export, checked.
type definition struct {
	source     *authored.Object
	packageID  pack.GUID // an instance's own, for an instance
	components map[string]map[string]string
	bindings   []binding

	// Schema 1.0.0 declares its outputs, and the assets that it uses.
	declared map[string]pack.Declared
	external map[pack.GUID]string
}

func (r *run) invalid(code pack.Code, field, expected string, actual any) {
	r.Checker.Add(pack.Fault(code, field, expected, authored.Describe(actual), "correct the definition; docs/scripts.md describes it"), r.Checker.Anchor)
}

func (r *run) need(holds bool, field, expected string, actual any) bool {
	if !holds {
		r.invalid(pack.CodeDefinition, field, expected, actual)
	}
	return holds
}

func (r *run) guidBytes(field string, value any) pack.GUID {
	guid, ok := authored.GUID(authored.As[authored.Binary](value))
	r.need(ok, field, "the 16 bytes of a GUID, as from definePackageId or AssetGuid.parse", value)
	return guid
}

// define checks the definition, and answers with the context of its build, unless there is to be none.
func (r *run) define(source *authored.Object) *authored.Object {
	d := &definition{source: source, packageID: r.guidBytes("packageId", source.Get("packageId"))}
	if r.root != (pack.GUID{}) {
		d.packageID = pack.MustGUID(r.Document.Facts.PackageID)
	} else if !r.Checker.Diagnostics.Blocked() {
		r.Declare(func(own *pack.Declaration) {
			own.Facts.PackageID, own.Facts.PackageIDAt = d.packageID.String(), r.Checker.Anchor
		})
	}
	r.need(source.Text("build") == "function", "build", "a function", source.Get("build"))
	r.need(source.Get("name") == nil || source.Text("name") != "", "name", "a non-empty string", source.Get("name"))
	d.components = r.components(source.Get("sceneComponents"))
	context := authored.NewObject()
	switch version := source.Text("schemaVersion"); version {
	case "1.0.0":
		r.declarations(d)
	case "2.0.0":
		known := []string{"schemaVersion", "packageId", "name", "parameters", "sceneComponents", "build", "plugins", "runtime"}
		for _, field := range source.Names() {
			r.need(slices.Contains(known, field), "the definition", "only the fields "+pack.Alternatives(known), field)
		}
		if context.Set("packageId", authored.GUIDBytes(d.packageID)); source.Has("parameters") {
			context.Set("values", r.values(d, source.Get("parameters")))
		}
	default:
		r.need(false, "schemaVersion", `"1.0.0" or "2.0.0"`, source.Get("schemaVersion"))
	}
	if r.root != (pack.GUID{}) && !context.Has("values") {
		r.Checker.Add(pack.Fault(pack.CodeParentPlain, "parent", "a script with parameters", "one with none", "give the script parameters, or use its own outputs"), r.Document.ProducerAt)
	}
	if r.Checker.Diagnostics.Blocked() || r.Exploring {
		return authored.NewObject()
	}
	r.definition = d
	return authored.NewObject("context", context)
}

func (r *run) components(list any) map[string]map[string]string {
	components := map[string]map[string]string{}
	r.need(list == nil || authored.As[[]any](list) != nil, "sceneComponents", "an array", list)
	for i, item := range authored.As[[]any](list) {
		component, where := authored.As[*authored.Object](item), fmt.Sprintf("sceneComponents[%d]", i)
		name := component.Text("name")
		r.need(name != "" && components[name] == nil, where+".name", "a name that no other component has", component.Get("name"))
		r.need(component.Object("fields") != nil, where+".fields", "an object of field types", component.Get("fields"))
		components[name] = map[string]string{}
		for field, fieldType := range component.Object("fields").All() {
			components[name][field] = authored.As[string](fieldType)
			r.need(components[name][field] != "", where+".fields."+field, "the name of a type", fieldType)
		}
	}
	return components
}

func (r *run) declarations(d *definition) {
	assets, external := d.source.Object("assets"), d.source.Object("externalAssets")
	r.need(len(assets.Names()) > 0, "assets", "at least one output", d.source.Get("assets"))
	r.need(external != nil, "externalAssets", "an object", d.source.Get("externalAssets"))
	d.declared, d.external = map[string]pack.Declared{}, map[pack.GUID]string{}
	used := map[pack.GUID]bool{d.packageID: true}
	distinct := func(field string, value any) pack.GUID {
		guid := r.guidBytes(field, value)
		r.need(!used[guid], field, "a GUID that the definition has nowhere else", guid.String())
		used[guid] = true
		return guid
	}
	for key, value := range assets.All() {
		output, where := authored.As[*authored.Object](value), "assets["+strconv.Quote(key)+"]"
		r.need(output.Text("kind") != "", where+".kind", "the kind of an asset", output.Get("kind"))
		d.declared[key] = pack.Declared{GUID: distinct(where+".guid", output.Get("guid")), Kind: output.Text("kind"), Name: output.Text("name")}
	}
	for alias, value := range external.All() {
		d.external[distinct("externalAssets."+alias, value)] = alias
	}
}
