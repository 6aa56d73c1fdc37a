package typeface

import (
	"errors"
	"strings"

	"golang.org/x/image/font/sfnt"

	"github.com/packcook/packcook/internal/codec/cursor"
)

// A characterMap finds the glyphs of characters.
type characterMap struct {
	font *sfnt.Font
	// isSymbol marks a font such as Wingdings, which files each character 0xF000 above the one that a user types.
	isSymbol bool
}

const symbolOffset = 0xf000

// readCharacterMap hands package sfnt a blank font that has only the real character map. That package refuses a whole
// font for a table out of alignment, or for an unusual one that nothing here uses.
func readCharacterMap(cmap []byte) (characterMap, error) {
	const unitsPerEmAt, advanceCountAt = 18, 34
	blank := tables{
		"cmap": cmap,
		"head": zeroTable(54, unitsPerEmAt, 0, 16),
		"hhea": zeroTable(36, advanceCountAt, 0, 1),
		"hmtx": zeroTable(4, 0),
		"maxp": zeroTable(32, 0, 0, 1, 0, 0, 0, 1), // It has version 1.0, and one glyph.
		"OS/2": zeroTable(96, 0, 0, 2),
		"post": zeroTable(32, 0, 0, 3),
		"loca": zeroTable(4, 0),
		"glyf": nil,
	}
	font, err := sfnt.Parse(blank.alignedFile())
	if err != nil {
		return characterMap{}, characterMapError(err)
	}
	return characterMap{font: font, isSymbol: hasSymbolEncoding(cmap)}, nil
}

// zeroTable returns a table that is zeros but for some bytes at an offset.
func zeroTable(size, offset int, content ...byte) []byte {
	table := make([]byte, size)
	copy(table[offset:], content)
	return table
}

func hasSymbolEncoding(cmap []byte) bool {
	const windowsPlatform, symbolEncoding = 3, 0
	r := cursor.At(cmap, 2)
	for range r.Unsigned(2) {
		platform := r.Unsigned(2)
		encoding := r.Unsigned(2)
		if platform == windowsPlatform && encoding == symbolEncoding {
			return true
		}
		r.Take(4)
	}
	return false
}

func characterMapError(err error) error {
	cause := strings.TrimPrefix(err.Error(), "sfnt: ")
	return errors.New("a font whose character map cannot be read (" + cause + ")")
}

// Lookup returns the glyph of a character, or 0.
func (f *Face) Lookup(char rune) (GlyphID, error) {
	id, err := f.characters.font.GlyphIndex(nil, char)
	if err != nil {
		return 0, characterMapError(err)
	}
	if id == 0 && f.characters.isSymbol && char <= 0xff {
		return f.Lookup(symbolOffset + char)
	}
	return GlyphID(id), nil
}
