package etc1s

// bitWriter packs values from the least significant bit of each byte.
type bitWriter struct {
	bytes   []byte
	pending uint64
	count   int
}

func (w *bitWriter) write(value, width int) {
	w.pending |= uint64(value) << w.count
	w.count += width
	for ; w.count >= 8; w.count -= 8 {
		w.bytes = append(w.bytes, byte(w.pending))
		w.pending >>= 8
	}
}

func (w *bitWriter) writeFlag(set bool) {
	if set {
		w.write(1, 1)
	} else {
		w.write(0, 1)
	}
}

// writeChunked writes width bits at a time, each time with a flag that more follow.
func (w *bitWriter) writeChunked(value, width int) {
	for more := true; more; {
		w.write(value&(1<<width-1), width)
		value >>= width
		more = value != 0
		w.writeFlag(more)
	}
}

// finish pads the last byte and returns them all.
func (w *bitWriter) finish() []byte {
	w.write(0, -w.count&7)
	return w.bytes
}

// bitReader undoes bitWriter. Damage is remembered and reads as zeros, so that callers need only check for it now and
// then.
type bitReader struct {
	bytes   []byte
	pending uint32
	count   int
	damaged bool
}

// fail notes damage, and returns a value that is safe to go on with.
func (r *bitReader) fail() int {
	r.damaged = true
	return 0
}

func (r *bitReader) read(width int) int {
	for ; r.count < width; r.count += 8 {
		if len(r.bytes) == 0 {
			return r.fail()
		}
		r.pending |= uint32(r.bytes[0]) << r.count
		r.bytes = r.bytes[1:]
	}
	value := int(r.pending & (1<<width - 1))
	r.pending >>= width
	r.count -= width
	return value
}

func (r *bitReader) readChunked(width int) int {
	// Chunked values count blocks, so they fit in this many bits.
	const longest = 28
	value := 0
	for shift := 0; shift < longest; shift += width {
		value |= r.read(width) << shift
		if r.read(1) == 0 {
			return value
		}
	}
	return r.fail()
}
