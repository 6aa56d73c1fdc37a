package geometry

// Sequence returns the indices 0 to count−1.
func Sequence(count int) []uint32 {
	indices := make([]uint32, count)
	for i := range indices {
		indices[i] = uint32(i)
	}
	return indices
}

// FlatNormals returns the normal of each corner's triangle. A triangle with no area faces up.
func FlatNormals(positions []float32, indices []uint32) []Vector {
	normals := make([]Vector, len(indices))
	for i := 0; i+2 < len(indices); i += 3 {
		origin := At(positions, indices[i])
		normal := At(positions, indices[i+1]).Sub(origin).Cross(At(positions, indices[i+2]).Sub(origin)).Unit()
		if normal == (Vector{}) {
			normal.Y = 1
		}
		normals[i], normals[i+1], normals[i+2] = normal, normal, normal
	}
	return normals
}

// Split copies vertices until all the corners of each agree on a value. It
// returns new indices, and for each new vertex the vertex and a corner that it
// comes from. Old vertices keep their numbers; each must have a corner.
func Split[T comparable](indices []uint32, vertexCount int, corners []T) (split, vertexOf, cornerOf []uint32) {
	type variant struct {
		vertex uint32
		value  T
	}
	split, vertexOf, cornerOf = make([]uint32, len(indices)), Sequence(vertexCount), make([]uint32, vertexCount)
	for corner := len(indices) - 1; corner >= 0; corner-- {
		cornerOf[indices[corner]] = uint32(corner)
	}
	copies := map[variant]uint32{}
	for corner, vertex := range indices {
		if split[corner] = vertex; corners[corner] == corners[cornerOf[vertex]] {
			continue
		}
		key := variant{vertex, corners[corner]}
		duplicate, ok := copies[key]
		if !ok {
			duplicate, vertexOf, cornerOf = uint32(len(vertexOf)), append(vertexOf, vertex), append(cornerOf, uint32(corner))
			copies[key] = duplicate
		}
		split[corner] = duplicate
	}
	return split, vertexOf, cornerOf
}

// Compact renumbers indices to leave out the vertices that none of them names.
// It returns the old vertex of each new one, or nil if all are used.
func Compact(indices []uint32, vertexCount int) (compacted, vertexOf []uint32) {
	used, usedCount := make([]bool, vertexCount), 0
	for _, vertex := range indices {
		used[vertex] = true
	}
	for _, isUsed := range used {
		if isUsed {
			usedCount++
		}
	}
	if usedCount == vertexCount {
		return indices, nil
	}
	renumbered, vertexOf := make([]uint32, vertexCount), make([]uint32, 0, usedCount)
	for vertex, isUsed := range used {
		if isUsed {
			renumbered[vertex], vertexOf = uint32(len(vertexOf)), append(vertexOf, uint32(vertex))
		}
	}
	return Gather(renumbered, 1, indices), vertexOf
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
