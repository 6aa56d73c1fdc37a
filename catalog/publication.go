package catalog

import (
	"github.com/packcook/packcook/internal/format/jsonout"
	"github.com/packcook/packcook/internal/format/packfile"
)

// writePublication writes the record that the loader of the current target checks a body against.
// All the rows of one body have the same record.
func (e *Entry) writePublication(w *jsonout.Writer, url string) {
	source := e.Source
	body := e.Body
	generation := int64(packfile.Generation)
	if source.Revision != nil {
		generation = int64(source.Revision.Generation)
	}

	w.BeginObject()
	w.Member("schemaVersion").Word("asset-publication/1")
	e.writeProvenance(w)
	w.Member("generation").Int(generation)
	w.Member("digest").SHA256(body.Digest)

	w.Member("outputs").BeginArray()
	for _, output := range body.Entries {
		w.Item().Output(output.Declared, output.Digest, output.Refs)
	}
	w.EndArray()

	w.Member("receipt").BeginObject()
	w.Member("schemaVersion").Word("asset-publication-receipt/1")
	e.writeProvenance(w)
	w.Member("inputFingerprint").Digest(&source.Fingerprint)
	w.Member("outputDigest").SHA256(body.Digest)
	w.EndObject()

	w.Member("current").BeginObject()
	w.Member("packageUrl").String(url)
	w.Member("generation").Int(generation)
	w.Member("digest").SHA256(body.Digest)
	w.Member("outputSetDigest").SHA256(body.OutputSetDigest)
	w.Member("receiptKey").Digest(&source.Fingerprint)
	w.EndObject()

	w.EndObject()
}

// writeProvenance writes the members that a publication and its receipt must agree on.
func (e *Entry) writeProvenance(w *jsonout.Writer) {
	source := e.Source
	w.Member("sourcePath").String(source.SourcePath)
	w.Member("sourceRevision").Digest(&source.Fingerprint)
	w.Member("externalEvidence").BeginArray()
	for i := range source.Inputs.Assets {
		read := &source.Inputs.Assets[i]
		w.Item().BeginObject()
		w.Member("guid").GUID(read.GUID)
		w.Member("usage").Word("content")
		w.Member("digest").SHA256(&read.Digest)
		w.EndObject()
	}
	w.EndArray()
	w.Member("outputSetDigest").SHA256(e.Body.OutputSetDigest)
}
