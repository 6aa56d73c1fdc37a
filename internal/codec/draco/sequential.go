package draco

// readSequential reads faces that are a plain list of indices.
func readSequential(in *stream, mesh *Mesh) {
	const compressed = 0
	corners := 3 * in.varint()
	mesh.PointCount = in.varint()
	need(corners > 0, "counts")
	in.spend(corners + mesh.PointCount)
	mesh.Indices = make([]uint32, corners)
	if in.byte() == compressed {
		var index uint32
		for i, step := range in.symbols(corners, 1) {
			// The lowest bit is the sign.
			if step&1 == 0 {
				index += uint32(step) >> 1
			} else {
				index -= uint32(step) >> 1
			}
			mesh.Indices[i] = index
		}
	} else {
		for i := range mesh.Indices {
			mesh.Indices[i] = in.index(mesh.PointCount)
		}
	}
	for _, index := range mesh.Indices {
		need(int(index) < mesh.PointCount, "indices")
	}
}

// index reads one in the form that suits the number of points.
func (s *stream) index(pointCount int) uint32 {
	switch {
	case pointCount < 1<<8:
		return s.word(1)
	case pointCount < 1<<16:
		return s.word(2)
	case pointCount < 1<<21:
		return uint32(s.varint())
	default:
		return s.word(4)
	}
}
