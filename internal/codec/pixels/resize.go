package pixels

import "math"

// The arithmetic here is the engine's own, so that a resized texture has the
// same bytes. Each product is converted, which stops a processor from fusing it
// with the sum and rounding differently.

// Fit returns the size at which neither side exceeds limit.
func Fit(width, height, limit int) (int, int) {
	if width <= limit && height <= limit {
		return width, height
	}
	scale := float64(limit) / float64(max(width, height))
	side := func(length int) int { return max(1, int(math.Round(float64(length)*scale))) }
	return side(width), side(height)
}

// A tap blends two neighbouring samples.
type tap struct {
	first, second int
	weight        float64 // of the second
}

func taps(from, to int) []tap {
	list := make([]tap, to)
	for i := range list {
		centre := float64((float64(i)+0.5)*float64(from))/float64(to) - 0.5
		first := max(0, int(math.Floor(centre)))
		list[i] = tap{first, min(from-1, first+1), min(max(centre-float64(first), 0), 1)}
	}
	return list
}

func (t tap) blend(first, second float64) float64 {
	return float64(first*(1-t.weight)) + float64(second*t.weight)
}

// Resize samples an 8-bit image bilinearly, on the stored bytes of each channel.
func (im *Image) Resize(width, height int) *Image {
	if width == im.Width && height == im.Height {
		return im
	}
	resized, columns := &Image{width, height, make([]byte, 0, 4*width*height)}, taps(im.Width, width)
	for _, row := range taps(im.Height, height) {
		upper, lower := im.Pix[4*im.Width*row.first:], im.Pix[4*im.Width*row.second:]
		for _, column := range columns {
			for channel := range 4 {
				left, right := 4*column.first+channel, 4*column.second+channel
				value := row.blend(column.blend(float64(upper[left]), float64(upper[right])), column.blend(float64(lower[left]), float64(lower[right])))
				resized.Pix = append(resized.Pix, byte(math.Round(value)))
			}
		}
	}
	return resized
}
