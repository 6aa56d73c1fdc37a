package pixels

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/draw"
	"image/jpeg"
)

// pixelsPerJPEGByte allows one bit for each 8×8 block, the least that a JPEG spends.
const pixelsPerJPEGByte = 8 * 64

func openJPEG(data []byte) (*File, error) {
	config, err := jpeg.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return nil, readError(err)
	}
	if err := checkSize(config.Width, config.Height, int64(len(data))*pixelsPerJPEGByte); err != nil {
		return nil, err
	}
	const bytesPerPixel = 4 + 3 + 3*4 // the result, the planes, and a progressive file's coefficients
	return &File{
		Format:      JPEG,
		Width:       config.Width,
		Height:      config.Height,
		Memory:      int64(config.Width) * int64(config.Height) * bytesPerPixel,
		Orientation: exifOrientation(jpegExif(data)),
		decode:      func() ([]byte, error) { return decodeJPEG(data) },
	}, nil
}

// jpegExif returns the EXIF segment among those that come before the first scan, or nil.
func jpegExif(data []byte) []byte {
	const app1, startOfScan = 0xe1, 0xda
	for rest := data[2:]; len(rest) >= 4 && rest[0] == 0xff && rest[1] != startOfScan; {
		end := 2 + int(binary.BigEndian.Uint16(rest[2:]))
		if end < 4 || end > len(rest) {
			break
		}
		if rest[1] == app1 && bytes.HasPrefix(rest[4:end], []byte(exifPrefix)) {
			return rest[4:end]
		}
		rest = rest[end:]
	}
	return nil
}

func decodeJPEG(data []byte) ([]byte, error) {
	decoded, err := jpeg.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, readError(err)
	}
	rgba := image.NewRGBA(decoded.Bounds()) // a JPEG is opaque, so this is also straight alpha
	if planes, ok := decoded.(*image.YCbCr); ok {
		convertYCbCr(rgba.Pix, planes)
	} else {
		draw.Draw(rgba, rgba.Rect, decoded, image.Point{}, draw.Src)
	}
	return rgba.Pix, nil
}

// clamped maps -256…767, offset by 256, into a byte.
var clamped = func() (table [1024]byte) {
	for i := range table {
		table[i] = byte(min(max(i-256, 0), 255))
	}
	return table
}()

// convertYCbCr gives the pixels of image/draw, but works out each chroma sample once.
func convertYCbCr(pix []byte, planes *image.YCbCr) {
	width, height := planes.Rect.Dx(), planes.Rect.Dy()
	shift := 0 // from a column to its chroma column
	for shift < 2 && planes.COffset(1<<shift, 0) == 0 {
		shift++
	}
	offsets, chromaRow := make([][3]int32, (width-1)>>shift+1), -1
	for y := range height {
		if start := planes.COffset(0, y); start != chromaRow {
			chromaRow = start
			for i := range offsets {
				cb, cr := int32(planes.Cb[start+i])-128, int32(planes.Cr[start+i])-128
				offsets[i] = [3]int32{256<<16 + 91881*cr, 256<<16 - 22554*cb - 46802*cr, 256<<16 + 116130*cb}
			}
		}
		convertRow(pix[4*width*y:], planes.Y[y*planes.YStride:][:width], offsets, uint(shift))
	}
}

func convertRow(dst, lumas []byte, offsets [][3]int32, shift uint) {
	for x, luma := range lumas {
		level, offset := int32(luma)*0x10101, &offsets[x>>(shift&3)]
		r, g, b := clamped[(level+offset[0])>>16&1023], clamped[(level+offset[1])>>16&1023], clamped[(level+offset[2])>>16&1023]
		binary.LittleEndian.PutUint32(dst[4*x:], uint32(r)|uint32(g)<<8|uint32(b)<<16|opaque)
	}
}
