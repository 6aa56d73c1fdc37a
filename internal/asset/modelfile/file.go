package modelfile

import (
	"bytes"
	"errors"
	"image"
	"image/png"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/packcook/packcook/internal/asset/extended"
	"github.com/packcook/packcook/internal/asset/model"
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/pack"
)

// A File is a source being parsed. The warnings of its Log become those of the model, and so does its Source.
type File struct {
	*model.Log
	Data []byte
	settings

	files extended.Seeker
	// missing marks the images whose files were not found.
	missing map[int]bool
}

// Invalid returns the error for a fault at a place in the file. It reads "<file>: <where> has <actual>".
func (f *File) Invalid(where, expected, actual string) *pack.Diagnostic {
	return f.Fault(diag.ModelInvalid, where, expected, actual).
		Saying("%s: %s has %s, where there must be %s", f.File, where, actual, expected)
}

// CheckMerged returns an error if a text file has a merge conflict. OBJ and MTL parsers skip lines that they do not
// know, so they would read both of its sides as one model. A binary file passes.
func CheckMerged(name string, data []byte) error {
	if bytes.IndexByte(data, 0) >= 0 {
		return nil
	}
	if fault := pack.SpoiledText(diag.ModelInvalid, name, data); fault != nil {
		return fault
	}
	return nil
}

// TooLarge returns the error for a place in the file that is past one of packcook's limits.
func (f *File) TooLarge(where, limit, actual string) *pack.Diagnostic {
	fault := f.Fault(diag.ModelTooLarge, where, "at most "+limit, actual)
	fault.Hint = "simplify the model, or split it into several files"
	return fault.Saying("%s: %s has %s, and the limit is %s", f.File, where, actual, limit)
}

// BaseName returns the file name in a path from any system. It is all of such a path that may ship.
func BaseName(written string) string { return written[strings.LastIndexAny(written, `/\:`)+1:] }

// Seek returns a file that the model names by a path, which may be one of the author's own machine.
// The error is an fs.ErrNotExist if the project has no file of that name.
func (f *File) Seek(written string) ([]byte, error) { return f.files.Seek(f.File, written) }

// exportedAs are the formats in which packs ship a texture whose working file the model still names.
var exportedAs = []string{".png", ".jpg", ".jpeg", ".tga", ".webp"}

// AddImage appends the image in another file to a model, and returns its index. The paths are those that the model
// gives for it, best first, and there is at least one.
//
// An image that is not found keeps its sub-asset, so that its GUID does not depend on which files are there. A warning
// names it, and the materials do without it.
func (f *File) AddImage(to *model.Model, object model.Object, paths ...string) int {
	name := BaseName(paths[0])
	data, err := f.seekImage(paths)
	if errors.Is(err, fs.ErrNotExist) {
		f.WarnOfMissing("the texture", name)
		f.missing[len(to.Images)] = true
		data, err = whiteTexel()
	}
	load := func() ([]byte, error) { return data, err }
	to.Images = append(to.Images, model.Image{Object: object, File: name, Load: load})
	return len(to.Images) - 1
}

// IsMissing reports whether AddImage did not find the file of an image.
func (f *File) IsMissing(image int) bool { return f.missing[image] }

func (f *File) seekImage(paths []string) ([]byte, error) {
	attempts := slices.Clone(paths)
	extension := path.Ext(BaseName(paths[0]))
	for _, other := range exportedAs {
		attempts = append(attempts, strings.TrimSuffix(paths[0], extension)+other)
	}
	for _, written := range attempts {
		if data, err := f.Seek(written); !errors.Is(err, fs.ErrNotExist) {
			return data, err
		}
	}
	return nil, fs.ErrNotExist
}

// WarnOfMissing tells that the model does without a file that Seek did not find. what is as "the texture".
func (f *File) WarnOfMissing(what, name string) {
	hint := "put a file of that name beside the model, or anywhere under the roots, and run packcook import"
	warning := pack.Fault(diag.ModelFileMissing, f.File, what+" "+name, "no such file", hint).
		Saying("%s names %s %s, which is nowhere in the project, so it is left out", f.File, what, name)
	f.Warnings = append(f.Warnings, warning.AsWarning())
}

func whiteTexel() ([]byte, error) {
	var file bytes.Buffer
	err := png.Encode(&file, &image.Gray{Pix: []byte{255}, Stride: 1, Rect: image.Rect(0, 0, 1, 1)})
	return file.Bytes(), err
}

// unbindMissing takes the missing images out of the materials.
func (f *File) unbindMissing(parsed *model.Model) {
	isMissing := func(texture model.Texture) bool { return f.missing[texture.Image] }
	for i := range parsed.Materials {
		material := &parsed.Materials[i]
		// The factor was meant for a few bright texels, and would now light the whole surface.
		if glow := material.Texture(model.Emissive); glow != nil && isMissing(*glow) {
			material.Emission = nil
		}
		material.Textures = slices.DeleteFunc(material.Textures, isMissing)
		if glossy := material.Glossy; glossy != nil && glossy.Texture != nil && isMissing(*glossy.Texture) {
			glossy.Texture = nil
		}
	}
}
