package model

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strconv"
	"unsafe"

	"github.com/packcook/packcook/pack"
)

// The component types.
const (
	signedByte    = 5120
	unsignedByte  = 5121
	signedShort   = 5122
	unsignedShort = 5123
	unsignedInt   = 5125
	float         = 5126
)

var (
	componentBytes = map[Int]int{signedByte: 1, unsignedByte: 1, signedShort: 2, unsignedShort: 2, unsignedInt: 4, float: 4}
	// largest is the integer that stands for 1 in a normalised accessor.
	largest    = map[Int]float32{signedByte: 127, unsignedByte: 255, signedShort: 32767, unsignedShort: 65535}
	components = map[string]int{"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}

	littleEndian = binary.NativeEndian.Uint16([]byte{1, 0}) == 1
)

// Floats are the numbers of an accessor. They may share the file's memory; do not change them.
type Floats struct {
	Values []float32
	Size   int // of an element
	// Repaired is set if some were infinite or not a number. Those are now 0.
	Repaired bool
}

// Floats reads an accessor of one of the given types, for the use at the JSON path where.
func (m *Model) Floats(accessor Int, where string, types ...string) (Floats, error) {
	if found := m.Accessors[accessor].Type; !slices.Contains(types, found) {
		return Floats{}, m.Fault(pack.CodeGLTFAccessor, where, "an accessor of type "+pack.Alternatives(types), fmt.Sprintf("accessors[%d], of type %q", accessor, found))
	}
	return m.floats[accessor]()
}

// Indices reads an accessor of unsigned integers. They may share the file's memory; do not change them.
func (m *Model) Indices(accessor Int, where string) ([]uint32, error) {
	if a := &m.Accessors[accessor]; a.Type != "SCALAR" || !a.unsigned() {
		return nil, m.Fault(pack.CodeGLTFAccessor, where, "an accessor of unsigned integers", fmt.Sprintf("accessors[%d], of %s and type %d", accessor, a.Type, a.ComponentType))
	}
	return readAccessor[uint32](m, accessor, unsignedInt)
}

func (p *Place) unsigned() bool {
	return p.ComponentType == unsignedByte || p.ComponentType == unsignedShort || p.ComponentType == unsignedInt
}

func (m *Model) loadFloats(i Int) (Floats, error) {
	a := &m.Accessors[i]
	values, err := readAccessor[float32](m, i, float)
	floats := Floats{Values: values, Size: components[a.Type]}
	if one := largest[a.ComponentType]; a.Normalized && one != 0 {
		for j, value := range values {
			values[j] = max(value/one, -1)
		}
	}
	if broken := func(value float32) bool { return math.Float32bits(value)<<1>>24 == 0xff }; slices.ContainsFunc(values, broken) {
		floats.Values, floats.Repaired = slices.Clone(values), true
		for j, value := range values {
			if broken(value) {
				floats.Values[j] = 0
			}
		}
	}
	return floats, err
}

// readAccessor converts numbers to T, which is how the file stores the component type native.
func readAccessor[T float32 | uint32](m *Model, i, native Int) ([]T, error) {
	a, where := &m.Accessors[i], fmt.Sprintf("accessors[%d]", i)
	count, size := int(a.Count), components[a.Type]
	var values []T
	var err error
	if a.BufferView != nil {
		values, err = readPlace[T](m, a.Place, count, size, native, where)
	} else if err = m.checkUnbacked(count, where); err == nil {
		values = make([]T, count*size)
	}
	if err != nil || a.Sparse == nil {
		return values, err
	}
	sparse := *a.Sparse
	if sparse.Values.ComponentType = a.ComponentType; !sparse.Indices.unsigned() {
		return nil, m.Fault(pack.CodeGLTFAccessor, where+".sparse.indices.componentType", "an unsigned integer type", strconv.Itoa(int(sparse.Indices.ComponentType)))
	}
	positions, err := readPlace[uint32](m, sparse.Indices, int(sparse.Count), 1, unsignedInt, where+".sparse.indices")
	if err != nil {
		return nil, err
	}
	replacements, err := readPlace[T](m, sparse.Values, int(sparse.Count), size, native, where+".sparse.values")
	if err != nil {
		return nil, err
	}
	values = slices.Clone(values)
	for j, position := range positions {
		if int(position) >= count {
			return nil, m.Fault(pack.CodeGLTFBounds, where+".sparse.indices", fmt.Sprintf("positions below %d", count), strconv.Itoa(int(position)))
		}
		copy(values[int(position)*size:], replacements[j*size:][:size])
	}
	return values, nil
}

// checkUnbacked bounds an accessor that has no data, so that a tiny file cannot ask for gigabytes of zeros.
func (m *Model) checkUnbacked(count int, where string) error {
	limit := 1<<20 + m.size
	for i := 0; i < len(m.views) && count > limit; i++ {
		data, _ := m.views[i]() // whatever uses a broken view reports it
		limit += len(data)
	}
	if count > limit {
		return m.Fault(pack.CodeGLTFBounds, where+".count", fmt.Sprintf("at most %d elements with no data, in a model of this size", limit), strconv.Itoa(count))
	}
	return nil
}

// CheckCount tests that an accessor's data bears out its count, without reading it.
func (m *Model) CheckCount(accessor Int) error {
	a, where := &m.Accessors[accessor], fmt.Sprintf("accessors[%d]", accessor)
	if a.BufferView == nil {
		return m.checkUnbacked(int(a.Count), where)
	}
	_, _, err := m.locate(a.Place, int(a.Count), max(components[a.Type], 1), where)
	return err
}

// locate returns the bytes from the first of count elements of size numbers, and the distance between two.
func (m *Model) locate(place Place, count, size int, where string) (data []byte, stride int, err error) {
	width := componentBytes[place.ComponentType]
	if width == 0 {
		return nil, 0, m.Fault(pack.CodeGLTFAccessor, where+".componentType", "a component type of glTF", strconv.Itoa(int(place.ComponentType)))
	}
	data, err = m.views[*place.BufferView]()
	if err != nil || count == 0 {
		return nil, 0, err
	}
	stride = int(m.BufferViews[*place.BufferView].ByteStride)
	if stride == 0 {
		stride = size * width
	}
	if stride < size*width || count > len(data)/stride+1 || int(place.ByteOffset)+(count-1)*stride+size*width > len(data) {
		return nil, 0, m.Fault(pack.CodeGLTFBounds, where, fmt.Sprintf("elements within the %d bytes of bufferViews[%d]", len(data), *place.BufferView),
			fmt.Sprintf("%d of %d bytes, %d apart, from byte %d", count, size*width, stride, place.ByteOffset))
	}
	return data[place.ByteOffset:], stride, nil
}

func readPlace[T float32 | uint32](m *Model, place Place, count, size int, native Int, where string) ([]T, error) {
	data, stride, err := m.locate(place, count, size, where)
	if err != nil || count == 0 {
		return nil, err
	}
	if start := unsafe.Pointer(&data[0]); place.ComponentType == native && stride == 4*size && littleEndian && uintptr(start)%4 == 0 {
		return unsafe.Slice((*T)(start), count*size), nil // most of a large model, which is then never copied
	}
	values := make([]T, count*size)
	for i := range count {
		convert(values[i*size:][:size], data[i*stride:], place.ComponentType)
	}
	return values, nil
}

func convert[T float32 | uint32](values []T, data []byte, componentType Int) {
	for i := range values {
		switch componentType {
		case signedByte:
			values[i] = T(int8(data[i]))
		case unsignedByte:
			values[i] = T(data[i])
		case signedShort:
			values[i] = T(int16(binary.LittleEndian.Uint16(data[2*i:])))
		case unsignedShort:
			values[i] = T(binary.LittleEndian.Uint16(data[2*i:]))
		case unsignedInt:
			values[i] = T(binary.LittleEndian.Uint32(data[4*i:]))
		default:
			values[i] = T(math.Float32frombits(binary.LittleEndian.Uint32(data[4*i:])))
		}
	}
}
