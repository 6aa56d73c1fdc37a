package draco

import (
	"encoding/binary"
	"math"
)

// The ways in which an attribute is stored.
const (
	storedPlain = iota
	storedAsIntegers
	storedQuantized
	storedAsNormals
)

// The types of number that an attribute may have, less those of 64 bits.
const (
	typeInt8    = 1
	typeUint8   = 2
	typeInt16   = 3
	typeUint16  = 4
	typeInt32   = 5
	typeUint32  = 6
	typeFloat32 = 9
	typeBool    = 11
)

var typeBytes = map[byte]int{
	typeInt8: 1, typeUint8: 1, typeInt16: 2, typeUint16: 2, typeInt32: 4, typeUint32: 4, typeFloat32: 4, typeBool: 1,
}

// maxSize is the most numbers in an element of glTF.
const maxSize = 16

// A column is an attribute while it is decoded.
type column struct {
	Attribute
	isPosition          bool
	numberType, storage byte
	// order is nil if there is an entry for each point, in their order.
	order *order
	// integers has the entries as they are stored. Those of a plain attribute are its bits.
	integers []int32
}

// A group is attributes that are stored together, in one order.
type group struct {
	order   *order
	columns []*column
}

// readAttributes adds them to a mesh. faces is nil for a sequential stream.
func readAttributes(in *stream, mesh *Mesh, faces *surface) {
	groups := make([]group, in.byte())
	if faces != nil {
		faces.readOrders(in, groups)
	}
	for i := range groups {
		groups[i].readColumns(in)
	}
	var positions *column
	for _, g := range groups {
		count := mesh.PointCount
		if g.order != nil {
			count = len(g.order.corners)
		}
		for _, c := range g.columns {
			c.readIntegers(in, count, positions)
			if positions == nil && c.isPosition {
				positions = c
			}
		}
		for _, c := range g.columns {
			in.spend((count + mesh.PointCount) * c.Size)
			c.Values = c.restore(in, count)
			if g.order != nil {
				c.spreadOver(faces.pointCorners)
			}
			mesh.Attributes = append(mesh.Attributes, c.Attribute)
		}
	}
}

// readOrders gives each group its order. Groups that walk one table in one way share theirs.
func (s *surface) readOrders(in *stream, groups []group) {
	const perVertex = 0
	type key struct {
		table  *table
		method byte
	}
	orders := map[key]*order{}
	for i := range groups {
		cut, kind := int(in.byte()), in.byte()
		k := key{table: &s.table, method: in.byte()}
		need(k.method <= walkByDegree && (kind == perVertex || cut < len(s.cuts)), "attributes")
		if kind != perVertex {
			k.table = s.cuts[cut]
		}
		if orders[k] == nil {
			in.spend(len(s.opposite) + 2*len(k.table.isOpen))
			orders[k] = newOrder(k.table, k.method)
		}
		groups[i].order = orders[k]
	}
}

func (g *group) readColumns(in *stream) {
	const purposePosition = 0
	for range in.varint() {
		c := &column{order: g.order, isPosition: in.byte() == purposePosition, numberType: in.byte()}
		c.Size = int(in.byte())
		in.byte() // Whether integers are normalised is for glTF's accessor to say.
		c.ID = in.varint()
		c.IsInteger = c.numberType != typeFloat32
		if typeBytes[c.numberType] == 0 || c.Size == 0 || c.Size > maxSize {
			fail("an attribute with %d numbers of the type %d", c.Size, c.numberType)
		}
		g.columns = append(g.columns, c)
	}
	for _, c := range g.columns {
		c.storage = in.byte()
		need(c.storage < storedAsNormals || c.storage == storedAsNormals && c.Size == 3, "attributes")
	}
}

// words reads plain numbers of one length.
func (s *stream) words(count, length int) []int32 {
	need(1 <= length && length <= 4, "attributes")
	data := s.take(count * length)
	words := make([]int32, count)
	for i := range words {
		if length == 4 {
			words[i] = int32(binary.LittleEndian.Uint32(data[4*i:]))
		} else {
			words[i] = int32(littleEndian(data[i*length:][:length]))
		}
	}
	return words
}

// readIntegers reads count entries, and undoes their prediction. positions is nil if those have not come yet.
func (c *column) readIntegers(in *stream, count int, positions *column) {
	if c.storage == storedPlain {
		c.integers = in.words(count*c.Size, typeBytes[c.numberType])
		return
	}
	p := predictor{in: in, order: c.order, positions: positions, size: c.Size, method: int8(in.byte())}
	transform := byte(transformWrap)
	if c.storage == storedAsNormals {
		p.size = 2
		transform = transformOctahedron
	}
	if p.method != predictNothing {
		need(in.byte() == transform, "attributes")
	}
	if isCoded := in.byte() != 0; isCoded {
		p.values = in.symbols(count*p.size, p.size)
	} else {
		p.values = in.words(count*p.size, int(in.byte()))
	}
	c.integers = p.values
	switch {
	case p.method == predictNothing:
		unzigzag(p.values)
	case transform == transformOctahedron:
		p.restoreNormals()
	default:
		unzigzag(p.values)
		p.restoreWrapped()
	}
}

// unzigzag turns 0, 1, 2, 3 and so on into 0, −1, 1, −2.
func unzigzag(values []int32) {
	for i, value := range values {
		values[i] = int32(uint32(value)>>1) ^ -(value & 1)
	}
}

// restore returns the entries as the numbers that they stand for.
func (c *column) restore(in *stream, count int) []float32 {
	values := make([]float32, count*c.Size)
	switch c.storage {
	case storedQuantized:
		c.dequantize(in, values)
	case storedAsNormals:
		unfoldNormals(values, c.integers, in.precision(2))
	default:
		for i, value := range c.integers {
			values[i] = asFloat(value, c.numberType)
		}
	}
	return values
}

// precision reads a number of bits.
func (s *stream) precision(least byte) int {
	const most = 30
	bits := s.byte()
	need(least <= bits && bits <= most, "attributes")
	return int(bits)
}

func (c *column) dequantize(in *stream, values []float32) {
	origin := make([]float32, c.Size)
	for i := range origin {
		origin[i] = in.float()
	}
	extent := in.float()
	step := extent / float32(int32(1)<<in.precision(1)-1)
	for first := 0; first < len(values); first += c.Size {
		for i, least := range origin {
			values[first+i] = float32(float32(c.integers[first+i])*step) + least
		}
	}
}

func asFloat(bits int32, numberType byte) float32 {
	switch numberType {
	case typeFloat32:
		return math.Float32frombits(uint32(bits))
	case typeInt8:
		return float32(int8(bits))
	case typeInt16:
		return float32(int16(bits))
	case typeInt32:
		return float32(bits)
	default:
		return float32(uint32(bits))
	}
}

// spreadOver replaces the entries with a value for each point.
func (c *column) spreadOver(pointCorners []corner) {
	size, entries := c.Size, c.Values
	c.Values = make([]float32, size*len(pointCorners))
	for point, at := range pointCorners {
		value := c.Values[size*point:][:size]
		for i, number := range entries[size*int(c.order.entryAt[at]):][:size] {
			value[i] = number
		}
	}
}
