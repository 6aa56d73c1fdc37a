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
	if version == "" {
		return Declaration{} // the rest follows some other schema
	}
	c.Closed(root, "schemaVersion", "kind", "assets", "packageId", "provenance", "revision", "diagnostics")
	c.OneOf(root.Get("kind"), "internal-text-package")
	d := Declaration{Producer: SuffixPack, Facts: parseFacts(c, root, "pack", version)}
	assets, keys := root.Get("assets"), map[string]bool{}
	c.Array(assets)
	for position, v := range assets.Items() {
		if !c.Closed(v, "guid", "kind", "payload", "refs", "name", "sourceKey", "sourceIndex", "execution", "artifacts") {
			continue
		}
		asset := parseDeclared(c, v, position, keys)
		asset.Name = c.OptionalText(v.Get("name"))
		if key := v.Get("sourceKey"); v.Get("sourceIndex").Exists() && !key.Exists() {
			c.Fail(key, "a source key beside sourceIndex", "add a sourceKey, or remove sourceIndex (missing-source-key)")
		}
		explicit := version == "2.0.0" && d.Facts.PackageID != "" // the engine's schema then allows no defaults
		if execution := v.Get("execution"); explicit || execution.Exists() {
			asset.Cooked = c.OneOf(execution, "direct", "cooked") == "cooked"
		}
		checkContent(c, v, explicit)
		if asset.Kind == "particle-effect" && v.Get("execution").Text() == "direct" && v.Get("refs").Len()+v.Get("artifacts").Len() > 0 {
			c.Fail(v.Get("execution"), `"cooked" for a particle-effect with refs or artifacts`, "")
		}
		d.Assets = append(d.Assets, asset)
	}
	return d
}

// checkContent tests an asset's payload, refs and artifacts.
func checkContent(c *Checker, asset jsondoc.Value, needsArtifacts bool) {
	c.Object(asset.Get("payload"))
	c.Array(asset.Get("refs"))
	for _, ref := range asset.Get("refs").Items() {
		c.GUID(ref)
	}
	if artifacts := asset.Get("artifacts"); needsArtifacts || artifacts.Exists() {
		checkDescriptors(c, artifacts)
	}
}

func checkDescriptors(c *Checker, artifacts jsondoc.Value) {
	c.Object(artifacts)
	for key, v := range artifacts.Members() {
		if !artifactKeyPattern.MatchString(key) {
			c.Report(Blocking, c.Code, v, "an artifact key of letters, digits and . _ / -", strconv.Quote(key), "")
		}
		if !c.Closed(v, "path", "mediaType", "assetCodec", "contentEncoding", "byteLength", "integrity") {
			continue
		}
		c.Text(v.Get("path"))
		c.Text(v.Get("mediaType"))
		if codec := v.Get("assetCodec"); codec.Exists() {
			checkRecord(c, codec, []string{"name"}, "profile", "version", "container")
		}
		if encoding := v.Get("contentEncoding"); encoding.Exists() {
			c.OneOf(encoding, "identity", "zstd")
		}
		if length := v.Get("byteLength"); length.Exists() {
			c.Integer(length, 0, Unbounded)
		}
		if integrity := v.Get("integrity"); integrity.Exists() && c.Closed(integrity, "algorithm", "digest") {
			c.OneOf(integrity.Get("algorithm"), "sha256")
			c.Text(integrity.Get("digest"))
		}
	}
}
