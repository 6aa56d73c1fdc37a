package preview

import (
	"image"
	"math"
	"strings"
)

// Channels returns an opaque picture of some channels: "rgb", or one of "r", "g", "b" and "a" as grey. For any other
// name it returns the picture itself. A browser cannot do this, as it drops the colour of what is transparent.
func Channels(picture *image.NRGBA, name string) *image.NRGBA {
	from := [3]int{0, 1, 2}
	if only := strings.Index("rgba", name); len(name) == 1 && only >= 0 {
		from = [3]int{only, only, only}
	} else if name != "rgb" {
		return picture
	}
	shown := image.NewNRGBA(picture.Rect)
	for at := 0; at < len(shown.Pix); at += 4 {
		texel := picture.Pix[at:][:4]
		copy(shown.Pix[at:], []byte{texel[from[0]], texel[from[1]], texel[from[2]], 255})
	}
	return shown
}

// DifferenceGain is by how much a Difference magnifies an error.
const DifferenceGain = 8

// Difference returns a picture that is black where two of one size agree. An error of alpha shows as white.
func Difference(source, cooked *image.NRGBA) *image.NRGBA {
	shown := image.NewNRGBA(cooked.Rect)
	for at := 0; at < len(shown.Pix); at += 4 {
		errors := texelErrors(source.Pix[at:], cooked.Pix[at:])
		for channel := range 3 {
			shown.Pix[at+channel] = byte(min(DifferenceGain*max(errors[channel], errors[3]), 255))
		}
		shown.Pix[at+3] = 255
	}
	return shown
}

// texelErrors counts no error in the colour of a texel that is transparent in both pictures.
func texelErrors(source, cooked []byte) (errors [4]int) {
	if source[3] == 0 && cooked[3] == 0 {
		return errors
	}
	for channel := range errors {
		errors[channel] = int(max(source[channel], cooked[channel]) - min(source[channel], cooked[channel]))
	}
	return errors
}

// A Loss is how far a cooked picture is from its source.
type Loss struct {
	// PSNR is in decibels, and is left out if there is no error.
	PSNR float64 `json:"psnr,omitzero"`
	// MaxError is the greatest error in any channel of any texel, out of 255.
	MaxError int `json:"maxError"`
}

// Measure compares two pictures of one size. Alpha counts towards the PSNR only if the source has any.
func Measure(source, cooked *image.NRGBA) (loss Loss) {
	squares := 0
	for at := 0; at < len(cooked.Pix); at += 4 {
		for _, size := range texelErrors(source.Pix[at:], cooked.Pix[at:]) {
			squares += size * size
			loss.MaxError = max(loss.MaxError, size)
		}
	}
	samples := len(cooked.Pix)
	if source.Opaque() {
		samples -= samples / 4
	}
	if squares > 0 {
		loss.PSNR = 10 * math.Log10(255*255*float64(samples)/float64(squares))
	}
	return loss
}
