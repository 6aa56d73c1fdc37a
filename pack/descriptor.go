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

func (a *Artifact) encode(target Target) {
	if a.Compress && target == Studio { // the current strict loader would take the wrapper for content
		a.file, a.encoding, a.digest = NewFile(zstdEncoder().EncodeAll(a.Data, nil), ".bin"), "zstd", sha256.Sum256(a.Data)
		return
	}
	a.file, a.encoding = NewFile(a.Data, ".bin"), "identity"
	a.digest = a.file.Digest
}

// appendDescriptor ships an encoded artifact and appends its member of `artifacts`.
// Length and digest are those of the bytes without their wrapper.
func (w *writer) appendDescriptor(text []byte, artifact *Artifact) []byte {
	studio, digest := w.Inputs.Target == Studio, artifact.digest
	w.files = append(w.files, artifact.file)
	text = jsondoc.AppendMember(jsondoc.AppendQuote(text, artifact.Key), `:{"path":`, artifact.file.Name)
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
	text = jsondoc.AppendMember(text, `,"contentEncoding":`, artifact.encoding)
	text = strconv.AppendInt(append(text, `,"byteLength":`...), int64(len(artifact.Data)), 10)
	text = append(text, `,"integrity":{"algorithm":"sha256","digest":`...)
	if studio {
		text = jsondoc.AppendQuote(text, base64.StdEncoding.EncodeToString(digest[:]))
	} else {
		text = digest.AppendJSON(text)
	}
	return append(text, "}}"...)
}
