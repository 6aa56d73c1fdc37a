package policy

import "github.com/packcook/packcook/cook/config"

// builtIn has the profiles that every project has. docs/profiles.md says what each setting may lose.
var builtIn = map[string]config.Profile{
	"web": {Rules: forAll(map[string]any{
		"compressionMode": "auto",
		"quality":         50,
		"compression":     "zstd",
		"trimAtlas":       true,
		"optimizeMeshes":  true,
		"cheapTangents":   true,
		"positionError":   1.0 / 8192,
		"normalError":     0.5,
		"uvError":         0.25,
		"animationError":  1.0 / 500,
	})},
	"mobile": {Extends: "web", Rules: forAll(map[string]any{
		"downscaleMaxDimension": 1024,
	})},
}

func forAll(settings map[string]any) []config.Rule {
	return []config.Rule{{Match: "**", Settings: settings}}
}
