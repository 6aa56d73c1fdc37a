package migrate

import (
	"testing"

	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// Whatever a Pack holds, it is still JSON afterwards, and has nothing left to migrate.
func FuzzMigratePack(f *testing.F) {
	f.Add(`{"assets":[{"kind":"material","payload":{"parent":0,"parameters":[],"paramValues":{},
		"passes":[{"shader":"a",/**/"tags":{},"renderState":{"x":1},"queue":1,}]}}]}`)
	f.Add(`{"assets":{"a":{"kind":"scene","payload":{"nodes":[{"localId":0,"components":{"ChildOf":{"parent":0},
		"MeshRenderer":{"material":1},"Transform":{"posX":1, // east
		"posY":2}}}]}}}}`)
	f.Fuzz(func(t *testing.T, written string) {
		text := []byte(written)
		for run := range 2 {
			root, err := jsondoc.Parse(text)
			if err != nil && run == 0 {
				return
			}
			e := newEditor(text)
			migratePack(e, new(pack.Checker), pack.Current, root)
			if run == 1 && (err != nil || len(e.forms) > 0) {
				t.Fatalf("%s gave %v and %v", text, err, e.forms)
			}
			text = e.result()
		}
	})
}
