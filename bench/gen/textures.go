package main

import (
	"bytes"
	"fmt"
	"image"
	"image/jpeg"
	"image/png"
	"math/rand"
)

// textures writes 2048x2048 images, PNG and JPEG in turn.
func textures(dir string, n, seed int) {
	for i := range n {
		format := []string{"png", "jpg"}[i%2]
		name := fmt.Sprintf("%s/t%02d.%s", dir, i, format)
		writeFile(name, encodeImage(photo(2048, int64(seed+i)), format))
		sidecar(name, "image", object{"colorSpace": "srgb", "mipmap": "auto", "compressionMode": "none"}, "texture")
	}
}

// photo is 1/f value noise with correlated channels and sensor grain, so it compresses about as a photograph does.
func photo(side int, seed int64) *image.RGBA {
	random := rand.New(rand.NewSource(seed))
	luma := noise(side, side, random)
	red := noise(side, side/8, random)
	blue := noise(side, side/8, random)
	grainy := func(value float32) uint8 { return uint8(max(0, min(255, value+125+random.Float32()*2))) }
	picture := image.NewRGBA(image.Rect(0, 0, side, side))
	for i := range luma {
		r := grainy(luma[i] + .4*red[i])
		g := grainy(luma[i] - .15*(red[i]+blue[i]))
		b := grainy(luma[i] + .4*blue[i])
		copy(picture.Pix[4*i:], []byte{r, g, b, 255})
	}
	return picture
}

// noise doubles a square until it has a side, and adds weaker detail each time, until the square is finest wide.
func noise(side, finest int, random *rand.Rand) []float32 {
	plane := []float32{0}
	amplitude := float32(70)
	for width := 1; width < side; width *= 2 {
		plane = doubled(plane, width)
		if width < finest {
			for i := range plane {
				plane[i] += (random.Float32()*2 - 1) * amplitude
			}
		}
		amplitude *= 0.76
	}
	return plane
}

// doubled enlarges a square that wraps around, by bilinear interpolation.
func doubled(plane []float32, width int) []float32 {
	neighbour := func(i int) int { return (i/2 + i%2*2 - 1 + width) % width }
	larger := make([]float32, 4*width*width)
	for y := range 2 * width {
		near := plane[y/2*width:]
		far := plane[neighbour(y)*width:]
		for x := range 2 * width {
			own, other := x/2, neighbour(x)
			larger[y*2*width+x] = (9*near[own] + 3*near[other] + 3*far[own] + far[other]) / 16
		}
	}
	return larger
}

func encodeImage(picture image.Image, format string) []byte {
	var file bytes.Buffer
	if format == "png" {
		must(png.Encode(&file, picture))
	} else {
		must(jpeg.Encode(&file, picture, &jpeg.Options{Quality: 90}))
	}
	return file.Bytes()
}
