package cooked

import (
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// receipt returns the engine's CookReceipt for one cooked asset.
func (m *Manifest) receipt(guid pack.GUID, body pack.SHA256) []byte {
	text := guid.AppendJSON([]byte(`{"guid":`))
	text = jsondoc.AppendMember(text, `,"origin":`, m.Origin())
	text = m.Fingerprint.AppendJSON(append(text, `,"status":"succeeded","inputFingerprint":`...))
	return append(body.AppendJSON(append(text, `,"outputDigest":`...)), '}')
}

// Receipts returns the JSON text of a receipt for each asset, also for one that ships as authored and so has none in the output.
func (m *Manifest) Receipts() (texts []string) {
	for _, body := range m.Bodies {
		for _, asset := range m.Assets[len(texts):][:body.Count] {
			texts = append(texts, string(m.receipt(asset.GUID, body.Digest)))
		}
	}
	return texts
}
