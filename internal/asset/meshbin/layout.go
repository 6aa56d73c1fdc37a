// Package meshbin is the engine's binary mesh format: version 2 for studio-0.3,
// and version 4 and later for current. All of it is little-endian.
package meshbin

import (
	"fmt"
	"hash/fnv"
)

// An Attribute is one field of a vertex.
type Attribute struct {
	Name, Format string
	Bytes        int
}

// Attributes are in the order in which they interleave, which is that of a Mask's bits.
var Attributes = [...]Attribute{
	{"position", "float32x3", 12},
	{"normal", "float32x3", 12},
	{"uv", "float32x2", 8},
	{"tangent", "float32x4", 16},
	{"skinIndex", "uint16x4", 8},
	{"skinWeight", "float32x4", 16},
	{"uv1", "float32x2", 8},
	{"uv2", "float32x2", 8},
	{"uv3", "float32x2", 8},
	{"uv4", "float32x2", 8},
	{"uv5", "float32x2", 8},
	{"uv6", "float32x2", 8},
	{"uv7", "float32x2", 8},
	{"color", "float32x4", 16},
}

// A Mask is a set of Attributes.
type Mask uint32

// Sets of attributes.
const (
	Position  Mask = 1 << 0
	Base      Mask = 1<<4 - 1 // position, normal, uv and tangent
	SkinIndex Mask = 1 << 4
	Skin      Mask = SkinIndex | 1<<5
	Color     Mask = 1 << 13
)

// ExtraUVs returns the UV sets from 1 to count.
func ExtraUVs(count int) Mask { return (1<<count - 1) << 6 }

// Stride returns the bytes in one vertex.
func (m Mask) Stride() int {
	stride := 0
	for bit, attribute := range Attributes {
		if m>>bit&1 != 0 {
			stride += attribute.Bytes
		}
	}
	return stride
}

// Offset returns where the first attribute of part lies in a vertex.
func (m Mask) Offset(part Mask) int { return (m & (part&-part - 1)).Stride() }

// digest names the layout as the current loader does, which compares the two.
func (m Mask) digest() string {
	hash := fnv.New32a()
	text := fmt.Appendf(nil, "1|%d|%d", m, m.Stride())
	for bit, attribute := range Attributes {
		if m>>bit&1 != 0 {
			text = fmt.Appendf(text, "|%s,%d,%d,%s", attribute.Name, bit, m.Offset(1<<bit), attribute.Format)
		}
	}
	hash.Write(text)
	return fmt.Sprintf("vlp-v1-%08x", hash.Sum32())
}
