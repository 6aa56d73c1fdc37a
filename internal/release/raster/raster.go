// Package raster draws lit, textured triangles with no GPU, for thumbnails and for the inspector's view of a model.
//
// It shows shape, texture and motion under a fixed studio light. It is no copy of the engine's renderer: it has no
// shadows, and knows no scene's lights or shaders. A drawing uses one core, and changes nothing that it is given.
package raster

import (
	"image"
	"iter"
	"slices"

	"github.com/packcook/packcook/internal/codec/geometry"
)

// A Batch is some vertices in the world, and the triangles between them.
type Batch struct {
	// Positions and Normals have three numbers for each vertex.
	Positions, Normals []float32
	// Tangents and Colors have four numbers for each vertex, or are nil.
	Tangents, Colors []float32
	// Mirrored says that the front of each triangle winds clockwise.
	Mirrored bool
	Parts    []Part
}

// A Part is the triangles of one material.
type Part struct {
	// Indices has three vertices for each triangle, and all must be in the batch.
	Indices []uint32
	// UVs has two numbers for each vertex of the batch, or is nil.
	UVs      []float32
	Material *Material
}

// A canvas is one drawing in progress.
type canvas struct {
	*image.NRGBA
	lens   lens
	lights lights
	// nearness has the reciprocal of each pixel's depth, and so 0 where nothing is drawn.
	nearness []float32
	// projected has the vertices of the batch that is being drawn.
	projected []corner
}

// Draw returns what a camera sees, on a transparent ground. It keeps no batch but those that have a blended part.
func Draw(size image.Point, camera Camera, batches iter.Seq[*Batch]) *image.NRGBA {
	c := &canvas{
		NRGBA:    image.NewNRGBA(image.Rectangle{Max: size}),
		lens:     camera.lens(size),
		nearness: make([]float32, size.X*size.Y),
	}
	c.lights = lightsFor(c.lens)
	var blended []*Batch
	for batch := range batches {
		c.drawParts(batch, false)
		if slices.ContainsFunc(batch.Parts, func(part Part) bool { return part.Material.Blended }) {
			blended = append(blended, batch)
		}
	}
	for _, batch := range blended {
		c.drawParts(batch, true)
	}
	return c.NRGBA
}

// drawParts draws either the blended parts of a batch or the others.
func (c *canvas) drawParts(batch *Batch, blended bool) {
	c.projected = c.projected[:0]
	for vertex := range uint32(len(batch.Positions) / 3) {
		c.projected = append(c.projected, c.lens.project(geometry.At(batch.Positions, vertex)))
	}
	for i := range batch.Parts {
		part := &batch.Parts[i]
		if part.Material.Blended != blended {
			continue
		}
		for rest := part.Indices; len(rest) >= 3; rest = rest[3:] {
			c.drawTriangle(batch, part, [3]uint32(rest))
		}
	}
}

// A triangle is one that faces the camera, or has two sides.
type triangle struct {
	batch    *Batch
	part     *Part
	vertices [3]uint32
	isBack   bool
	// footprint is how much of the texture coordinates' unit square one pixel covers.
	footprint float32
}

func (c *canvas) drawTriangle(batch *Batch, part *Part, vertices [3]uint32) {
	p, q, r := c.projected[vertices[0]], c.projected[vertices[1]], c.projected[vertices[2]]
	area := edge(p, q, r.x, r.y)
	// This is written so that a vertex that is not a number fails it too.
	if isDrawable := p.nearness > 0 && q.nearness > 0 && r.nearness > 0 && abs(area) > 0; !isDrawable {
		return
	}
	// Rows count downward, so a front that winds counterclockwise has a negative area.
	t := triangle{batch: batch, part: part, vertices: vertices, isBack: (area > 0) != batch.Mirrored}
	if t.isBack && !part.Material.DoubleSided {
		return
	}
	t.footprint = t.uvArea() / abs(area)

	width, height := c.Rect.Dx(), c.Rect.Dy()
	left, right := span(min(p.x, q.x, r.x), max(p.x, q.x, r.x), width)
	top, bottom := span(min(p.y, q.y, r.y), max(p.y, q.y, r.y), height)
	perArea := 1 / area
	for row := top; row < bottom; row++ {
		y := float32(row) + 0.5
		entered := false
		for column := left; column < right; column++ {
			x := float32(column) + 0.5
			u, v, w := edge(q, r, x, y)*perArea, edge(r, p, x, y)*perArea, edge(p, q, x, y)*perArea
			const slack = -1e-5 // Rounding must leave no crack between two triangles.
			if u < slack || v < slack || w < slack {
				if entered {
					break
				}
				continue
			}
			entered = true
			weights := [3]float32{u * p.nearness, v * q.nearness, w * r.nearness}
			nearness := weights[0] + weights[1] + weights[2]
			if pixel := row*width + column; nearness > c.nearness[pixel] {
				depth := 1 / nearness
				c.paint(pixel, nearness, &t, [3]float32{weights[0] * depth, weights[1] * depth, weights[2] * depth})
			}
		}
	}
}

// paint shades one pixel of a triangle that nothing hides so far.
func (c *canvas) paint(pixel int, nearness float32, t *triangle, weights [3]float32) {
	color, isDrawn := c.shade(t, weights)
	if !isDrawn {
		return
	}
	target := c.Pix[4*pixel:][:4]
	if !t.part.Material.Blended {
		c.nearness[pixel] = nearness
		target[0], target[1], target[2], target[3] = EncodeSRGB(color[0]), EncodeSRGB(color[1]), EncodeSRGB(color[2]), 255
		return
	}
	over := min(max(color[3], 0), 1)
	under := float32(target[3]) / 255 * (1 - over)
	if over == 0 {
		return
	}
	for channel := range 3 {
		target[channel] = EncodeSRGB((color[channel]*over + linearOf[target[channel]]*under) / (over + under))
	}
	target[3] = byte(255*(over+under) + 0.5)
}

// edge returns twice the signed area of the triangle that a point makes with two corners.
func edge(from, to corner, x, y float32) float32 {
	return (to.x-from.x)*(y-from.y) - (to.y-from.y)*(x-from.x)
}

// span returns the pixels, of those from 0 to limit, whose centres lie between two coordinates.
func span(least, most float32, limit int) (first, end int) {
	clamp := func(coordinate float32) int { return int(min(max(coordinate, 0), float32(limit))) }
	return clamp(least + 0.4999), clamp(most + 0.5001)
}

// uvArea returns twice the triangle's area in texture coordinates.
func (t *triangle) uvArea() float32 {
	uvs := t.part.UVs
	if uvs == nil {
		return 0
	}
	at := func(i int) corner { return corner{x: uvs[2*t.vertices[i]], y: uvs[2*t.vertices[i]+1]} }
	return abs(edge(at(0), at(1), at(2).x, at(2).y))
}

func abs(value float32) float32 { return max(value, -value) }
