package pixels

import (
	"bytes"
	"image"

	"golang.org/x/image/webp"
)

func openWebP(data []byte) (*File, error) {
	config, err := webp.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return nil, readError(err)
	}
	// A few bytes can encode any flat image, and the format itself stops at 16384 a side.
	return newFile(WebP, config.Width, config.Height, 8, 1<<28, func() ([]byte, error) {
		decoded, err := webp.Decode(bytes.NewReader(data))
		if err != nil {
			return nil, readError(err)
		}
		if decoded.Bounds().Size() != image.Pt(config.Width, config.Height) {
			return nil, errTruncated
		}
		switch decoded := decoded.(type) {
		case *image.NYCbCrA:
			pix := convertVP8(&decoded.YCbCr)
			for i := range len(pix) / 4 {
				pix[4*i+3] = decoded.A[i/config.Width*decoded.AStride+i%config.Width]
			}
			return pix, nil
		case *image.YCbCr:
			return convertVP8(decoded), nil
		default:
			return decoded.(*image.NRGBA).Pix, nil
		}
	})
}

// convertVP8 reads the planes as WebP defines them, unlike image/draw: BT.601
// with limited range, and chroma interpolated between its samples.
func convertVP8(planes *image.YCbCr) []byte {
	width, height := planes.Rect.Dx(), planes.Rect.Dy()
	beside := func(i, size int) int { return min(max(i/2+i%2*2-1, 0), (size-1)/2) }
	level := func(sixtyFourths int) byte { return byte(min(max(sixtyFourths>>6, 0), 255)) }
	pix := make([]byte, 0, 4*width*height)
	for y := range height {
		near, far := y/2*planes.CStride, beside(y, height)*planes.CStride
		for x := range width {
			own, other := x/2, beside(x, width)
			chroma := func(plane []byte) int {
				return (9*int(plane[near+own]) + 3*int(plane[near+other]) + 3*int(plane[far+own]) + int(plane[far+other]) + 8) >> 4
			}
			luma, cb, cr := int(planes.Y[y*planes.YStride+x])*19077>>8, chroma(planes.Cb), chroma(planes.Cr)
			pix = append(pix, level(luma+cr*26149>>8-14234), level(luma-cb*6419>>8-cr*13320>>8+8708), level(luma+cb*33050>>8-17685), 0xff)
		}
	}
	return pix
}
