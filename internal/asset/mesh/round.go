package mesh

import (
	"image"
	"math"
	"slices"

	"github.com/packcook/packcook/internal/asset/meshbin"
	"github.com/packcook/packcook/internal/asset/model"
	"github.com/packcook/packcook/internal/codec/geometry"
)

// The engine takes vertices only as float32. So they are rounded to grids of powers of two, which leaves their low bits
// zero for a compressor to take out. Morph targets ship as JSON, so their grids are decimal. Colours and the weights of
// skins stay exact: they mostly repeat, so rounding them would save little.

// Tolerances say how far rounding may move each attribute. A tolerance of 0 keeps the attribute exact.
type Tolerances struct {
	// Position is a share of the mesh's extent, which is the longest side of its box.
	Position float64
	// Distance also bounds the error of a position, in the mesh's own units, unless it is nil.
	Distance *float64
	// Normal is in degrees, and holds for tangents too.
	Normal float64
	// UV is in texels.
	UV float64
}

// Rounding each component of a vector moves it by at most half the diagonal of a cell, which is this many steps.
const (
	stepsInSquare = math.Sqrt2 / 2
	stepsInCube   = 0.8661
)

// A game may give a mesh other textures than its own, so coordinates are never rounded for smaller ones than these.
const (
	// leastTexels is the side that any texture is taken to have, such as a palette of a few texels.
	leastTexels = 1024
	// unknownTexels is the side that is assumed for coordinates that nothing samples, such as those of a light map.
	unknownTexels = 4096
)

// round moves the attributes of all the primitives to grids, within the tolerances.
func (l *lowering) round(primitives []*primitive) {
	if l.Tolerances.Position > 0 {
		l.roundPositions(primitives)
	}
	for _, p := range primitives {
		if l.Tolerances.Normal > 0 {
			l.roundDirections(p)
		}
		if l.Tolerances.UV > 0 {
			l.roundCoordinates(p)
		}
	}
}

// roundPositions opens no crack. All the primitives share one grid, so vertices that coincide still do. And whatever
// may meet another mesh, or the middle of an edge, stays where it is: the open edges, and the faces of the box.
func (l *lowering) roundPositions(primitives []*primitive) {
	positions, triangles := joinSurfaces(primitives)
	whole := meshbin.Part{Count: len(positions) / 3}
	whole.Floats[meshbin.PositionAt] = positions
	box := meshbin.Bounds(whole)
	extent := max(float64(box[3])-float64(box[0]), float64(box[4])-float64(box[1]), float64(box[5])-float64(box[2]))
	tolerance := min(l.Tolerances.Position*extent, model.Or(l.Tolerances.Distance, math.Inf(1)))
	tolerance, ofEachMorph := shareWithMorphs(tolerance, len(l.Morphs))
	grid := geometry.BinaryGrid(tolerance / stepsInCube)
	morphGrid := geometry.DecimalGrid(ofEachMorph / stepsInCube)

	open := geometry.OnOpenEdges(positions, triangles)
	for i, value := range positions {
		least, greatest := box[i%3], box[3+i%3]
		if !open[i/3] && value != least && value != greatest {
			positions[i] = min(max(grid.Round(value), least), greatest)
		}
	}
	first := 0
	for _, p := range primitives {
		p.Positions = positions[3*first:][:3*p.Count]
		for i := range p.Morphs {
			p.Morphs[i].Positions = roundedMoves(p.Morphs[i].Positions, morphGrid, open[first:])
		}
		first += p.Count
	}
}

// shareWithMorphs splits a tolerance between an attribute and its morph targets, which may all have full weight.
func shareWithMorphs(tolerance float64, morphCount int) (ofBase, ofEachMorph float64) {
	if morphCount == 0 {
		return tolerance, 0
	}
	return tolerance / 2, tolerance / 2 / float64(morphCount)
}

// joinSurfaces returns a copy of the positions of all the primitives, and their triangles.
func joinSurfaces(primitives []*primitive) (positions []float32, triangles []uint32) {
	for _, p := range primitives {
		first := uint32(len(positions) / 3)
		triangles = slices.Grow(triangles, len(p.Indices))
		for _, vertex := range p.triangles() {
			triangles = append(triangles, first+vertex)
		}
		positions = append(positions, p.Positions...)
	}
	return positions, triangles
}

// roundedMoves rounds the positions of a morph target, but for the vertices on open edges.
func roundedMoves(moves []float32, grid geometry.Grid, open []bool) []float32 {
	rounded := slices.Clone(moves)
	for i, move := range moves {
		if !open[i/3] {
			rounded[i] = grid.Round(move)
		}
	}
	return rounded
}

func (l *lowering) roundDirections(p *primitive) {
	// A unit vector that moves by the sine of an angle turns by at most that angle.
	sine, _ := geometry.SinCos(l.Tolerances.Normal * (math.Pi / 180))
	tolerance, ofEachMorph := shareWithMorphs(sine, len(p.Morphs))
	if len(p.Morphs) > 0 {
		// Halfway to a target, a normal is shorter than 1, so the same error turns it further.
		tolerance /= 2
		ofEachMorph /= 2
	}
	p.Normals = roundedDirections(p.Normals, 3, tolerance)
	if !l.hasCheapTangents(p) {
		p.Tangents = roundedDirections(p.Tangents, 4, tolerance)
	}
	morphGrid := geometry.DecimalGrid(ofEachMorph / stepsInCube)
	for i, morph := range p.Morphs {
		p.Morphs[i].Normals = morphGrid.Rounded(morph.Normals)
		p.Morphs[i].Tangents = morphGrid.Rounded(morph.Tangents)
	}
}

// roundedDirections rounds the first three numbers of each element. It leaves out a vector that is well short of
// length 1, which the same grid would turn too far.
func roundedDirections(list []float32, size int, tolerance float64) []float32 {
	const shortest = 0.98
	grid := geometry.BinaryGrid(shortest * tolerance / stepsInCube)
	rounded := slices.Clone(list)
	for element := range slices.Chunk(rounded, size) {
		if direction := geometry.At(element, 0); direction.Dot(direction) < shortest*shortest {
			continue
		}
		for i, value := range element[:3] {
			element[i] = grid.Round(value)
		}
	}
	return rounded
}

func (l *lowering) roundCoordinates(p *primitive) {
	for set, uvs := range p.UVs {
		tolerance := l.Tolerances.UV / l.texelsPerUnit(p, set)
		p.UVs[set] = geometry.BinaryGrid(tolerance / stepsInSquare).Rounded(uvs)
	}
}

// texelsPerUnit returns the most texels that a step of 1 in a set of coordinates crosses, in any texture.
func (l *lowering) texelsPerUnit(p *primitive, set int) float64 {
	var most float64
	if p.material != nil {
		for _, texture := range p.material.Textures {
			if texture.UVSet() == set {
				most = max(most, texelsAcross(l.ImageSize(texture.Image), texture.Transform))
			}
		}
	}
	if most == 0 || l.InheritsMaps {
		return max(most, unknownTexels)
	}
	return most
}

func texelsAcross(size image.Point, transform *model.UVTransform) float64 {
	repeats := float32(1)
	if transform != nil && transform.Scale != nil {
		scale := *transform.Scale
		repeats = max(repeats, scale[0], -scale[0], scale[1], -scale[1])
	}
	return float64(max(size.X, size.Y, leastTexels)) * float64(repeats)
}
