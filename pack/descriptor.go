package pack

import (
	"crypto/sha256"
	"encoding/base64"
	"strconv"
	"sync"

	"github.com/klauspost/compress/zstd"

	"github.com/packcook/packcook/pack/jsondoc"
)

var zstdEncoder = sync.OnceValue(func() *zstd.Encoder {
	encoder, _ := zstd.NewWriter(nil) // only an option can fail
	return encoder
})

// appendDescriptor ships an artifact and appends its member of `artifacts`.
// Length and digest are those of the bytes without their wrapper.
func (w *writer) appendDescriptor(text []byte, artifact *Artifact) []byte {
	studio := w.Inputs.Target == Studio
	var name, encoding string
	var digest SHA256
	if artifact.Compress && studio { // the current strict loader would take the wrapper for content
		name, encoding = w.ship(zstdEncoder().EncodeAll(artifact.Data, nil), ".bin").Name, "zstd"
		digest = sha256.Sum256(artifact.Data)
	} else {
		file := w.ship(artifact.Data, ".bin")
		name, encoding, digest = file.Name, "identity", file.Digest
	}

	text = jsondoc.AppendMember(jsondoc.AppendQuote(text, artifact.Key), `:{"path":`, name)
	text = jsondoc.AppendMember(text, `,"mediaType":`, artifact.MediaType)
	if codec := artifact.Codec; codec.Name != "" {
		text = jsondoc.AppendMember(text, `,"assetCodec":{"name":`, codec.Name)
		if codec.Profile != "" {
			text = jsondoc.AppendMember(text, `,"profile":`, codec.Profile)
		}
		if codec.Version != "" {
			text = jsondoc.AppendMember(text, `,"version":`, codec.Version)
		}
		if codec.Container != "" && !studio {
			text = jsondoc.AppendMember(text, `,"container":`, codec.Container)
		}
		text = append(text, '}')
	}
	text = jsondoc.AppendMember(text, `,"contentEncoding":`, encoding)
	text = strconv.AppendInt(append(text, `,"byteLength":`...), int64(len(artifact.Data)), 10)
	text = append(text, `,"integrity":{"algorithm":"sha256","digest":`...)
	if studio {
		text = jsondoc.AppendQuote(text, base64.StdEncoding.EncodeToString(digest[:]))
	} else {
		text = digest.AppendJSON(text)
	}
	return append(text, "}}"...)
}
