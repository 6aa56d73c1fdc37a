package geometry

// A Surface is a triangle list with normals and texture coordinates.
type Surface struct {
	Positions, Normals, UVs []float32
	Indices                 []uint32
}

// A Tangent points along increasing U. Its fourth number is glTF's handedness,
// ±1, for coordinates whose V runs downwards.
type Tangent [4]float32

func newTangent(direction, normal Vector, mirrored bool) Tangent {
	if direction == (Vector{}) {
		direction = normal.Perpendicular()
	}
	if mirrored {
		return Tangent{direction.X, direction.Y, direction.Z, -1}
	}
	return Tangent{direction.X, direction.Y, direction.Z, 1}
}

// gradient returns how position changes with U across a triangle, times its area
// in the texture, and that area, which is positive if the texture is mirrored.
func (s *Surface) gradient(a, b, c uint32) (Vector, float32) {
	origin, uvA, uvB, uvC := At(s.Positions, a), s.UVs[2*int(a):][:2], s.UVs[2*int(b):][:2], s.UVs[2*int(c):][:2]
	firstV, secondV := uvB[1]-uvA[1], uvC[1]-uvA[1]
	area := float32((uvB[0]-uvA[0])*secondV) - float32(firstV*(uvC[0]-uvA[0]))
	if area < 0 {
		firstV, secondV = -firstV, -secondV
	}
	return At(s.Positions, b).Sub(origin).Scale(secondV).Sub(At(s.Positions, c).Sub(origin).Scale(firstV)), area
}

// AverageTangents returns a tangent for each vertex, as a flat list: the mean
// over its triangles. It is many times faster than MikkTSpace and close to it on
// smooth surfaces, but does not split a vertex where the texture is mirrored.
func (s *Surface) AverageTangents() []float32 {
	sums := make([]float32, len(s.Positions)/3*4)
	clear(sums) // a fresh page that is read before it is written faults twice
	for rest := s.Indices; len(rest) >= 3; rest = rest[3:] {
		direction, area := s.gradient(rest[0], rest[1], rest[2])
		for _, vertex := range rest[:3] {
			sum := sums[4*int(vertex):][:4]
			sum[0], sum[1], sum[2], sum[3] = sum[0]+direction.X, sum[1]+direction.Y, sum[2]+direction.Z, sum[3]+area
		}
	}
	for vertex := range len(sums) / 4 {
		sum, normal := (*Tangent)(sums[4*vertex:]), At(s.Normals, uint32(vertex))
		*sum = newTangent(Vector{sum[0], sum[1], sum[2]}.along(normal), normal, sum[3] > 0)
	}
	return sums
}
