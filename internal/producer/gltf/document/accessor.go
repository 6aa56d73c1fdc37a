package document

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strconv"
	"unsafe"

	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/internal/format/wording"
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
	componentBytes = map[Int]int{
		signedByte: 1, unsignedByte: 1, signedShort: 2, unsignedShort: 2, unsignedInt: 4, float: 4,
	}
	// normalizedOne is the integer that stands for 1 in a normalised accessor.
	normalizedOne = map[Int]float32{signedByte: 127, unsignedByte: 255, signedShort: 32767, unsignedShort: 65535}
	// elementSizes has the numbers in an element of each type that is read.
	elementSizes = map[string]int{"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}

	littleEndian = binary.NativeEndian.Uint16([]byte{1, 0}) == 1
)

// Floats are the numbers of an accessor. They may share the file's memory; do not change them.
type Floats struct {
	Values []float32
	// Size is the numbers in one element.
	Size int
	// Repaired is set if some were infinite or not a number. Those are now 0.
	Repaired bool
}

// Floats reads an accessor of one of the given types, for the use at the JSON path where.
func (f *File) Floats(accessor Int, where string, types ...string) (Floats, error) {
	if err := f.checkType(accessor, where, types); err != nil {
		return Floats{}, err
	}
	return f.floats[accessor]()
}

func (f *File) checkType(accessor Int, where string, types []string) error {
	if found := f.Accessors[accessor].Type; !slices.Contains(types, found) {
		actual := fmt.Sprintf("accessors[%d], of type %q", accessor, found)
		return f.Fault(diag.GLTFAccessor, where, "an accessor of type "+wording.Alternatives(types), actual)
	}
	return nil
}

// Indices reads an accessor of unsigned integers. They may share the file's memory; do not change them.
func (f *File) Indices(accessor Int, where string) ([]uint32, error) {
	if a := &f.Accessors[accessor]; a.Type != "SCALAR" || !a.unsigned() {
		actual := fmt.Sprintf("accessors[%d], of %s and type %d", accessor, a.Type, a.ComponentType)
		return nil, f.Fault(diag.GLTFAccessor, where, "an accessor of unsigned integers", actual)
	}
	return readAccessor[uint32](f, accessor)
}

// CheckCount tests that an accessor's data bears out its count, without converting that data.
func (f *File) CheckCount(accessor Int) error {
	list := f.elementsOf(accessor)
	if list.BufferView == nil {
		return f.checkUnbacked(list)
	}
	// An unknown type is reported by whatever reads the accessor.
	list.size = max(list.size, 1)
	_, _, err := f.locate(list)
	return err
}

func (p *Place) unsigned() bool {
	return p.ComponentType == unsignedByte || p.ComponentType == unsignedShort || p.ComponentType == unsignedInt
}

func (f *File) loadFloats(index Int) (Floats, error) {
	accessor := &f.Accessors[index]
	values, err := readAccessor[float32](f, index)
	if err != nil {
		return Floats{}, err
	}
	// Integers were converted, so their list is not the file's memory.
	accessor.normalize(values)
	return repaired(values, elementSizes[accessor.Type]), nil
}

// normalize turns integers into the fractions that they stand for, if they do.
func (a *Accessor) normalize(values []float32) {
	if one := normalizedOne[a.ComponentType]; a.Normalized && one != 0 {
		for i, value := range values {
			values[i] = max(value/one, -1)
		}
	}
}

func repaired(values []float32, size int) Floats {
	floats := Floats{Values: values, Size: size, Repaired: slices.ContainsFunc(values, isBroken)}
	if floats.Repaired {
		floats.Values = slices.Clone(values)
		for i, value := range values {
			if isBroken(value) {
				floats.Values[i] = 0
			}
		}
	}
	return floats
}

// isBroken reports whether a number is infinite or NaN, both of which have every bit of the exponent set.
func isBroken(value float32) bool {
	const exponent = 0x7f800000
	return math.Float32bits(value)&exponent == exponent
}

// A number is what components are converted to.
type number interface{ float32 | uint32 }

// elements are count groups of size numbers: an accessor's own, or one of its two sparse lists.
type elements struct {
	Place
	count, size int
	accessor    Int
	// field is the rest of their JSON path, after the accessor.
	field string
}

func (e elements) where() string { return fmt.Sprintf("accessors[%d]%s", e.accessor, e.field) }

func (f *File) elementsOf(index Int) elements {
	accessor := &f.Accessors[index]
	return elements{Place: accessor.Place, count: int(accessor.Count), size: elementSizes[accessor.Type], accessor: index}
}

func readAccessor[T number](f *File, index Int) ([]T, error) {
	list := f.elementsOf(index)
	values, err := readElements[T](f, list)
	if err != nil || f.Accessors[index].Sparse == nil {
		return values, err
	}
	return applySparse(f, list, slices.Clone(values))
}

// applySparse overwrites the elements that an accessor's sparse lists name.
func applySparse[T number](f *File, base elements, values []T) ([]T, error) {
	sparse := f.Accessors[base.accessor].Sparse
	count := int(sparse.Count)
	indices := elements{Place: sparse.Indices, count: count, size: 1, accessor: base.accessor, field: ".sparse.indices"}
	if !indices.unsigned() {
		actual := strconv.Itoa(int(indices.ComponentType))
		return nil, f.Fault(diag.GLTFAccessor, indices.where()+".componentType", "an unsigned integer type", actual)
	}
	positions, err := readElements[uint32](f, indices)
	if err != nil {
		return nil, err
	}
	given := base
	given.Place = sparse.Values
	given.count = count
	given.field = ".sparse.values"
	given.ComponentType = base.ComponentType
	replacements, err := readElements[T](f, given)
	if err != nil {
		return nil, err
	}
	for i, position := range positions {
		if int(position) >= base.count {
			expected := fmt.Sprintf("positions below %d", base.count)
			return nil, f.Fault(diag.GLTFBounds, indices.where(), expected, strconv.Itoa(int(position)))
		}
		copy(values[int(position)*base.size:], replacements[i*base.size:][:base.size])
	}
	return values, nil
}

// checkUnbacked bounds an accessor that has no data, so that a tiny file cannot ask for gigabytes of zeros.
func (f *File) checkUnbacked(list elements) error {
	limit := 1<<20 + f.size
	for i := 0; i < len(f.views) && list.count > limit; i++ {
		// A broken view is reported by whatever uses it.
		data, _ := f.views[i]()
		limit += len(data)
	}
	if list.count > limit {
		expected := fmt.Sprintf("at most %d elements with no data, in a model of this size", limit)
		return f.Fault(diag.GLTFBounds, list.where()+".count", expected, strconv.Itoa(list.count))
	}
	return nil
}

// locate returns the bytes from the first element on, and the distance between two elements.
func (f *File) locate(list elements) (data []byte, stride int, err error) {
	elementBytes := list.size * componentBytes[list.ComponentType]
	if elementBytes == 0 {
		actual := strconv.Itoa(int(list.ComponentType))
		return nil, 0, f.Fault(diag.GLTFAccessor, list.where()+".componentType", "a component type of glTF", actual)
	}
	data, err = f.views[*list.BufferView]()
	if err != nil || list.count == 0 {
		return nil, 0, err
	}
	stride = int(f.BufferViews[*list.BufferView].ByteStride)
	if stride == 0 {
		stride = elementBytes
	}
	// The count is tested alone first, so that the product cannot overflow.
	fits := list.count <= len(data)/stride+1 && int(list.ByteOffset)+(list.count-1)*stride+elementBytes <= len(data)
	if !fits || stride < elementBytes {
		expected := fmt.Sprintf("elements within the %d bytes of bufferViews[%d]", len(data), *list.BufferView)
		actual := fmt.Sprintf("%d of %d bytes, %d apart, from byte %d", list.count, elementBytes, stride, list.ByteOffset)
		return nil, 0, f.Fault(diag.GLTFBounds, list.where(), expected, actual)
	}
	return data[list.ByteOffset:], stride, nil
}

// readElements converts elements to T. Those with no buffer view are zeros.
func readElements[T number](f *File, list elements) ([]T, error) {
	if list.BufferView == nil {
		if err := f.checkUnbacked(list); err != nil {
			return nil, err
		}
		return make([]T, list.count*list.size), nil
	}
	data, stride, err := f.locate(list)
	if err != nil || list.count == 0 {
		return nil, err
	}
	// Most of a large model is stored just as it is wanted, and is then never copied.
	start := unsafe.Pointer(&data[0])
	if list.ComponentType == componentTypeOf[T]() && stride == 4*list.size && littleEndian && uintptr(start)%4 == 0 {
		return unsafe.Slice((*T)(start), list.count*list.size), nil
	}
	values := make([]T, list.count*list.size)
	for i := range list.count {
		convert(values[i*list.size:][:list.size], data[i*stride:], list.ComponentType)
	}
	return values, nil
}

func componentTypeOf[T number]() Int {
	var zero T
	if _, isFloat := any(zero).(float32); isFloat {
		return float
	}
	return unsignedInt
}

func convert[T number](values []T, data []byte, componentType Int) {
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
