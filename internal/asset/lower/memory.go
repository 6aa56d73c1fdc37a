package lower

import (
	"context"
	"fmt"

	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/asset/mesh"
	"github.com/packcook/packcook/internal/asset/meshbin"
	"github.com/packcook/packcook/internal/asset/model"
)

// maxMemory bounds a cook. Objects can share data, so a small file could otherwise ask for any amount.
const maxMemory = 16 << 30

// bytesPerKey is about what a key or an instance takes as numbers, as JSON text and as a parsed payload.
const bytesPerKey = 256

// reserveMemory waits until the cook may hold about the most that it will, or refuses a model that is too large.
// The sums are floats, so that no count can overflow them.
func (l *lowering) reserveMemory(ctx context.Context) error {
	var total float64
	for i := range l.Meshes {
		if err := mesh.CheckSize(&l.Source, &l.Meshes[i], leastBytes(&l.Meshes[i])); err != nil {
			return err
		}
		total += meshMemory(&l.Meshes[i])
	}
	// A count past this is left for the loader to refuse, with a better message.
	const plausible = 1 << 24
	for _, clip := range l.Clips {
		for _, channel := range clip.Channels {
			total += bytesPerKey * float64(min(channel.ValueCount, plausible))
		}
	}
	// These meshes may ship with their mirror images.
	doubled := map[int]bool{}
	for i := range l.Nodes {
		node := &l.Nodes[i]
		total += 3 * bytesPerKey * float64(min(node.InstanceCount, plausible))
		if node.Mesh != model.None && !doubled[node.Mesh] && (l.mirrored[i] || node.InstanceCount > 0) {
			doubled[node.Mesh] = true
			total += meshMemory(&l.Meshes[node.Mesh])
		}
	}
	var largestEncoding int64
	textures := 0
	for _, o := range l.wanted {
		if o.kind != kind.Texture {
			continue
		}
		image := l.pictures[o.index].source
		total += 4 * float64(image.Width) * float64(image.Height)
		largestEncoding = max(largestEncoding, image.CompressionMemory(l.textureSettings(o)))
		textures++
	}
	if total > maxMemory {
		return l.tooLarge(total)
	}
	encodings := largestEncoding * int64(min(l.job.Cores(), textures))
	return l.job.Reserve(ctx, int64(len(l.job.Source))+int64(total)+encodings)
}

func (l *lowering) tooLarge(memory float64) error {
	expected := fmt.Sprintf("a model that cooks in %d GiB of memory", maxMemory>>30)
	fault := l.Fault(l.Format.TooLarge, "the model", expected, fmt.Sprintf("one that needs %.0f", memory/(1<<30)))
	fault.Hint = "split it into several files"
	return fault.Saying("%s needs %.0f GiB of memory to cook, and the limit is %d", l.File, memory/(1<<30), maxMemory>>30)
}

// leastBytes returns a size that a mesh's binary will reach. Only cooking tells how many vertices indices keep.
func leastBytes(source *model.Mesh) int {
	size := 0
	for _, primitive := range source.Drawn() {
		if !primitive.Indexed {
			size += primitive.CornerCount * meshbin.Base.Stride()
		}
	}
	return size
}

func meshMemory(source *model.Mesh) float64 {
	var total float64
	for _, primitive := range source.Drawn() {
		perVertex := 64 + 32*primitive.AttributeCount + bytesPerKey*min(primitive.MorphCount, mesh.MaxMorphTargets)
		vertices := min(primitive.VertexCount, primitive.CornerCount)
		total += 8*float64(primitive.CornerCount) + float64(perVertex)*float64(vertices)
	}
	return total
}
