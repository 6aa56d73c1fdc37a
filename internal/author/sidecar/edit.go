package sidecar

import (
	"bytes"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

const (
	modeSetting = "compressionMode"
	indentation = "  "
)

// indented writes a value that stands after prefix on its line.
func indented(value any, prefix string) string {
	text, _ := json.Marshal(value, // plain data always marshals
		json.Deterministic(true),
		jsontext.WithIndentPrefix(prefix),
		jsontext.WithIndent(indentation),
		jsontext.AllowInvalidUTF8(true))
	return string(text)
}

// newText writes a sidecar in the layout of the engine's own: sorted keys and two spaces.
func newText(importer, source string, settings map[string]any, subAssets []subAsset) []byte {
	members := map[string]any{
		"schemaVersion":  1,
		"kind":           "external-asset-package",
		"importer":       importer,
		"source":         source,
		"importSettings": settings,
		"subAssets":      subAssets,
	}
	return []byte(indented(members, "") + "\n")
}

// A document is a sidecar's text, and that text parsed. Its methods change only the part that they must, so every
// other setting and comment stays as it was typed. They never write to the bytes of the old text, so a copy of a
// document can be edited while the original stays.
type document struct {
	text []byte
	root jsondoc.Value
}

// An edit replaces part of a document's text.
type edit struct {
	span jsondoc.Span
	text string
}

// apply makes edits that do not overlap, unless they are equal.
func (d *document) apply(edits ...edit) {
	slices.SortFunc(edits, func(a, b edit) int { return b.span.Start - a.span.Start })
	text := slices.Clone(d.text)
	for _, e := range slices.Compact(edits) {
		text = slices.Replace(text, e.span.Start, e.span.End, []byte(e.text)...)
	}
	d.reset(text)
}

func (d *document) reset(text []byte) {
	d.text = text
	d.root, _ = new(pack.Checker).Parse(text) // every edit leaves JSON
}

func (d *document) replace(old jsondoc.Value, text string) {
	d.apply(edit{span: old.Span(), text: text})
}

func (d *document) insert(offset int, text string) {
	d.apply(edit{span: jsondoc.Span{Start: offset, End: offset}, text: text})
}

// insertBefore adds a member, spaced as the next one is.
func (d *document) insertBefore(next jsondoc.Value, member string) {
	at := next.NameSpan().Start
	spaceStart := len(bytes.TrimRight(d.text[:at], " \t\n"))
	d.insert(at, member+","+string(d.text[spaceStart:at]))
}

// setSubAssets replaces the sub-assets, and whatever else names one of their keys.
func (d *document) setSubAssets(subAssets []subAsset, renamed []Rename) {
	d.replace(d.root.Get("subAssets"), indented(subAssets, indentation))
	d.renameOverrides(renamed)
}

// renameOverrides keeps each source override, and its descriptor, with an object whose key has changed.
// The edits are made together, since two objects may have swapped their keys.
func (d *document) renameOverrides(renamed []Rename) {
	overrides := d.root.Get("sourceOverrides")
	var edits []edit
	for _, rename := range renamed {
		newKey := jsondoc.Quote(rename.To)
		if override := overrides.Get(rename.From); override.Exists() && canTakeKey(overrides, renamed, rename) {
			edits = append(edits, edit{span: override.NameSpan(), text: newKey})
		}
		for _, descriptor := range d.root.Get("sourceOverrideDescriptors").Items() {
			if key := descriptor.Get("sourceKey"); key.Text() == rename.From {
				edits = append(edits, edit{span: key.Span(), text: newKey})
			}
		}
	}
	d.apply(edits...)
}

// canTakeKey reports whether the new key of a rename has no override, or one that will move on to another key.
// An override that stays must not get a second of its name, which would break the file.
func canTakeKey(overrides jsondoc.Value, renamed []Rename, rename Rename) bool {
	start := rename.From
	for range renamed {
		if !overrides.Get(rename.To).Exists() || rename.To == start {
			return true
		}
		next := slices.IndexFunc(renamed, func(other Rename) bool { return other.From == rename.To })
		if next < 0 {
			break
		}
		rename = renamed[next]
	}
	return false
}

// setSource does nothing if the sidecar names no source, since it then describes the file that it is named after.
func (d *document) setSource(ref string) {
	if old := d.root.Get("source"); old.Exists() && old.Text() != ref {
		d.replace(old, jsondoc.Quote(ref))
	}
}

// replaceGUID also changes the settings and overrides that refer to the GUID.
func (d *document) replaceGUID(old, guid string) {
	text := bytes.ReplaceAll(d.text, []byte(old), []byte(guid))
	d.reset(bytes.ReplaceAll(text, []byte(strings.ToLower(old)), []byte(guid)))
}

// compress sets compressionMode to auto, unless the sidecar names a mode, even "none".
func (d *document) compress() {
	if mode := d.setting(modeSetting); !mode.Exists() || mode.Type() == jsondoc.Null {
		d.set(modeSetting, "auto")
	}
}

// setting returns one of the importSettings, whose names match in any letter case. One that is not null is preferred.
func (d *document) setting(name string) (found jsondoc.Value) {
	for written, value := range d.root.Get("importSettings").Members() {
		if strings.EqualFold(written, name) && (!found.Exists() || found.Type() == jsondoc.Null) {
			found = value
		}
	}
	return found
}

// set gives one of the importSettings a value. A new setting goes first, where no trailing comma or comment is in
// the way. If importSettings is no object, it is left for a build to report.
func (d *document) set(name string, value any) {
	text := indented(value, indentation+indentation)
	if old := d.setting(name); old.Exists() {
		d.replace(old, text)
		return
	}
	member := jsondoc.Quote(name) + ": " + text
	settings := d.root.Get("importSettings")
	for _, first := range settings.Members() {
		d.insertBefore(first, member)
		return
	}
	switch settings.Type() {
	case jsondoc.Absent:
		d.insertBefore(d.root.Get("subAssets"), `"importSettings": { `+member+` }`)
	case jsondoc.Object:
		d.insert(settings.Span().Start+1, " "+member+" ")
	}
}
