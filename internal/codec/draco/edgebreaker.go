package draco

import "slices"

// A builder undoes Edgebreaker's walk from its last face to its first. Each symbol adds a face at the gate, which is an
// open edge of what is built so far.
type builder struct {
	opposite []corner
	vertexAt []int32
	// leftmost has the corner at the left end of each vertex's fan, as it was while the fan had ends.
	leftmost []corner
	// mergedInto has the vertex that each has become, which is mostly itself. merged lists the others.
	mergedInto []int32
	merged     []int32

	// gates has the corner that faces the gate of each piece of surface. The last piece is the one being built.
	gates []corner
	// splits are those still to come, the next one last. laterGates has the gates that they leave, by the face of an S.
	splits     []split
	laterGates map[int]corner
	symbols    *symbolReader
}

// A split is where a handle or a hole made the walk meet itself. Its faces are numbered as they are built.
type split struct {
	face, joiningFace int
	isRight           bool
}

func readEdgebreaker(in *stream) *surface {
	coding := in.byte()
	vertexCount := in.varint()
	faceCount := in.varint()
	seamFlags := make([]flagReader, in.byte())
	symbolCount := in.varint()
	vertexCount += in.varint() // Each S joins two vertices into one.
	need(0 < symbolCount && symbolCount <= faceCount && vertexCount <= 4*faceCount, "counts")
	in.spend(9*faceCount + 5*vertexCount)
	b := &builder{
		opposite:   slices.Repeat([]corner{none}, 3*faceCount),
		vertexAt:   make([]int32, 3*faceCount),
		leftmost:   make([]corner, 0, vertexCount),
		mergedInto: make([]int32, 0, vertexCount),
		splits:     readSplits(in, symbolCount),
		laterGates: map[int]corner{},
		symbols:    newSymbolReader(in, coding),
	}
	isEnclosed := in.flags()
	for i := range seamFlags {
		seamFlags[i] = in.flags()
	}
	b.symbols.readContexts(in, vertexCount)

	for face := range symbolCount {
		b.addFace(face)
	}
	built := symbolCount
	for _, gate := range slices.Backward(b.gates) {
		if isEnclosed.next() {
			need(built < faceCount, "faces")
			b.plug(gate, corner(3*built))
			built++
		}
	}
	need(built == faceCount, "faces")
	faces := b.finish(len(seamFlags) == 0)
	faces.readSeams(in, seamFlags)
	return faces
}

func readSplits(in *stream, symbolCount int) []split {
	count := in.varint()
	need(count <= len(in.data)/2, "counts")
	splits := make([]split, count)
	face := symbolCount - 1
	for i := range splits {
		face -= in.varint()
		splits[i] = split{face: face, joiningFace: face + in.varint()}
	}
	sides := bitReader{data: in.data}
	for i := range splits {
		splits[i].isRight = sides.read(1) == 1
	}
	in.skipBits(&sides)
	return splits
}

// vertex returns the present one of a corner.
func (b *builder) vertex(c corner) int32 {
	vertex := b.vertexAt[c]
	for b.mergedInto[vertex] != vertex {
		b.mergedInto[vertex] = b.mergedInto[b.mergedInto[vertex]]
		vertex = b.mergedInto[vertex]
	}
	return vertex
}

func (b *builder) newVertex(at corner) int32 {
	vertex := int32(len(b.leftmost))
	need(len(b.leftmost) < cap(b.leftmost), "faces")
	b.leftmost = append(b.leftmost, at)
	b.mergedInto = append(b.mergedInto, vertex)
	return vertex
}

// join makes a corner of the new face the opposite of an older one.
func (b *builder) join(added, older corner) {
	need(b.opposite[older] == none, "faces")
	b.opposite[added] = older
	b.opposite[older] = added
}

func (b *builder) popGate() corner {
	need(len(b.gates) > 0, "faces")
	gate := b.gates[len(b.gates)-1]
	b.gates = b.gates[:len(b.gates)-1]
	return gate
}

// nextOpenEdge returns the corner that faces the open edge beside the one that a corner faces.
func (b *builder) nextOpenEdge(c corner) corner { return b.leftmost[b.vertex(c.next())].next() }

func (b *builder) addFace(face int) {
	tip := corner(3 * face)
	var vertices [3]int32
	symbol := b.symbols.next()
	switch symbol {
	case symbolC:
		gate := b.popGate()
		beside := b.nextOpenEdge(gate)
		b.join(tip+1, gate)
		b.join(tip+2, beside)
		vertices = [3]int32{b.vertex(gate.next()), b.vertex(beside.next()), b.vertex(gate.previous())}
		b.leftmost[vertices[2]] = tip + 2
	case symbolR:
		gate := b.popGate()
		b.join(tip+2, gate)
		vertices = [3]int32{b.vertex(gate.previous()), b.vertex(gate.next()), b.newVertex(tip + 2)}
		b.leftmost[vertices[0]] = tip
	case symbolL:
		gate := b.popGate()
		b.join(tip+1, gate)
		vertices = [3]int32{b.vertex(gate.next()), b.newVertex(tip + 1), b.vertex(gate.previous())}
		b.leftmost[vertices[2]] = tip + 2
	case symbolS:
		vertices = b.joinPieces(face)
	default:
		vertices = [3]int32{b.newVertex(tip), b.newVertex(tip + 1), b.newVertex(tip + 2)}
	}
	*(*[3]int32)(b.vertexAt[tip:]) = vertices
	b.gates = append(b.gates, tip)
	b.symbols.count(symbol, &vertices)
	for last := len(b.splits) - 1; last >= 0 && b.splits[last].face == face; last-- {
		side := tip + 2
		if b.splits[last].isRight {
			side = tip + 1
		}
		b.laterGates[b.splits[last].joiningFace] = side
		b.splits = b.splits[:last]
	}
}

// joinPieces adds the face of an S between two gates, whose ends become one vertex at its tip.
func (b *builder) joinPieces(face int) [3]int32 {
	tip := corner(3 * face)
	right := b.popGate()
	left, isSplit := b.laterGates[face]
	if !isSplit {
		left = b.popGate()
	}
	b.join(tip+2, left)
	b.join(tip+1, right)
	kept, gone := b.vertex(left.previous()), b.vertex(right.next())
	need(kept != gone, "faces")
	b.leftmost[b.vertex(right.previous())] = tip + 2
	b.leftmost[kept] = b.leftmost[gone]
	b.leftmost[gone] = none
	b.mergedInto[gone] = kept
	b.merged = append(b.merged, gone)
	b.symbols.merge(kept, gone)
	return [3]int32{kept, b.vertex(left.next()), b.vertex(right.previous())}
}

// plug adds the face at which the walk of a closed piece began.
func (b *builder) plug(gate, tip corner) {
	second := b.nextOpenEdge(gate)
	third := b.nextOpenEdge(second)
	b.join(tip, gate)
	b.join(tip+1, second)
	b.join(tip+2, third)
}

// finish numbers the vertices anew from their fans, so the table is sound whatever the stream said. The numbers are
// those of Draco's own decoder, which fills the gaps from the end if there is only one table.
func (b *builder) finish(fillsGaps bool) *surface {
	starts := b.leftmost
	if fillsGaps {
		for _, gap := range b.merged {
			for starts[len(starts)-1] == none {
				starts = starts[:len(starts)-1]
			}
			if last := len(starts) - 1; int(gap) < last {
				starts[gap] = starts[last]
				starts = starts[:last]
			}
		}
	}
	faces := &surface{starts: slices.DeleteFunc(starts, func(start corner) bool { return start == none })}
	faces.table = table{opposite: b.opposite, vertexAt: b.vertexAt, isOpen: make([]bool, 0, len(faces.starts))}
	for c := range faces.vertexAt {
		faces.vertexAt[c] = none
	}
	covered := 0
	for vertex, start := range faces.starts {
		need(faces.vertexAt[start] == none, "faces")
		covered += faces.addVertex(start)
		need(!faces.isOpen[vertex] || faces.swingLeft(start) == none, "faces")
	}
	need(covered == len(faces.vertexAt), "faces")
	return faces
}
