package pack

import (
	"regexp"
	"strconv"

	"github.com/packcook/packcook/pack/jsondoc"
)

var artifactKeyPattern = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._/-]*$`)

// parsePack reads a .pack.json of any schema.
func parsePack(c *Checker, root jsondoc.Value) Declaration {
	version := c.OneOf(root.Get("schemaVersion"), "1.0.0", "2.0.0", "3.0.0")
	if version == "3.0.0" {
		return parseAuthoring(c, root)
	}
	// The rest of the file follows some other schema, so its faults would only mislead.
	if version == "" {
		return Declaration{}
	}
	c.Closed(root, "schemaVersion", "kind", "assets", "packageId", "provenance", "revision", "diagnostics")
	c.OneOf(root.Get("kind"), "internal-text-package")
	d := Declaration{Producer: SuffixPack, Facts: parseFacts(c, root, "pack", version)}

	// For such a Pack, the engine's schema gives no field a default.
	isExplicit := version == "2.0.0" && d.Facts.PackageID != ""
	keys := map[string]bool{}
	assets := root.Get("assets")
	c.Array(assets)
	for position, v := range assets.Items() {
		if c.Closed(v, packAssetFields...) {
			d.Assets = append(d.Assets, parsePackAsset(c, v, position, keys, isExplicit))
		}
	}
	return d
}

var packAssetFields = []string{
	"guid", "kind", "payload", "refs", "name", "sourceKey", "sourceIndex", "execution", "artifacts",
}

func parsePackAsset(c *Checker, v jsondoc.Value, position int, keys map[string]bool, isExplicit bool) Declared {
	asset := parseDeclared(c, v, position, keys)
	asset.Name = c.OptionalText(v.Get("name"))
	if key := v.Get("sourceKey"); !key.Exists() && v.Get("sourceIndex").Exists() {
		c.Fail(key, "a source key beside sourceIndex", "add a sourceKey, or remove sourceIndex (missing-source-key)")
	}
	execution := v.Get("execution")
	if isExplicit || execution.Exists() {
		asset.Cooked = c.OneOf(execution, "direct", "cooked") == "cooked"
	}
	checkRefs(c, v.Get("refs"))
	checkContent(c, v, isExplicit)

	isDirectEffect := asset.Kind == "particle-effect" && execution.Text() == "direct"
	if isDirectEffect && v.Get("refs").Len()+v.Get("artifacts").Len() > 0 {
		c.Fail(execution, `"cooked" for a particle-effect with refs or artifacts`, "")
	}
	return asset
}

func checkRefs(c *Checker, refs jsondoc.Value) {
	c.Array(refs)
	for _, ref := range refs.Items() {
		c.GUID(ref)
	}
}

// checkContent tests an asset's payload and artifacts.
func checkContent(c *Checker, asset jsondoc.Value, needsArtifacts bool) {
	c.Object(asset.Get("payload"))
	artifacts := asset.Get("artifacts")
	if needsArtifacts || artifacts.Exists() {
		c.Object(artifacts)
	}
	for key, descriptor := range artifacts.Members() {
		if !artifactKeyPattern.MatchString(key) {
			c.Report(Blocking, c.Code, descriptor, "an artifact key of letters, digits and . _ / -", strconv.Quote(key), "")
		}
		checkDescriptor(c, descriptor)
	}
}

// checkDescriptor tests the record by which an asset names one of its artifacts.
func checkDescriptor(c *Checker, v jsondoc.Value) {
	if !c.Closed(v, "path", "mediaType", "assetCodec", "contentEncoding", "byteLength", "integrity", "delivery") {
		return
	}
	c.Text(v.Get("path"))
	c.Text(v.Get("mediaType"))
	if codec := v.Get("assetCodec"); codec.Exists() {
		checkRecord(c, codec, []string{"name"}, "profile", "version", "container")
	}
	if encoding := v.Get("contentEncoding"); encoding.Exists() {
		c.OneOf(encoding, "identity", "zstd")
	}
	if delivery := v.Get("delivery"); delivery.Exists() {
		c.OneOf(delivery, "stream")
	}
	if length := v.Get("byteLength"); length.Exists() {
		c.Integer(length, 0, Unbounded)
	}
	if integrity := v.Get("integrity"); integrity.Exists() && c.Closed(integrity, "algorithm", "digest") {
		c.OneOf(integrity.Get("algorithm"), "sha256")
		c.Text(integrity.Get("digest"))
	}
}
