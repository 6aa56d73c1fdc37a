package draco

import "slices"

// An order is that in which the values of some attributes are stored. An entry is the value of one vertex.
type order struct {
	*table
	// corners has the corner at which the walk came to each entry.
	corners []corner
	// entryOf has the entry of each vertex, and entryAt that of each corner.
	entryOf, entryAt []int32
}

// The walks over a surface.
const (
	walkDepthFirst = 0
	walkByDegree   = 1
)

// A walk is an order being made.
type walk struct {
	order
	isVisited []bool
	// stacks has the corners at which faces are still to be entered, by priority. A depth-first walk has one.
	stacks [3][]corner
}

func newOrder(t *table, method byte) *order {
	w := &walk{isVisited: make([]bool, len(t.opposite)/3)}
	w.table = t
	w.corners = make([]corner, 0, len(t.isOpen))
	w.entryOf = slices.Repeat([]int32{none}, len(t.isOpen))
	var isTouched []bool
	if method == walkByDegree {
		isTouched = make([]bool, len(t.isOpen))
	}
	for face := range w.isVisited {
		if w.isVisited[face] {
			continue
		}
		start := corner(3 * face)
		w.reach(start + 1)
		w.reach(start + 2)
		if method == walkByDegree {
			w.byDegree(start, isTouched)
		} else {
			w.depthFirst(start)
		}
	}
	w.entryAt = make([]int32, len(t.vertexAt))
	for c, vertex := range t.vertexAt {
		w.entryAt[c] = w.entryOf[vertex]
	}
	return &w.order
}

// reach gives the vertex of a corner the next entry, and reports whether it had none.
func (w *walk) reach(c corner) bool {
	vertex := w.vertexAt[c]
	if w.entryOf[vertex] != none {
		return false
	}
	w.entryOf[vertex] = int32(len(w.corners))
	w.corners = append(w.corners, c)
	return true
}

// isNew reports whether there is a face at a corner that has not been visited.
func (w *walk) isNew(c corner) bool { return c != none && !w.isVisited[c.face()] }

func (w *walk) pop(priority int) corner {
	stack := w.stacks[priority]
	w.stacks[priority] = stack[:len(stack)-1]
	return stack[len(stack)-1]
}

// depthFirst goes right where it can, and comes back for the faces on the left.
func (w *walk) depthFirst(c corner) {
	for {
		w.isVisited[c.face()] = true
		right, left := w.opposite[c.next()], w.opposite[c.previous()]
		// The faces around a new inner vertex are all new, and the walk comes round to the left one.
		if w.reach(c) && !w.isOpen[w.vertexAt[c]] {
			c = right
			continue
		}
		c = left
		if w.isNew(right) {
			if w.isNew(left) {
				w.stacks[0] = append(w.stacks[0], left)
			}
			c = right
		}
		for !w.isNew(c) {
			if len(w.stacks[0]) == 0 {
				return
			}
			c = w.pop(0)
		}
	}
}

// byDegree puts off a vertex until several faces lead to it, since each of those helps to guess its value.
func (w *walk) byDegree(c corner, isTouched []bool) {
	best := 0
	// offer reports whether to enter a face at once. Otherwise it keeps the face for later.
	offer := func(c corner, mayEnter bool) bool {
		priority := 0
		if vertex := w.vertexAt[c]; w.entryOf[vertex] == none {
			priority = 2
			if isTouched[vertex] {
				priority = 1
			}
			isTouched[vertex] = true
		}
		if mayEnter && priority <= best {
			return true
		}
		w.stacks[priority] = append(w.stacks[priority], c)
		best = min(best, priority)
		return false
	}
	for {
		w.isVisited[c.face()] = true
		w.reach(c)
		right, left := w.opposite[c.next()], w.opposite[c.previous()]
		switch {
		case w.isNew(left) && offer(left, !w.isNew(right)):
			c = left
		case w.isNew(right) && offer(right, true):
			c = right
		}
		for !w.isNew(c) {
			for len(w.stacks[best]) == 0 {
				best++
				if best == len(w.stacks) {
					return
				}
			}
			c = w.pop(best)
		}
	}
}
