package texture

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// What the words of a file's name suggest.
var (
	normalWords = strings.Fields("normal normals normalmap normalgl normaldx nor norm nrm nrml nml nm nmap n bump ddn")
	heightWords = strings.Fields("height heights heightmap heightfield displacement disp displace bump bumpmap elevation")
	depthWords  = strings.Fields("depth h")
	colorWords  = strings.Fields("albedo basecolor basecolour color colour col diffuse diff alb d emissive emission")
	exactWords  = strings.Fields("lut palette")
	cutOutWords = strings.Fields("cutout foliage leaf leaves grass fern bush branch branches fence chainlink grate")

	// dataWords hardly occur in the name of a picture.
	dataWords = strings.Fields("orm rma mra mrao flowmap splatmap maskmap msdf metallicroughness")
	// scalarWords name one number, so their image is grey unless it is packed with others.
	scalarWords = strings.Fields("roughness metalness glossiness smoothness occlusion sdf")
	// greyDataWords are ordinary words too, so the image must be grey, or one of a set.
	greyDataWords = strings.Fields("rough metallic gloss ao occ mask opacity spec specular cavity curvature thickness")
	// setDataWords name data only in a set of maps.
	setDataWords = strings.Fields("metal arm mr rm r m h depth flow")
	// packedWords name three maps in one image, if its channels look like them.
	packedWords = strings.Fields("arm")
	// fillerWords say nothing, and may surround the word that names a map.
	fillerWords = strings.Fields("k map tex texture gl dx png jpg base")
)

// words are the parts of a file's name, in lower case and without its numbers and extension.
type words []string

var wordPattern = regexp.MustCompile(`\p{Lu}?\p{Ll}+|\p{Lu}+`)

func wordsOf(name string) words {
	var list words
	for _, word := range wordPattern.FindAllString(strings.TrimSuffix(name, path.Ext(name)), -1) {
		list = append(list, strings.ToLower(word))
	}
	return list
}

func (w words) count(choices []string) (found int) {
	for _, word := range w {
		found += count(slices.Contains(choices, word))
	}
	return found
}

func (w words) has(choices []string) bool { return w.count(choices) > 0 }

func isFiller(word string) bool { return slices.Contains(fillerWords, word) }

// split leaves out the fillers, and returns the last word and those before it.
func (w words) split() (stem words, last string) {
	for i, word := range slices.Backward(w) {
		if !isFiller(word) {
			return slices.DeleteFunc(slices.Clone(w[:i]), isFiller), word
		}
	}
	return nil, ""
}

func (w words) endsWith(choices []string) bool {
	_, last := w.split()
	return slices.Contains(choices, last)
}

// Siblings are what the names of a folder's files say about sets of maps. The zero value knows of none.
type Siblings struct {
	// These hold the stems, such as "rock", that have a colour map and that have a normal map.
	withColor, withNormals map[string]bool
}

// NewSiblings reads the names of the files in one folder.
func NewSiblings(names []string) Siblings {
	s := Siblings{withColor: map[string]bool{}, withNormals: map[string]bool{}}
	for _, name := range names {
		stem, last := wordsOf(name).split()
		switch {
		case len(last) < 2: // A single letter is too weak: key_r.png lies beside key_d.png.
		case slices.Contains(colorWords, last):
			s.withColor[stem.joined()] = true
		case slices.Contains(normalWords, last):
			s.withNormals[stem.joined()] = true
		}
	}
	return s
}

func (w words) joined() string { return strings.Join(w, " ") }

// isOneOfASet reports whether a file such as rock_arm.png has one such as rock_albedo.png beside it.
// For a grey image a normal map will do too, though button_normal.png may be none.
func isOneOfASet(own words, siblings Siblings, isGrey bool) bool {
	if !own.endsWith(slices.Concat(heightWords, greyDataWords, setDataWords)) {
		return false
	}
	stem, _ := own.split()
	return siblings.withColor[stem.joined()] || isGrey && siblings.withNormals[stem.joined()]
}
