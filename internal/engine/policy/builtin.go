package policy

import "github.com/packcook/packcook/cook/config"

// builtIn has the profiles that every project has. docs/profiles.md says what each setting may lose.
var builtIn = map[string]config.Profile{
	"web": {Rules: forAll(map[string]any{
		"compressionMode": "auto",
		"quality":         50,
		"compression":     "zstd",
		"trimAtlas":       true,
	})},
	"mobile": {Extends: "web", Rules: forAll(map[string]any{
		"downscaleMaxDimension": 1024,
	})},
}

func forAll(settings map[string]any) []config.Rule {
	return []config.Rule{{Match: "**", Settings: settings}}
}
