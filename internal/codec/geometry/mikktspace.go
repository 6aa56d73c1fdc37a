package geometry

import "math"

// MikkTSpace returns a tangent for each corner, by the method that normal maps
// are baked with. Around each vertex, triangles that share an edge and face the
// same way in the texture form a fan, and a fan has one tangent: the mean of its
// triangles' own, weighted by their angles at that vertex.
func (s *Surface) MikkTSpace() []Tangent {
	m := mikk{Surface: s, vertices: s.weld(), faces: make([]face, len(s.Indices)/3), tangents: make([]Tangent, len(s.Indices))}
	for i := range m.faces {
		m.faces[i] = s.face(s.Indices[3*i], s.Indices[3*i+1], s.Indices[3*i+2])
	}
	m.connect()
	m.claimed = make([]bool, len(s.Indices))
	ofVertex := make([]*Tangent, len(s.Positions)/3)
	for corner, vertex := range m.vertices {
		if !m.claimed[corner] && m.faces[corner/3].mapped {
			m.fan(int32(corner))
		}
		if m.claimed[corner] && ofVertex[vertex] == nil {
			ofVertex[vertex] = &m.tangents[corner]
		}
	}
	for corner, vertex := range m.vertices {
		if !m.claimed[corner] && ofVertex[vertex] != nil {
			m.tangents[corner] = *ofVertex[vertex]
		} else if !m.claimed[corner] {
			m.tangents[corner] = newTangent(Vector{}, At(s.Normals, vertex), false)
		}
	}
	return m.tangents
}

type face struct {
	direction Vector
	collapsed bool // two corners are in one place
	mapped    bool // it has a direction; one that has none joins any fan and adds nothing
	oriented  bool // mirrored is settled
	mirrored  bool
}

type mikk struct {
	*Surface
	vertices []uint32 // by corner, with equal vertices as one
	faces    []face
	across   []int32 // for the edge that starts at a corner, the corner at which its twin starts, or -1
	claimed  []bool
	members  []int32
	tangents []Tangent
}

func nextCorner(corner int32) int32     { return corner - corner%3 + (corner+1)%3 }
func previousCorner(corner int32) int32 { return corner - corner%3 + (corner+2)%3 }

func (s *Surface) weld() []uint32 {
	count := len(s.Positions) / 3
	first, same := make(map[[8]uint32]uint32, count), make([]uint32, count)
	for vertex := range uint32(count) {
		var key [8]uint32
		position, normal := At(s.Positions, vertex), At(s.Normals, vertex)
		for i, value := range [8]float32{position.X, position.Y, position.Z, normal.X, normal.Y, normal.Z, s.UVs[2*vertex], s.UVs[2*vertex+1]} {
			if value != 0 { // −0 equals 0
				key[i] = math.Float32bits(value)
			}
		}
		earlier, seen := first[key]
		if !seen {
			earlier, first[key] = vertex, vertex
		}
		same[vertex] = earlier
	}
	return Gather(same, 1, s.Indices)
}

func (s *Surface) face(a, b, c uint32) face {
	if pa, pb, pc := At(s.Positions, a), At(s.Positions, b), At(s.Positions, c); pa == pb || pb == pc || pa == pc {
		return face{collapsed: true}
	}
	direction, area := s.gradient(a, b, c)
	f := face{direction: direction.Unit(), mirrored: area > 0}
	f.mapped = area != 0 && f.direction != Vector{}
	f.oriented = f.mapped
	return f
}

// connect pairs each edge with the first free one that runs the other way.
func (m *mikk) connect() {
	// The corners at a vertex v are byVertex[start[v]:start[v+1]], in order.
	start, byVertex := make([]int32, len(m.Positions)/3+1), make([]int32, len(m.vertices))
	for _, vertex := range m.vertices {
		start[vertex]++
	}
	for vertex := range len(start) - 1 {
		start[vertex+1] += start[vertex]
	}
	m.across = make([]int32, len(m.vertices))
	for corner := len(m.vertices) - 1; corner >= 0; corner-- {
		start[m.vertices[corner]]--
		byVertex[start[m.vertices[corner]]], m.across[corner] = int32(corner), -1
	}
	// A vertex with more corners than this at both ends of an edge is no surface; searching on would be quadratic.
	const longestSearch = 256
	for edge := range int32(len(m.vertices)) {
		if m.across[edge] >= 0 || m.faces[edge/3].collapsed {
			continue
		}
		from, to := m.vertices[edge], m.vertices[nextCorner(edge)]
		candidates, atFrom := byVertex[start[to]:start[to+1]], false
		if others := byVertex[start[from]:start[from+1]]; len(others) < len(candidates) {
			candidates, atFrom = others, true
		}
		for _, twin := range candidates[:min(len(candidates), longestSearch)] {
			if atFrom {
				twin = previousCorner(twin)
			}
			if m.vertices[twin] == to && m.vertices[nextCorner(twin)] == from && m.across[twin] < 0 && !m.faces[twin/3].collapsed {
				m.across[edge], m.across[twin] = twin, edge
				break
			}
		}
	}
}

// fan gives their tangent to the corners that can be reached around the vertex of the first.
func (m *mikk) fan(first int32) {
	vertex, mirrored := m.vertices[first], m.faces[first/3].mirrored
	m.members = m.members[:0]
	join := func(corner int32) {
		f := &m.faces[corner/3]
		if !f.oriented {
			f.oriented, f.mirrored = true, mirrored
		}
		if !m.claimed[corner] && f.mirrored == mirrored {
			m.claimed[corner], m.members = true, append(m.members, corner)
		}
	}
	origin, normal := At(m.Positions, vertex), At(m.Normals, vertex)
	var sum Vector
	join(first)
	for i := 0; i < len(m.members); i++ {
		corner := m.members[i]
		if twin := m.across[corner]; twin >= 0 {
			join(nextCorner(twin))
		}
		if twin := m.across[previousCorner(corner)]; twin >= 0 {
			join(twin)
		}
		if f := &m.faces[corner/3]; f.mapped {
			before := At(m.Positions, m.vertices[previousCorner(corner)]).Sub(origin).along(normal)
			after := At(m.Positions, m.vertices[nextCorner(corner)]).Sub(origin).along(normal)
			sum = sum.Add(f.direction.along(normal).Scale(arccos(before.Dot(after))))
		}
	}
	tangent := newTangent(sum.Unit(), normal, mirrored)
	for _, corner := range m.members {
		m.tangents[corner] = tangent
	}
}

// arccos is formula 4.4.46 of Abramowitz and Stegun. Go's own differs between processors.
func arccos(cosine float32) float32 {
	x, sum := min(max(cosine, -cosine), 1), float32(0)
	for _, coefficient := range [...]float32{-0.0012624911, 0.0066700901, -0.0170881256, 0.0308918810, -0.0501743046, 0.0889789874, -0.2145988016, 1.5707963050} {
		sum = float32(sum*x) + coefficient
	}
	angle := float32(sum * float32(math.Sqrt(float64(1-x))))
	if cosine < 0 {
		return math.Pi - angle
	}
	return angle
}
