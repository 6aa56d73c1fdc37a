package sidecar

import (
	"bytes"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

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

// An edit replaces part of a sidecar's text. The edits of one rewrite must not overlap, unless they are equal.
type edit struct {
	span jsondoc.Span
	text string
}

func insertAt(offset int, text string) edit {
	return edit{span: jsondoc.Span{Start: offset, End: offset}, text: text}
}

// rewrite applies edits to a copy of the text, so every other setting and comment stays as it was typed.
func (f *file) rewrite(edits []edit) []byte {
	slices.SortFunc(edits, func(a, b edit) int { return b.span.Start - a.span.Start })
	text := slices.Clone(f.text)
	for _, e := range slices.Compact(edits) {
		text = slices.Replace(text, e.span.Start, e.span.End, []byte(e.text)...)
	}
	return text
}

// refresh replaces the sub-assets, and whatever else names a source key or the source.
func (f *file) refresh(subAssets []subAsset, renamed []Rename) []edit {
	edits := []edit{{span: f.root.Get("subAssets").Span(), text: indented(subAssets, indentation)}}
	if f.newSource != "" {
		edits = append(edits, edit{span: f.root.Get("source").Span(), text: jsondoc.Quote(f.newSource)})
	}
	return append(edits, f.renameOverrides(renamed)...)
}

// renameOverrides keeps each source override, and its descriptor, with an object whose key has changed.
func (f *file) renameOverrides(renamed []Rename) (edits []edit) {
	overrides := f.root.Get("sourceOverrides")
	for _, rename := range renamed {
		newKey := jsondoc.Quote(rename.To)
		// An override that was typed for the new key stays, and a second of that name would break the file.
		vacated := slices.ContainsFunc(renamed, func(other Rename) bool { return other.From == rename.To })
		taken := overrides.Get(rename.To).Exists() && !vacated
		if override := overrides.Get(rename.From); override.Exists() && !taken {
			edits = append(edits, edit{span: override.NameSpan(), text: newKey})
		}
		for _, descriptor := range f.root.Get("sourceOverrideDescriptors").Items() {
			if key := descriptor.Get("sourceKey"); key.Text() == rename.From {
				edits = append(edits, edit{span: key.Span(), text: newKey})
			}
		}
	}
	return edits
}

// compress sets compressionMode to auto. It returns no edit if the sidecar names a mode, even "none".
func (f *file) compress() []edit {
	if mode := f.setting(modeSetting); mode.Exists() && mode.Type() != jsondoc.Null {
		return nil
	}
	return f.set(modeSetting, "auto")
}

// setting returns one of the importSettings, whose names match in any letter case. One that is not null is preferred.
func (f *file) setting(name string) (found jsondoc.Value) {
	for written, value := range f.root.Get("importSettings").Members() {
		if strings.EqualFold(written, name) && (!found.Exists() || found.Type() == jsondoc.Null) {
			found = value
		}
	}
	return found
}

// set gives one of the importSettings a value. A new setting goes first, where it needs no comma to be found.
func (f *file) set(name string, value any) []edit {
	text := indented(value, indentation+indentation)
	if old := f.setting(name); old.Exists() {
		return []edit{{span: old.Span(), text: text}}
	}
	member := jsondoc.Quote(name) + ": " + text
	settings := f.root.Get("importSettings")
	if !settings.Exists() {
		return []edit{f.insertBefore(f.root.Get("subAssets"), `"importSettings": { `+member+` }`)}
	}
	if settings.Type() != jsondoc.Object {
		return nil // a build reports it
	}
	for _, first := range settings.Members() {
		return []edit{f.insertBefore(first, member)}
	}
	return []edit{insertAt(settings.Span().Start+1, " "+member+" ")}
}

// insertBefore adds a member, spaced as the next one is.
func (f *file) insertBefore(next jsondoc.Value, member string) edit {
	at := next.NameSpan().Start
	spaceStart := len(bytes.TrimRight(f.text[:at], " \t\n"))
	return insertAt(at, member+","+string(f.text[spaceStart:at]))
}
