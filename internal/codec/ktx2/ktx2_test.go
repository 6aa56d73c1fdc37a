package ktx2

import (
	"bytes"
	"encoding/binary"
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/packcook/packcook/internal/testkit/fixture"
)

// solidLevels returns a full chain of UASTC blocks of one colour, whose red is the level's number.
func solidLevels(h Header, count int) (levels [][]byte) {
	for level := range count {
		block := binary.LittleEndian.AppendUint64(nil, 0x17|uint64(level)<<5|0x80_40_20<<13)
		levels = append(levels, bytes.Repeat(append(block, make([]byte, 8)...), int(h.blockBytes(level)/16)))
	}
	return levels
}

var plain = Header{Model: UASTC, Width: 21, Height: 10, SRGB: true, Alpha: true}

func TestWrittenFilesReadBack(t *testing.T) {
	for i := range 8 {
		h := Header{Model: UASTC, Width: 21, Height: 10, SRGB: i&1 != 0, Alpha: i&2 != 0}
		global, levels := []byte{}, solidLevels(h, 1+i%5)
		if i&4 != 0 {
			h.Model, global = ETC1S, []byte("codebooks")
		}
		f := fixture.Must(Open(Write(h, global, levels)))
		var got [][]byte
		for level := range f.Stored {
			got = append(got, fixture.Must(f.Level(level)))
		}
		if f.Header != h || !bytes.Equal(f.Global, global) || !reflect.DeepEqual(got, levels) {
			t.Errorf("%+v reads back as %+v", h, f)
		}
	}
}

func TestTheTranscoderReadsEveryLevel(t *testing.T) {
	levels := fixture.Transcode(t, Write(plain, nil, solidLevels(plain, 5)))[0]
	if len(levels) != 5 {
		t.Fatalf("%d levels", len(levels))
	}
	for i, level := range levels {
		width, height := plain.Size(i)
		if want := bytes.Repeat([]byte{byte(i), 0x20, 0x40, 0x80}, width*height); !bytes.Equal(level.RGBA, want) ||
			!level.SRGB ||
			!level.Alpha {
			t.Errorf("level %d is %+v", i, level)
		}
	}
}

func TestRefusals(t *testing.T) {
	const index, described = fileHeaderSize, fileHeaderSize + levelEntrySize
	for want, c := range map[string]struct {
		offset int
		value  uint32
		kind   error
	}{
		"no KTX2 signature":            {0, 0, nil},
		"VkFormat 37":                  {12, 37, ErrUnsupported},
		"a width of 0":                 {20, 0, nil},
		"20000×10":                     {20, 20000, ErrTooLarge},
		"not two-dimensional":          {28, 2, ErrUnsupported},
		"3 layers":                     {32, 3, ErrUnsupported},
		"cube map":                     {36, 6, ErrUnsupported},
		"6 levels":                     {40, 6, nil},
		"scheme 3":                     {44, 3, nil},
		"scheme 1":                     {44, 1, nil},
		"ends before its format":       {52, 1 << 30, nil},
		"malformed key/value data":     {60, 8, nil},
		"ends before its global data":  {76, 1 << 31, nil},
		"ends before its level 0":      {index + 4, 1 << 31, nil},
		"length for level 0":           {index + 16, 16, nil},
		"of the wrong length":          {described, 40, nil},
		"transfer function 9":          {described + 12, uint32(UASTC) | 9<<16, ErrUnsupported},
		"does not fit its colour mode": {described + 16, 0x0505, nil},
		"damaged zstd data":            {described + descriptorSize + sampleSize, 0, nil},
	} {
		data := Write(plain, nil, solidLevels(plain, 1))
		binary.LittleEndian.PutUint32(data[c.offset:], c.value)
		f, err := Open(data)
		if err == nil {
			_, err = f.Level(0)
		}
		if err == nil || !strings.Contains(err.Error(), want) || c.kind != nil && !errors.Is(err, c.kind) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	whole := Write(plain, nil, solidLevels(plain, 3))
	for length := range len(whole) {
		if _, err := Open(whole[:length]); err == nil {
			t.Errorf("the first %d bytes open", length)
		}
	}
}

func FuzzOpen(f *testing.F) {
	f.Add(Write(plain, nil, solidLevels(plain, 3)))
	f.Add(Write(Header{Model: ETC1S, Width: 4, Height: 4, Alpha: true}, []byte("codebooks"), [][]byte{{1}}))
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := Open(data)
		if err != nil || file.Width*file.Height > 1<<20 {
			return
		}
		for level := range file.Stored {
			if blocks, err := file.Level(level); err == nil && file.Model != ETC1S &&
				uint64(len(blocks)) != file.blockBytes(level) {
				t.Errorf("level %d has %d bytes", level, len(blocks))
			}
		}
	})
}
