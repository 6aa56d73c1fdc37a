package sidecar

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/packcook/packcook/internal/engine/source"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// A file is an existing sidecar. It is read more leniently than a build reads
// it, since a refresh is the repair for missing and repeated keys.
type file struct {
	text      []byte
	root      jsondoc.Value
	importer  string
	source    string // the path
	newSource string // set if the source was renamed along with the sidecar
	entries   []entry
}

// read returns nil for a sidecar that is broken, or that is not for a build.
func read(project *source.Project, name string) (*file, pack.Diagnostics) {
	content, err := project.Load(name)
	if err != nil {
		return nil, pack.Diagnostics{pack.Diagnose(err)}
	}
	c := pack.Checker{Code: pack.CodeMalformedMeta, Hint: "repair the sidecar, or restore it from version control; deleting it would lose its GUIDs"}
	root, ok := c.Parse(content.Data)
	if !ok || pack.LeftOut(root) {
		return nil, c.Diagnostics
	}
	f := &file{text: content.Data, root: root, importer: c.Text(root.Get("importer"))}
	c.Array(root.Get("subAssets"))
	seen := map[pack.GUID]bool{}
	for _, v := range root.Get("subAssets").Items() {
		guid, valid := c.GUID(v.Get("guid"))
		index, _ := v.Get("sourceIndex").Int()
		c.Need(!valid || !seen[guid], v.Get("guid"), "a GUID that no other sub-asset has")
		seen[guid], f.entries = true, append(f.entries, entry{v.Get("guid").Text(), c.Text(v.Get("kind")), index, v.Get("sourceKey").Text(), v.Get("name").Text()})
	}
	stem := path.Base(name[:len(name)-len(pack.SuffixSidecar)])
	f.source, err = project.Resolve(name, cmp.Or(root.Get("source").Text(), stem))
	if namesake, absent := project.Resolve(name, stem); errors.Is(err, fs.ErrNotExist) && absent == nil {
		f.source, f.newSource = namesake, stem
	} else if err != nil {
		c.Add(pack.Diagnose(err), root.Get("source").Position())
	}
	if c.Diagnostics.Blocked() {
		return nil, c.Diagnostics
	}
	return f, nil
}

func indented(value any, prefix string) []byte {
	text, _ := json.Marshal(value, json.Deterministic(true), jsontext.WithIndentPrefix(prefix), jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true)) // plain data always marshals
	return text
}

// newText has the layout of the engine's own sidecars: sorted keys and two spaces.
func newText(importer, source string, settings map[string]any, entries []entry) []byte {
	return append(indented(map[string]any{
		"schemaVersion": 1, "kind": "external-asset-package", "importer": importer, "source": source, "importSettings": settings, "subAssets": entries,
	}, ""), '\n')
}

// An edit replaces part of a sidecar's text.
type edit struct {
	jsondoc.Span
	text string
}

func (f *file) refresh(entries []entry, renamed []Rename) []edit {
	edits := []edit{{f.root.Get("subAssets").Span(), string(indented(entries, "  "))}}
	if f.newSource != "" {
		edits = append(edits, edit{f.root.Get("source").Span(), jsondoc.Quote(f.newSource)})
	}
	overrides := f.root.Get("sourceOverrides")
	for _, rename := range renamed {
		// An override that was typed for the new key stays; a second of that name would break the file.
		taken := overrides.Get(rename.To).Exists() && !slices.ContainsFunc(renamed, func(other Rename) bool { return other.From == rename.To })
		if override := overrides.Get(rename.From); override.Exists() && !taken {
			edits = append(edits, edit{override.NameSpan(), jsondoc.Quote(rename.To)})
		}
		for _, descriptor := range f.root.Get("sourceOverrideDescriptors").Items() {
			if key := descriptor.Get("sourceKey"); key.Text() == rename.From {
				edits = append(edits, edit{key.Span(), jsondoc.Quote(rename.To)})
			}
		}
	}
	return edits
}

const modeSetting = "compressionMode"

// compress returns no edit if the sidecar names a mode, even "none".
func (f *file) compress() []edit {
	member := jsondoc.Quote(modeSetting) + `: "auto"`
	settings := f.root.Get("importSettings")
	if !settings.Exists() {
		return []edit{f.insertBefore(f.root.Get("subAssets"), `"importSettings": { `+member+` }`)}
	}
	var edits []edit
	for name, v := range settings.Members() {
		switch isMode := strings.EqualFold(name, modeSetting); {
		case isMode && v.Type() != jsondoc.Null:
			return nil
		case isMode:
			edits = []edit{{v.Span(), `"auto"`}}
		case edits == nil:
			edits = []edit{f.insertBefore(v, member)}
		}
	}
	if span := settings.Span(); edits == nil && settings.Type() == jsondoc.Object {
		return []edit{{jsondoc.Span{Start: span.Start + 1, End: span.Start + 1}, " " + member + " "}}
	}
	return edits
}

// insertBefore adds a member, spaced as the next one is.
func (f *file) insertBefore(next jsondoc.Value, member string) edit {
	at := next.NameSpan().Start
	space := f.text[len(bytes.TrimRight(f.text[:at], " \t\n")):at]
	return edit{jsondoc.Span{Start: at, End: at}, member + "," + string(space)}
}

// rewrite changes only what it must, so every setting and comment elsewhere stays as it was typed.
func (f *file) rewrite(edits []edit) []byte {
	slices.SortFunc(edits, func(a, b edit) int { return b.Start - a.Start })
	text := slices.Clone(f.text)
	for _, e := range slices.Compact(edits) {
		text = slices.Replace(text, e.Start, e.End, []byte(e.text)...)
	}
	return text
}
