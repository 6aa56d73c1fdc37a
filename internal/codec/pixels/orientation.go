package pixels

import (
	"bytes"
	"encoding/binary"
)

// An Orientation says how stored pixels must be turned for display. Its values are those of the EXIF tag, 1 to 8.
type Orientation int

// Each orientation is named after what Orient does to the stored pixels.
const (
	Upright Orientation = iota + 1
	MirrorLeftRight
	HalfTurn
	MirrorTopBottom
	Transpose
	TurnRight
	Transverse
	TurnLeft
)

// swapsAxes reports whether stored rows are displayed as columns.
func (o Orientation) swapsAxes() bool { return o >= Transpose && o <= TurnLeft }

// Size returns the displayed size of an image that is stored with the given size.
func (o Orientation) Size(width, height int) (int, int) {
	if o.swapsAxes() {
		return height, width
	}
	return width, height
}

// Orient returns the image as it is to be displayed, whatever its channels' type. The result is a copy, unless
// there is nothing to turn.
func (im *Image) Orient(o Orientation) *Image {
	if o <= Upright || o > TurnLeft {
		return im
	}
	pixelSize := len(im.Pix) / (im.Width * im.Height)

	// The displayed pixel at (x, y) is stored at origin + x·across + y·down.
	origin := 0
	across, down := pixelSize, pixelSize*im.Width
	if o == MirrorLeftRight || o == HalfTurn || o == Transverse || o == TurnLeft {
		origin += across * (im.Width - 1)
		across = -across
	}
	if o == HalfTurn || o == MirrorTopBottom || o == TurnRight || o == Transverse {
		origin += down * (im.Height - 1)
		down = -down
	}
	if o.swapsAxes() {
		across, down = down, across
	}

	width, height := o.Size(im.Width, im.Height)
	pix := make([]byte, len(im.Pix))
	// Working in narrow strips keeps the stored rows that a turn reads in the processor's cache.
	const stripWidth = 64
	for left := 0; left < width; left += stripWidth {
		count := min(stripWidth, width-left)
		for y := range height {
			strip := pix[pixelSize*(y*width+left):][:pixelSize*count]
			gather(strip, im.Pix, origin+left*across+y*down, across, pixelSize)
		}
	}
	return &Image{Width: width, Height: height, Pix: pix}
}

// gather fills dst with the pixels of src that lie step bytes apart, starting at offset.
func gather(dst, src []byte, offset, step, pixelSize int) {
	for at := 0; at < len(dst); at += pixelSize {
		for word := 0; word < pixelSize; word += 4 {
			binary.LittleEndian.PutUint32(dst[at+word:], binary.LittleEndian.Uint32(src[offset+word:]))
		}
		offset += step
	}
}

// exifPrefix starts EXIF data in a JPEG. Some writers also leave it in a PNG or a WebP.
const exifPrefix = "Exif\x00\x00"

// exifOrientation finds the orientation in EXIF data, which has the layout of a TIFF file. Like a browser, it takes
// data that is missing or damaged to mean Upright.
func exifOrientation(exif []byte) Orientation {
	const (
		headerSize     = 8
		fieldSize      = 12
		orientationTag = 0x0112
		typeShort      = 3
	)
	tiff := bytes.TrimPrefix(exif, []byte(exifPrefix))
	if len(tiff) < headerSize {
		return Upright
	}
	var order binary.ByteOrder
	switch string(tiff[:4]) {
	case "II*\x00":
		order = binary.LittleEndian
	case "MM\x00*":
		order = binary.BigEndian
	default:
		return Upright
	}

	// Only the first directory describes the picture. The next one describes its thumbnail.
	directory := int64(order.Uint32(tiff[4:]))
	if directory+2 > int64(len(tiff)) {
		return Upright
	}
	fields := tiff[directory+2:]
	count := min(int(order.Uint16(tiff[directory:])), len(fields)/fieldSize)
	for i := range count {
		field := fields[i*fieldSize:]
		if order.Uint16(field) != orientationTag || order.Uint16(field[2:]) != typeShort {
			continue
		}
		if value := Orientation(order.Uint16(field[8:])); value >= Upright && value <= TurnLeft {
			return value
		}
	}
	return Upright
}
