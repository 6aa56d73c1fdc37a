package pack

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/packcook/packcook/pack/jsondoc"
)

// LeftOut reports whether a sidecar is not for a build. It then belongs to the engine's separate shader plugin,
// or describes geometry that the game makes.
func LeftOut(sidecar jsondoc.Value) bool {
	switch sidecar.Get("importer").Text() {
	case "shader":
		return true
	case "gltf":
		return sidecar.Get("importSettings").Get("geometry").Text() == "procedural"
	}
	return false
}

// parseSidecar reads a .meta.json. stem is its name without the suffix, which is the default name of its source.
func parseSidecar(c *Checker, root jsondoc.Value, stem string) Declaration {
	if LeftOut(root) {
		return Declaration{}
	}
	c.Closed(root, "schemaVersion", "kind", "importer", "importSettings", "subAssets", "source", "sourceOverrides",
		"sourceOverrideDescriptors", "paramSchema", "packageId", "provenance", "revision", "diagnostics")
	c.OneOf(root.Get("kind"), "external-asset-package")
	c.Object(root.Get("importSettings"))

	importer := root.Get("importer")
	source := root.Get("source")
	d := Declaration{
		Producer:   c.Text(importer),
		ProducerAt: importer.Position(),
		Source:     cmp.Or(c.OptionalText(source), stem),
		SourceAt:   source.Position(),
	}
	c.Need(d.Source != "" || source.Exists(), source, "the name of the source file")
	d.Facts = parseFacts(c, root, d.Producer, sidecarVersion(c, root.Get("schemaVersion")))

	keys := map[string]bool{}
	d.Assets = parseSubAssets(c, root.Get("subAssets"), keys)
	d.Facts.SourceOverrides = parseOverrides(c, root.Get("sourceOverrides"), keys)
	d.Facts.SourceOverrideDescriptors = parseOverrideDescriptors(c, root.Get("sourceOverrideDescriptors"))
	return d
}

// parseSubAssets adds the source key of each to keys.
func parseSubAssets(c *Checker, subAssets jsondoc.Value, keys map[string]bool) []Declared {
	c.Array(subAssets)
	needsKeys := subAssets.Len() > 1
	var assets []Declared
	for position, v := range subAssets.Items() {
		if !c.Closed(v, "guid", "kind", "sourceIndex", "sourceKey", "name") {
			continue
		}
		asset := parseDeclared(c, v, position, keys)
		asset.Cooked = true
		c.Need(v.Get("sourceIndex").Exists(), v.Get("sourceIndex"), "the object's position in the source")
		// Unlike a Pack's, this name may be empty, as that of the object in the source may be.
		if name := v.Get("name"); name.Exists() && c.Need(name.Type() == jsondoc.String, name, "a string") {
			asset.Name = strings.Clone(name.Text())
		}
		if key := v.Get("sourceKey"); needsKeys && !key.Exists() {
			const hint = "run packcook migrate, which gives each a key (source-index-ambiguous)"
			c.Fail(key, "a source key, since there are several sub-assets", hint)
		}
		assets = append(assets, asset)
	}
	return assets
}

func sidecarVersion(c *Checker, v jsondoc.Value) string {
	if number, ok := v.Int(); ok {
		return strconv.Itoa(number)
	}
	c.Need(v.Type() == jsondoc.String, v, "a string or an integer")
	return v.Text()
}

// parseOverrides returns the overrides as JSON, or "" if there are none. Each must be under one of keys.
func parseOverrides(c *Checker, overrides jsondoc.Value, keys map[string]bool) string {
	if !overrides.Exists() || !c.Object(overrides) || overrides.Len() == 0 {
		return ""
	}
	for key, override := range overrides.Members() {
		if !keys[key] {
			const hint = "correct the key, or remove the override (unknown-source-key)"
			c.Report(Blocking, c.Code, override, "the source key of a sub-asset", strconv.Quote(key), hint)
		}
		c.Object(override)
	}
	return overrides.JSON()
}

func parseOverrideDescriptors(c *Checker, descriptors jsondoc.Value) string {
	if !descriptors.Exists() || !c.Array(descriptors) {
		return ""
	}
	for _, descriptor := range descriptors.Items() {
		if c.Closed(descriptor, "sourceKey", "payloadSchema", "semantic") {
			c.Text(descriptor.Get("sourceKey"))
		}
	}
	return descriptors.JSON()
}
