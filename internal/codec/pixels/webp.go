package pixels

import (
	"bytes"
	"encoding/binary"
	"image"

	"golang.org/x/image/webp"
)

// maxWebPPixels is the format's own limit. A file's length sets none, because a few bytes can encode any flat image.
const maxWebPPixels = 16384 * 16384

func openWebP(data []byte) (*File, error) {
	config, err := webp.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return nil, readError(err)
	}
	if err := checkSize(config.Width, config.Height, maxWebPPixels); err != nil {
		return nil, err
	}
	return &File{
		Format:      WebP,
		Width:       config.Width,
		Height:      config.Height,
		Memory:      8 * int64(config.Width) * int64(config.Height),
		Orientation: exifOrientation(webPExif(data)),
		decode:      func() ([]byte, error) { return decodeWebP(data, image.Pt(config.Width, config.Height)) },
	}, nil
}

// webPExif returns the content of the EXIF chunk, or nil.
func webPExif(data []byte) []byte {
	const fileHeader, chunkHeader = 12, 8
	for rest := data[fileHeader:]; len(rest) >= chunkHeader; {
		end := chunkHeader + int64(binary.LittleEndian.Uint32(rest[4:]))
		if end > int64(len(rest)) {
			break
		}
		if string(rest[:4]) == "EXIF" {
			return rest[chunkHeader:end]
		}
		padded := min(end+end%2, int64(len(rest)))
		rest = rest[padded:]
	}
	return nil
}

// decodeWebP returns the pixels of a file whose header gave the size.
func decodeWebP(data []byte, size image.Point) ([]byte, error) {
	decoded, err := webp.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, readError(err)
	}
	if decoded.Bounds().Size() != size {
		return nil, errTruncated
	}
	switch decoded := decoded.(type) {
	case *image.NYCbCrA:
		pix := convertVP8(&decoded.YCbCr)
		for y := range size.Y {
			for x, alpha := range decoded.A[y*decoded.AStride:][:size.X] {
				pix[4*(y*size.X+x)+3] = alpha
			}
		}
		return pix, nil
	case *image.YCbCr:
		return convertVP8(decoded), nil
	default:
		return decoded.(*image.NRGBA).Pix, nil
	}
}

// convertVP8 reads the planes as WebP defines them, which image/draw does not. They are BT.601 with limited range,
// and chroma is interpolated between its samples.
func convertVP8(planes *image.YCbCr) []byte {
	width, height := planes.Rect.Dx(), planes.Rect.Dy()
	pix := make([]byte, 0, 4*width*height)
	for y := range height {
		nearRow := y / 2 * planes.CStride
		farRow := farChroma(y, height) * planes.CStride
		for x := range width {
			near, far := x/2, farChroma(x, width)
			interpolate := func(plane []byte) int {
				beside := int(plane[nearRow+far]) + int(plane[farRow+near])
				return (9*int(plane[nearRow+near]) + 3*beside + int(plane[farRow+far]) + 8) >> 4
			}
			cb, cr := interpolate(planes.Cb), interpolate(planes.Cr)
			luma := int(planes.Y[y*planes.YStride+x]) * 19077 >> 8
			r := luma + cr*26149>>8 - 14234
			g := luma - cb*6419>>8 - cr*13320>>8 + 8708
			b := luma + cb*33050>>8 - 17685
			pix = append(pix, vp8Level(r), vp8Level(g), vp8Level(b), 0xff)
		}
	}
	return pix
}

// farChroma returns the second nearest chroma sample to pixel i, in a row or a column of size pixels.
func farChroma(i, size int) int {
	direction := i%2*2 - 1
	return min(max(i/2+direction, 0), (size-1)/2)
}

func vp8Level(sixtyFourths int) byte { return byte(min(max(sixtyFourths>>6, 0), 255)) }
