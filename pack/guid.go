package pack

import (
	"bytes"
	"encoding/hex"
	"fmt"
)

// A GUID identifies an asset. Its bytes are in text order.
type GUID [16]byte

// guidLength is that of a GUID's text.
const guidLength = 36

// digitOffsets gives the place in that text of each byte's two digits. The places between them hold dashes.
var digitOffsets = [len(GUID{})]uint8{0, 2, 4, 6, 9, 11, 14, 16, 19, 21, 24, 26, 28, 30, 32, 34}

// ParseGUID reads 8-4-4-4-12 hexadecimal digits in either case. Like the
// engine, it ignores the version and variant bits.
func ParseGUID(text string) (guid GUID, ok bool) {
	if len(text) != guidLength || text[8] != '-' || text[13] != '-' || text[18] != '-' || text[23] != '-' {
		return GUID{}, false
	}
	var digits [2 * len(guid)]byte
	for i, at := range digitOffsets {
		digits[2*i] = text[at]
		digits[2*i+1] = text[at+1]
	}
	if _, err := hex.Decode(guid[:], digits[:]); err != nil {
		return GUID{}, false
	}
	return guid, true
}

// MustGUID is ParseGUID for text that is known to be a GUID. It panics otherwise.
func MustGUID(text string) GUID {
	guid, ok := ParseGUID(text)
	if !ok {
		panic(fmt.Sprintf("pack: %q is not a GUID", text))
	}
	return guid
}

// AppendText appends the lowercase form. It never fails.
func (g GUID) AppendText(dst []byte) ([]byte, error) {
	const digits = "0123456789abcdef"
	text := [guidLength]byte{8: '-', 13: '-', 18: '-', 23: '-'}
	for i, at := range digitOffsets {
		text[at] = digits[g[i]>>4]
		text[at+1] = digits[g[i]&0x0f]
	}
	return append(dst, text[:]...), nil
}

// MarshalText returns the lowercase form.
func (g GUID) MarshalText() ([]byte, error) { return g.AppendText(nil) }

// String returns the lowercase form.
func (g GUID) String() string {
	text, _ := g.AppendText(make([]byte, 0, guidLength))
	return string(text)
}

// Compare orders GUIDs as their text sorts.
func (g GUID) Compare(other GUID) int { return bytes.Compare(g[:], other[:]) }
