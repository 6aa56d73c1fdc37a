package config_test

import (
	"testing"

	"github.com/packcook/packcook/cook/config"
)

func FuzzParse(f *testing.F) {
	f.Add([]byte(`{"roots":["a"],"out":"o","target":"current","base":"/b","externalGuids":["cbe42beb-8975-5096-b3a1-3dda4cb4c077"],"jobs":2,"memoryBudget":"1.5GiB",
"buildCacheSize":1e9,"noCache":true,"js":"node","scriptTimeout":"1m","scriptMemory":"64MB","plugins":["p"],"remoteTimeout":"1s"}`))
	f.Add([]byte("\ufeff" + `{"forgeax":{"assets":{"roots":["a"],"paths":{"b":"c"}}}}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		for _, name := range []string{config.File, config.PackageFile} {
			c, diagnostics := config.Parse(map[string]func() ([]byte, error){name: func() ([]byte, error) { return text, nil }})
			for _, d := range diagnostics {
				if d.File != name || d.Hint == "" {
					t.Errorf("a fault with no file or no hint: %+v", d)
				}
			}
			least := min(int64(c.Jobs), c.MemoryBudget, c.BuildCacheSize, c.Runtime.ScriptMemory, int64(c.Runtime.ScriptTimeout), int64(c.RemoteTimeout))
			if !diagnostics.Blocked() && (least < 0 || config.CheckBase(c.Base) != nil) {
				t.Errorf("it accepted %+v", c)
			}
		}
	})
}
