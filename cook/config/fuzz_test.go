package config_test

import (
	"testing"

	"github.com/packcook/packcook/cook/config"
)

const manySettings = `{
	"roots": ["a"], "out": "o", "target": "current", "base": "/b",
	"externalGuids": ["cbe42beb-8975-5096-b3a1-3dda4cb4c077"], "jobs": 2, "memoryBudget": "1.5GiB",
	"buildCacheSize": 1e9, "noCache": true, "remoteTimeout": "1s", "keep": "7d", "precompress": true,
	"js": "node", "scriptTimeout": "1m", "scriptMemory": "64MB", "plugins": ["p"]
}`

func FuzzParse(f *testing.F) {
	f.Add([]byte(manySettings))
	f.Add([]byte("\ufeff" + `{"forgeax":{"assets":{"roots":["a"],"paths":{"b":"c"}}}}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		read := func() ([]byte, error) { return text, nil }
		for _, name := range []string{config.File, config.PackageFile} {
			settings, diagnostics := config.Parse(map[string]func() ([]byte, error){name: read})
			for _, d := range diagnostics {
				if d.File != name || d.Hint == "" {
					t.Errorf("a fault has no file or no hint: %+v", d)
				}
			}
			if !diagnostics.Blocked() && !isUsable(settings) {
				t.Errorf("it accepted %+v", settings)
			}
		}
	})
}

func isUsable(c config.Config) bool {
	leastSize := min(c.MemoryBudget, c.BuildCacheSize, c.Runtime.ScriptMemory)
	leastTime := min(c.Runtime.ScriptTimeout, c.RemoteTimeout, c.Keep)
	return c.Jobs >= 0 && leastSize >= 0 && leastTime >= 0 && config.CheckBase(c.Base) == nil
}
