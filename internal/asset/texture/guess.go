package texture

import (
	"image"
	"path"

	"github.com/packcook/packcook/internal/codec/pixels"
)

// NewSettings returns the importSettings of a new sidecar, as far as the file's header decides them.
func (s *Source) NewSettings() map[string]any {
	switch {
	case s.isSky:
		return nil
	case s.Format == KTX2:
		return map[string]any{"colorSpace": colorSpace(s.container.SRGB || s.isUnlabelled && !s.looksLikeData())}
	}
	settings := map[string]any{"colorSpace": "srgb", "mipmap": "auto"}
	if s.Format == pixels.JPEG || s.file.Orientation != pixels.Upright {
		settings["exifOrientation"] = true
	}
	return settings
}

// looksLikeData stands in for the label of a .basis file, which older encoders leave out for colour too.
func (s *Source) looksLikeData() bool {
	guess, _ := s.Guess(path.Base(s.name), Siblings{}) // The cook reports a file that does not decode.
	return guess.Use == Normal || guess.Use == Data
}

// A Guess is what a loose image is probably for.
type Guess struct {
	Use Use
	// Reason completes a sentence that starts with "because".
	Reason string
}

// Guess decodes an image that is not HDR, and finds its use from its content and its name. The files beside it
// may show it to be one map of a set.
//
// An ordinary word never makes an image data by itself: button_normal.png is a button, and gas_mask.png is a picture.
func (s *Source) Guess(name string, siblings Siblings) (Guess, error) {
	picture, err := s.Decode()
	if err != nil {
		return Guess{}, err
	}
	look := survey(picture)
	words := wordsOf(name)
	isInSet := isOneOfASet(words, siblings, look.isGrey())
	is16Bit := s.file != nil && s.file.Is16Bit || s.IsFloat()
	if guess, isData := guessData(look, words, isInSet, is16Bit); isData {
		return guess, nil
	}
	size := picture.Rect.Size()
	switch {
	case is16Bit && look.isGrey() && look.isOpaque():
		return Guess{Use: Height, Reason: "it is grey and has 16 bits"}, nil
	case words.has(exactWords):
		return Guess{Use: Exact, Reason: "its name says that it is a table of colours"}, nil
	case look.isOpaque() && isTable(size):
		return Guess{Use: Exact, Reason: "it has the shape of a table of colours"}, nil
	case look.hasHoles() && words.has(cutOutWords):
		return Guess{Use: CutOut, Reason: "of its name and its hard alpha"}, nil
	case look.partial == 0 && size.X*size.Y <= mostExactTexels && styleOf(picture, true) == indexed:
		return Guess{Use: Exact, Reason: "it is a palette or pixel art"}, nil
	case look.hasHoles() && look.partial == 0:
		return Guess{Use: CutOut, Reason: "each texel is either clear or opaque"}, nil
	}
	return Guess{Use: Color, Reason: "nothing marks it as data"}, nil
}

// isTable reports the shape of a colour ramp, or of a cube of colours whose slices lie in a row.
func isTable(size image.Point) bool {
	short, long := min(size.X, size.Y), max(size.X, size.Y)
	return short < blockSide || long == short*short && short >= 16
}

func guessData(look appearance, words words, isInSet, is16Bit bool) (guess Guess, isData bool) {
	switch {
	case words.has(normalWords) && look.mayBeNormals():
		return Guess{Use: Normal, Reason: "of its name and its texels"}, true
	case words.endsWith(colorWords):
		return Guess{}, false
	case look.isNormals():
		return Guess{Use: Normal, Reason: "its texels are unit vectors"}, true
	case words.has(heightWords) && (look.isGrey() || isInSet || is16Bit):
		return Guess{Use: Height, Reason: "of its name"}, true
	case words.endsWith(depthWords) && look.isGrey() && isInSet:
		return Guess{Use: Height, Reason: "its name is that of one map of a set"}, true
	case words.has(dataWords), words.count(scalarWords) > 0 && words.count(scalarWords)+words.count(greyDataWords) > 1:
		return Guess{Use: Data, Reason: "of its name"}, true
	case words.has(scalarWords) && (look.isGrey() || len(words) > 1 && words.endsWith(scalarWords)):
		return Guess{Use: Data, Reason: "of its name"}, true
	case words.endsWith(greyDataWords) && look.isGrey() && look.isOpaque():
		return Guess{Use: Data, Reason: "of its name and its grey texels"}, true
	case isInSet && (words.endsWith(setDataWords) || words.endsWith(greyDataWords)):
		return Guess{Use: Data, Reason: "its name is that of one map of a set"}, true
	case words.endsWith(packedWords) && look.isPacked():
		return Guess{Use: Data, Reason: "of its name and its channels"}, true
	}
	return Guess{}, false
}
