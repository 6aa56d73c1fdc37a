package geometry

// A Surface is a triangle list with normals and texture coordinates.
type Surface struct {
	Positions, Normals, UVs []float32
	Indices                 []uint32
}

func (s *Surface) vertexCount() int { return len(s.Positions) / 3 }

// A Tangent points along increasing U. Its fourth number is glTF's handedness, ±1, for coordinates whose V runs
// downwards.
type Tangent [4]float32

// newTangent takes any direction along the surface if the one given is zero.
func newTangent(direction, normal Vector, mirrored bool) Tangent {
	if direction.IsZero() {
		direction = normal.Perpendicular()
	}
	if mirrored {
		return Tangent{direction.X, direction.Y, direction.Z, -1}
	}
	return Tangent{direction.X, direction.Y, direction.Z, 1}
}

// gradient returns how position changes with U across a triangle, times the triangle's area in the texture. It also
// returns that area, which is positive if the texture is mirrored.
func (s *Surface) gradient(a, b, c uint32) (direction Vector, area float32) {
	uvA := s.UVs[2*int(a):][:2]
	uvB := s.UVs[2*int(b):][:2]
	uvC := s.UVs[2*int(c):][:2]
	firstV := uvB[1] - uvA[1]
	secondV := uvC[1] - uvA[1]
	area = float32((uvB[0]-uvA[0])*secondV) - float32(firstV*(uvC[0]-uvA[0]))
	if area < 0 {
		firstV, secondV = -firstV, -secondV
	}
	origin := At(s.Positions, a)
	firstEdge := At(s.Positions, b).Sub(origin)
	secondEdge := At(s.Positions, c).Sub(origin)
	return firstEdge.Scale(secondV).Sub(secondEdge.Scale(firstV)), area
}

// AverageTangents returns a tangent for each vertex, as a flat list: the mean over its triangles. It is many times
// faster than MikkTSpace, and close to it on smooth surfaces.
//
// It also reports whether the texture is mirrored on some triangles and not on others. A vertex that has both kinds
// gets a tangent that suits neither, so the caller should then Split by MirroredCorners and ask again.
func (s *Surface) AverageTangents() (tangents []float32, mixed bool) {
	// Until the end, a vertex's four numbers are its sums of the directions and of the areas.
	tangents = make([]float32, 4*s.vertexCount())
	// A fresh page that is read before it is written faults twice.
	clear(tangents)
	var anyMirrored, anyPlain bool
	for rest := s.Indices; len(rest) >= 3; rest = rest[3:] {
		direction, area := s.gradient(rest[0], rest[1], rest[2])
		anyMirrored = anyMirrored || area > 0
		anyPlain = anyPlain || area < 0
		for _, vertex := range rest[:3] {
			sum := tangents[4*int(vertex):][:4]
			sum[0] += direction.X
			sum[1] += direction.Y
			sum[2] += direction.Z
			sum[3] += area
		}
	}
	for vertex := range s.vertexCount() {
		sum := (*Tangent)(tangents[4*vertex:])
		*sum = TangentAcross(At(sum[:], 0), At(s.Normals, uint32(vertex)), sum[3] > 0)
	}
	return tangents, anyMirrored && anyPlain
}

// MirroredCorners reports for each corner whether the texture is mirrored on its triangle. The corners of a triangle
// with no area in the texture side with the other triangles at their vertices.
func (s *Surface) MirroredCorners() []bool {
	areas := make([]float32, len(s.Indices)/3)
	ofVertices := make([]bool, s.vertexCount())
	for triangle := range areas {
		corners := s.Indices[3*triangle:][:3]
		_, areas[triangle] = s.gradient(corners[0], corners[1], corners[2])
		for _, vertex := range corners {
			ofVertices[vertex] = ofVertices[vertex] || areas[triangle] > 0
		}
	}
	mirrored := make([]bool, len(s.Indices))
	for corner, vertex := range s.Indices {
		area := areas[corner/3]
		mirrored[corner] = area > 0 || area == 0 && ofVertices[vertex]
	}
	return mirrored
}

// TangentAcross returns the tangent that is nearest to a direction. It always Crosses the normal.
func TangentAcross(direction, normal Vector, mirrored bool) Tangent {
	flattened := direction.Flattened(normal)
	if !flattened.Crosses(normal) {
		// Either the normal is not of unit length, or only rounding errors were left of the direction.
		flattened = direction.Flattened(normal.Unit())
		if !flattened.Crosses(normal) {
			flattened = Vector{}
		}
	}
	return newTangent(flattened, normal, mirrored)
}
