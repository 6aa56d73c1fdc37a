package gltf

import (
	"cmp"
	"fmt"

	"github.com/packcook/packcook/internal/asset/meshbin"
	"github.com/packcook/packcook/internal/asset/texture"
	"github.com/packcook/packcook/internal/producer/gltf/model"
	"github.com/packcook/packcook/pack"
)

// maxMemory bounds a cook. Objects can share data, so a small file could otherwise ask for any amount.
const maxMemory = 16 << 30

// estimateMemory opens the images, and returns about the most that the cook will hold.
func (c *conversion) estimateMemory() (int64, error) {
	var total float64
	count := func(accessor model.Int) float64 { return float64(c.Accessors[accessor].Count) }
	for i, mesh := range c.Meshes {
		least := 0 // of the mesh's own bytes; only cooking tells how many vertices indices keep
		for _, j := range c.drawn(i) {
			primitive := &mesh.Primitives[j]
			positions := primitive.Attributes["POSITION"]
			if err := cmp.Or(c.CheckCount(positions), c.CheckCount(model.Or(primitive.Indices, positions))); err != nil && primitive.Extensions.Draco == nil {
				return 0, err
			}
			corners := count(model.Or(primitive.Indices, positions))
			vertexBytes := 64 + 32*len(primitive.Attributes) + 256*min(len(primitive.Targets), maxMorphTargets)
			total += 8*corners + float64(vertexBytes)*min(count(positions), corners)
			if primitive.Indices == nil {
				least += int(corners) * meshbin.Base.Stride()
			}
		}
		if err := c.checkMeshSize(i, least); err != nil {
			return 0, err
		}
	}
	for _, animation := range c.Animations {
		for _, channel := range animation.Channels {
			total += 256 * min(count(*animation.Samplers[*channel.Sampler].Output), 1<<24)
		}
	}
	for _, node := range c.Nodes {
		for _, accessor := range node.Extensions.Instancing.Attributes {
			total += 256 * min(count(accessor), 1<<24)
		}
	}
	c.images = map[int]*texture.Source{}
	var compression int64 // of the largest image
	for i := range c.Images {
		if c.alternative[i] {
			continue
		}
		source, err := c.openImage(i)
		if err != nil {
			return 0, err
		}
		c.images[i], total = source, total+4*float64(source.Width)*float64(source.Height)
		compression = max(compression, source.CompressionMemory(c.imageSettings(i)))
	}
	if total > maxMemory {
		return 0, pack.Fault(pack.CodeGLTFTooLarge, c.Name, fmt.Sprintf("a model that cooks in %d GiB of memory", maxMemory>>30), fmt.Sprintf("one that needs %.0f", total/(1<<30)), "split it into several files")
	}
	return int64(total) + compression*int64(min(c.cores, len(c.images))), nil
}

func (c *conversion) checkMeshSize(mesh, size int) error {
	if size <= meshbin.MaxBytes {
		return nil
	}
	return pack.Fault(pack.CodeGLTFTooLarge, c.Name+": "+label("meshes", mesh, c.Meshes[mesh].Name), "a mesh of at most 4 GiB", fmt.Sprintf("%d bytes or more", size), "split the mesh")
}
