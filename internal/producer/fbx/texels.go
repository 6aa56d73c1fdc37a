package fbx

// FBX does not say what some maps are for, so their texels have to.

import (
	"github.com/packcook/packcook/internal/asset/model"
	"github.com/packcook/packcook/internal/asset/texture"
)

// An opacityMap is an image that says where a surface is. If it is also the surface's colour, only its alpha does.
type opacityMap struct {
	image   int
	isColor bool
}

// answer finds out each thing once, however many materials ask.
func answer[Question comparable, T any](answers map[Question]T, asked Question, find func() T) T {
	if _, known := answers[asked]; !known {
		answers[asked] = find()
	}
	return answers[asked]
}

// mostSurveyedBytes bounds the memory for looking at an image, which is spent before the cook has reserved any.
const mostSurveyedBytes = 512 << 20

// open returns nil for an image that is too large to look at, or that cannot be read. The lowering reports the latter.
func (l *imageList) open(index int) *texture.Source {
	data, err := l.model.Images[index].Load()
	if err != nil {
		return nil
	}
	source, err := texture.Open(l.model.Images[index].Name, data)
	if err != nil || !source.Compressible() || source.Memory > mostSurveyedBytes {
		return nil
	}
	return source
}

func (l *imageList) isNormalMap(index int) bool {
	return answer(l.areNormals, index, func() bool {
		source := l.open(index)
		if source == nil {
			return false
		}
		guess, err := source.Guess(l.model.Images[index].Name, texture.Siblings{})
		return err == nil && guess.Use == texture.Normal
	})
}

// coverage returns how to draw a material with a map of opacity.
//
// Blended surfaces hide each other in the wrong order, and Mixamo marks most characters as transparent. So only a map
// that is partly clear in more than the edges of its holes is blended.
func (l *imageList) coverage(asked opacityMap) model.AlphaMode {
	return answer(l.coverages, asked, func() model.AlphaMode {
		source := l.open(asked.image)
		if source == nil {
			return model.Mask
		}
		picture, err := source.Decode()
		if err != nil {
			return model.Mask
		}
		if asked.isColor {
			const alpha = 3
			return coverageOf(picture.Pix, alpha)
		}
		return coverageOf(picture.Pix, model.OpacityChannel(picture))
	})
}

func coverageOf(texels []byte, channel int) model.AlphaMode {
	const nearlyClear, nearlyOpaque = 15, 240
	var holes, partial int
	for i := channel; i < len(texels); i += 4 {
		switch opacity := texels[i]; {
		case opacity <= nearlyClear:
			holes++
		case opacity < nearlyOpaque:
			partial++
		}
	}
	const strayShare = 100
	switch {
	case partial > holes/2 && partial > len(texels)/4/strayShare:
		return model.Blend
	case holes > 0:
		return model.Mask
	}
	return model.Opaque
}
