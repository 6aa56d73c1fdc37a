package ktx2

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math/bits"
	"sync"

	"github.com/klauspost/compress/zstd"
)

// MaxSide is the most texels along a side that Open accepts.
const MaxSide = 16384

// Errors to test for with errors.Is. Any other means a file that cannot be transcoded.
var (
	ErrUnsupported = errors.New("a KTX2 file")
	ErrTooLarge    = errors.New("too many texels")
)

// A File is a container whose structure is sound. It shares the bytes that it was opened from.
type File struct {
	Header
	// Global is BasisLZ's supercompression global data.
	Global []byte
	// Stored is each level as it is in the file, the largest first.
	Stored [][]byte

	scheme uint32
}

// Open checks everything but the content of the levels and the global data.
func Open(data []byte) (*File, error) {
	var head fileHeader
	if !Is(data) {
		return nil, errors.New("no KTX2 signature")
	}
	if !unpack(data, &head) {
		return nil, errors.New("a header that is cut short")
	}
	if err := head.checkShape(); err != nil {
		return nil, err
	}
	f := &File{Header: Header{Width: int(head.Width), Height: int(head.Height)}, scheme: head.Scheme}
	described, err1 := section(data, "format descriptor", uint64(head.DescriptorOffset), uint64(head.DescriptorLength))
	keys, err2 := section(data, "key/value data", uint64(head.KeysOffset), uint64(head.KeysLength))
	global, err3 := section(data, "global data", head.GlobalOffset, head.GlobalLength)
	if err := cmp.Or(err1, err2, err3); err != nil {
		return nil, err
	}
	f.Global = global
	if err := cmp.Or(f.readDescriptor(described, head.VkFormat), checkKeys(keys)); err != nil {
		return nil, err
	}
	if (f.Model == ETC1S) != (f.scheme == schemeBasisLZ) || f.scheme > schemeZstd {
		return nil, fmt.Errorf("colour model %d with supercompression scheme %d, which no loader takes", f.Model, f.scheme)
	}
	if err := f.readLevels(data, max(int(head.Levels), 1)); err != nil {
		return nil, err
	}
	return f, nil
}

func unpack(data []byte, value any) bool {
	_, err := binary.Decode(data, binary.LittleEndian, value)
	return err == nil
}

func section(data []byte, name string, offset, length uint64) ([]byte, error) {
	if size := uint64(len(data)); offset > size || length > size-offset {
		return nil, fmt.Errorf("a file that ends before its %s does", name)
	}
	return data[offset : offset+length : offset+length], nil
}

func (h fileHeader) checkShape() error {
	switch {
	case h.Width == 0 || h.Faces != 1 && h.Faces != 6 || h.TypeSize == 0:
		return fmt.Errorf("a width of %d, %d faces and a type size of %d", h.Width, h.Faces, h.TypeSize)
	case h.Height == 0 || h.Depth != 0:
		return fmt.Errorf("%w that is not two-dimensional", ErrUnsupported)
	case h.Faces == 6:
		return fmt.Errorf("%w that holds a cube map", ErrUnsupported)
	case h.Layers > 1:
		return fmt.Errorf("%w with %d layers", ErrUnsupported, h.Layers)
	case max(h.Width, h.Height) > MaxSide:
		return fmt.Errorf("%w: %d×%d", ErrTooLarge, h.Width, h.Height)
	case h.Levels > uint32(bits.Len32(max(h.Width, h.Height))):
		return fmt.Errorf("%d levels, too many for %d×%d", h.Levels, h.Width, h.Height)
	}
	return nil
}

func (f *File) readDescriptor(data []byte, vkFormat uint32) error {
	var d descriptor
	var first sample
	if !unpack(data, &d) || !unpack(data[descriptorSize:], &first) || int64(d.TotalSize) != int64(len(data)) || int(d.BlockSize) > len(data)-4 {
		return errors.New("a format descriptor of the wrong length")
	}
	if wanted, known := map[Model]uint32{ETC1S: 0, UASTC: 0, UASTCHDR: formatASTCFloat}[d.Model]; !known || vkFormat != wanted {
		return fmt.Errorf("%w of VkFormat %d and colour model %d", ErrUnsupported, vkFormat, d.Model)
	}
	if d.Transfer != transferLinear && (d.Transfer != transferSRGB || d.Model == UASTCHDR) {
		return fmt.Errorf("%w with transfer function %d", ErrUnsupported, d.Transfer)
	}
	twoSlices := d.Model == ETC1S && len(data) == descriptorSize+2*sampleSize
	if len(data) != descriptorSize+sampleSize && !twoSlices || d.BlockSidesLessOne != [4]uint8{3, 3} {
		return errors.New("a format descriptor that does not fit its colour model")
	}
	channel := first.Channel & 15
	f.Model, f.SRGB = d.Model, d.Transfer == transferSRGB
	f.Alpha = twoSlices || d.Model == UASTC && (channel == channelUASTCRGBA || channel == channelUASTCRRRG)
	return nil
}

func checkKeys(data []byte) error {
	for len(data) > 0 {
		var length uint32
		if !unpack(data, &length) || int64(length) > int64(len(data)-4) || bytes.IndexByte(data[4:4+length], 0) < 0 {
			return errors.New("malformed key/value data")
		}
		data = data[min(len(data), 4+(int(length)+3)&^3):]
	}
	return nil
}

func (f *File) readLevels(data []byte, count int) error {
	index := make([]levelEntry, count)
	if !unpack(data[fileHeaderSize:], index) {
		return errors.New("a level index that is cut short")
	}
	for level, entry := range index {
		stored, err := section(data, fmt.Sprint("level ", level), entry.Offset, entry.Length)
		if err != nil {
			return err
		}
		inflated := f.blockBytes(level)
		if f.Model == ETC1S {
			inflated = 0
		}
		if entry.Offset < fileHeaderSize || entry.Length == 0 || entry.InflatedLength != inflated || f.scheme == schemeNone && entry.Length != inflated {
			return fmt.Errorf("a wrong offset or length for level %d", level)
		}
		f.Stored = append(f.Stored, stored)
	}
	return nil
}

var inflater = sync.OnceValue(func() *zstd.Decoder {
	decoder, _ := zstd.NewReader(nil, zstd.WithDecodeAllCapLimit(true), zstd.WithDecoderConcurrency(0)) // the options are valid
	return decoder
})

// Level returns a level with zstd undone: UASTC blocks, or ETC1S slices.
func (f *File) Level(level int) ([]byte, error) {
	if f.scheme != schemeZstd {
		return f.Stored[level], nil
	}
	size := f.blockBytes(level)
	blocks, err := inflater().DecodeAll(f.Stored[level], make([]byte, 0, size))
	if err == nil && uint64(len(blocks)) != size {
		err = fmt.Errorf("%d bytes in place of %d", len(blocks), size)
	}
	if err != nil {
		return nil, fmt.Errorf("damaged zstd data: %w", err)
	}
	return blocks, nil
}
