package font

import (
	"fmt"
	"unicode"

	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/pack"
)

// A font with no ASCII letters gets all its own characters, if it has no more than maxOwnCharacters. That covers an
// alphabet or a set of icons. A larger font is one for Chinese, Japanese or Korean, of which a game needs the
// characters of its texts; all of them would take hundreds of megabytes. It gets the first few, and a warning.
const (
	maxOwnCharacters   = 4096
	firstOwnCharacters = 512
)

// chooseDefaultSet fills the character set of a sidecar that names none.
func (b *bake) chooseDefaultSet() error {
	if b.drawsAnyOf('A', 'Z') || b.drawsAnyOf('a', 'z') {
		b.charset.add(' ', '~', needed)
		return nil
	}
	var own []rune
	for char := ' '; char <= unicode.MaxRune; char++ {
		id, err := b.face.Lookup(char)
		if err != nil {
			return glyphFault(b.Document.Source, char, err)
		}
		if id != 0 {
			own = append(own, char)
		}
	}
	if len(own) > maxOwnCharacters {
		b.warnOfTooMany(len(own))
		own = own[:firstOwnCharacters]
	}
	for _, char := range own {
		b.charset.add(char, char, ifPresent)
	}
	return nil
}

// drawsAnyOf reports whether the font has an outline in a range of characters. An icon font may have blank letters,
// for its ligatures. A glyph that cannot be read counts as an outline, so that its fault is reported later.
func (b *bake) drawsAnyOf(first, last rune) bool {
	for char := first; char <= last; char++ {
		id, err := b.face.Lookup(char)
		if err == nil && id == 0 {
			continue
		}
		g := glyph{id: id}
		if err != nil || b.measure(&g) != nil || !g.bounds.Empty() {
			return true
		}
	}
	return false
}

func (b *bake) warnOfTooMany(count int) {
	const hint = "name the game's texts in importSettings.charsetFiles, or characters in charset or charsetRanges"
	name := b.Document.Source
	expected := fmt.Sprintf("a character set, or a font of at most %d characters", maxOwnCharacters)
	fault := pack.Fault(diag.FontGlyphs, name, expected, fmt.Sprintf("%d characters", count), hint).AsWarning()
	fault.Saying("%s has %d characters and the sidecar chooses none, so only the first %d are cooked",
		name, count, firstOwnCharacters)
	b.Checker.Add(fault, b.Checker.Anchor)
}
