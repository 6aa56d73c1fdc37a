package geometry

import (
	"bytes"
	"hash/maphash"
	"math/bits"
)

// FirstEqual returns, for each vertex, the first one that has the same bits in all the lists.
// Each list holds one attribute of all the vertices, or is empty.
func FirstEqual(vertexCount int, lists ...[]byte) []uint32 {
	stride := 0
	for _, list := range lists {
		stride += len(list) / vertexCount
	}
	rows := make([]byte, stride*vertexCount)
	column := 0
	for _, list := range lists {
		size := len(list) / vertexCount
		for vertex := range vertexCount {
			copy(rows[vertex*stride+column:], list[vertex*size:][:size])
		}
		column += size
	}
	row := func(vertex uint32) []byte { return rows[int(vertex)*stride:][:stride] }

	// This table takes half the time of a map. A slot has one more than the number of its vertex, or 0 if it is free.
	// The seed changes only where a vertex lies in it.
	slots := make([]uint32, 2<<bits.Len(uint(vertexCount)))
	mask := uint64(len(slots) - 1)
	seed := maphash.MakeSeed()
	firsts := make([]uint32, vertexCount)
	for vertex := range uint32(vertexCount) {
		slot := maphash.Bytes(seed, row(vertex)) & mask
		for slots[slot] != 0 && !bytes.Equal(row(slots[slot]-1), row(vertex)) {
			slot = (slot + 1) & mask
		}
		if slots[slot] == 0 {
			slots[slot] = vertex + 1
		}
		firsts[vertex] = slots[slot] - 1
	}
	return firsts
}

// OnOpenEdges says of each vertex whether it lies at an end of an edge that has a triangle on one side only.
// Vertices at one position count as one, so the seams of normals and textures are not open.
func OnOpenEdges(positions []float32, indices []uint32) []bool {
	unsigned := make([]float32, len(positions))
	for i, value := range positions {
		unsigned[i] = value + 0 // This turns −0 into 0.
	}
	places := FirstEqual(len(positions)/3, AsBytes(unsigned))

	// In a closed surface, each edge that leaves a place for a neighbour has a twin that comes back from it. So the
	// marks of the neighbours cancel, and no table of edges is needed.
	balances := make([]uint64, len(places))
	for rest := indices; len(rest) >= 3; rest = rest[3:] {
		a, b, c := places[rest[0]], places[rest[1]], places[rest[2]]
		balances[a] += mark(b) - mark(c)
		balances[b] += mark(c) - mark(a)
		balances[c] += mark(a) - mark(b)
	}
	open := make([]bool, len(places))
	for vertex, place := range places {
		open[vertex] = balances[place] != 0
	}
	return open
}

// mark scatters the number of a vertex over 64 bits, so that the sums of two different sets all but never agree.
func mark(vertex uint32) uint64 {
	const odd = 0x9e3779b97f4a7c15
	mixed := (uint64(vertex) + 1) * odd
	mixed = (mixed ^ mixed>>32) * odd
	return mixed ^ mixed>>29
}
