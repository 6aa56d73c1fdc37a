// Package ktx2 writes and reads the KTX 2.0 container, for two-dimensional Basis Universal textures.
//
// It knows the container and its zstd supercompression, and nothing of what a block holds. Open takes files from
// anywhere: damage gives an error and never a panic, and nothing is allocated by a length that was not checked.
package ktx2

import "bytes"

const signature = "\xabKTX 20\xbb\r\n\x1a\n"

// Is reports whether data starts as a KTX2 file does.
func Is(data []byte) bool { return bytes.HasPrefix(data, []byte(signature)) }

// A Model is a block encoding, numbered as in the Khronos Data Format specification.
type Model uint8

// The models of Basis Universal that have 4×4 blocks.
const (
	ETC1S    Model = 163
	UASTC    Model = 166
	UASTCHDR Model = 167
)

// A Header describes a texture.
type Header struct {
	Model         Model
	Width, Height int
	SRGB, Alpha   bool
}

// Size returns the sides of a level, in texels. Level 0 is the largest.
func (h Header) Size(level int) (width, height int) {
	return max(h.Width>>level, 1), max(h.Height>>level, 1)
}

// blockBytes returns the length of a level of UASTC blocks.
func (h Header) blockBytes(level int) uint64 {
	width, height := h.Size(level)
	return 16 * uint64((width+3)/4) * uint64((height+3)/4)
}

// The supercompression schemes.
const (
	schemeNone = iota
	schemeBasisLZ
	schemeZstd
)

// Values in a data format descriptor.
const (
	flagPremultiplied = 1

	transferLinear = 1
	transferSRGB   = 2
	primariesBT709 = 1

	channelRGB        = 0
	channelUASTCRGBA  = 3
	channelUASTCRRRG  = 5
	channelETC1SAlpha = 15

	formatASTCFloat = 1000066000 // This is the VkFormat of UASTC HDR.
)

// The types below are laid out as in the file, little-endian.

type fileHeader struct {
	Signature                          [len(signature)]byte
	VkFormat, TypeSize                 uint32
	Width, Height, Depth               uint32
	Layers, Faces, Levels, Scheme      uint32
	DescriptorOffset, DescriptorLength uint32
	KeysOffset, KeysLength             uint32
	GlobalOffset, GlobalLength         uint64
}

type levelEntry struct {
	Offset, Length, InflatedLength uint64
}

// A descriptor is the start of a data format descriptor. Its samples follow it.
type descriptor struct {
	TotalSize, VendorAndType   uint32
	Version, BlockSize         uint16
	Model                      Model
	Primaries, Transfer, Flags uint8
	BlockSidesLessOne          [4]uint8
	PlaneBytes                 [8]uint8
}

type sample struct {
	BitOffset              uint16
	BitsLessOne, Channel   uint8
	Position, Lower, Upper uint32
}

// The sizes of those types, in bytes.
const (
	fileHeaderSize = 80
	levelEntrySize = 24
	descriptorSize = 28
	sampleSize     = 16
)
