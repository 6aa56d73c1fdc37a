package jsondoc

import "bytes"

// Spoiled names what an editor or a merge has done to a text of any language, or returns nil.
// A parser would only blame the first character that it cannot take.
func Spoiled(text []byte) *SyntaxError {
	const marker = "<<<<<<< "
	offset, cause := bytes.IndexByte(text, 0), "zero bytes, as in a binary file or in UTF-16 with no byte order mark"
	if offset < 0 {
		if cause = "an unresolved merge conflict"; bytes.HasPrefix(text, []byte(marker)) {
			offset = 0
		} else if offset = bytes.Index(text, []byte("\n"+marker)) + 1; offset == 0 {
			return nil
		}
	}
	return &SyntaxError{(&locator{text: string(text[:offset])}).locate(offset), cause}
}
