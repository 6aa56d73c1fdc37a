package geometry

// FlatNormals returns the normal of each corner's triangle. A triangle with no area faces up.
func FlatNormals(positions []float32, indices []uint32) []Vector {
	normals := make([]Vector, len(indices))
	for i := 0; i+2 < len(indices); i += 3 {
		normal := directionOrUp(areaNormal(positions, indices[i:]))
		normals[i], normals[i+1], normals[i+2] = normal, normal, normal
	}
	return normals
}

// SmoothNormals returns for each vertex the mean normal of its triangles, by area. A vertex with none faces up.
func SmoothNormals(positions []float32, indices []uint32) []Vector {
	normals := make([]Vector, len(positions)/3)
	for rest := indices; len(rest) >= 3; rest = rest[3:] {
		normal := areaNormal(positions, rest)
		for _, vertex := range rest[:3] {
			normals[vertex] = normals[vertex].Add(normal)
		}
	}
	for vertex, sum := range normals {
		normals[vertex] = directionOrUp(sum)
	}
	return normals
}

func directionOrUp(v Vector) Vector {
	if unit := v.Unit(); !unit.IsZero() {
		return unit
	}
	return Vector{Y: 1}
}

// areaNormal returns the normal of the first triangle of indices, with twice its area as the length.
func areaNormal(positions []float32, indices []uint32) Vector {
	origin := At(positions, indices[0])
	firstEdge := At(positions, indices[1]).Sub(origin)
	secondEdge := At(positions, indices[2]).Sub(origin)
	return firstEdge.Cross(secondEdge)
}

// Split copies vertices until all the corners of each agree on a value. It returns new indices, and for each new
// vertex the old vertex and a corner that it comes from. Old vertices keep their numbers; each must have a corner.
func Split[T comparable](indices []uint32, vertexCount int, ofCorners []T) (split, vertexOf, cornerOf []uint32) {
	vertexOf = Sequence(vertexCount)
	cornerOf = make([]uint32, vertexCount)
	for corner := len(indices) - 1; corner >= 0; corner-- {
		cornerOf[indices[corner]] = uint32(corner)
	}

	type variant struct {
		vertex uint32
		value  T
	}
	copies := map[variant]uint32{}
	split = make([]uint32, len(indices))
	for corner, vertex := range indices {
		if ofCorners[corner] == ofCorners[cornerOf[vertex]] {
			split[corner] = vertex
			continue
		}
		key := variant{vertex: vertex, value: ofCorners[corner]}
		duplicate, made := copies[key]
		if !made {
			duplicate = uint32(len(vertexOf))
			copies[key] = duplicate
			vertexOf = append(vertexOf, vertex)
			cornerOf = append(cornerOf, uint32(corner))
		}
		split[corner] = duplicate
	}
	return split, vertexOf, cornerOf
}

// Compact renumbers indices to leave out the vertices that none of them names.
// It returns the old vertex of each new one, or nil if all are used.
func Compact(indices []uint32, vertexCount int) (compacted, vertexOf []uint32) {
	used := make([]bool, vertexCount)
	for _, vertex := range indices {
		used[vertex] = true
	}
	usedCount := 0
	for _, isUsed := range used {
		if isUsed {
			usedCount++
		}
	}
	if usedCount == vertexCount {
		return indices, nil
	}
	renumbered := make([]uint32, vertexCount)
	vertexOf = make([]uint32, 0, usedCount)
	for vertex, isUsed := range used {
		if isUsed {
			renumbered[vertex] = uint32(len(vertexOf))
			vertexOf = append(vertexOf, uint32(vertex))
		}
	}
	return Gather(renumbered, 1, indices), vertexOf
}
