package pack

import (
	"errors"
	"fmt"
	"sync"

	"github.com/klauspost/compress/zstd"

	"github.com/packcook/packcook/pack/jsondoc"
)

// MaxArtifactBytes bounds an artifact once its wrapper is removed.
const MaxArtifactBytes = 4 << 30

var zstdDecoder = sync.OnceValue(func() *zstd.Decoder {
	decoder, _ := zstd.NewReader(nil, zstd.WithDecoderMaxMemory(MaxArtifactBytes)) // only an option can fail
	return decoder
})

// ErrWrapper reports an artifact that its contentEncoding does not describe.
var ErrWrapper = errors.New("not a zstd file, as contentEncoding says")

// ReadArtifact returns the artifact that a descriptor describes, given the bytes of its file.
func ReadArtifact(key string, descriptor jsondoc.Value, stored []byte) (artifact Artifact, err error) {
	codec := descriptor.Get("assetCodec")
	artifact = Artifact{
		Key: key, MediaType: descriptor.Get("mediaType").Text(), Compress: descriptor.Get("contentEncoding").Text() == "zstd", Data: stored,
		Codec: Codec{codec.Get("name").Text(), codec.Get("profile").Text(), codec.Get("version").Text(), codec.Get("container").Text()},
	}
	if artifact.Compress {
		if artifact.Data, err = zstdDecoder().DecodeAll(stored, nil); err != nil {
			return artifact, fmt.Errorf("%w: %w", ErrWrapper, err)
		}
	}
	return artifact, nil
}
