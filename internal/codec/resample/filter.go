package resample

import (
	"image"
	"math"
)

// Every product in this package is converted before it is added. That stops a processor from fusing the two
// operations and rounding differently.

// A kernel weighs a source texel by its distance from a result's centre, in texels of the coarser of the two images.
type kernel struct {
	radius float64
	weight func(distance float64) float64
}

var (
	// catmullRom is as sharp as a box, and lets far less through that would alias.
	catmullRom = kernel{radius: 2, weight: func(distance float64) float64 {
		if distance < 1 {
			return cubic(distance, 1.5, -2.5, 0, 1)
		}
		return cubic(distance, -0.5, 2.5, -4, 2)
	}}
	// hermite has no negative weights. Those could cancel a sum of coverage, by which colour is then divided.
	hermite = kernel{radius: 1, weight: func(distance float64) float64 { return cubic(distance, 2, -3, 0, 1) }}
	// box is what a GPU generates mips with.
	box = kernel{radius: 0.51, weight: func(float64) float64 { return 1 }}
)

// cubic returns ax³ + bx² + cx + d.
func cubic(x, a, b, c, d float64) float64 {
	sum := float64(a*x) + b
	sum = float64(sum*x) + c
	return float64(sum*x) + d
}

// A footprint is the run of source texels, along one axis, that make one texel of the result. Its weights total 1.
type footprint struct {
	first   int
	weights []float32
}

// footprints returns one footprint for each texel of a side that goes from one length to another.
func (k kernel) footprints(from, to int) []footprint {
	step := float64(from) / float64(to)
	width := max(step, 1)
	reach := float64(k.radius * width)
	list := make([]footprint, to)
	var sums []float64
	for i := range list {
		centre := float64((float64(i)+0.5)*step) - 0.5
		low := int(math.Floor(centre-reach)) + 1
		high := int(math.Ceil(centre+reach)) - 1
		first := max(low, 0)
		sums = append(sums[:0], make([]float64, min(high, from-1)-first+1)...)
		total := 0.0
		for at := low; at <= high; at++ {
			weight := k.weight(math.Abs(float64(at)-centre) / width)
			sums[mirror(at, from)-first] += weight
			total += weight
		}
		list[i] = footprint{first: first, weights: make([]float32, len(sums))}
		for j, sum := range sums {
			list[i].weights[j] = float32(sum / total)
		}
	}
	return list
}

// mirror reflects a position that lies past an edge. Edge texels then weigh as much in all as any other.
func mirror(at, length int) int {
	for at < 0 || at >= length {
		if at < 0 {
			at = -1 - at
		} else {
			at = 2*length - 1 - at
		}
	}
	return at
}

// A texel is four linear values that may be averaged.
type texel struct{ r, g, b, a float32 }

// plus returns t with a share of another texel added.
func (t texel) plus(other texel, weight float32) texel {
	return texel{
		r: t.r + float32(other.r*weight),
		g: t.g + float32(other.g*weight),
		b: t.b + float32(other.b*weight),
		a: t.a + float32(other.a*weight),
	}
}

// A stream returns an image's next row at each call, from the top. The row is valid until the next call.
type stream func() []texel

// resized returns a stream of the same image at another size.
func (source stream) resized(from, to image.Point, kernel kernel) stream {
	columns := kernel.footprints(from.X, to.X)
	rows := kernel.footprints(from.Y, to.Y)

	// The window holds the source rows that were read last, already at their new width.
	tallest := 0
	for _, row := range rows {
		tallest = max(tallest, len(row.weights))
	}
	window := make([]texel, tallest*to.X)
	slot := func(y int) []texel { return window[y%tallest*to.X:][:to.X] }

	result := make([]texel, to.X)
	rowsRead := 0
	return func() []texel {
		row := rows[0]
		rows = rows[1:]
		for ; rowsRead < row.first+len(row.weights); rowsRead++ {
			filterAcross(slot(rowsRead), source(), columns)
		}
		clear(result)
		for i, weight := range row.weights {
			addRow(result, slot(row.first+i), weight)
		}
		return result
	}
}

func filterAcrossPortable(result, source []texel, columns []footprint) {
	for x, column := range columns {
		var sum texel
		covered := source[column.first:][:len(column.weights)]
		for i, weight := range column.weights {
			sum = sum.plus(covered[i], weight)
		}
		result[x] = sum
	}
}

func addRowPortable(sums, row []texel, weight float32) {
	row = row[:len(sums)]
	for x := range sums {
		sums[x] = sums[x].plus(row[x], weight)
	}
}

// A plane is an image's stored rows.
type plane struct {
	pix    []byte
	stride int
	size   image.Point
}

func planeOf(picture *image.NRGBA) plane {
	return plane{pix: picture.Pix, stride: picture.Stride, size: picture.Rect.Size()}
}

// reader returns a stream of the plane's rows.
func (p plane) reader(format format) stream {
	row := make([]texel, p.size.X)
	y := 0
	return func() []texel {
		format.read(row, p.pix[y*p.stride:])
		y++
		return row
	}
}

// storedIn returns the same stream, and writes each row to a plane as it passes.
func (source stream) storedIn(p plane, format format) stream {
	y := 0
	return func() []texel {
		row := source()
		format.write(p.pix[y*p.stride:], row)
		y++
		return row
	}
}

// run fills each result from the one before it. The last footprint of a side always reaches its last texel, so
// reading all of the last result draws every row through the others.
func run(source plane, results []plane, format format, kernel kernel) {
	rows := source.reader(format)
	size := source.size
	for _, result := range results {
		rows = rows.resized(size, result.size, kernel).storedIn(result, format)
		size = result.size
	}
	for range size.Y {
		rows()
	}
}
