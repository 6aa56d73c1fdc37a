package cooked

import (
	"github.com/packcook/packcook/internal/format/jsonout"
	"github.com/packcook/packcook/pack"
)

const receiptSuffix = ".receipt.json"

// receipt returns the engine's CookReceipt for one asset of a body.
func (m *Manifest) receipt(guid pack.GUID, body *Body) []byte {
	w := jsonout.Writer{Bytes: make([]byte, 0, 288)}
	w.BeginObject()
	w.Member("guid").GUID(guid)
	w.Member("origin").Word(m.Origin())
	w.Member("status").Word("succeeded")
	w.Member("inputFingerprint").Digest(&m.Fingerprint)
	w.Member("outputDigest").SHA256(&body.Digest)
	w.EndObject()
	return w.Bytes
}

// Receipts returns the JSON text of a receipt for each asset.
// That includes an asset which ships as authored, and so has no receipt in the output.
func (m *Manifest) Receipts() []string {
	var texts []string
	remaining := m.Assets
	for _, body := range m.Bodies {
		for _, asset := range remaining[:body.Count] {
			texts = append(texts, string(m.receipt(asset.GUID, &body)))
		}
		remaining = remaining[body.Count:]
	}
	return texts
}
