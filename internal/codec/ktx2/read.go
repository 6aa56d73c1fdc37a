package ktx2

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math/bits"
	"strings"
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

	// Orientation is the directions in which the stored columns and rows run: r or l, then d or u. It is usually "rd".
	Orientation string
	// Swizzle gives the source of red, green, blue and alpha, each one of "rgba01". It is usually "rgba".
	Swizzle string
	// Premultiplied reports that the colour has been multiplied by alpha.
	Premultiplied bool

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
	f := &File{
		Header:      Header{Width: int(head.Width), Height: int(head.Height)},
		Orientation: "rd",
		Swizzle:     "rgba",
		scheme:      head.Scheme,
	}
	if err := f.readSections(data, head); err != nil {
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

func (f *File) readSections(data []byte, head fileHeader) error {
	described, err := section(data, "format descriptor", uint64(head.DescriptorOffset), uint64(head.DescriptorLength))
	if err != nil {
		return err
	}
	keys, err := section(data, "key/value data", uint64(head.KeysOffset), uint64(head.KeysLength))
	if err != nil {
		return err
	}
	f.Global, err = section(data, "global data", head.GlobalOffset, head.GlobalLength)
	if err != nil {
		return err
	}
	if err := f.readDescriptor(described, head.VkFormat); err != nil {
		return err
	}
	return f.readKeys(keys)
}

// unpack decodes the start of data, and reports whether it was long enough.
func unpack(data []byte, value any) bool {
	_, err := binary.Decode(data, binary.LittleEndian, value)
	return err == nil
}

func section(data []byte, name string, offset, length uint64) ([]byte, error) {
	size := uint64(len(data))
	if offset > size || length > size-offset {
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

// vkFormats gives the VkFormat that goes with each model. That of a model which must be transcoded is undefined.
var vkFormats = map[Model]uint32{ETC1S: 0, UASTC: 0, UASTCHDR: formatASTCFloat}

func (f *File) readDescriptor(data []byte, vkFormat uint32) error {
	var d descriptor
	var first sample
	isWhole := unpack(data, &d) && unpack(data[descriptorSize:], &first)
	if !isWhole || int64(d.TotalSize) != int64(len(data)) || int(d.BlockSize) > len(data)-4 {
		return errors.New("a format descriptor of the wrong length")
	}
	if wanted, known := vkFormats[d.Model]; !known || vkFormat != wanted {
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
	f.Model = d.Model
	f.SRGB = d.Transfer == transferSRGB
	f.Premultiplied = d.Flags&flagPremultiplied != 0
	f.Alpha = twoSlices || d.Model == UASTC && (channel == channelUASTCRGBA || channel == channelUASTCRRRG)
	return nil
}

// readKeys reads the key/value data. Each entry is its length, a key that ends in a zero byte, a value, and padding.
func (f *File) readKeys(data []byte) error {
	errMalformed := errors.New("malformed key/value data")
	for len(data) > 0 {
		var length uint32
		if !unpack(data, &length) || int64(length) > int64(len(data)-4) {
			return errMalformed
		}
		key, value, hasKey := bytes.Cut(data[4:4+length], []byte{0})
		if !hasKey {
			return errMalformed
		}
		switch string(key) {
		case "KTXorientation":
			f.Orientation = string(bytes.TrimRight(value, "\x00"))
		case "KTXswizzle":
			f.Swizzle = string(bytes.TrimRight(value, "\x00"))
		}
		padded := (int(length) + 3) &^ 3
		data = data[min(len(data), 4+padded):]
	}
	if len(f.Swizzle) != 4 || strings.Trim(f.Swizzle, "rgba01") != "" {
		return fmt.Errorf("a swizzle of %.8q", f.Swizzle)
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
		isPlaced := entry.Offset >= fileHeaderSize && entry.Length > 0
		isWhole := entry.InflatedLength == inflated && (f.scheme != schemeNone || entry.Length == inflated)
		if !isPlaced || !isWhole {
			return fmt.Errorf("a wrong offset or length for level %d", level)
		}
		f.Stored = append(f.Stored, stored)
	}
	return nil
}

var inflater = sync.OnceValue(func() *zstd.Decoder {
	// Only an invalid option can fail.
	decoder, _ := zstd.NewReader(nil, zstd.WithDecodeAllCapLimit(true), zstd.WithDecoderConcurrency(0))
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
