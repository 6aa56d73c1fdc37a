// Package standard is the registry of built-in producers.
package standard

import (
	"github.com/packcook/packcook/cook"
	"github.com/packcook/packcook/internal/producer/audio"
	"github.com/packcook/packcook/internal/producer/gltf"
	"github.com/packcook/packcook/internal/producer/image"
	"github.com/packcook/packcook/internal/producer/jsonpack"
)

// Producers returns the producers that the packcook command has.
func Producers() []cook.Producer {
	return []cook.Producer{
		jsonpack.Producer{},
		image.Producer{},
		audio.Producer{},
		gltf.Producer{},
	}
}
