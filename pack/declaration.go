package pack

import (
	"regexp"
	"strings"

	"github.com/packcook/packcook/pack/jsondoc"
)

// The suffixes of declaration files. They match in any letter case.
const (
	SuffixPack    = ".pack.json"
	SuffixSidecar = ".meta.json"
	SuffixScript  = ".pack.ts"
)

// SuffixOf returns the declaration suffix that a file name ends in, or "".
func SuffixOf(name string) string {
	for _, suffix := range [...]string{SuffixPack, SuffixSidecar, SuffixScript} {
		if len(name) >= len(suffix) && strings.EqualFold(name[len(name)-len(suffix):], suffix) {
			return suffix
		}
	}
	return ""
}

// A Declaration is what a declaration file says about its assets, less their content.
// Nothing in it depends on the folder that the file lies in.
type Declaration struct {
	// Producer is a sidecar's importer, or SuffixPack, or SuffixScript for a script and its instances.
	// It is "" where there is nothing to cook: in a broken file, and in a sidecar that is LeftOut.
	Producer   string
	ProducerAt Position
	// Source is the file that a sidecar describes, as the sidecar names it.
	Source   string
	SourceAt Position
	Facts    Facts
	Assets   []Declared
	// Mentioned lists every GUID in the text of a broken file. Refs to them are not called dangling, since the file
	// may well declare them.
	Mentioned []GUID
}

// Declared is one asset of a Declaration.
type Declared struct {
	GUID GUID
	At   Position
	Kind string
	Name string
	// SourceKey identifies the asset within its declaration, from one export of the source to the next.
	SourceKey string
	// SourceIndex is the object's position in the source.
	SourceIndex int
	// Cooked is false if the payload ships as authored.
	Cooked bool
}

// Imported reports whether the declaration is a sidecar.
func (d *Declaration) Imported() bool { return d.Source != "" }

// Scripted reports whether a script decides what the assets are.
func (d *Declaration) Scripted() bool { return d.Producer == SuffixScript }

// Origin is the engine's word for where a declaration's assets come from.
func (d *Declaration) Origin() string {
	if d.Imported() || d.Scripted() {
		return "sourceMeta"
	}
	return "authoredPack"
}

// A Document is a parsed declaration file.
type Document struct {
	Declaration
	// Root is the whole file, already checked against its schema. A script or a broken file has none.
	Root        jsondoc.Value
	Text        []byte
	Diagnostics Diagnostics
}

// ParseDeclaration reads a declaration file, given its base name and its text in UTF-8.
// A file with a blocking fault declares nothing, and only mentions GUIDs.
func ParseDeclaration(name string, text []byte) *Document {
	doc := &Document{Text: text}
	var c Checker
	switch suffix := SuffixOf(name); suffix {
	case SuffixPack:
		c = Checker{Code: CodeMalformedPack, Hint: "correct the field; docs/declarations.md describes a Pack"}
		if root, ok := c.Parse(text); ok {
			doc.Root = root
			doc.Declaration = parsePack(&c, root)
		}
	case SuffixSidecar:
		c = Checker{Code: CodeMalformedMeta, Hint: "correct the field; docs/declarations.md describes a sidecar"}
		if root, ok := c.Parse(text); ok {
			doc.Root = root
			doc.Declaration = parseSidecar(&c, root, name[:len(name)-len(suffix)])
		}
	default:
		// A script declares its assets only by running.
		doc.Producer = SuffixScript
		doc.ProducerAt = Position{Line: 1, Column: 1}
		doc.Facts.Provenance = scriptProvenance
	}
	doc.Diagnostics = c.Diagnostics
	if doc.Diagnostics.Blocked() {
		doc.Root = jsondoc.Value{}
		doc.Declaration = Declaration{Mentioned: guidsIn(text)}
	}
	return doc
}

var guidPattern = regexp.MustCompile(`(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)

func guidsIn(text []byte) []GUID {
	var guids []GUID
	for _, match := range guidPattern.FindAll(text, -1) {
		guids = append(guids, MustGUID(string(match)))
	}
	return guids
}

// parseDeclared reads the fields that a Pack's assets and a sidecar's sub-assets share.
// keys holds the source keys of the assets before this one, and gains its own.
func parseDeclared(c *Checker, v jsondoc.Value, position int, keys map[string]bool) Declared {
	guid := v.Get("guid")
	key := v.Get("sourceKey")
	asset := Declared{
		At:          guid.Position(),
		Kind:        c.Text(v.Get("kind")),
		SourceKey:   c.OptionalText(key),
		SourceIndex: position,
	}
	asset.GUID, _ = c.GUID(guid)
	if index := v.Get("sourceIndex"); index.Exists() {
		asset.SourceIndex, _ = c.Integer(index, 0, Unbounded)
	}
	if keys[asset.SourceKey] {
		const hint = "give each asset its own key (duplicate-source-key)"
		c.Fail(key, "a source key that no other asset of this file has", hint)
	}
	if asset.SourceKey != "" {
		keys[asset.SourceKey] = true
	}
	return asset
}
