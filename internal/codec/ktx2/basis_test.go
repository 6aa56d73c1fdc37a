package ktx2

import (
	"bytes"
	"errors"
	"slices"
	"testing"
)

// basisFile has ETC1S with alpha, in levels of 2×1 and 1×1. Its slices and its codebooks are one letter each.
func basisFile(edit func(*basisHeader)) []byte {
	const content = "cCdDest"
	const start = 77
	head := basisHeader{
		Slices: uint24{4}, Images: uint24{1}, Flags: basisHasAlpha | basisSRGB, SlicesOffset: start + uint32(len(content)),
		Endpoints: 7, EndpointsOffset: start + 4, EndpointsLength: uint24{1},
		Selectors: 9, SelectorsOffset: start + 5, SelectorsLength: uint24{1},
		TablesOffset: start + 6, TablesLength: 1,
	}
	edit(&head)
	file := pack(head)
	copy(file, "sB\x13\x00\x4d\x00")
	file = append(file, make([]byte, start-len(file))...)
	file = append(file, content...)
	for i := range uint8(4) {
		slice := basisSlice{Level: i / 2, Width: uint16(2 - i/2), Height: 1, Offset: start + uint32(i), Length: 1}
		file = append(file, pack(slice)...)
	}
	return file
}

func TestABasisFileKeepsItsBlocks(t *testing.T) {
	got, err := FromBasis(basisFile(func(*basisHeader) {}))
	entry := []uint32{0, 0, 1, 1, 1}
	global := pack([]uint16{7, 9}, []uint32{1, 1, 1, 0}, entry, entry, []byte("est"))
	header := Header{Model: ETC1S, Width: 2, Height: 1, SRGB: true, Alpha: true}
	levels := [][]byte{[]byte("cC"), []byte("dD")}
	if !bytes.Equal(got, Write(header, global, levels)) {
		t.Fatalf("got %q, %v", got, err)
	}
	header.SRGB = false
	if !bytes.Equal(Relabel(got, false), Write(header, global, levels)) {
		t.Error("the relabelled file is not the linear one")
	}
}

func TestOtherBasisFilesAreRefused(t *testing.T) {
	for i, edit := range []func(*basisHeader){
		func(head *basisHeader) { head.Format = 2 },
		func(head *basisHeader) { head.Images = uint24{6} },
		func(head *basisHeader) { head.Flags |= basisSharesCodebook },
	} {
		if _, err := FromBasis(basisFile(edit)); !errors.Is(err, ErrUnsupported) {
			t.Errorf("edit %d gave %v", i, err)
		}
	}
}

func FuzzFromBasis(f *testing.F) {
	f.Add(basisFile(func(*basisHeader) {}))
	f.Fuzz(func(t *testing.T, data []byte) {
		before := slices.Clone(data)
		if converted, err := FromBasis(data); err == nil && !Is(converted) || !bytes.Equal(data, before) {
			t.Error("the result is no KTX2 file, or the input has changed")
		}
	})
}
