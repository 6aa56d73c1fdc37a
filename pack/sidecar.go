package pack

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/packcook/packcook/pack/jsondoc"
)

// LeftOut reports whether a sidecar is not for a build: it belongs to the
// engine's separate shader plugin, or describes geometry that the game makes.
func LeftOut(sidecar jsondoc.Value) bool {
	importer := sidecar.Get("importer").Text()
	return importer == "shader" || importer == "gltf" && sidecar.Get("importSettings").Get("geometry").Text() == "procedural"
}

// parseSidecar reads a .meta.json. stem is its name without the suffix.
func parseSidecar(c *Checker, root jsondoc.Value, stem string) Declaration {
	importer, source := root.Get("importer"), root.Get("source")
	if LeftOut(root) {
		return Declaration{}
	}
	c.Closed(root, "schemaVersion", "kind", "importer", "importSettings", "subAssets", "source", "sourceOverrides",
		"sourceOverrideDescriptors", "paramSchema", "packageId", "provenance", "revision", "diagnostics")
	c.OneOf(root.Get("kind"), "external-asset-package")
	c.Object(root.Get("importSettings"))
	d := Declaration{
		Producer: c.Text(importer), ProducerAt: importer.Position(),
		Source: cmp.Or(c.OptionalText(source), stem), SourceAt: source.Position(),
	}
	c.Need(d.Source != "" || source.Exists(), source, "the name of the source file")
	d.Facts = parseFacts(c, root, d.Producer, sidecarVersion(c, root.Get("schemaVersion")))

	subAssets, keys := root.Get("subAssets"), map[string]bool{}
	c.Array(subAssets)
	several := subAssets.Len() > 1
	for position, v := range subAssets.Items() {
		if !c.Closed(v, "guid", "kind", "sourceIndex", "sourceKey", "name") {
			continue
		}
		asset := parseDeclared(c, v, position, keys)
		asset.Cooked = true
		c.Need(v.Get("sourceIndex").Exists(), v.Get("sourceIndex"), "the object's position in the source")
		if name := v.Get("name"); name.Exists() && c.Need(name.Type() == jsondoc.String, name, "a string") {
			asset.Name = strings.Clone(name.Text())
		}
		if key := v.Get("sourceKey"); several && !key.Exists() {
			c.Fail(key, "a source key, since there are several sub-assets", "run packcook import, which gives each a key (source-index-ambiguous)")
		}
		d.Assets = append(d.Assets, asset)
	}
	parseOverrides(c, root, keys, &d.Facts)
	return d
}

func sidecarVersion(c *Checker, v jsondoc.Value) string {
	if number, ok := v.Int(); ok {
		return strconv.Itoa(number)
	}
	c.Need(v.Type() == jsondoc.String, v, "a string or an integer")
	return v.Text()
}

func parseOverrides(c *Checker, root jsondoc.Value, keys map[string]bool, facts *Facts) {
	if overrides := root.Get("sourceOverrides"); overrides.Exists() && c.Object(overrides) && overrides.Len() > 0 {
		for key, override := range overrides.Members() {
			if !keys[key] {
				c.Report(Blocking, c.Code, override, "the source key of a sub-asset", strconv.Quote(key),
					"correct the key, or remove the override (unknown-source-key)")
			}
			c.Object(override)
		}
		facts.SourceOverrides = overrides.JSON()
	}
	if descriptors := root.Get("sourceOverrideDescriptors"); descriptors.Exists() && c.Array(descriptors) {
		for _, descriptor := range descriptors.Items() {
			if c.Closed(descriptor, "sourceKey", "payloadSchema", "semantic") {
				c.Text(descriptor.Get("sourceKey"))
			}
		}
		facts.SourceOverrideDescriptors = descriptors.JSON()
	}
}
