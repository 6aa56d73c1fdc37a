package draco

import "slices"

// A corner is three times the number of its face, plus 0, 1 or 2.
type corner int32

const none = -1

func (c corner) face() uint32 { return uint32(c) / 3 }

// next and previous stay within the face. They must not be called on none.
func (c corner) next() corner {
	if uint32(c)%3 == 2 {
		return c - 2
	}
	return c + 1
}

func (c corner) previous() corner {
	if uint32(c)%3 == 0 {
		return c + 2
	}
	return c - 1
}

// A table says how faces meet. A vertex is one fan of corners, each of which shares an edge with the next.
//
// Opposite corners always name each other. So a swing around a vertex comes to an open edge, or back to its start.
type table struct {
	// opposite has the corner across the edge that each corner faces, or none.
	opposite []corner
	vertexAt []int32
	// isOpen says of each vertex whether its fan has ends.
	isOpen []bool
}

// swingLeft and swingRight return the neighbouring corner of the same vertex, or none.
func (t *table) swingLeft(c corner) corner {
	if across := t.opposite[c.next()]; across != none {
		return across.next()
	}
	return none
}

func (t *table) swingRight(c corner) corner {
	if across := t.opposite[c.previous()]; across != none {
		return across.previous()
	}
	return none
}

// addVertex makes a new vertex of a corner and those to its right, and returns how many they are.
func (t *table) addVertex(leftmost corner) (count int) {
	vertex := int32(len(t.isOpen))
	for c := leftmost; ; {
		t.vertexAt[c] = vertex
		count++
		c = t.swingRight(c)
		if c == none || c == leftmost {
			t.isOpen = append(t.isOpen, c == none)
			return count
		}
	}
}

// cutAlong returns the table of an attribute whose values differ on the two sides of some edges. seams has the corners
// that face those edges, on both sides.
func (t *table) cutAlong(seams []corner) *table {
	if len(seams) == 0 {
		return t
	}
	cut := &table{opposite: slices.Clone(t.opposite), vertexAt: slices.Clone(t.vertexAt), isOpen: slices.Clone(t.isOpen)}
	for _, c := range seams {
		cut.opposite[c] = none
	}
	for _, c := range seams {
		cut.addVertex(c.previous())
	}
	return cut
}

// A surface is the faces of an Edgebreaker stream.
type surface struct {
	// table is that of the positions.
	table
	// starts has a corner of each vertex, which is the leftmost if its fan has ends.
	starts []corner
	// cuts has a table for each of the other attributes. It is empty if all share that of the positions.
	cuts []*table
	// pointCorners has a corner of each point.
	pointCorners []corner
}

// readSeams reads a flag for each attribute and each edge between two faces.
func (s *surface) readSeams(in *stream, flags []flagReader) {
	if len(flags) == 0 {
		return
	}
	in.spend(3 * len(s.opposite) * len(flags))
	seams := make([][]corner, len(flags))
	for c, across := range s.opposite {
		if across < corner(c) {
			continue
		}
		for i := range flags {
			if flags[i].next() {
				seams[i] = append(seams[i], corner(c), across)
			}
		}
	}
	for _, each := range seams {
		s.cuts = append(s.cuts, s.cutAlong(each))
	}
}

// numberPoints makes a point of each run of corners that have one vertex in all the tables.
func (s *surface) numberPoints(mesh *Mesh) {
	cuts := slices.DeleteFunc(slices.Clone(s.cuts), func(cut *table) bool { return cut == &s.table })
	mesh.Indices = make([]uint32, len(s.opposite))
	s.pointCorners = make([]corner, 0, len(s.starts)+len(s.starts)/4)
	for vertex, start := range s.starts {
		if !s.isOpen[vertex] {
			start = s.firstAfterSeam(cuts, start)
		}
		for c, before := start, corner(none); c != none && (c != start || before == none); c = s.swingRight(c) {
			if before == none || differ(cuts, before, c) {
				s.pointCorners = append(s.pointCorners, c)
			}
			mesh.Indices[c] = uint32(len(s.pointCorners) - 1)
			before = c
		}
	}
	mesh.PointCount = len(s.pointCorners)
}

func differ(cuts []*table, a, b corner) bool {
	for _, cut := range cuts {
		if cut.vertexAt[a] != cut.vertexAt[b] {
			return true
		}
	}
	return false
}

// firstAfterSeam returns where to start in a closed fan, so that no point lies at both its ends.
func (s *surface) firstAfterSeam(cuts []*table, start corner) corner {
	for _, cut := range cuts {
		if !cut.isOpen[cut.vertexAt[start]] {
			continue
		}
		for c := s.swingRight(start); c != start; c = s.swingRight(c) {
			if cut.vertexAt[c] != cut.vertexAt[start] {
				return c
			}
		}
	}
	return start
}
