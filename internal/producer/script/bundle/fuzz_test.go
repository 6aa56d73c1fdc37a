package bundle

import (
	"strings"
	"testing"

	"github.com/packcook/packcook/pack/authored"
	"github.com/packcook/packcook/pack/jsondoc"
)

func FuzzExports(f *testing.F) {
	f.Add(`{".": [{"types": "./a.d.ts", "import": "./a.mjs"}], "./*": null}`, ".")
	f.Add(`{"./b/*.js": {"default": "./dist/*.js"}, "./*": null}`, "./b/c.js")
	f.Fuzz(func(t *testing.T, exports, subpath string) {
		root, err := jsondoc.Parse([]byte(exports))
		if err != nil {
			return
		}
		table := authored.As[*authored.Object](authored.From(root))
		listed := table.Has(subpath) || strings.Contains(strings.Join(table.Names(), ""), "*")
		if target := lookUp(table, subpath, false); target != "" && !listed {
			t.Errorf("%q is not exported, but led to %q", subpath, target)
		}
	})
}
