package cooked

import (
	"crypto/sha256"
	"sync"

	"github.com/klauspost/compress/zstd"

	"github.com/packcook/packcook/internal/asset/meshbin"
	"github.com/packcook/packcook/internal/format/packfile"
	"github.com/packcook/packcook/pack"
)

var zstdEncoder = sync.OnceValue(func() *zstd.Encoder {
	// On drawn art this level is a tenth smaller than the default. The best one gains no more, and is five times slower.
	encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedBetterCompression)) // Only an option can fail.
	return encoder
})

var zstdDecoder = sync.OnceValue(func() *zstd.Decoder {
	decoder, _ := zstd.NewReader(nil, zstd.WithDecoderMaxMemory(packfile.MaxArtifactBytes)) // Only an option can fail.
	return decoder
})

// A Seal is an artifact's bytes in the form that ships.
type Seal struct {
	File pack.File
	// Wrapped says that File holds the bytes in a zstd frame.
	Wrapped bool
	// Digest is that of the bytes without their wrapper.
	Digest pack.SHA256
}

// NewSeal hashes an artifact, and wraps it if it asks for that and the loader can unwrap it.
func NewSeal(artifact *pack.Artifact, loader Loader) Seal {
	// An early loader of the current target would take a wrapper for the content.
	if artifact.Compress && !artifact.Stream && loader.Target.UnwrapsZstd(loader.Features) {
		wrapped := wrap(artifact)
		return Seal{File: pack.NewFile(wrapped, ".bin"), Wrapped: true, Digest: sha256.Sum256(artifact.Data)}
	}
	file := pack.NewFile(artifact.Data, suffixOf(artifact))
	return Seal{File: file, Digest: file.Digest}
}

// suffixOf returns the ending of an artifact's file. The browser itself fetches one that is streamed, and it shows
// no SVG image, and on some systems no video, whose server does not name its type.
func suffixOf(artifact *pack.Artifact) string {
	if suffix, known := packfile.StreamSuffixes[artifact.MediaType]; known && artifact.Stream {
		return suffix
	}
	return ".bin"
}

// wrap returns an artifact's bytes in a zstd frame.
func wrap(artifact *pack.Artifact) []byte {
	if artifact.MediaType == meshbin.MediaType {
		if frame, isMesh := meshbin.Compress(artifact.Data); isMesh {
			return frame
		}
	}
	return zstdEncoder().EncodeAll(artifact.Data, nil)
}

// content returns the artifact's bytes without their wrapper.
func (s *Seal) content() ([]byte, error) {
	if !s.Wrapped {
		return s.File.Data, nil
	}
	return zstdDecoder().DecodeAll(s.File.Data, nil)
}

// Seals remembers the seals of one cook, so that bytes which a sub-action has sealed are not hashed again.
// It knows bytes by where they lie in memory, so nobody may change them once they are sealed.
// The zero Seals is empty, and its methods are safe for concurrent use.
type Seals struct {
	byBytes sync.Map
}

type sealedBytes struct {
	first    *byte
	length   int
	compress bool
	stream   bool
}

func bytesOf(artifact *pack.Artifact) sealedBytes {
	sealed := sealedBytes{length: len(artifact.Data), compress: artifact.Compress, stream: artifact.Stream}
	if sealed.length > 0 {
		sealed.first = &artifact.Data[0]
	}
	return sealed
}

// Add remembers the seal of an artifact.
func (s *Seals) Add(artifact *pack.Artifact, seal Seal) { s.byBytes.Store(bytesOf(artifact), seal) }

// of returns the remembered seal of an artifact, or else a new one.
func (s *Seals) of(artifact *pack.Artifact, loader Loader) Seal {
	if known, ok := s.byBytes.Load(bytesOf(artifact)); ok {
		return known.(Seal)
	}
	return NewSeal(artifact, loader)
}
