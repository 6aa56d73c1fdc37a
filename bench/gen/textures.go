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
		ext := []string{"png", "jpg"}[i%2]
		p := fmt.Sprintf("%s/t%02d.%s", dir, i, ext)
		writeFile(p, encodeImage(photo(2048, int64(seed+i)), ext))
		sidecar(p, "image", object{"colorSpace": "srgb", "mipmap": "auto", "compressionMode": "none"}, "texture")
	}
}

// photo is 1/f value noise with correlated channels and sensor grain.
func photo(n int, seed int64) *image.RGBA {
	r := rand.New(rand.NewSource(seed))
	plane := func(top int) []float32 {
		cur, w, amp := []float32{0}, 1, float32(70)
		for w < n {
			nx := make([]float32, 4*w*w)
			for y := 0; y < 2*w; y++ {
				y0, y1 := y/2*w, (y/2+y%2*2-1+w)%w*w
				for x := 0; x < 2*w; x++ {
					x0, x1 := x/2, (x/2+x%2*2-1+w)%w
					v := (9*cur[y0+x0] + 3*cur[y0+x1] + 3*cur[y1+x0] + cur[y1+x1]) / 16
					if w < top {
						v += (r.Float32()*2 - 1) * amp
					}
					nx[y*2*w+x] = v
				}
			}
			cur, w, amp = nx, 2*w, amp*0.76
		}
		return cur
	}
	l, u, v := plane(n), plane(n/8), plane(n/8)
	im := image.NewRGBA(image.Rect(0, 0, n, n))
	c := func(f float32) uint8 { return uint8(max(0, min(255, f+125+r.Float32()*2))) }
	for i := range l {
		copy(im.Pix[4*i:], []byte{c(l[i] + .4*u[i]), c(l[i] - .15*(u[i]+v[i])), c(l[i] + .4*v[i]), 255})
	}
	return im
}

func encodeImage(im image.Image, ext string) []byte {
	var b bytes.Buffer
	if ext == "png" {
		must(png.Encode(&b, im))
	} else {
		must(jpeg.Encode(&b, im, &jpeg.Options{Quality: 90}))
	}
	return b.Bytes()
}
