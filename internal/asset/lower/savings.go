package lower

import (
	"context"
	"fmt"
	"image"

	"github.com/packcook/packcook/internal/asset/mesh"
	"github.com/packcook/packcook/internal/asset/model"
	"github.com/packcook/packcook/internal/asset/motion"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// savings are the settings that make meshes and clips smaller. With none of them, both ship as their author left them.
type savings struct {
	optimizeMeshes, cheapTangents bool
	vertices                      mesh.Tolerances
	// animationError is how far a clip may move a vertex from its true place, as a share of the model's size.
	animationError float64
}

func readSavings(checker *pack.Checker, importSettings jsondoc.Value) savings {
	return savings{
		optimizeMeshes: readFlag(checker, importSettings, "optimizeMeshes"),
		cheapTangents:  readFlag(checker, importSettings, "cheapTangents"),
		vertices: mesh.Tolerances{
			Position: readTolerance(checker, importSettings, "positionError", 0.01),
			Normal:   readTolerance(checker, importSettings, "normalError", 2),
			UV:       readTolerance(checker, importSettings, "uvError", 16),
		},
		animationError: readTolerance(checker, importSettings, "animationError", 0.05),
	}
}

// readTolerance returns 0 for a setting that is absent. The limit catches a number that is meant in another unit.
func readTolerance(checker *pack.Checker, importSettings jsondoc.Value, name string, limit float64) float64 {
	value := member(importSettings, name)
	if !value.Exists() {
		return 0
	}
	tolerance, isNumber := value.Float()
	if !isNumber || tolerance < 0 || tolerance > limit {
		refuseSetting(checker, value, fmt.Sprintf("a number from 0 to %g", limit))
		return 0
	}
	return tolerance
}

// planRig measures what the nodes carry, if there are clips to reduce.
func (l *lowering) planRig(ctx context.Context) (err error) {
	if l.settings.animationError == 0 || len(l.Clips) == 0 {
		return nil
	}
	l.rig, err = motion.NewRig(ctx, l.Model, l.morphs, l.settings.animationError)
	if err != nil {
		return err
	}
	l.rig.Binary = l.job.LoaderFeatures.Has(pack.ClipSamples)
	return nil
}

// addSavings tells a mesh's options what may be saved, and what that depends on.
func (l *lowering) addSavings(options *mesh.Options, index int) {
	options.Optimize = l.settings.optimizeMeshes
	options.CheapTangents = l.settings.cheapTangents
	options.SpareNormalMap = l.spareNormalMap
	options.Tolerances = l.settings.vertices
	options.ImageSize = l.pictureSize
	if l.rig != nil {
		options.Tolerances.Distance = new(l.rig.MeshTolerance(index))
	}
}

func (l *lowering) pictureSize(index int) image.Point {
	source := l.pictures[index].source
	return image.Pt(source.Width, source.Height)
}

// hasSpareNormalMap reports whether a material that no mesh uses has a normal map. It is there to be swapped in.
func (p *plan) hasSpareNormalMap() bool {
	for i := range p.Materials {
		isUsed := p.onSkinned[i] || p.onStatic[i]
		if !isUsed && p.Materials[i].Texture(model.Normal) != nil {
			return true
		}
	}
	return false
}
