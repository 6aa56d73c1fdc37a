package geometry

import (
	"context"
	"hash/maphash"
	"math"
	"math/bits"
)

// MikkTSpace returns a tangent for each corner, by the method that normal maps are baked with. Its only error is the
// end of ctx.
//
// Around each vertex, triangles that share an edge and face the same way in the texture form a fan. A fan has one
// tangent: the mean of its triangles' own, weighted by their angles at that vertex.
func (s *Surface) MikkTSpace(ctx context.Context) ([]Tangent, error) {
	m := &mikk{Surface: s}
	for _, step := range []func(){m.weld, m.measureFaces, m.pairEdges, m.gatherFans} {
		if err := context.Cause(ctx); err != nil {
			return nil, err
		}
		step()
	}
	return m.tangents, nil
}

// A face is one triangle.
type face struct {
	// direction is that of increasing U.
	direction Vector
	// collapsed says that two corners are in one place.
	collapsed bool
	// mapped says that the face has a direction. A face that has none joins any fan and adds nothing to it.
	mapped bool
	// oriented says that mirrored is settled. An unmapped face takes it from the first fan that it joins.
	oriented bool
	mirrored bool
}

// noCorner marks an edge with no twin, and a vertex with no fan.
const noCorner = -1

// mikk is the state of one run. Its lists are by corner, except for faces.
type mikk struct {
	*Surface
	// vertices has equal vertices as one.
	vertices []uint32
	faces    []face
	// twins has, for the edge that starts at a corner, the corner at which the same edge starts in the other direction.
	twins    []int32
	inFan    []bool
	tangents []Tangent
	// fan is the corners of the one being gathered.
	fan []int32
}

func nextCorner(corner int32) int32     { return corner - corner%3 + (corner+1)%3 }
func previousCorner(corner int32) int32 { return corner - corner%3 + (corner+2)%3 }

// weld gives each corner the first vertex that has its position, normal and texture coordinates.
func (m *mikk) weld() {
	// This is a hash table of vertex numbers, each plus one, which is at most half full. A map would hold whole keys, and
	// miss the processor's cache several times as often. The seed changes where they lie, but not the result.
	slots := make([]uint32, 2<<bits.Len(uint(m.vertexCount())))
	last := uint64(len(slots) - 1)
	seed := maphash.MakeSeed()
	welded := make([]uint32, m.vertexCount())
	for vertex := range uint32(m.vertexCount()) {
		key := m.vertexKey(vertex)
		slot := maphash.Comparable(seed, key) & last
		for slots[slot] != 0 && m.vertexKey(slots[slot]-1) != key {
			slot = (slot + 1) & last
		}
		if slots[slot] == 0 {
			slots[slot] = vertex + 1
		}
		welded[vertex] = slots[slot] - 1
	}
	m.vertices = Gather(welded, 1, m.Indices)
}

// vertexKey returns the bits of a vertex, with −0 as 0.
func (s *Surface) vertexKey(vertex uint32) (key [8]uint32) {
	position := At(s.Positions, vertex)
	normal := At(s.Normals, vertex)
	uv := s.UVs[2*int(vertex):][:2]
	for i, value := range [8]float32{position.X, position.Y, position.Z, normal.X, normal.Y, normal.Z, uv[0], uv[1]} {
		if value != 0 {
			key[i] = math.Float32bits(value)
		}
	}
	return key
}

func (m *mikk) measureFaces() {
	m.faces = make([]face, len(m.Indices)/3)
	for i := range m.faces {
		m.faces[i] = m.face(m.Indices[3*i], m.Indices[3*i+1], m.Indices[3*i+2])
	}
}

func (s *Surface) face(a, b, c uint32) face {
	atA, atB, atC := At(s.Positions, a), At(s.Positions, b), At(s.Positions, c)
	if atA == atB || atB == atC || atA == atC {
		return face{collapsed: true}
	}
	gradient, area := s.gradient(a, b, c)
	direction := gradient.Unit()
	mapped := area != 0 && !direction.IsZero()
	return face{direction: direction, mapped: mapped, oriented: mapped, mirrored: area > 0}
}

// cornersByVertex lists the corners at each vertex v, in order, as corners[start[v]:start[v+1]].
type cornersByVertex struct {
	start, corners []int32
}

func (m *mikk) sortCorners() cornersByVertex {
	// Each start first counts up to the end of its range, and then down as the range is filled from the back.
	start := make([]int32, m.vertexCount()+1)
	for _, vertex := range m.vertices {
		start[vertex]++
	}
	for vertex := range m.vertexCount() {
		start[vertex+1] += start[vertex]
	}
	corners := make([]int32, len(m.vertices))
	for corner := len(m.vertices) - 1; corner >= 0; corner-- {
		vertex := m.vertices[corner]
		start[vertex]--
		corners[start[vertex]] = int32(corner)
	}
	return cornersByVertex{start: start, corners: corners}
}

func (c *cornersByVertex) at(vertex uint32) []int32 {
	return c.corners[c.start[vertex]:c.start[vertex+1]]
}

// pairEdges pairs each edge with the first free one that runs the other way.
func (m *mikk) pairEdges() {
	m.twins = make([]int32, len(m.vertices))
	for corner := range m.twins {
		m.twins[corner] = noCorner
	}
	sorted := m.sortCorners()
	for edge := range int32(len(m.vertices)) {
		if !m.isFree(edge) {
			continue
		}
		if twin := m.findTwin(edge, &sorted); twin != noCorner {
			m.twins[edge], m.twins[twin] = twin, edge
		}
	}
}

func (m *mikk) isFree(edge int32) bool {
	return m.twins[edge] == noCorner && !m.faces[edge/3].collapsed
}

// findTwin searches at whichever end of the edge has fewer corners.
func (m *mikk) findTwin(edge int32, sorted *cornersByVertex) int32 {
	// An edge with more corners than this at both ends is no part of a surface, and searching on would be quadratic.
	const longestSearch = 256
	from := m.vertices[edge]
	to := m.vertices[nextCorner(edge)]
	candidates := sorted.at(to)
	searchesFrom := len(sorted.at(from)) < len(candidates)
	if searchesFrom {
		candidates = sorted.at(from)
	}
	for _, twin := range candidates[:min(len(candidates), longestSearch)] {
		if searchesFrom {
			twin = previousCorner(twin)
		}
		if m.vertices[twin] == to && m.vertices[nextCorner(twin)] == from && m.isFree(twin) {
			return twin
		}
	}
	return noCorner
}

// gatherFans gives every corner its tangent. One that is in no fan borrows that of the first fan at its vertex.
func (m *mikk) gatherFans() {
	m.tangents = make([]Tangent, len(m.vertices))
	m.inFan = make([]bool, len(m.vertices))
	firstInFan := make([]int32, m.vertexCount())
	for vertex := range firstInFan {
		firstInFan[vertex] = noCorner
	}
	for corner, vertex := range m.vertices {
		if !m.inFan[corner] && m.faces[corner/3].mapped {
			m.gatherFan(int32(corner))
		}
		if m.inFan[corner] && firstInFan[vertex] == noCorner {
			firstInFan[vertex] = int32(corner)
		}
	}
	for corner, vertex := range m.vertices {
		switch {
		case m.inFan[corner]:
		case firstInFan[vertex] != noCorner:
			m.tangents[corner] = m.tangents[firstInFan[vertex]]
		default:
			m.tangents[corner] = newTangent(Vector{}, At(m.Normals, vertex), false)
		}
	}
}

// gatherFan gives their tangent to the corners that can be reached around the vertex of the first.
func (m *mikk) gatherFan(first int32) {
	mirrored := m.faces[first/3].mirrored
	origin := At(m.Positions, m.vertices[first])
	normal := At(m.Normals, m.vertices[first])
	var sum Vector
	m.fan = m.fan[:0]
	m.join(first, mirrored)
	// The fan grows while it is walked.
	for i := 0; i < len(m.fan); i++ {
		corner := m.fan[i]
		if twin := m.twins[corner]; twin != noCorner {
			m.join(nextCorner(twin), mirrored)
		}
		if twin := m.twins[previousCorner(corner)]; twin != noCorner {
			m.join(twin, mirrored)
		}
		if f := &m.faces[corner/3]; f.mapped {
			before := At(m.Positions, m.vertices[previousCorner(corner)]).Sub(origin).Flattened(normal)
			after := At(m.Positions, m.vertices[nextCorner(corner)]).Sub(origin).Flattened(normal)
			sum = sum.Add(f.direction.Flattened(normal).Scale(arccos(before.Dot(after))))
		}
	}
	tangent := newTangent(sum.Unit(), normal, mirrored)
	for _, corner := range m.fan {
		m.tangents[corner] = tangent
	}
}

// join adds a corner to the fan, unless it is in one already or its texture faces the other way.
func (m *mikk) join(corner int32, mirrored bool) {
	f := &m.faces[corner/3]
	if !f.oriented {
		f.oriented = true
		f.mirrored = mirrored
	}
	if !m.inFan[corner] && f.mirrored == mirrored {
		m.inFan[corner] = true
		m.fan = append(m.fan, corner)
	}
}

// arccos is formula 4.4.46 of Abramowitz and Stegun. Go's own differs between processors.
func arccos(cosine float32) float32 {
	x := min(max(cosine, -cosine), 1)
	var sum float32
	for _, coefficient := range [...]float32{
		-0.0012624911, 0.0066700901, -0.0170881256, 0.0308918810,
		-0.0501743046, 0.0889789874, -0.2145988016, 1.5707963050,
	} {
		sum = float32(sum*x) + coefficient
	}
	angle := float32(sum * float32(math.Sqrt(float64(1-x))))
	if cosine < 0 {
		return math.Pi - angle
	}
	return angle
}
