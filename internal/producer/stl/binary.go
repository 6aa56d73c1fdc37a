package stl

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"

	"github.com/packcook/packcook/internal/asset/modelfile"
)

// A binary file is a header, a count, and facets. Each of those is a normal, three corners and a word for colour.
const (
	headerBytes = 80
	firstFacet  = headerBytes + 4
	facetBytes  = 50
	cornersAt   = 12
	colorAt     = 48
)

func parseBinary(file *modelfile.File) (facets, error) {
	data := file.Data
	if len(data) < firstFacet {
		return facets{}, file.Invalid("the file", "at least 84", fmt.Sprintf("%d bytes", len(data)))
	}
	count := int(binary.LittleEndian.Uint32(data[headerBytes:]))
	present := (len(data) - firstFacet) / facetBytes
	if count > present {
		expected := fmt.Sprintf("the %d that its header counts", count)
		return facets{}, file.Invalid("the file", expected, fmt.Sprintf("%d facets", present))
	}
	// A writer that streams cannot go back to fill in the count.
	if count == 0 {
		count = present
	}
	_, solidColor, _ := bytes.Cut(data[:headerBytes], []byte("COLOR="))
	found := facets{positions: make([]float32, 0, 9*count)}
	for i := range count {
		facet := data[firstFacet+i*facetBytes:][:facetBytes]
		for at := cornersAt; at < colorAt; at += 4 {
			value := math.Float32frombits(binary.LittleEndian.Uint32(facet[at:]))
			if math.IsNaN(float64(value)) || math.IsInf(float64(value), 0) {
				return facets{}, file.Invalid(fmt.Sprintf("facet %d", i+1), "finite numbers", "infinity or NaN")
			}
			found.positions = append(found.positions, value)
		}
		if len(solidColor) >= 3 {
			color := facetColor(binary.LittleEndian.Uint16(facet[colorAt:]), solidColor)
			for range 3 {
				found.colors = append(found.colors, color[:]...)
			}
		}
	}
	return found, nil
}

// facetColor follows Materialise Magics: five bits for each channel from red up, or a top bit for the solid's colour.
func facetColor(word uint16, solid []byte) [4]float32 {
	color := [4]float32{3: 1}
	for channel := range 3 {
		encoded := float32(word>>(5*channel)&31) / 31
		if word>>15 == 1 {
			encoded = float32(solid[channel]) / 255
		}
		color[channel] = modelfile.Linear(encoded)
	}
	return color
}
