package pack

import (
	"crypto/sha1"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/packcook/packcook/pack/jsondoc"
)

// SourceKeyForm describes the keys from which GUIDs are derived.
const SourceKeyForm = "a key of lowercase letters, digits and . _ -, in parts divided by /"

var sourceKeyPattern = regexp.MustCompile(`^[a-z0-9][a-z0-9._-]*(/[a-z0-9][a-z0-9._-]*)*$`)

// Derive returns the GUID of a package's output: the UUIDv5 of its source key. ok is false for a key of another form.
func Derive(packageID GUID, sourceKey string) (guid GUID, ok bool) {
	sum := sha1.Sum(append(packageID[:], sourceKey...))
	guid = GUID(sum[:16])
	guid[6], guid[8] = guid[6]&0x0f|0x50, guid[8]&0x3f|0x80
	return guid, sourceKeyPattern.MatchString(sourceKey)
}

// ScriptProvenance is that of the outputs of scripts and their instances.
var ScriptProvenance = DefaultProvenance("pack-ts", "2.0.0")

// collate orders source keys as JavaScript's localeCompare does, which differs from their bytes only in the underscore.
func collate(a, b string) int {
	return strings.Compare(strings.ReplaceAll(a, "_", " "), strings.ReplaceAll(b, "_", " "))
}

// parseAuthoring reads a .pack.json of schema 3.0.0: assets by source key, or an instance of a script.
func parseAuthoring(c *Checker, root jsondoc.Value) Declaration {
	id, _ := c.GUID(root.Get("packageId"))
	d := Declaration{Producer: SuffixPack, Facts: Facts{PackageID: id.String(), PackageIDAt: root.Get("packageId").Position(), Provenance: DefaultProvenance("pack", "3.0.0")}}
	if parent := root.Get("parent"); parent.Exists() {
		c.Closed(root, "schemaVersion", "packageId", "parent", "values")
		c.GUID(parent)
		c.Object(root.Get("values"))
		d.Producer, d.ProducerAt, d.Facts.Provenance = SuffixScript, parent.Position(), ScriptProvenance
		return d
	}
	c.Closed(root, "schemaVersion", "packageId", "assets")
	c.Object(root.Get("assets"))
	for key, v := range root.Get("assets").Members() {
		guid, valid := Derive(id, key)
		if !valid {
			c.Report(Blocking, CodeSourceKey, v, SourceKeyForm, strconv.Quote(key), "rename it")
		}
		if !c.Closed(v, "kind", "payload", "refs", "name", "artifacts") {
			continue
		}
		checkContent(c, v, false)
		d.Assets = append(d.Assets, Declared{GUID: guid, At: v.Position(), Kind: c.Text(v.Get("kind")), Name: c.OptionalText(v.Get("name")), SourceKey: strings.Clone(key), Cooked: true})
	}
	slices.SortFunc(d.Assets, func(a, b Declared) int { return collate(a.SourceKey, b.SourceKey) })
	for i := range d.Assets {
		d.Assets[i].SourceIndex = i
	}
	return d
}
