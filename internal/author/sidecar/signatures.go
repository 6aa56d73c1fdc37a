package sidecar

import (
	"encoding/hex"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// signaturesSetting is where a sidecar keeps its signatures. The engine's schema admits no member of ours but among
// the importSettings, and those reach no row.
const signaturesSetting = "signatures"

// A signature is the start of a digest of some content, in hex. That of a file is as long as the digest of a source
// in a row of the index, so the two can be compared. The empty signature says nothing, and equals no other.
type signature string

const signatureBytes = 6

func signatureOf(digest pack.Digest) signature {
	if digest == (pack.Digest{}) {
		return ""
	}
	return signature(hex.EncodeToString(digest[:signatureBytes]))
}

// signatures are what a source and its objects were at one time.
//
// They are evidence, and never a condition. Content that matches shows where a file or an object has gone; content
// that differs may only have been edited. So a sidecar is not outdated when its signatures are.
type signatures struct {
	Source signature `json:"source"`
	// Objects are by source key, so that they stay right when a person hands a GUID to another sub-asset.
	Objects map[string]signature `json:"objects,omitempty"`
}

// readSignatures takes damaged ones for none.
func readSignatures(setting jsondoc.Value) (read signatures) {
	if !setting.Exists() || json.Unmarshal(setting.AppendTo(nil), &read) != nil {
		return signatures{}
	}
	return read
}

// A past is the signatures that a file or an object is known to have had.
type past []signature

func pastOf(known ...signature) past {
	return slices.Compact(slices.DeleteFunc(known, func(s signature) bool { return s == "" }))
}

func (p past) has(s signature) bool { return slices.Contains(p, s) }

// objectPast returns what is known of the object that has a source key.
func (f *file) objectPast(key string) past {
	return pastOf(f.noted.Objects[key], f.recorded.Objects[key])
}

// misleads reports whether some object now has the content that the record gives to another. A machine that had
// only the record would then take the two to have changed places.
func (recorded signatures) misleads(now signatures) bool {
	isRecorded := map[signature]bool{}
	for _, s := range recorded.Objects {
		isRecorded[s] = true
	}
	for key, s := range now.Objects {
		if isRecorded[s] && recorded.Objects[key] != s {
			return true
		}
	}
	return false
}
