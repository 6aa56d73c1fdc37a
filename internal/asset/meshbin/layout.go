// Package meshbin reads and writes the engine's binary mesh format.
//
// A file is a header, interleaved vertices, indices and a JSON text of facts, all little-endian. Version 2 is that of
// studio-0.3, and repeats a skin's joints and weights at the end. Version 4 is that of current, and all its loaders
// read it. Version 5 moves morph targets from the JSON to after the vertices. The later ones are that, with smaller
// vertices (6 and 8) or with the vertices in streams (7), and are written only for a script that made its mesh so.
package meshbin

import (
	"fmt"
	"hash/fnv"
	"iter"
	"math/bits"

	"github.com/packcook/packcook/pack"
)

// The versions.
const (
	StudioVersion      = 2
	CurrentVersion     = 4
	MorphDataVersion   = 5
	FrameVersion       = 6
	StreamsVersion     = 7
	SmallWeightVersion = 8
)

// VersionFor returns the version that is written for a target.
func VersionFor(target pack.Target) int {
	if target == pack.Studio {
		return StudioVersion
	}
	return CurrentVersion
}

// An Attribute is one field of a vertex.
type Attribute struct {
	Name, Format string
	Bytes        int
}

// Attributes are in the order in which they interleave, which is that of a Mask's bits.
var Attributes = [...]Attribute{
	{Name: "position", Format: "float32x3", Bytes: 12},
	{Name: "normal", Format: "float32x3", Bytes: 12},
	{Name: "uv", Format: "float32x2", Bytes: 8},
	{Name: "tangent", Format: "float32x4", Bytes: 16},
	{Name: "skinIndex", Format: "uint16x4", Bytes: 8},
	{Name: "skinWeight", Format: "float32x4", Bytes: 16},
	{Name: "uv1", Format: "float32x2", Bytes: 8},
	{Name: "uv2", Format: "float32x2", Bytes: 8},
	{Name: "uv3", Format: "float32x2", Bytes: 8},
	{Name: "uv4", Format: "float32x2", Bytes: 8},
	{Name: "uv5", Format: "float32x2", Bytes: 8},
	{Name: "uv6", Format: "float32x2", Bytes: 8},
	{Name: "uv7", Format: "float32x2", Bytes: 8},
	{Name: "color", Format: "float32x4", Bytes: 16},
	{Name: "tangentFrame", Format: "uint32", Bytes: 4},
}

// The positions in Attributes.
const (
	PositionAt = 0
	NormalAt   = 1
	firstUVAt  = 2
	TangentAt  = 3
	JointsAt   = 4
	WeightsAt  = 5
	secondUVAt = 6
	ColorAt    = 13
	FrameAt    = 14
)

// MaxUVSets is how many sets of texture coordinates a vertex holds.
const MaxUVSets = 8

// UVAt returns the position in Attributes of a set of texture coordinates.
func UVAt(set int) int {
	if set == 0 {
		return firstUVAt
	}
	return secondUVAt + set - 1
}

// A Mask is a set of Attributes. Its two highest bits choose a smaller format for skin weights.
type Mask uint32

// Sets of attributes.
const (
	Position  Mask = 1 << PositionAt
	Base      Mask = Position | 1<<NormalAt | 1<<firstUVAt | 1<<TangentAt
	SkinIndex Mask = 1 << JointsAt
	Skin      Mask = SkinIndex | 1<<WeightsAt
	Color     Mask = 1 << ColorAt
	// Frame is the two Directions in one word, and takes their place.
	Frame      Mask = 1 << FrameAt
	Directions Mask = 1<<NormalAt | 1<<TangentAt
)

// The smaller formats of skin weights.
const (
	ByteWeights  Mask = 1 << 15
	ShortWeights Mask = 1 << 16
)

// ExtraUVs returns the UV sets from 1 to count.
func ExtraUVs(count int) Mask { return (1<<count - 1) << secondUVAt }

// MaskOf returns the attributes whose names pass a test.
func MaskOf(has func(name string) bool) Mask {
	var mask Mask
	for at, attribute := range Attributes {
		if has(attribute.Name) {
			mask |= 1 << at
		}
	}
	return mask
}

// All yields the attributes of the mask, each with its position in Attributes.
func (m Mask) All() iter.Seq2[int, Attribute] {
	return func(yield func(int, Attribute) bool) {
		for at := range Attributes {
			if m&(1<<at) != 0 && !yield(at, m.attribute(at)) {
				return
			}
		}
	}
}

// attribute returns one of the Attributes in the format that the mask gives it.
func (m Mask) attribute(at int) Attribute {
	switch {
	case at == WeightsAt && m&ByteWeights != 0:
		return Attribute{Name: "skinWeight", Format: "unorm8x4", Bytes: 4}
	case at == WeightsAt && m&ShortWeights != 0:
		return Attribute{Name: "skinWeight", Format: "unorm16x4", Bytes: 8}
	}
	return Attributes[at]
}

// WithBase adds the attributes that every vertex has.
func (m Mask) WithBase() Mask {
	if m&Frame != 0 {
		return m | Base&^Directions
	}
	return m | Base
}

// LeastVersion returns the first version of the current target that can hold the attributes.
func (m Mask) LeastVersion() int {
	switch {
	case m&(ByteWeights|ShortWeights) != 0:
		return SmallWeightVersion
	case m&Frame != 0:
		return FrameVersion
	}
	return CurrentVersion
}

// uvSets returns one more than the number of the last set of texture coordinates.
func (m Mask) uvSets() int {
	extra := (m & ExtraUVs(MaxUVSets-1)) >> secondUVAt
	return 1 + bits.Len32(uint32(extra))
}

// WithoutGaps adds every UV set below the last, and the other half of a skin.
func (m Mask) WithoutGaps() Mask {
	if m&Skin != 0 {
		m |= Skin
	}
	return m | ExtraUVs(m.uvSets()-1)
}

// Stride returns the bytes in one vertex.
func (m Mask) Stride() int {
	stride := 0
	for _, attribute := range m.All() {
		stride += attribute.Bytes
	}
	return stride
}

// offset returns where the attribute at a position of Attributes lies in a vertex.
func (m Mask) offset(at int) int {
	earlier := Mask(1)<<at - 1 | ByteWeights | ShortWeights
	return (m & earlier).Stride()
}

// digest names the layout as the current loader does, which compares the two.
func (m Mask) digest(version int) string {
	text := fmt.Appendf(nil, "1|%d|%d", m, m.Stride())
	for at, attribute := range m.All() {
		text = fmt.Appendf(text, "|%s,%d,%d,%s", attribute.Name, at, m.offset(at), attribute.Format)
	}
	hash := fnv.New32a()
	hash.Write(text)
	digest := fmt.Sprintf("vlp-v1-%08x", hash.Sum32())
	if version == StreamsVersion {
		digest += ":static-streams/1"
	}
	return digest
}
