package pixels

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/packcook/packcook/internal/codec/cursor"
)

// A psdHeader has the layout of the start of a Photoshop document.
type psdHeader struct {
	Signature     [4]byte
	Version       uint16
	_             [6]byte
	Channels      uint16
	Height, Width uint32
	Depth, Mode   uint16
}

const (
	psdSignature = "8BPS"
	// psdLarge is the version of a PSB file, in which some lengths are twice as wide.
	psdLarge = 2

	psdGrey    = 1
	psdIndexed = 2
	psdRGB     = 3
)

// A psdFile is the merged image of a document, which follows its layers.
type psdFile struct {
	psdHeader
	palette []byte
	// hasAlpha says that the channel after the colours is alpha, and isOnWhite that the colours were blended with white.
	hasAlpha, isOnWhite bool
	// merged starts with its compression.
	merged []byte
}

func openPSD(data []byte) (*File, error) {
	p := new(psdFile)
	headerSize, err := binary.Decode(data, binary.BigEndian, &p.psdHeader)
	if err != nil {
		return nil, errTruncated
	}
	isKnownMode := p.Mode == psdGrey || p.Mode == psdRGB || p.Mode == psdIndexed && p.Depth == 8
	if !isKnownMode || p.Depth != 8 && p.Depth != 16 || int(p.Channels) < p.colors() {
		return nil, fmt.Errorf("the colour mode %d at %d bits, not RGB, grey or indexed at 8 or 16", p.Mode, p.Depth)
	}
	if err := p.readSections(cursor.At(data[headerSize:], 0)); err != nil {
		return nil, err
	}
	// Two bytes can be a run of 128.
	if err := checkSize(int(p.Width), int(p.Height), 64*int64(len(p.merged))); err != nil {
		return nil, err
	}
	file := newFile(PSD, int(p.Width), int(p.Height), 5, func() ([]byte, error) { return p.decode(1) })
	file.Is16Bit = p.Depth == 16
	file.decode16 = func() ([]byte, error) { return p.decode(2) }
	return file, nil
}

func (p *psdFile) colors() int {
	if p.Mode == psdRGB {
		return 3
	}
	return 1
}

// lengthSize returns the bytes of a length that has the given size in a file of the first version.
func (p *psdFile) lengthSize(usual int) int {
	if p.Version == psdLarge {
		return 2 * usual
	}
	return usual
}

func (p *psdFile) readSections(s *cursor.Reader) error {
	p.palette = s.Section(4).Rest
	resources := s.Section(4)
	layers := p.countLayers(s.Section(p.lengthSize(4)))
	p.merged = s.Rest
	if s.Failed || p.Mode == psdIndexed && len(p.palette) < 3*256 {
		return errTruncated
	}
	if !hasMergedImage(resources) {
		return errors.New(`no merged image, since it was saved without "Maximize Compatibility"`)
	}
	// A negative count says that the first extra channel is the transparency. Otherwise that is a saved selection,
	// which only in a document without layers is the usual way to give a texture alpha.
	p.hasAlpha = int(p.Channels) > p.colors() && layers <= 0
	p.isOnWhite = p.hasAlpha && layers < 0
	return nil
}

// countLayers looks in the tagged blocks too, where a document of 16 bits keeps its layers.
func (p *psdFile) countLayers(s *cursor.Reader) int16 {
	if layers := s.Section(p.lengthSize(4)); len(layers.Rest) > 0 {
		return int16(layers.Unsigned(2))
	}
	s.Section(4) // This is the global mask.
	for len(s.Rest) > 0 {
		s.Take(4) // This is a signature.
		switch key := string(s.Take(4)); key {
		case "Lr16":
			return int16(s.Section(p.lengthSize(4)).Unsigned(2))
		case "Mt16":
			return -1
		}
		s.Take(-len(s.Section(4).Rest) & 3)
	}
	return 0
}

// hasMergedImage is false if the document says that its merged image is only a blank.
func hasMergedImage(resources *cursor.Reader) bool {
	const versionInfo = 1057
	for len(resources.Rest) > 0 {
		resources.Take(4) // This is a signature.
		id := resources.Unsigned(2)
		name := resources.Section(1)
		resources.Take((len(name.Rest) + 1) % 2)
		value := resources.Section(4).Rest
		resources.Take(len(value) % 2)
		if id == versionInfo && len(value) > 4 {
			return value[4] != 0
		}
	}
	return true
}
