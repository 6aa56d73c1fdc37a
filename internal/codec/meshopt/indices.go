package meshopt

import "encoding/binary"

// An indexWriter stores indices of two or four bytes.
type indexWriter struct {
	out   []byte
	width int
}

func (w indexWriter) put(position int, index uint32) {
	if w.width == 2 {
		binary.LittleEndian.PutUint16(w.out[2*position:], uint16(index))
	} else {
		binary.LittleEndian.PutUint32(w.out[4*position:], index)
	}
}

// A stream gives zeros once it is exhausted, and remembers that.
type stream struct {
	data   []byte
	failed bool
}

func (s *stream) take(size int) {
	if size <= 0 || size > len(s.data) {
		s.failed = true
		return
	}
	s.data = s.data[size:]
}

func (s *stream) byte() (value byte) {
	if len(s.data) > 0 {
		value = s.data[0]
	}
	s.take(1)
	return value
}

func (s *stream) varint() uint32 {
	value, size := binary.Uvarint(s.data)
	s.take(size)
	return uint32(value)
}

func (s *stream) end() error {
	if s.failed || len(s.data) > 0 {
		return errDamaged
	}
	return nil
}

// decodeSequence reads differences from either of two running indices. The lowest bit of each says which.
func decodeSequence(w indexWriter, data []byte, count int) error {
	const paddingBytes = 4
	body, _, err := open(data, sequenceHeader, paddingBytes)
	if err != nil {
		return err
	}
	s := stream{data: body}
	var last [2]uint32
	for i := range count {
		value := s.varint()
		running := &last[value&1]
		*running += unzigzag(value >> 1)
		w.put(i, *running)
	}
	return s.end()
}

// A recent holds the last 16 items.
type recent[T any] struct {
	items [16]T
	count byte
}

func (r *recent[T]) push(item T) {
	r.items[r.count%16] = item
	r.count++
}

// at returns the newest item for an age of 0.
func (r *recent[T]) at(age byte) T { return r.items[(r.count-1-age)%16] }

// A triangleDecoder reads triangles that mostly reuse recent edges and vertices. Each triangle has a code byte, and
// the stream holds what the codes leave out.
type triangleDecoder struct {
	stream
	edges    recent[[2]uint32]
	vertices recent[uint32]
	// next is the lowest index that has not been seen.
	next uint32
	// last is the latest index that was spelled out.
	last uint32
}

// The halves of a code byte that name a vertex other than by its age.
const (
	fresh      = 0
	beforeLast = 13
	afterLast  = 14
	explicit   = 15
)

// A code below firstTableCode is a triangle on a recent edge. One from firstPairCode on has its second and third
// vertices in the stream, and one in between has them in the table that ends the stream.
const (
	firstTableCode = 0xf0
	firstPairCode  = 0xfe
	tableBytes     = 16
)

func decodeTriangles(w indexWriter, data []byte, triangles int) error {
	body, table, err := open(data, trianglesHeader, tableBytes)
	if err != nil {
		return err
	}
	if len(body) < triangles {
		return errDamaged
	}
	d := triangleDecoder{stream: stream{data: body[triangles:]}}
	for i, code := range body[:triangles] {
		corners := d.triangle(code, table)
		d.edges.push([2]uint32{corners[2], corners[1]})
		d.edges.push([2]uint32{corners[0], corners[2]})
		for corner, index := range corners {
			w.put(3*i+corner, index)
		}
	}
	return d.end()
}

func (d *triangleDecoder) triangle(code byte, table []byte) [3]uint32 {
	switch {
	case code < firstTableCode:
		return d.onEdge(code>>4, code&15)
	case code < firstPairCode:
		return d.apart(fresh, table[code&15])
	}
	pair := d.byte()
	// A pair that the table could have given starts the fresh indices again.
	if pair == 0 {
		d.next = 0
	}
	if code == firstPairCode {
		return d.apart(fresh, pair)
	}
	return d.apart(explicit, pair)
}

// unseen returns a fresh or an explicit vertex.
func (d *triangleDecoder) unseen(how byte) uint32 {
	if how == fresh {
		d.next++
		return d.next - 1
	}
	d.last += unzigzag(d.varint())
	return d.last
}

// onEdge reads a triangle that shares a recent edge.
func (d *triangleDecoder) onEdge(age, third byte) [3]uint32 {
	edge := d.edges.at(age)
	var vertex uint32
	switch third {
	case fresh, explicit:
		vertex = d.unseen(third)
	case beforeLast:
		d.last--
		vertex = d.last
	case afterLast:
		d.last++
		vertex = d.last
	default:
		return [3]uint32{edge[0], edge[1], d.vertices.at(third)}
	}
	d.vertices.push(vertex)
	return [3]uint32{edge[0], edge[1], vertex}
}

// apart reads a triangle that shares no edge. Ages count from before the triangle.
func (d *triangleDecoder) apart(first, pair byte) (corners [3]uint32) {
	earlier := d.vertices
	for corner, how := range [3]byte{first, pair >> 4, pair & 15} {
		if how == fresh || how == explicit {
			corners[corner] = d.unseen(how)
			d.vertices.push(corners[corner])
		} else {
			corners[corner] = earlier.at(how - 1)
		}
	}
	d.edges.push([2]uint32{corners[1], corners[0]})
	return corners
}
