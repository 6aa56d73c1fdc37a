package resample

import (
	"encoding/binary"
	"image"
	"math"

	"github.com/x448/float16"
)

// A format converts between a stored row and texels that may be averaged.
type format struct {
	read   func(row []texel, pix []byte)
	write  func(pix []byte, row []texel)
	kernel kernel
}

var (
	numbers      = format{read: readNumbers, write: writeNumbers, kernel: catmullRom}
	wideNumbers  = format{read: readWideNumbers, write: writeWideNumbers, kernel: catmullRom}
	halves       = format{read: readHalves, write: writeHalves, kernel: hermite}
	color        = format{read: readColor, write: writeColor, kernel: catmullRom}
	coveredColor = format{read: readCoveredColor, write: writeCoveredColor, kernel: hermite}
	normals      = format{read: readNormals, write: writeNormals, kernel: catmullRom}
)

func formatOf(content Content, picture *image.NRGBA) format {
	switch {
	case content == Numbers:
		return numbers
	case content == Normals:
		return normals
	case content == CoveredColor && !picture.Opaque():
		return coveredColor
	}
	return color
}

// rounded returns the nearest integer from 0 to most.
func rounded(value float32, most int32) int32 { return min(max(int32(value+0.5), 0), most) }

func toByte(value float32) byte { return byte(rounded(value, 255)) }

func readNumbers(row []texel, pix []byte) {
	for x := range row {
		p := pix[4*x:][:4]
		row[x] = texel{r: float32(p[0]), g: float32(p[1]), b: float32(p[2]), a: float32(p[3])}
	}
}

func writeNumbers(pix []byte, row []texel) {
	for x, t := range row {
		*(*[4]byte)(pix[4*x:]) = [4]byte{toByte(t.r), toByte(t.g), toByte(t.b), toByte(t.a)}
	}
}

func readWideNumbers(row []texel, pix []byte) {
	sample := func(index int) float32 { return float32(binary.LittleEndian.Uint16(pix[2*index:])) }
	for x := range row {
		row[x] = texel{r: sample(4 * x), g: sample(4*x + 1), b: sample(4*x + 2), a: sample(4*x + 3)}
	}
}

func writeWideNumbers(pix []byte, row []texel) {
	for x, t := range row {
		for channel, value := range [4]float32{t.r, t.g, t.b, t.a} {
			binary.LittleEndian.PutUint16(pix[8*x+2*channel:], uint16(rounded(value, math.MaxUint16)))
		}
	}
}

func readHalves(row []texel, pix []byte) {
	sample := func(index int) float32 { return float16.Frombits(binary.LittleEndian.Uint16(pix[2*index:])).Float32() }
	for x := range row {
		row[x] = texel{r: sample(4 * x), g: sample(4*x + 1), b: sample(4*x + 2), a: sample(4*x + 3)}
	}
}

func writeHalves(pix []byte, row []texel) {
	for x, t := range row {
		for channel, value := range [4]float32{t.r, t.g, t.b, t.a} {
			binary.LittleEndian.PutUint16(pix[8*x+2*channel:], float16.Fromfloat32(value).Bits())
		}
	}
}

func readColor(row []texel, pix []byte) {
	light := &sRGB().toLight
	for x := range row {
		p := pix[4*x:][:4]
		row[x] = texel{r: light[p[0]], g: light[p[1]], b: light[p[2]], a: float32(p[3])}
	}
}

func writeColor(pix []byte, row []texel) {
	curve := sRGB()
	for x, t := range row {
		*(*[4]byte)(pix[4*x:]) = [4]byte{curve.byteOf(t.r), curve.byteOf(t.g), curve.byteOf(t.b), toByte(t.a)}
	}
}

// trace is the weight of a clear texel. It lets a clear region keep its colour, which the GPU's filter will mix in.
const trace = 1.0 / 4096

func readCoveredColor(row []texel, pix []byte) {
	light := &sRGB().toLight
	for x := range row {
		p := pix[4*x:][:4]
		weight := float32(p[3]) + trace
		row[x] = texel{r: light[p[0]] * weight, g: light[p[1]] * weight, b: light[p[2]] * weight, a: weight}
	}
}

func writeCoveredColor(pix []byte, row []texel) {
	curve := sRGB()
	for x, t := range row {
		red, green, blue := curve.byteOf(t.r/t.a), curve.byteOf(t.g/t.a), curve.byteOf(t.b/t.a)
		*(*[4]byte)(pix[4*x:]) = [4]byte{red, green, blue, toByte(t.a)}
	}
}

// unit is the length of a normal, in the steps of a byte.
const unit = 127.5

// readNormals derives z from x and y, as the engine's shaders do. So a map that leaves blue empty reads correctly.
func readNormals(row []texel, pix []byte) {
	for i := range row {
		p := pix[4*i:][:4]
		x, y := float32(p[0])-unit, float32(p[1])-unit
		z := squareRoot(max(unit*unit-float32(x*x)-float32(y*y), 0))
		row[i] = texel{r: x, g: y, b: z, a: float32(p[3])}
	}
}

func writeNormals(pix []byte, row []texel) {
	for i, t := range row {
		// The floor on z keeps the normal above the surface, and gives normals that cancel a direction.
		z := max(t.b, 1.0/16)
		scale := unit / squareRoot(float32(t.r*t.r)+float32(t.g*t.g)+float32(z*z))
		stored := func(component float32) byte { return toByte(float32(component*scale) + unit) }
		*(*[4]byte)(pix[4*i:]) = [4]byte{stored(t.r), stored(t.g), stored(z), toByte(t.a)}
	}
}

// squareRoot is correctly rounded on every processor.
func squareRoot(value float32) float32 { return float32(math.Sqrt(float64(value))) }

// DivideByAlpha makes premultiplied colour straight, in place. It divides light if the colour is sRGB.
func DivideByAlpha(picture *image.NRGBA, srgb bool) {
	stored := numbers
	if srgb {
		stored = color
	}
	row := make([]texel, picture.Rect.Dx())
	for y := range picture.Rect.Dy() {
		pix := picture.Pix[y*picture.Stride:]
		stored.read(row, pix)
		for x, t := range row {
			if t.a > 0 {
				row[x] = texel{r: t.r * 255 / t.a, g: t.g * 255 / t.a, b: t.b * 255 / t.a, a: t.a}
			}
		}
		stored.write(pix, row)
	}
}
