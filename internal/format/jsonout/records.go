package jsonout

import (
	"cmp"
	"slices"
	"strings"

	"github.com/packcook/packcook/pack"
)

// Refs writes the GUIDs of refs as an array.
func (w *Writer) Refs(refs []pack.Ref) {
	w.BeginArray()
	for i := range refs {
		w.Item().GUID(refs[i].GUID)
	}
	w.EndArray()
}

// Output writes one item of a publication's outputs. Its members are sorted by name, because the engine hashes the
// array in that form for outputSetDigest.
func (w *Writer) Output(asset *pack.Declared, digest *pack.SHA256, refs []pack.Ref) {
	w.BeginObject()
	w.Member("digest").SHA256(digest)
	w.Member("guid").GUID(asset.GUID)
	w.Member("kind").String(asset.Kind)
	w.Member("refs").Refs(refs)
	if asset.SourceKey == "" {
		w.Member("sourceKey").GUID(asset.GUID)
	} else {
		w.Member("sourceKey").String(asset.SourceKey)
	}
	w.EndObject()
}

// A browser is sent no more diagnostics than this, and no longer text in any of their members.
const (
	maxDiagnostics     = 200
	maxDiagnosticBytes = 2000
)

// DiagnosticItems writes diagnostics into an open array as the engine's CatalogDiagnostic, the blocking ones first.
// authority is the engine's word for who found them, and is left out if it is empty.
func (w *Writer) DiagnosticItems(diagnostics pack.Diagnostics, authority string) {
	bySeverity := func(a, b *pack.Diagnostic) int { return cmp.Compare(a.Severity, b.Severity) }
	sorted := slices.SortedStableFunc(slices.Values(diagnostics), bySeverity)
	for _, d := range sorted[:min(len(sorted), maxDiagnostics)] {
		w.Item().BeginObject()
		w.OptionalString("code", string(d.Code))
		w.OptionalString("severity", string(d.Severity))
		w.OptionalString("authority", authority)
		w.OptionalString("message", shorten(d.Place()+d.Message))
		w.OptionalString("expected", shorten(d.Expected))
		w.OptionalString("actual", shorten(d.Actual))
		w.OptionalString("hint", shorten(d.Hint))
		if d.File != "" {
			w.Member("subject").BeginObject()
			w.Member("type").Word("resource")
			w.Member("id").String(d.File)
			w.EndObject()
		}
		w.EndObject()
	}
}

func shorten(text string) string {
	return strings.ToValidUTF8(text[:min(len(text), maxDiagnosticBytes)], "")
}

// Diagnostics returns an array of the engine's CatalogDiagnostic. See DiagnosticItems.
func Diagnostics(diagnostics pack.Diagnostics, authority string) []byte {
	var w Writer
	w.BeginArray()
	w.DiagnosticItems(diagnostics, authority)
	w.EndArray()
	return w.Bytes
}
