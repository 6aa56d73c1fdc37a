package jsondoc

import "bytes"

// Spoiled names what an editor or a merge has done to a text of any language, or returns nil.
// A parser would only blame the first character that it cannot take.
func Spoiled(text []byte) *SyntaxError {
	at := func(offset int, cause string) *SyntaxError {
		lines := locator{text: string(text[:offset])}
		return &SyntaxError{Position: lines.locate(offset), Cause: cause}
	}
	if offset := bytes.IndexByte(text, 0); offset >= 0 {
		return at(offset, "zero bytes, as in a binary file or in UTF-16 with no byte order mark")
	}
	if offset := conflictMarker(text); offset >= 0 {
		return at(offset, "an unresolved merge conflict")
	}
	return nil
}

// conflictMarker returns the offset of the first line that starts a merge conflict, or -1.
func conflictMarker(text []byte) int {
	const marker = "<<<<<<< "
	if bytes.HasPrefix(text, []byte(marker)) {
		return 0
	}
	if lineBreak := bytes.Index(text, []byte("\n"+marker)); lineBreak >= 0 {
		return lineBreak + 1
	}
	return -1
}
