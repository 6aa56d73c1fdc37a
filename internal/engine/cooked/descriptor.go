package cooked

import (
	"encoding/base64"
	"strconv"

	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// appendDescriptor appends an artifact's member of `artifacts`.
// Its length and digest are those of the bytes without their wrapper.
func appendDescriptor(text []byte, artifact *pack.Artifact, seal *Seal, target pack.Target) []byte {
	text = jsondoc.AppendQuote(text, artifact.Key)
	text = jsondoc.AppendMember(text, `:{"path":`, seal.File.Name)
	text = jsondoc.AppendMember(text, `,"mediaType":`, artifact.MediaType)
	if artifact.Codec.Name != "" {
		text = appendCodec(text, artifact.Codec, target)
	}
	encoding := "identity"
	if seal.Wrapped {
		encoding = "zstd"
	}
	text = jsondoc.AppendMember(text, `,"contentEncoding":`, encoding)
	text = strconv.AppendInt(append(text, `,"byteLength":`...), int64(len(artifact.Data)), 10)
	text = append(text, `,"integrity":{"algorithm":"sha256","digest":`...)
	if target == pack.Studio {
		text = jsondoc.AppendQuote(text, base64.StdEncoding.EncodeToString(seal.Digest[:]))
	} else {
		text = seal.Digest.AppendJSON(text)
	}
	return append(text, "}}"...)
}

func appendCodec(text []byte, codec pack.Codec, target pack.Target) []byte {
	text = jsondoc.AppendMember(text, `,"assetCodec":{"name":`, codec.Name)
	if codec.Profile != "" {
		text = jsondoc.AppendMember(text, `,"profile":`, codec.Profile)
	}
	if codec.Version != "" {
		text = jsondoc.AppendMember(text, `,"version":`, codec.Version)
	}
	if codec.Container != "" && target != pack.Studio {
		text = jsondoc.AppendMember(text, `,"container":`, codec.Container)
	}
	return append(text, '}')
}
