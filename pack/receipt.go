package pack

import "github.com/packcook/packcook/pack/jsondoc"

// receipt returns the engine's CookReceipt for one cooked asset.
func (m *Manifest) receipt(guid GUID, body SHA256) []byte {
	origin := "authoredPack"
	if m.Imported() || m.Scripted() {
		origin = "sourceMeta"
	}
	text := guid.AppendJSON([]byte(`{"guid":`))
	text = jsondoc.AppendMember(text, `,"origin":`, origin)
	text = m.Fingerprint.AppendJSON(append(text, `,"status":"succeeded","inputFingerprint":`...))
	return append(body.AppendJSON(append(text, `,"outputDigest":`...)), '}')
}
