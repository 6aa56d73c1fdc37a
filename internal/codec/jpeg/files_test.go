package jpeg

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	stdjpeg "image/jpeg"
	"math/rand/v2"
	"slices"

	. "github.com/packcook/packcook/internal/testkit/fixture"
)

func decode(data []byte) ([]byte, error) {
	file, err := Parse(data)
	if err != nil {
		return nil, err
	}
	return file.Decode()
}

// scene has what exercises a decoder: flat areas, ramps, sharp edges between strong colours, and noise.
func scene(width, height int) *image.RGBA {
	random := rand.New(rand.NewPCG(1, 2))
	im := image.NewRGBA(image.Rect(0, 0, width, height))
	for y := range height {
		for x := range width {
			c := color.RGBA{R: 200, G: 120, B: 40, A: 255}
			switch (x/21 + y/19) % 4 {
			case 0:
				c.R, c.G, c.B = byte(random.Uint32()), byte(random.Uint32()), byte(random.Uint32())
			case 1:
				c.R, c.G, c.B = byte(x/3%2*255), 0, byte(y/5%2*255)
			case 2:
				c.R, c.G = byte(5*x), byte(7*y)
			}
			im.SetRGBA(x, y, c)
		}
	}
	return im
}

// encode returns a baseline file with the typical Huffman tables. Colour is 4:2:0.
func encode(im image.Image) []byte {
	var file bytes.Buffer
	Check(stdjpeg.Encode(&file, im, &stdjpeg.Options{Quality: 100}))
	return file.Bytes()
}

func segment(marker byte, content ...byte) []byte {
	header := binary.BigEndian.AppendUint16([]byte{0xff, marker}, uint16(2+len(content)))
	return append(header, content...)
}

// findSegment returns the offsets of the first segment with a marker.
func findSegment(file []byte, marker byte) (start, end int) {
	start = bytes.Index(file, []byte{0xff, marker})
	return start, start + 2 + int(binary.BigEndian.Uint16(file[start+2:]))
}

func adobe(transform byte) []byte {
	return segment(markerAdobe, append([]byte("Adobe\x00\x64\x00\x00\x00\x00"), transform)...)
}

var jfif = segment(markerJFIF, []byte("JFIF\x00\x01\x01\x00\x00\x01\x00\x01\x00\x00")...)

// A patchwork is a file with a scan for each component, which is cut from a grey file. That gives layouts and
// colour spaces that no encoder at hand writes.
type patchwork struct {
	metadata []byte
	ids      string
	// sampling has each component's factors: across, then down, in four bits each.
	sampling string
	// levels makes each component flat. Without them, each has a channel of the scene.
	levels []byte
}

const patchworkWidth, patchworkHeight = 75, 53

func (p patchwork) encode() []byte {
	frame := []byte{8, 0, patchworkHeight, 0, patchworkWidth, byte(len(p.ids))}
	maxAcross, maxDown := 0, 0
	for i := range p.ids {
		frame = append(frame, p.ids[i], p.sampling[i], 0)
		across, down := nibbles(p.sampling[i])
		maxAcross, maxDown = max(maxAcross, across), max(maxDown, down)
	}
	file := slices.Concat([]byte(Signature), p.metadata, segment(markerBaseline, frame...))
	for i := range p.ids {
		across, down := nibbles(p.sampling[i])
		grey := encode(p.plane(i, divideUp(patchworkWidth*across, maxAcross), divideUp(patchworkHeight*down, maxDown)))
		tableStart, tableEnd := findSegment(grey, markerQuantizers)
		_, dataStart := findSegment(grey, markerScan)
		header := segment(markerScan, 1, p.ids[i], 0, 0, 63, 0)
		file = slices.Concat(file, grey[tableStart:tableEnd], header, grey[dataStart:len(grey)-2])
	}
	return append(file, 0xff, markerEnd)
}

func (p patchwork) plane(component, width, height int) *image.Gray {
	colors := scene(width, height)
	plane := image.NewGray(colors.Rect)
	for i := range plane.Pix {
		plane.Pix[i] = colors.Pix[4*i+component%3]
		if p.levels != nil {
			plane.Pix[i] = p.levels[component]
		}
	}
	return plane
}

// dcScans returns a progressive grey file of one block, which codes its DC coefficient a number of times.
func dcScans(count int) []byte {
	quantizer := segment(markerQuantizers, append([]byte{0}, bytes.Repeat([]byte{1}, 64)...)...)
	frame := segment(markerProgressive, 8, 0, 8, 0, 8, 1, 1, 0x11, 0)
	scan := append(segment(markerScan, 1, 1, 0, 0, 0, 0), 0x3f)
	return slices.Concat([]byte(Signature), quantizer, frame, bytes.Repeat(scan, count), []byte{0xff, markerEnd})
}

// largestDifference compares two lists of samples. It returns 256 if their lengths differ.
func largestDifference(a, b []byte) int {
	if len(a) != len(b) {
		return 256
	}
	largest := 0
	for i := range a {
		difference := int(a[i]) - int(b[i])
		largest = max(largest, difference, -difference)
	}
	return largest
}
