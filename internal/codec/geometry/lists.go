package geometry

import (
	"slices"
	"unsafe"
)

// Sequence returns the indices 0 to count−1.
func Sequence(count int) []uint32 {
	indices := make([]uint32, count)
	for i := range indices {
		indices[i] = uint32(i)
	}
	return indices
}

// Gather returns the picked elements of a flat list whose elements have size items. A nil list stays nil.
func Gather[T any](list []T, size int, picks []uint32) []T {
	if list == nil {
		return nil
	}
	gathered := make([]T, 0, size*len(picks))
	for _, pick := range picks {
		gathered = append(gathered, list[size*int(pick):][:size]...)
	}
	return gathered
}

// Flatten returns the components of the vectors as one list.
func Flatten(vectors []Vector) []float32 {
	flat := make([]float32, 0, 3*len(vectors))
	for _, v := range vectors {
		flat = append(flat, v.X, v.Y, v.Z)
	}
	return flat
}

// Widen gives each vector of three a fourth number. A nil list stays nil.
func Widen(vectors []float32, fourth float32) []float32 {
	if vectors == nil {
		return nil
	}
	wide := make([]float32, 0, len(vectors)/3*4)
	for vector := range slices.Chunk(vectors, 3) {
		wide = append(wide, vector[0], vector[1], vector[2], fourth)
	}
	return wide
}

// Negated returns a copy of a flat list in which some components of each element have the other sign.
// A nil list stays nil, and 0 does not become −0.
func Negated(list []float32, size int, components ...int) []float32 {
	negated := slices.Clone(list)
	for _, component := range components {
		for i := component; i < len(negated); i += size {
			negated[i] = 0 - negated[i]
		}
	}
	return negated
}

// A number is an item of a list of vertices or of indices.
type number interface{ float32 | uint32 | uint16 }

// AsBytes returns the memory of a list, in this machine's byte order. It copies nothing.
func AsBytes[T number](list []T) []byte {
	var item T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(list))), len(list)*int(unsafe.Sizeof(item)))
}

// FromBytes is the reverse of AsBytes. It makes a copy, since data need not be aligned.
func FromBytes[T number](data []byte) []T {
	var item T
	list := make([]T, len(data)/int(unsafe.Sizeof(item)))
	copy(AsBytes(list), data)
	return list
}
