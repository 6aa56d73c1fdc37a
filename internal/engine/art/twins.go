package art

// Packs ship each model, image or font in several formats. This file says which files are such twins.

import (
	"path"
	"slices"
	"strings"
	"unicode"
)

// families lists the formats of each sort of art, best first. A file in the first formats is never passed over.
var families = [][]string{
	{".glb .gltf", ".vrm", ".fbx", ".obj", ".stl"},
	{".png .jpg .jpeg .webp .hdr .ktx2", ".tga", ".tif .tiff", ".exr", ".bmp", ".psd .psb", ".gif", ".basis"},
	{".ttf .otf .ttc", ".woff2", ".woff"},
}

// A Work identifies a piece of art, whatever its format.
type Work struct {
	family int
	name   string
}

// WorkOf returns the work that a file holds, and the rank of its format, of which 0 is the best.
// It reports false for a format that has no rivals.
//
// Twins have one name, and lie in one folder or in folders that are named after formats, as "Models/FBX format" and
// "Models/GLB format" are.
func WorkOf(file string) (work Work, rank int, ok bool) {
	family, rank := formatOf(extensionOf(file))
	if family < 0 {
		return Work{}, 0, false
	}
	isOfFamily := func(word string) bool {
		other, _ := formatOf("." + word)
		return other == family
	}
	folder, name := path.Split(strings.ToLower(Stem(file)))
	folders := slices.DeleteFunc(strings.Split(folder, "/"), func(each string) bool {
		return slices.ContainsFunc(strings.FieldsFunc(each, isNoPartOfWord), isOfFamily)
	})
	// Some exporters write hero.gltf.glb.
	if isOfFamily(strings.TrimPrefix(path.Ext(name), ".")) {
		name = Stem(name)
	}
	return Work{family: family, name: path.Join(append(folders, name)...)}, rank, true
}

func isNoPartOfWord(char rune) bool { return !unicode.IsLetter(char) && !unicode.IsDigit(char) }

// formatOf returns a family of −1 for an extension that is in none.
func formatOf(extension string) (family, rank int) {
	for family, formats := range families {
		for rank, extensions := range formats {
			if extension != "" && strings.Contains(extensions+" ", extension+" ") {
				return family, rank
			}
		}
	}
	return -1, 0
}
