package script

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/internal/format/wording"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/authored"
)

// A definition is a script's default export, once it has been checked.
type definition struct {
	source *authored.Object
	// packageID is that of the declaration being cooked, so an instance has its own.
	packageID pack.GUID
	// components gives the type of each field of each scene component.
	components map[string]map[string]string
	bindings   []binding

	// Schema 1.0.0 lists its outputs by source key, and the other assets that it uses with their aliases.
	// For schema 2.0.0 both maps are nil.
	promised map[string]pack.Declared
	external map[pack.GUID]string
}

// definitionFields are all that a definition of schema 2.0.0 may have.
var definitionFields = []string{
	"schemaVersion", "packageId", "name", "parameters", "sceneComponents", "build", "plugins", "runtime",
}

// define checks the script's default export. Its reply has the context to call build with, unless the definition is
// faulty or the job is only exploring.
func (r *run) define(source *authored.Object) *authored.Object {
	d := &definition{source: source, packageID: r.definePackageID(source)}
	r.need(source.Text("build") == "function", "build", "a function", source.Get("build"))
	r.need(source.Get("name") == nil || source.Text("name") != "", "name", "a non-empty string", source.Get("name"))
	d.components = r.readComponents(source.Get("sceneComponents"))

	context := authored.NewObject()
	switch source.Text("schemaVersion") {
	case "1.0.0":
		r.readPromises(d)
	case "2.0.0":
		r.checkFields(source)
		context.Set("packageId", authored.GUIDBytes(d.packageID))
		if source.Has("parameters") {
			context.Set("values", r.readParameters(d, source.Get("parameters")))
		}
	default:
		r.reportField(diag.Definition, "schemaVersion", `"1.0.0" or "2.0.0"`, source.Get("schemaVersion"))
	}
	if r.lineage.isInstance() && !context.Has("values") {
		const hint = "give the script parameters, or use its own outputs"
		fault := pack.Fault(diag.ParentPlain, "parent", "a script with parameters", "one with none", hint)
		r.Checker.Add(fault.Saying("the parent has no parameters, so it cannot have instances"), r.Document.ProducerAt)
	}

	if r.failed() || r.Exploring {
		return authored.NewObject()
	}
	r.definition = d
	return authored.NewObject("context", context)
}

// definePackageID returns the packageId of the declaration being cooked. A script's own is known only now, so this
// also tells it to the engine.
func (r *run) definePackageID(source *authored.Object) pack.GUID {
	id := r.readGUID("packageId", source.Get("packageId"))
	if r.lineage.isInstance() {
		return pack.MustGUID(r.Document.Facts.PackageID)
	}
	if !r.failed() {
		r.Declare(func(own *pack.Declaration) {
			own.Facts.PackageID = id.String()
			own.Facts.PackageIDAt = r.Checker.Anchor
		})
	}
	return id
}

func (r *run) checkFields(source *authored.Object) {
	for _, field := range source.Names() {
		if !slices.Contains(definitionFields, field) {
			expected := "only the fields " + wording.Alternatives(definitionFields)
			r.reportField(diag.Definition, "the definition", expected, field)
		}
	}
}

func (r *run) readComponents(value any) map[string]map[string]string {
	list, isList := value.([]any)
	r.need(value == nil || isList, "sceneComponents", "an array", value)
	components := map[string]map[string]string{}
	for i, item := range list {
		component := authored.As[*authored.Object](item)
		where := fmt.Sprintf("sceneComponents[%d]", i)
		name := component.Text("name")
		isNew := name != "" && components[name] == nil
		r.need(isNew, where+".name", "a name that no other component has", component.Get("name"))

		fields := component.Object("fields")
		r.need(fields != nil, where+".fields", "an object of field types", component.Get("fields"))
		types := map[string]string{}
		for field, fieldType := range fields.All() {
			types[field] = authored.As[string](fieldType)
			r.need(types[field] != "", where+".fields."+field, "the name of a type", fieldType)
		}
		components[name] = types
	}
	return components
}

// readPromises reads the assets and the externalAssets of schema 1.0.0.
func (r *run) readPromises(d *definition) {
	assets := d.source.Object("assets")
	r.need(len(assets.Names()) > 0, "assets", "at least one output", d.source.Get("assets"))
	external := d.source.Object("externalAssets")
	r.need(external != nil, "externalAssets", "an object", d.source.Get("externalAssets"))

	taken := map[pack.GUID]bool{d.packageID: true}
	readNewGUID := func(field string, value any) pack.GUID {
		guid := r.readGUID(field, value)
		r.need(!taken[guid], field, "a GUID that the definition has nowhere else", guid.String())
		taken[guid] = true
		return guid
	}
	d.promised = map[string]pack.Declared{}
	for key, value := range assets.All() {
		output := authored.As[*authored.Object](value)
		where := "assets[" + strconv.Quote(key) + "]"
		r.need(output.Text("kind") != "", where+".kind", "the kind of an asset", output.Get("kind"))
		guid := readNewGUID(where+".guid", output.Get("guid"))
		d.promised[key] = pack.Declared{GUID: guid, Kind: output.Text("kind"), Name: output.Text("name")}
	}
	d.external = map[pack.GUID]string{}
	for alias, value := range external.All() {
		guid := readNewGUID("externalAssets."+alias, value)
		d.external[guid] = alias
	}
}

// readGUID takes a GUID only as bytes, as the engine does in a definition.
func (r *run) readGUID(field string, value any) pack.GUID {
	guid, isGUID := authored.GUID(authored.As[authored.Binary](value))
	r.need(isGUID, field, "the 16 bytes of a GUID, as from definePackageId or AssetGuid.parse", value)
	return guid
}

// need reports a field of the definition unless a condition holds.
func (r *run) need(holds bool, field, expected string, actual any) {
	if !holds {
		r.reportField(diag.Definition, field, expected, actual)
	}
}

func (r *run) reportField(code pack.Code, field, expected string, actual any) {
	const hint = "correct the definition; docs/scripts.md describes it"
	r.report(pack.Fault(code, field, expected, authored.Describe(actual), hint))
}
