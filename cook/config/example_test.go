package config_test

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/packcook/packcook/cook/config"
)

// A host passes the Options to cook.Build, and the Runtime to standard.Open.
func ExampleLoad() {
	game, err := os.MkdirTemp("", "game")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(game)
	const text = `{"roots": ["art", "levels"], "target": "studio-0.3", "plugins": ["tools/shaders.mjs"]}`
	if err := os.WriteFile(filepath.Join(game, config.File), []byte(text), 0o666); err != nil {
		panic(err)
	}

	settings, diagnostics := config.Load(game)
	fmt.Print(diagnostics.Text())
	fmt.Println(settings.Roots, settings.Target, settings.Runtime.Plugins)
	// Output:
	// [art levels] studio-0.3 [tools/shaders.mjs]
}
