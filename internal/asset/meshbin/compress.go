package meshbin

import "github.com/packcook/packcook/internal/codec/squeeze"

// MediaType is that of an artifact which holds a mesh binary.
const MediaType = "application/x-forgeax-mesh"

// indexBlockBytes is short, because the indices of a stretch of triangles share their high bytes.
const indexBlockBytes = 4096

// Compress returns a mesh binary in a Zstandard frame, about a sixth smaller than a general compressor of like speed
// makes it. It reports false if the data is not a mesh binary.
func Compress(data []byte) (frame []byte, ok bool) {
	s, err := readHeader(data)
	if err != nil || s.end() > len(data) || len(data) > MaxBytes {
		return nil, false
	}
	const floatBytes = 4
	indexBytes := floatBytes
	if s.indexWidth == 2 {
		indexBytes = 2
	}
	return squeeze.Compress(data, []squeeze.Section{
		{End: s.indicesAt(), Step: floatBytes, Piece: floatBytes},
		{End: s.factsAt(), Step: indexBytes, Piece: indexBytes, BlockBytes: indexBlockBytes},
		{End: s.end(), Step: 1, Piece: 4},
		// This is the second copy of a skin.
		{End: len(data), Step: floatBytes, Piece: floatBytes},
	}), true
}
