package packfile

import (
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/klauspost/compress/zstd"

	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// MaxArtifactBytes bounds an artifact once its wrapper is removed.
const MaxArtifactBytes = 4 << 30

// StreamSuffixes has, by media type, the endings from which web servers tell that type.
var StreamSuffixes = map[string]string{
	"video/mp4": ".mp4", "video/webm": ".webm", "video/ogg": ".ogv",
	"audio/wav": ".wav", "audio/mpeg": ".mp3", "audio/ogg": ".ogg", "audio/mp4": ".m4a",
	"image/png": ".png", "image/jpeg": ".jpg", "image/webp": ".webp", "image/svg+xml": ".svg",
	"font/woff2": ".woff2", "font/woff": ".woff", "font/ttf": ".ttf", "font/otf": ".otf", "text/plain": ".txt",
}

var zstdDecoder = sync.OnceValue(func() *zstd.Decoder {
	decoder, _ := zstd.NewReader(nil, zstd.WithDecoderMaxMemory(MaxArtifactBytes)) // Only an option can fail.
	return decoder
})

var errWrapper = errors.New("not a zstd file, as contentEncoding says")

// ReadArtifact returns the artifact that a body's descriptor describes, given the bytes of its file.
func ReadArtifact(key string, descriptor jsondoc.Value, stored []byte) (pack.Artifact, error) {
	codec := descriptor.Get("assetCodec")
	artifact := pack.Artifact{
		Key:       key,
		MediaType: descriptor.Get("mediaType").Text(),
		Codec: pack.Codec{
			Name:      codec.Get("name").Text(),
			Profile:   codec.Get("profile").Text(),
			Version:   codec.Get("version").Text(),
			Container: codec.Get("container").Text(),
		},
		Data:     stored,
		Compress: descriptor.Get("contentEncoding").Text() == "zstd",
		Stream:   descriptor.Get("delivery").Text() == "stream",
	}
	if !artifact.Compress {
		return artifact, nil
	}
	unwrapped, err := zstdDecoder().DecodeAll(stored, nil)
	if err != nil {
		return artifact, fmt.Errorf("%w: %w", errWrapper, err)
	}
	artifact.Data = unwrapped
	return artifact, nil
}

// CheckArtifacts tests the keys and media types of artifacts that a plugin made.
// The error is a noun phrase, which a diagnostic gives as what was found.
func CheckArtifacts(artifacts []pack.Artifact) error {
	for _, artifact := range artifacts {
		key := artifact.Key
		if key == "" || key[0] == '/' || strings.Contains(key, "..") || strings.Contains(key, `\`) {
			return fmt.Errorf("the artifact key %q, which is empty, absolute, or has .. or a backslash", key)
		}
		if strings.TrimSpace(artifact.MediaType) == "" {
			return fmt.Errorf("the artifact %q with no mediaType", key)
		}
	}
	return nil
}
