package pack

import (
	"bytes"
	"encoding/hex"
	"fmt"
)

// A GUID identifies an asset. Its bytes are in text order.
type GUID [16]byte

// guidGroups are the byte ranges between the dashes of 8-4-4-4-12.
var guidGroups = [5][2]int{{0, 4}, {4, 6}, {6, 8}, {8, 10}, {10, 16}}

// ParseGUID reads 8-4-4-4-12 hexadecimal digits in either case. Like the
// engine, it ignores the version and variant bits.
func ParseGUID(text string) (guid GUID, ok bool) {
	if len(text) != 36 || text[8] != '-' || text[13] != '-' || text[18] != '-' || text[23] != '-' {
		return GUID{}, false
	}
	for dashes, group := range guidGroups {
		digits := text[2*group[0]+dashes : 2*group[1]+dashes]
		if _, err := hex.Decode(guid[group[0]:group[1]], []byte(digits)); err != nil {
			return GUID{}, false
		}
	}
	return guid, true
}

// MustGUID is ParseGUID for constants.
func MustGUID(text string) GUID {
	guid, ok := ParseGUID(text)
	if !ok {
		panic(fmt.Sprintf("pack: %q is not a GUID", text))
	}
	return guid
}

func (g GUID) appendText(dst []byte) []byte {
	for i, group := range guidGroups {
		if i > 0 {
			dst = append(dst, '-')
		}
		dst = hex.AppendEncode(dst, g[group[0]:group[1]])
	}
	return dst
}

// AppendJSON appends the GUID as a lowercase JSON string.
func (g GUID) AppendJSON(dst []byte) []byte {
	return append(g.appendText(append(dst, '"')), '"')
}

// MarshalText writes the lowercase form.
func (g GUID) MarshalText() ([]byte, error) { return g.appendText(nil), nil }

func (g GUID) String() string { return string(g.appendText(make([]byte, 0, 36))) }

// Compare orders GUIDs as their text sorts.
func (g GUID) Compare(other GUID) int { return bytes.Compare(g[:], other[:]) }
