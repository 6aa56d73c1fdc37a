package kind

// A plugin is how a game of the SDK reaches its own code. The asset only names a program, which the SDK's tooling
// bundles. That tooling works out each payload for itself too and compares digests, so the order of members counts.

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/packcook/packcook/internal/format/wording"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/authored"
)

// DefersRefs reports whether an asset of a kind is loaded without the assets that it refers to.
func DefersRefs(name string) bool { return name == Plugin }

func checkPlugin(s *subject) {
	if module := s.Payload.Get("module"); module.Exists() {
		const hint = "declare the plugin in a script, or in a Pack of schema 3.0.0"
		s.fault(module, "a program in place of a module", "the form in which a plugin is authored", hint)
		return
	}
	s.Closed(s.Payload, "kind", "program", "config")
	s.Text(s.Payload.Get("program"))
}

const pluginHint = "correct the plugin; docs/sdk.md describes it"

func producePlugin(p *production) {
	p.onlyFields(p.source, "the plugin", "kind", "module", "config", "toolContract")
	if len(p.Refs)+len(p.Artifacts) > 0 {
		p.fail("the plugin", "no refs and no artifacts", "some", `name each asset in config, as {"$asset": GUID}`)
	}
	if p.source.Has("kind") && p.source.Text("kind") != Plugin {
		p.fail("kind", `"plugin"`, authored.Describe(p.source.Get("kind")), "make the two kinds agree")
	}
	shipped := authored.NewObject("kind", Plugin, "program", p.programOf(p.source.Object("module")))
	if p.source.Has("config") {
		refs := map[pack.GUID]bool{}
		shipped.Set("config", p.lowerConfig(p.source.Get("config"), "config", refs))
		for _, guid := range slices.SortedFunc(maps.Keys(refs), pack.GUID.Compare) {
			p.position(guid)
		}
	}
	p.source = shipped
}

func (p *production) onlyFields(object *authored.Object, field string, known ...string) {
	for _, name := range object.Names() {
		if !slices.Contains(known, name) {
			p.fail(field, "no field but "+wording.Alternatives(known), authored.Describe(name), pluginHint)
		}
	}
}

// notSpecifier matches a blank text, an absolute path, and a text of several lines.
var notSpecifier = regexp.MustCompile(`^\s*$|^/|^[A-Za-z]:|[\x00\r\n]`)

// programOf returns the name by which the runtime knows an export of a module. The module itself is not read, since
// the bundler may find it under another ending, and so that an edit of game code cooks nothing.
func (p *production) programOf(module *authored.Object) string {
	p.onlyFields(module, "module", "specifier", "export")
	export := "default"
	if module.Has("export") {
		export = module.Text("export")
	}
	if export == "" {
		p.fail("module.export", "the name of an export", authored.Describe(module.Get("export")), pluginHint)
	}
	specifier := module.Text("specifier")
	if notSpecifier.MatchString(specifier) {
		const expected = "a relative path or the name of an npm package"
		p.fail("module.specifier", expected, authored.Describe(module.Get("specifier")), pluginHint)
	}
	if !strings.HasPrefix(specifier, ".") {
		return "npm:" + specifier + "#" + encodeURIComponent(export)
	}
	file := path.Join(path.Dir(p.Path()), strings.ReplaceAll(specifier, `\`, "/"))
	if file == ".." || strings.HasPrefix(file, "../") {
		const hint = "move the module into the project, or install it as an npm package"
		p.fail("module.specifier", "a module inside the project", file, hint)
	}
	return "project:" + file + "#" + encodeURIComponent(export)
}

// encodeURIComponent is JavaScript's function of that name. Each of net/url's leaves other characters alone.
func encodeURIComponent(text string) string {
	var encoded []byte
	for _, char := range []byte(text) {
		isAlphanumeric := 'a' <= char && char <= 'z' || 'A' <= char && char <= 'Z' || '0' <= char && char <= '9'
		if isAlphanumeric || strings.IndexByte("-_.!~*'()", char) >= 0 {
			encoded = append(encoded, char)
		} else {
			encoded = fmt.Appendf(encoded, "%%%02X", char)
		}
	}
	return string(encoded)
}

// lowerConfig turns each {$asset: GUID} in a value into that GUID, and adds it to refs.
func (p *production) lowerConfig(value any, field string, refs map[pack.GUID]bool) any {
	switch v := value.(type) {
	case []any:
		for i := range v {
			v[i] = p.lowerConfig(v[i], fmt.Sprintf("%s[%d]", field, i), refs)
		}
	case *authored.Object:
		if v.Has("$asset") {
			return p.lowerMarker(v, field, refs)
		}
		for name, member := range v.All() {
			v.Set(name, p.lowerConfig(member, field+"."+name, refs))
		}
	case authored.Binary:
		p.fail(field, "plain JSON", authored.Describe(v), "write an array, or for an asset {$asset: AssetGuid.format(guid)}")
	}
	return value
}

func (p *production) lowerMarker(marker *authored.Object, field string, refs map[pack.GUID]bool) string {
	text := marker.Text("$asset")
	guid, isGUID := authored.GUID(text)
	if !isGUID || guid.String() != text || len(marker.Names()) > 1 {
		p.fail(field, "$asset alone, with a GUID as lowercase text", authored.Describe(marker), pluginHint)
	}
	refs[guid] = true
	return text
}
