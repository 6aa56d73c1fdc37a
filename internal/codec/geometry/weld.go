package geometry

// FirstEqual returns, for each vertex, the first one that has the same bits in all the lists.
// Each list holds one attribute of all the vertices, or is empty.
func FirstEqual(vertexCount int, lists ...[]byte) []uint32 {
	stride := 0
	for _, list := range lists {
		stride += len(list) / vertexCount
	}
	rows := make([]byte, 0, stride*vertexCount)
	for vertex := range vertexCount {
		for _, list := range lists {
			size := len(list) / vertexCount
			rows = append(rows, list[vertex*size:][:size]...)
		}
	}
	// The keys are all parts of one string, so the map allocates none.
	keys := string(rows)
	firstOf := make(map[string]uint32, vertexCount)
	firsts := make([]uint32, vertexCount)
	for vertex := range firsts {
		key := keys[vertex*stride:][:stride]
		first, seen := firstOf[key]
		if !seen {
			first = uint32(vertex)
			firstOf[key] = first
		}
		firsts[vertex] = first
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
	bits := (uint64(vertex) + 1) * odd
	bits = (bits ^ bits>>32) * odd
	return bits ^ bits>>29
}
