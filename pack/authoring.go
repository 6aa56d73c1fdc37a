package pack

import (
	"crypto/sha1"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/packcook/packcook/internal/format/wording"
	"github.com/packcook/packcook/pack/jsondoc"
)

var sourceKeyPattern = regexp.MustCompile(`^[a-z0-9][a-z0-9._-]*(/[a-z0-9][a-z0-9._-]*)*$`)

// Derive returns the GUID of a package's output, which is the version 5 UUID of its source key.
// ok is false for a key that the engine would refuse.
func Derive(packageID GUID, sourceKey string) (guid GUID, ok bool) {
	sum := sha1.Sum(append(packageID[:], sourceKey...))
	guid = GUID(sum[:len(guid)])
	guid[6] = guid[6]&0x0f | 0x50 // the version
	guid[8] = guid[8]&0x3f | 0x80 // the variant
	return guid, sourceKeyPattern.MatchString(sourceKey)
}

// These are the provenances of declarations that cannot state their own.
var (
	scriptProvenance    = defaultProvenance("pack-ts", "2.0.0")
	authoringProvenance = defaultProvenance("pack", "3.0.0")
)

// parseAuthoring reads a .pack.json of schema 3.0.0, which has either assets by source key or a parent.
func parseAuthoring(c *Checker, root jsondoc.Value) Declaration {
	packageID, _ := c.GUID(root.Get("packageId"))
	facts := Facts{PackageID: packageID.String(), PackageIDAt: root.Get("packageId").Position()}

	// With a parent it is an instance, which runs that parent's script with other values.
	if parent := root.Get("parent"); parent.Exists() {
		c.Closed(root, "schemaVersion", "packageId", "parent", "values")
		c.GUID(parent)
		c.Object(root.Get("values"))
		facts.Provenance = scriptProvenance
		return Declaration{Producer: SuffixScript, ProducerAt: parent.Position(), Facts: facts}
	}

	c.Closed(root, "schemaVersion", "packageId", "assets")
	facts.Provenance = authoringProvenance
	return Declaration{Producer: SuffixPack, Facts: facts, Assets: parseKeyedAssets(c, packageID, root.Get("assets"))}
}

// parseKeyedAssets returns the assets in the order of their keys.
func parseKeyedAssets(c *Checker, packageID GUID, byKey jsondoc.Value) []Declared {
	c.Object(byKey)
	var assets []Declared
	for key, v := range byKey.Members() {
		guid, valid := Derive(packageID, key)
		if !valid {
			c.Report(Blocking, CodeSourceKey, v, wording.SourceKeyForm, strconv.Quote(key), "rename it")
		}
		if !c.Closed(v, "kind", "payload", "refs", "name", "artifacts") {
			continue
		}
		// A plugin's refs follow from its config.
		if refs := v.Get("refs"); refs.Exists() || v.Get("kind").Text() != "plugin" {
			checkRefs(c, refs)
		}
		checkContent(c, v, false)
		assets = append(assets, Declared{
			GUID:      guid,
			At:        v.Position(),
			Kind:      c.Text(v.Get("kind")),
			Name:      c.OptionalText(v.Get("name")),
			SourceKey: strings.Clone(key),
			Cooked:    true,
		})
	}
	slices.SortFunc(assets, func(a, b Declared) int { return collate(a.SourceKey, b.SourceKey) })
	for i := range assets {
		assets[i].SourceIndex = i
	}
	return assets
}

// collate orders source keys as JavaScript's localeCompare does. That differs from the order of their bytes only in
// the underscore, which comes first.
func collate(a, b string) int {
	return strings.Compare(strings.ReplaceAll(a, "_", " "), strings.ReplaceAll(b, "_", " "))
}
