package cooked

import (
	"github.com/packcook/packcook/internal/format/jsonout"
)

// ReceiptSuffix ends the name of a receipt.
const ReceiptSuffix = ".receipt.json"

// receipt returns the engine's CookReceipt for the asset at a position.
func (m *Manifest) receipt(position int) []byte {
	w := jsonout.Writer{Bytes: make([]byte, 0, 288)}
	w.BeginObject()
	w.Member("guid").GUID(m.Assets[position].GUID)
	w.Member("origin").Word(m.Origin())
	w.Member("status").Word("succeeded")
	w.Member("inputFingerprint").Digest(&m.Fingerprint)
	w.Member("outputDigest").SHA256(&m.Bodies[m.Outputs[position].Body].Digest)
	w.EndObject()
	return w.Bytes
}

// Receipts returns the JSON text of a receipt for each asset of a linked manifest.
// That includes an asset which ships as authored, and so has no receipt in the output.
func (m *Manifest) Receipts() []string {
	var texts []string
	for i := 0; i < len(m.Assets) && len(m.Bodies) > 0; i++ {
		texts = append(texts, string(m.receipt(i)))
	}
	return texts
}
