package pack

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"strings"

	"github.com/zeebo/blake3"
)

// A Digest is a BLAKE3 hash. It identifies inputs.
type Digest [32]byte

// DigestOf hashes an input.
func DigestOf(data []byte) Digest { return blake3.Sum256(data) }

// AppendJSON appends the digest as the JSON string "blake3:<hex>".
func (d Digest) AppendJSON(dst []byte) []byte {
	return append(hex.AppendEncode(append(dst, `"blake3:`...), d[:]), '"')
}

// String returns "blake3:" and the digest in hexadecimal, as a row has it.
func (d Digest) String() string { return "blake3:" + hex.EncodeToString(d[:]) }

// A SHA256 identifies shipped bytes, because the engine's loaders check that hash.
type SHA256 [sha256.Size]byte

// SpelledAs reports whether a descriptor's text is this digest: in base64, or in hex with or without "sha256:".
func (s SHA256) SpelledAs(text string) bool {
	if text == base64.StdEncoding.EncodeToString(s[:]) {
		return true
	}
	return strings.EqualFold(strings.TrimPrefix(text, "sha256:"), hex.EncodeToString(s[:]))
}

// A FileInfo describes a shipped file, which is named by its content.
type FileInfo struct {
	Name   string
	Size   int64
	Digest SHA256
}

// A File is a shipped file with its content.
type File struct {
	FileInfo
	Data []byte
}

// NewFile names data by its first 128 bits of SHA-256 and the suffix.
func NewFile(data []byte, suffix string) File {
	digest := sha256.Sum256(data)
	info := FileInfo{Name: hex.EncodeToString(digest[:16]) + suffix, Size: int64(len(data)), Digest: digest}
	return File{FileInfo: info, Data: data}
}
