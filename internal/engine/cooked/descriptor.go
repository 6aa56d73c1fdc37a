package cooked

import (
	"encoding/base64"

	"github.com/packcook/packcook/internal/format/jsonout"
	"github.com/packcook/packcook/pack"
)

// writeDescriptor writes the record by which a body names an artifact.
// Its length and digest are those of the bytes without their wrapper.
func writeDescriptor(w *jsonout.Writer, artifact *pack.Artifact, seal *Seal, target pack.Target) {
	encoding := "identity"
	if seal.Wrapped {
		encoding = "zstd"
	}
	w.BeginObject()
	w.Member("path").String(seal.File.Name)
	w.Member("mediaType").String(artifact.MediaType)
	if artifact.Codec.Name != "" {
		writeCodec(w.Member("assetCodec"), artifact.Codec, target)
	}
	if artifact.Stream {
		w.Member("delivery").Word("stream")
	}
	w.Member("contentEncoding").Word(encoding)
	w.Member("byteLength").Int(int64(len(artifact.Data)))
	writeIntegrity(w.Member("integrity"), &seal.Digest, target)
	w.EndObject()
}

func writeCodec(w *jsonout.Writer, codec pack.Codec, target pack.Target) {
	w.BeginObject()
	w.Member("name").String(codec.Name)
	w.OptionalString("profile", codec.Profile)
	w.OptionalString("version", codec.Version)
	if target != pack.Studio {
		w.OptionalString("container", codec.Container)
	}
	w.EndObject()
}

// writeIntegrity spells the digest as the target's loader compares it.
func writeIntegrity(w *jsonout.Writer, digest *pack.SHA256, target pack.Target) {
	w.BeginObject()
	w.Member("algorithm").Word("sha256")
	if target == pack.Studio {
		w.Member("digest").Word(base64.StdEncoding.EncodeToString(digest[:]))
	} else {
		w.Member("digest").SHA256(digest)
	}
	w.EndObject()
}
