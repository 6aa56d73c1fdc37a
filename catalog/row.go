package catalog

import (
	"github.com/packcook/packcook/internal/format/jsonout"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// MarshalJSON returns the row as the index has it.
func (e *Entry) MarshalJSON() ([]byte, error) { return e.AppendJSON(nil), nil }

// AppendJSON appends the row as the index has it.
func (e *Entry) AppendJSON(dst []byte) []byte {
	w := jsonout.Writer{Bytes: dst}
	e.write(&w, nil)
	return w.Bytes
}

func (e *Entry) write(w *jsonout.Writer, shared *tables) {
	source := e.Source
	url := e.PackageURL()

	w.BeginObject()
	w.Member("guid").GUID(e.GUID)
	w.OptionalString("packageUrl", url)
	w.Member("kind").String(e.Kind)
	w.Member("sourcePath").String(source.SourcePath)
	w.Member("name").String(e.DisplayName())
	source.writeFacts(w)
	w.OptionalString("sourceKey", e.SourceKey)
	w.Member("sourceIndex").Int(int64(e.SourceIndex))
	e.writeState(w, shared)
	if source.Target == pack.Current {
		w.OptionalRaw("sourceOverrides", source.Facts.SourceOverrides)
		w.OptionalRaw("sourceOverrideDescriptors", source.Facts.SourceOverrideDescriptors)
	}
	if e.Lifecycle == Current {
		e.writeCooked(w, url, shared)
	}
	w.OptionalRaw("publication", e.LastPublication)
	w.EndObject()
}

// writeFacts writes the members that a declaration hands to each of its rows.
func (s *Source) writeFacts(w *jsonout.Writer) {
	w.OptionalString("packageId", s.Facts.PackageID)
	w.OptionalRaw("provenance", s.Facts.Provenance)
	if s.Revision == nil {
		w.OptionalRaw("revision", s.Facts.Revision)
		w.OptionalRaw("diagnostics", s.Facts.Diagnostics)
		return
	}

	w.Member("revision").BeginObject()
	w.Member("digest").String(s.Revision.Digest)
	w.Member("rootId").String(s.Revision.RootID)
	w.Member("observedAt").Int(s.Revision.ObservedAt)
	w.EndObject()

	if len(s.Revision.Failure) == 0 {
		w.OptionalRaw("diagnostics", s.Facts.Diagnostics)
		return
	}
	w.Member("diagnostics").BeginArray()
	w.DiagnosticItems(s.Revision.Failure, "producer")
	authored, _ := jsondoc.Parse([]byte(s.Facts.Diagnostics)) // It is valid JSON or empty, and then it has no items.
	for _, diagnostic := range authored.Items() {
		w.Item().Value(diagnostic)
	}
	w.EndArray()
}

// writeCooked writes the members that only a cooked asset has.
func (e *Entry) writeCooked(w *jsonout.Writer, url string, shared *tables) {
	source := e.Source
	w.Member("refs").Refs(e.Refs)
	switch {
	case source.Scripted() && source.Revision == nil:
		w.Member("revision").BeginObject()
		w.Member("observedAt").Int(0) // A build ships no time stamp.
		w.Member("digest").Digest(&source.Fingerprint)
		w.Member("rootId").String(source.SourcePath)
		w.EndObject()
	case !source.Scripted() && !source.Imported() && len(e.Refs) > 0:
		e.writeRelations(w.Member("relations"))
	}
	if e.Receipt != "" {
		w.Member("cookReceiptUrl").String(source.URL(e.Receipt))
	}
	if source.Imported() {
		w.OptionalString("profile", source.Profile)
	}
	w.Member("inputFingerprint").Digest(&source.Fingerprint)
	source.writeInputDigests(w.Member("inputDigests"))
	if source.Target == pack.Current {
		shared.writePublication(w, e, url)
	}
}

func (e *Entry) writeRelations(w *jsonout.Writer) {
	w.BeginArray()
	for _, ref := range e.Refs {
		w.Item().BeginObject()
		writeAssetSubject(w.Member("from"), e.GUID)
		writeAssetSubject(w.Member("to"), ref.GUID)
		w.Member("type").Word("references")
		w.Member("policy").Raw(`{"strength":"required"}`)
		w.Member("provenance").Raw(e.Source.Facts.Provenance)
		w.EndObject()
	}
	w.EndArray()
}

func writeAssetSubject(w *jsonout.Writer, guid pack.GUID) {
	w.BeginObject()
	w.Member("type").Word("asset")
	w.Member("id").GUID(guid)
	w.EndObject()
}

// inputDigestBytes is how much of each input's digest a row shows. It need only tell that the input has changed.
const inputDigestBytes = 6

// InputDigests returns the row's member of that name, as JSON.
func (s *Source) InputDigests() []byte {
	var w jsonout.Writer
	s.writeInputDigests(&w)
	return w.Bytes
}

func (s *Source) writeInputDigests(w *jsonout.Writer) {
	member := func(name string, digest *pack.Digest) {
		if digest != nil {
			w.Member(name).Hex("", digest[:inputDigestBytes])
		}
	}
	w.BeginObject()
	w.Member("producer").String(s.Inputs.ProducerVersion + " " + s.Inputs.Loader)
	member("source", s.Inputs.Source)
	member("settings", s.Inputs.Settings)
	member("rules", s.Inputs.Rules)
	member("dependency", s.Inputs.Dependency)
	w.EndObject()
}
