package obj

import (
	"slices"

	"github.com/packcook/packcook/internal/asset/model"
	"github.com/packcook/packcook/internal/asset/modelfile"
	"github.com/packcook/packcook/internal/codec/geometry"
)

func (s *shapes) cornersOf(f face) []uint32 {
	return s.corners[listCount*int(f.first):][:listCount*int(f.count)]
}

// colorOf returns the sRGB colour of a position, or nil.
func (s *shapes) colorOf(position uint32) []float32 {
	at := 3 * int(position)
	if at >= len(s.colors) || s.colors[at] < 0 {
		return nil
	}
	return s.colors[at:][:3]
}

// A smoothPlace is where the faces of one smoothing group share a normal.
type smoothPlace struct{ position, smoothing uint32 }

// completeNormals gives one to each corner that names none: that of its face, or the sum of those in its smoothing
// group. It takes the whole file at once, so that no crease shows where the material changes.
func (s *shapes) completeNormals() {
	var made []geometry.Vector
	given := uint32(len(s.lists[normals]) / 3)
	shared := map[smoothPlace]uint32{}
	complete := func(f face) {
		normal := s.areaOf(f)
		flat := given + uint32(len(made))
		if f.smoothing == 0 {
			made = append(made, normal)
		}
		for corner := range slices.Chunk(s.cornersOf(f), listCount) {
			corner[normals] = flat
			if f.smoothing == 0 {
				continue
			}
			place := smoothPlace{position: corner[positions], smoothing: f.smoothing}
			index, isKnown := shared[place]
			if !isKnown {
				index = uint32(len(made))
				shared[place] = index
				made = append(made, geometry.Vector{})
			}
			made[index] = made[index].Add(normal)
			corner[normals] = given + index
		}
	}
	for _, group := range s.groups {
		for _, part := range group.parts {
			for _, f := range part.faces {
				if s.cornersOf(f)[normals] == 0 {
					complete(f)
				}
			}
		}
	}
	for _, sum := range made {
		// The sum overflows for positions near the limit of float32. The lowering replaces a normal of length 0.
		const tooLong = 1e38
		if !(sum.Length() < tooLong) {
			sum = geometry.Vector{}
		}
		s.lists[normals] = append(s.lists[normals], sum.Unit().Slice()...)
	}
}

// areaOf returns a vector along the face's normal, whose length is twice its area.
func (s *shapes) areaOf(f face) (area geometry.Vector) {
	corners := s.cornersOf(f)
	at := func(corner uint32) geometry.Vector { return geometry.At(s.lists[positions], corners[listCount*corner]) }
	for i := uint32(2); i < f.count; i++ {
		area = area.Add(at(i - 1).Sub(at(0)).Cross(at(i).Sub(at(0))))
	}
	return area
}

// load cuts the faces of a part into triangles, and makes a vertex of each distinct corner.
func (s *shapes) load(p *part, want model.Selection) *model.Geometry {
	picks, indices := s.triangulate(p)
	count := len(picks[positions])
	firsts := geometry.FirstEqual(count,
		geometry.AsBytes(picks[positions]), geometry.AsBytes(picks[uvs]), geometry.AsBytes(picks[normals]))
	indices, cornerOf := geometry.Compact(geometry.Gather(firsts, 1, indices), count)
	if cornerOf != nil {
		for list := range picks {
			picks[list] = geometry.Gather(picks[list], 1, cornerOf)
		}
	}
	loaded := &model.Geometry{
		Count:     len(picks[positions]),
		Indices:   indices,
		Positions: geometry.Gather(s.lists[positions], 3, picks[positions]),
		Normals:   geometry.Gather(s.lists[normals], 3, picks[normals]),
		UVs:       make([][]float32, len(want.UVSets)),
	}
	for i := 0; i < len(loaded.Normals); i += 3 {
		geometry.Normalize(loaded.Normals[i:][:3])
	}
	for i, set := range want.UVSets {
		if set == 0 && slices.Max(picks[uvs]) > 0 {
			loaded.UVs[i] = s.flippedUVs(picks[uvs])
		}
	}
	if want.Colors && p.isColored {
		loaded.Colors = s.linearColors(picks[positions])
	}
	return loaded
}

// triangulate returns what each corner of a part picks from each list, and the triangles of those corners.
func (s *shapes) triangulate(p *part) (picks [listCount][]uint32, indices []uint32) {
	for list := range picks {
		picks[list] = make([]uint32, 0, p.triangles+2*len(p.faces))
	}
	indices = make([]uint32, 0, 3*p.triangles)
	var triangulator geometry.Triangulator
	for _, f := range p.faces {
		first := len(picks[positions])
		for i, index := range s.cornersOf(f) {
			picks[i%listCount] = append(picks[i%listCount], index)
		}
		for _, corner := range triangulator.Cut(s.lists[positions], picks[positions][first:]) {
			indices = append(indices, uint32(first)+corner)
		}
	}
	return picks, indices
}

// flippedUVs counts V from the top of an image, where OBJ counts it from the bottom.
func (s *shapes) flippedUVs(picks []uint32) []float32 {
	flipped := geometry.Gather(s.lists[uvs], 2, picks)
	for i := 1; i < len(flipped); i += 2 {
		flipped[i] = 1 - flipped[i]
	}
	return flipped
}

func (s *shapes) linearColors(picks []uint32) []float32 {
	colors := slices.Repeat([]float32{1}, 4*len(picks))
	for i, position := range picks {
		for channel, encoded := range s.colorOf(position) {
			colors[4*i+channel] = modelfile.Linear(encoded)
		}
	}
	return colors
}
