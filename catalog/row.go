package catalog

import (
	"fmt"
	"strconv"

	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// MarshalJSON writes the row as the index has it.
func (e *Entry) MarshalJSON() ([]byte, error) { return e.AppendJSON(nil), nil }

// AppendJSON appends the row. It is written by hand because the index is the
// one output that every edit rewrites whole.
func (e *Entry) AppendJSON(row []byte) []byte {
	p, facts, url := e.Package, &e.Package.Facts, e.PackageURL()
	row = e.GUID.AppendJSON(append(row, `{"guid":`...))
	row = appendText(row, `,"packageUrl":`, url)
	row = jsondoc.AppendMember(row, `,"kind":`, e.Kind)
	row = jsondoc.AppendMember(row, `,"sourcePath":`, p.SourcePath)
	row = jsondoc.AppendMember(row, `,"name":`, e.DisplayName())
	row = appendText(row, `,"packageId":`, facts.PackageID)
	row = appendRecord(row, `,"provenance":`, facts.Provenance)
	if p.Live != nil {
		row = p.appendLiveFacts(row)
	} else {
		row = appendRecord(appendRecord(row, `,"revision":`, facts.Revision), `,"diagnostics":`, facts.Diagnostics)
	}
	row = appendText(row, `,"sourceKey":`, e.SourceKey)
	row = strconv.AppendInt(append(row, `,"sourceIndex":`...), int64(e.SourceIndex), 10)
	row = append(row, projections[projectionKey{p.Imported(), e.Cooked, e.Lifecycle}]...)
	if e.Lifecycle == Failed && p.Live != nil {
		row = e.appendLastKnownGood(row)
	}
	if row = append(row, '}'); e.target == pack.Current {
		row = appendRecord(row, `,"sourceOverrides":`, facts.SourceOverrides)
		row = appendRecord(row, `,"sourceOverrideDescriptors":`, facts.SourceOverrideDescriptors)
	}
	if e.Output == nil {
		return append(row, '}')
	}
	row = cooked.AppendRefs(append(row, `,"refs":`...), e.Output.Refs)
	if p.Scripted() && p.Live == nil { // a build ships no time stamp
		row = p.Fingerprint.AppendJSON(append(row, `,"revision":{"observedAt":0,"digest":`...))
		row = append(jsondoc.AppendMember(row, `,"rootId":`, p.SourcePath), '}')
	} else if !p.Scripted() && !p.Imported() && len(e.Output.Refs) > 0 {
		row = jsondoc.AppendList(append(row, `,"relations":`...), e.Output.Refs, e.appendRelation)
	}
	if e.Output.Receipt != "" {
		row = jsondoc.AppendMember(row, `,"cookReceiptUrl":`, e.url(e.Output.Receipt))
	}
	row = p.Fingerprint.AppendJSON(append(row, `,"inputFingerprint":`...))
	row = p.AppendInputDigests(append(row, `,"inputDigests":`...))
	if e.target == pack.Current {
		row = e.appendPublication(append(row, `,"publication":`...), url)
	}
	return append(row, '}')
}

func appendText(row []byte, prefix, text string) []byte {
	if text == "" {
		return row
	}
	return jsondoc.AppendMember(row, prefix, text)
}

func appendRecord(row []byte, prefix, record string) []byte {
	if record == "" {
		return row
	}
	return append(append(row, prefix...), record...)
}

func (e *Entry) appendRelation(row []byte, ref *pack.Ref) []byte {
	row = e.GUID.AppendJSON(append(row, `{"from":{"type":"asset","id":`...))
	row = ref.GUID.AppendJSON(append(row, `},"to":{"type":"asset","id":`...))
	row = append(row, `},"type":"references","policy":{"strength":"required"},"provenance":`...)
	return append(append(row, e.Package.Facts.Provenance...), '}')
}

// appendPublication writes the record that all the rows of one body share.
func (e *Entry) appendPublication(row []byte, url string) []byte {
	p, body := e.Package, e.body
	// The record repeats a few runs of members; each is encoded once and then copied.
	row = append(row, `{"schemaVersion":"asset-publication/1"`...)
	start := len(row)
	row = jsondoc.AppendMember(row, `,"sourcePath":`, p.SourcePath)
	row = append(row, `,"sourceRevision":`...)
	fingerprint := extend(&row, p.Fingerprint.AppendJSON)
	row = e.appendEvidence(append(row, `,"externalEvidence":`...))
	sharedWithReceipt := len(row)
	row = body.OutputSetDigest.AppendJSON(append(row, `,"outputSetDigest":`...))
	source, outputSet := row[start:], row[sharedWithReceipt:]
	start = len(row)
	row = strconv.AppendInt(append(row, `,"generation":`...), int64(p.Generation()), 10)
	row = append(row, `,"digest":`...)
	digest := extend(&row, body.Digest.AppendJSON)
	identity := row[start:]

	end := e.first + body.Count
	row = cooked.AppendOutputs(append(row, `,"outputs":`...), p.Assets[e.first:end], p.Outputs[e.first:end])
	row = append(append(row, `,"receipt":{"schemaVersion":"asset-publication-receipt/1"`...), source...)
	row = append(append(row, `,"inputFingerprint":`...), fingerprint...)
	row = append(append(row, `,"outputDigest":`...), digest...)
	row = jsondoc.AppendMember(row, `},"current":{"packageUrl":`, url)
	row = append(append(row, identity...), outputSet...)
	return append(append(append(row, `,"receiptKey":`...), fingerprint...), "}}"...)
}

// appendEvidence lists the assets whose content the cook read.
func (e *Entry) appendEvidence(row []byte) []byte {
	var assets []cooked.Read
	for _, read := range e.Package.Inputs.Reads {
		if read.Kind == cooked.ReadAsset && !read.Absent() {
			assets = append(assets, read)
		}
	}
	return jsondoc.AppendList(row, assets, func(row []byte, read *cooked.Read) []byte {
		row = jsondoc.AppendMember(row, `{"guid":`, read.Ref)
		return append(pack.SHA256(read.Digest).AppendJSON(append(row, `,"usage":"content","digest":`...)), '}')
	})
}

// extend appends to row and returns what was appended.
func extend(row *[]byte, appendTo func([]byte) []byte) []byte {
	start := len(*row)
	*row = appendTo(*row)
	return (*row)[start:]
}

type projectionKey struct {
	imported, cooked bool
	lifecycle        Lifecycle
}

// projections holds the members that say what an editor may do with a row. The last is left open.
var projections = func() map[projectionKey]string {
	all := map[projectionKey]string{}
	for _, lifecycle := range []Lifecycle{Current, Missing, Failed} {
		for _, key := range []projectionKey{{false, false, lifecycle}, {false, true, lifecycle}, {true, true, lifecycle}} {
			all[key] = key.members()
		}
	}
	return all
}()

func (k projectionKey) members() string {
	subject, execution, ready := "internal-asset", "direct", k.lifecycle == Current
	if k.imported {
		subject = "imported-output"
	}
	if k.cooked {
		execution = "cooked"
	}
	operation := func(name string, enabled bool) string {
		return `"` + name + `":{"operation":"` + name + `","enabled":` + strconv.FormatBool(enabled) + "}"
	}
	axes := fmt.Sprintf(`"subject":%q,"execution":%q,"lifecycle":%q`, subject, execution, k.lifecycle)
	return "," + axes + `,"projection":{` + axes + `,"operations":{` +
		operation("preview", k.cooked && ready) + "," + operation("save", !k.cooked && ready) + "," +
		operation("rebuild", k.cooked) + "," + operation("sourceOverride", k.imported && ready) + "," +
		operation("instanceOverride", k.imported && ready) + "," + operation("promote", k.imported && ready) + "}"
}
