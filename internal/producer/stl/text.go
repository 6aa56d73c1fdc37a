package stl

import (
	"fmt"
	"strings"

	"github.com/packcook/packcook/internal/asset/modelfile"
)

// parseText reads the facets of all the solids in a file. Only the words around their vertices matter.
func parseText(file *modelfile.File) (facets, error) {
	text := string(file.Data)
	word, rest := modelfile.CutWord(text)
	fault := func(expected, actual string) (facets, error) {
		line := 1 + strings.Count(text[:len(text)-len(rest)], "\n")
		return facets{}, file.Invalid(fmt.Sprintf("line %d", line), expected, actual)
	}
	if !strings.HasPrefix(strings.ToLower(word), "solid") {
		return fault(`the "solid" that starts an STL file`, modelfile.Quote(word))
	}
	var found facets
	corners := 0
	isEnded := false
	for ; word != ""; word, rest = modelfile.CutWord(rest) {
		switch strings.ToLower(word) {
		case "solid", "endsolid":
			isEnded = strings.EqualFold(word, "endsolid")
			// The rest of the line is a name, which may have any words.
			rest = rest[max(strings.IndexAny(rest, "\r\n"), 0):]
		case "vertex":
			for range 3 {
				word, rest = modelfile.CutWord(rest)
				value, ok := modelfile.Number(word)
				if !ok {
					return fault("a finite number", modelfile.Quote(word))
				}
				found.positions = append(found.positions, value)
			}
			corners++
		case "endfacet":
			if corners != 3 {
				return fault("3", fmt.Sprintf("a facet of %d vertices", corners))
			}
			corners = 0
		case "end": // Some writers put a space into "endsolid".
			isEnded = true
			_, rest = modelfile.CutWord(rest)
		}
	}
	if corners > 0 || !isEnded {
		return fault(`"endsolid"`, "the end of the file")
	}
	return found, nil
}
