package producer

import (
	"context"

	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/authored"
)

// A Cooker compiles authored payloads of one kind into what the runtime reads.
// It is called from many goroutines at once.
type Cooker interface {
	Kind() string
	// Identity changes whenever the cooker's code does. Without one, its results are not cached.
	Identity() string
	// Cook takes the engine's own input: {guid, source, sourceKey, refs}. The WGSL modules that the source names are
	// in the key already, and the cooker reads anything else through the job.
	Cook(ctx context.Context, job *Job, input *authored.Object) (*Draft, error)
}

// A Draft is what a Cooker makes.
type Draft struct {
	Payload   *authored.Object
	Refs      []pack.GUID
	Artifacts []pack.Artifact
}
