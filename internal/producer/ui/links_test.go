package ui

import (
	"io/fs"
	"testing"

	"github.com/packcook/packcook/internal/asset/kind"
)

func FuzzLinks(f *testing.F) {
	f.Add(`<img src="a%20b.png"><style>p { background: url("\61 .png") } @import</style><p style="a: url(../b)">`)
	f.Add(`<img src="%ff.png">`)
	f.Fuzz(func(t *testing.T, text string) {
		for _, found := range append(htmlLinks([]byte(text)), cssLinks(text)...) {
			if key := kind.CompanionKey(found.url); key != "" && (!fs.ValidPath(key) || kind.CompanionKey(key) != key) {
				t.Errorf("%q has the key %q", found.url, key)
			}
			if position := positionOf([]byte(text), found.offset); position.Line < 1 {
				t.Errorf("%q is at %v", found.url, position)
			}
		}
	})
}
