package release

import (
	"math"
	"math/bits"

	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/codec/ktx2"
	"github.com/packcook/packcook/pack/jsondoc"
)

// The engine transcodes Basis to BC7, BC6H, ASTC or ETC2 with alpha. Each of them has these blocks.
const (
	blockSide  = 4
	blockBytes = 16
)

// GPUBytes returns the memory that a loaded asset takes once it is uploaded, which is none for most kinds.
func (r *Release) GPUBytes(a *Asset) int64 {
	switch a.Kind {
	case kind.Texture, kind.Equirect:
		return r.textureGPUBytes(a)
	case kind.Mesh:
		return a.meshGPUBytes()
	}
	return 0
}

func (r *Release) textureGPUBytes(a *Asset) int64 {
	texture := a.Texture()
	descriptor := a.mainArtifact()
	if texture == nil || !descriptor.Exists() {
		return 0
	}
	mips := a.content.Get("payload").Get("mips")
	chain := mipChain{width: texture.Width, height: texture.Height, levels: 1}
	if levels, stated := mips.Get("levelCount").Int(); stated {
		chain.levels = levels
	} else if texture.Mipmap {
		chain.levels = math.MaxInt
	}
	if descriptor.Get("assetCodec").Get("name").Text() == "basis" {
		if chain.isEmpty() {
			chain = r.chainInKTX2(a.body.artifactName(descriptor))
		}
		return chain.blocks(blockSide) * blockBytes
	}
	uploaded := a.decodedBytes(descriptor)
	if mips.Get("kind").Text() == "packed" || chain.isEmpty() {
		return uploaded
	}
	// The artifact is the largest level, and the runtime generates any others.
	texelBytes := uploaded / (int64(chain.width) * int64(chain.height))
	return chain.blocks(1) * texelBytes
}

// chainInKTX2 is for a Pack whose payload leaves the size to the file, as the loaders do.
func (r *Release) chainInKTX2(name string) mipChain {
	data, err := r.files.read(name, nil, maxArtifactBytes)
	if err != nil {
		return mipChain{}
	}
	file, err := ktx2.Open(data)
	if err != nil {
		return mipChain{}
	}
	return mipChain{width: file.Width, height: file.Height, levels: len(file.Stored)}
}

// A mipChain is the size of a texture's largest level, and the most levels that it has. None follows the one of 1×1.
type mipChain struct{ width, height, levels int }

// isEmpty also holds for a size that no loader would upload.
func (c mipChain) isEmpty() bool {
	return min(c.width, c.height) < 1 || max(c.width, c.height) > kind.MaxTextureSide
}

// blocks counts the squares of some side that cover every level.
func (c mipChain) blocks(side int) (count int64) {
	if c.isEmpty() {
		return 0
	}
	for level := range min(c.levels, bits.Len(uint(max(c.width, c.height)))) {
		across := (max(c.width>>level, 1) + side - 1) / side
		down := (max(c.height>>level, 1) + side - 1) / side
		count += int64(across) * int64(down)
	}
	return count
}

// meshGPUBytes counts a binary mesh whole, since all but a few hundred bytes of one are vertices and indices.
func (a *Asset) meshGPUBytes() int64 {
	if descriptor := a.mainArtifact(); descriptor.Exists() {
		return a.decodedBytes(descriptor)
	}
	const numberBytes = 4
	payload := a.content.Get("payload")
	return numberBytes * int64(payload.Get("vertices").Len()+payload.Get("indices").Len())
}

// mainArtifact returns the descriptor named body, or else the first, as a font's atlas has another name.
func (a *Asset) mainArtifact() jsondoc.Value {
	artifacts := a.content.Get("artifacts")
	if named := artifacts.Get("body"); named.Exists() {
		return named
	}
	for _, descriptor := range artifacts.Members() {
		return descriptor
	}
	return jsondoc.Value{}
}

// decodedBytes is the size of an artifact once any zstd around it is gone.
func (a *Asset) decodedBytes(descriptor jsondoc.Value) int64 {
	if declared, stated := descriptor.Get("byteLength").Int(); stated {
		return int64(declared)
	}
	return storedBytes(a.Artifacts)
}
