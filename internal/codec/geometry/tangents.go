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
// faster than MikkTSpace and close to it on smooth surfaces, but does not split a vertex where the texture is mirrored.
func (s *Surface) AverageTangents() []float32 {
	// Until the end, a vertex's four numbers are its sums of the directions and of the areas.
	tangents := make([]float32, 4*s.vertexCount())
	// A fresh page that is read before it is written faults twice.
	clear(tangents)
	for rest := s.Indices; len(rest) >= 3; rest = rest[3:] {
		direction, area := s.gradient(rest[0], rest[1], rest[2])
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
		normal := At(s.Normals, uint32(vertex))
		*sum = newTangent(At(sum[:], 0).Flattened(normal), normal, sum[3] > 0)
	}
	return tangents
}
