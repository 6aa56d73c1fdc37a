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

// Unpack reads the asset at a position of the manifest back from the shipped files, which open returns by name.
func (m *Manifest) Unpack(position int, open func(name string) ([]byte, error)) (*Asset, error) {
	text, err := open(m.Bodies[position/MaxBodyAssets].File)
	if err != nil {
		return nil, err
	}
	body, err := jsondoc.Generated(text)
	if err != nil {
		return nil, err
	}
	asset := &Asset{GUID: m.Assets[position].GUID, Refs: m.Outputs[position].Refs, Handles: m.Outputs[position].Handles}
	for _, entry := range body.Get("assets").Items() {
		if entry.Get("guid").Text() != asset.GUID.String() {
			continue
		}
		asset.Payload = entry.Get("payload")
		for key, descriptor := range entry.Get("artifacts").Members() {
			stored, err := open(descriptor.Get("path").Text())
			artifact, unwrapErr := ReadArtifact(key, descriptor, stored)
			if err = errors.Join(err, unwrapErr); err != nil {
				return nil, err
			}
			asset.Artifacts = append(asset.Artifacts, artifact)
		}
	}
	return asset, nil
}
