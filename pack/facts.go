package pack

import (
	"slices"

	"github.com/packcook/packcook/pack/jsondoc"
)

// Facts are the records that a declaration hands to each of its rows.
type Facts struct {
	PackageID   string
	PackageIDAt Position

	// The rest are JSON as authored, or "" where absent. Provenance is never absent, because it defaults to the
	// producer and the schema version.

	Provenance                string
	Revision                  string
	Diagnostics               string
	SourceOverrides           string
	SourceOverrideDescriptors string
}

// defaultProvenance returns the record of a declaration that gives none.
func defaultProvenance(provider, version string) string {
	return `{"provider":` + jsondoc.Quote(provider) + `,"version":` + jsondoc.Quote(version) + `}`
}

// parseFacts reads the facts that Packs and sidecars share. provider and version make the default provenance.
func parseFacts(c *Checker, root jsondoc.Value, provider, version string) Facts {
	facts := Facts{Provenance: defaultProvenance(provider, version)}
	if id := root.Get("packageId"); id.Exists() {
		facts.PackageID = c.Text(id)
		facts.PackageIDAt = id.Position()
	}
	if provenance := root.Get("provenance"); provenance.Exists() {
		checkRecord(c, provenance, []string{"provider", "version"}, "source")
		facts.Provenance = provenance.JSON()
	}
	if revision := root.Get("revision"); revision.Exists() && c.Closed(revision, "digest", "rootId", "observedAt") {
		c.Text(revision.Get("digest"))
		c.Text(revision.Get("rootId"))
		c.Number(revision.Get("observedAt"))
		facts.Revision = revision.JSON()
	}
	if diagnostics := root.Get("diagnostics"); diagnostics.Exists() && c.Array(diagnostics) {
		for _, diagnostic := range diagnostics.Items() {
			checkAuthoredDiagnostic(c, diagnostic)
		}
		facts.Diagnostics = diagnostics.JSON()
	}
	return facts
}

// checkRecord tests for an object whose members are all non-empty strings.
func checkRecord(c *Checker, v jsondoc.Value, required []string, optional ...string) {
	if !c.Closed(v, slices.Concat(required, optional)...) {
		return
	}
	for _, name := range required {
		c.Text(v.Get(name))
	}
	for _, name := range optional {
		c.OptionalText(v.Get(name))
	}
}

// checkAuthoredDiagnostic tests a diagnostic that another tool has left in a declaration, for the engine to show.
func checkAuthoredDiagnostic(c *Checker, v jsondoc.Value) {
	isObject := c.Closed(v, "code", "severity", "message", "subject", "expected", "actual", "hint",
		"authority", "evidence", "recoveryIntents")
	if !isObject {
		return
	}
	c.Text(v.Get("code"))
	if c.OneOf(v.Get("severity"), "info", "warning", "blocking") == "blocking" {
		for _, name := range []string{"subject", "expected", "hint"} {
			c.Need(v.Get(name).Exists(), v.Get(name), "a value, since the diagnostic is blocking")
		}
	}
	for name, member := range v.Members() {
		checkDiagnosticMember(c, name, member)
	}
}

func checkDiagnosticMember(c *Checker, name string, member jsondoc.Value) {
	switch name {
	case "message", "actual":
		c.Need(member.Type() == jsondoc.String, member, "a string")
	case "expected", "hint":
		c.Text(member)
	case "authority":
		c.OneOf(member, "producer", "pack", "catalog")
	case "subject":
		if c.Closed(member, "type", "id") {
			c.OneOf(member.Get("type"), "asset", "package", "resource")
			c.Text(member.Get("id"))
		}
	case "evidence":
		c.Array(member)
		for _, item := range member.Items() {
			c.Object(item)
		}
	case "recoveryIntents":
		c.Array(member)
		for _, item := range member.Items() {
			c.Text(item)
		}
	}
}
