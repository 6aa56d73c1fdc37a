package ktx2

// A .basis file is the older container of the same blocks. This file moves them into KTX2 as they are.

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math/bits"
	"slices"
)

// IsBasis reports whether data starts as a .basis file does: with its signature, its version and its header's size.
func IsBasis(data []byte) bool { return bytes.HasPrefix(data, []byte("sB\x13\x00\x4d\x00")) }

type uint24 [3]byte

func (n uint24) value() uint32 { return uint32(n[0]) | uint32(n[1])<<8 | uint32(n[2])<<16 }

// These two are laid out as in the file, little-endian.

type basisHeader struct {
	_                          [14]byte
	Slices, Images             uint24
	Format                     uint8
	Flags                      uint16
	Type                       uint8
	_                          [15]byte
	Endpoints                  uint16
	EndpointsOffset            uint32
	EndpointsLength            uint24
	Selectors                  uint16
	SelectorsOffset            uint32
	SelectorsLength            uint24
	TablesOffset, TablesLength uint32
	SlicesOffset               uint32
}

type basisSlice struct {
	_              uint24
	Level, _       uint8
	Width, Height  uint16
	_, _           uint16
	Offset, Length uint32
	_              uint16
}

const (
	basisHasAlpha       = 4
	basisSharesCodebook = 8
	basisSRGB           = 16

	basisVideo = 3
)

var basisModels = []Model{ETC1S, UASTC}

// A basisError tells of a .basis file that is sound, but holds no plain texture.
type basisError string

func (e basisError) Error() string { return "a .basis file " + string(e) }

// Is makes it an ErrUnsupported.
func (basisError) Is(target error) bool { return target == ErrUnsupported }

// FromBasis returns the KTX2 file with the texture of a .basis file. Older encoders mark every texture as linear.
func FromBasis(data []byte) ([]byte, error) {
	var head basisHeader
	if !unpack(data, &head) {
		return nil, errors.New("a header that is cut short")
	}
	switch {
	case int(head.Format) >= len(basisModels):
		return nil, basisError(fmt.Sprintf("in the block format %d", head.Format))
	case head.Images.value() != 1 || head.Type == basisVideo:
		return nil, basisError(fmt.Sprintf("with %d images or frames", head.Images.value()))
	case head.Flags&basisSharesCodebook != 0:
		return nil, basisError("whose codebook is in another file")
	}
	h := Header{Model: basisModels[head.Format], SRGB: head.Flags&basisSRGB != 0, Alpha: head.Flags&basisHasAlpha != 0}
	slicesOfLevels, err := head.readSlices(data, &h)
	if err != nil {
		return nil, err
	}
	var levels [][]byte
	// entries are those of BasisLZ: flags, and then the offset and the length of the colour and of the alpha.
	var entries [][5]uint32
	for number, ofLevel := range slicesOfLevels {
		var level []byte
		var entry [5]uint32
		for i, slice := range ofLevel {
			width, height := h.Size(number)
			isWhole := h.Model == ETC1S || uint64(slice.Length) == h.blockBytes(number)
			if int(slice.Level) != number || int(slice.Width) != width || int(slice.Height) != height || !isWhole {
				return nil, fmt.Errorf("a wrong size for level %d", number)
			}
			blocks, err := section(data, fmt.Sprint("level ", number), uint64(slice.Offset), uint64(slice.Length))
			if err != nil {
				return nil, err
			}
			entry[1+2*i], entry[2+2*i] = uint32(len(level)), slice.Length
			level = append(level, blocks...)
		}
		levels = append(levels, level)
		entries = append(entries, entry)
	}
	global, err := head.globalData(data, entries)
	if err != nil {
		return nil, err
	}
	return Write(h, global, levels), nil
}

// readSlices returns those of each level, and gives the header its size. ETC1S has its alpha in a second slice.
func (head *basisHeader) readSlices(data []byte, h *Header) ([][]basisSlice, error) {
	perLevel := 1
	if h.Model == ETC1S && h.Alpha {
		perLevel = 2
	}
	count := int(head.Slices.value())
	if count == 0 || count%perLevel != 0 || count/perLevel > bits.Len(MaxSide) {
		return nil, fmt.Errorf("%d slices", count)
	}
	all := make([]basisSlice, count)
	if !unpack(data[min(int(head.SlicesOffset), len(data)):], all) {
		return nil, errors.New("a list of slices that is cut short")
	}
	h.Width, h.Height = int(all[0].Width), int(all[0].Height)
	return slices.Collect(slices.Chunk(all, perLevel)), nil
}

func (head *basisHeader) globalData(data []byte, entries [][5]uint32) ([]byte, error) {
	offsets := [3]uint32{head.EndpointsOffset, head.SelectorsOffset, head.TablesOffset}
	lengths := [3]uint32{head.EndpointsLength.value(), head.SelectorsLength.value(), head.TablesLength}
	const extendedLength = uint32(0)
	global := pack(head.Endpoints, head.Selectors, lengths, extendedLength, entries)
	for i, offset := range offsets {
		part, err := section(data, "codebook", uint64(offset), uint64(lengths[i]))
		if err != nil {
			return nil, err
		}
		global = append(global, part...)
	}
	return global, nil
}

// Relabel returns a copy of a file that Open accepts, which says that its texels are sRGB, or that they are not.
func Relabel(data []byte, srgb bool) []byte {
	var head fileHeader
	var d descriptor
	unpack(data, &head)
	unpack(data[head.DescriptorOffset:], &d)
	d.label(srgb)
	relabelled := slices.Clone(data)
	_, _ = binary.Encode(relabelled[head.DescriptorOffset:], binary.LittleEndian, d) // It was read from there.
	return relabelled
}
