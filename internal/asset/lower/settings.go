package lower

import (
	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/asset/model"
	"github.com/packcook/packcook/internal/asset/texture"
	"github.com/packcook/packcook/pack"
)

// settings are a model's importSettings.
type settings struct {
	// images are those of every image, before its use is known.
	images texture.Settings
	// parent is that of ordinary materials, or zero.
	parent pack.GUID
}

func readSettings(job *producer.Job, source *model.Model) settings {
	sidecar := job.Document.Root
	given := sidecar.Get("importSettings")
	s := settings{images: texture.Settings{Mipmap: true}}
	s.images.Read(job.Checker, given)
	if parent := given.Get("standardMaterialGuid"); parent.Exists() {
		s.parent, _ = job.Checker.GUID(parent)
	}
	if overrides := sidecar.Get("sourceOverrides"); overrides.Len() > 0 {
		warning := pack.Fault(source.Format.Dropped, overrides.Path(), "no overrides", "some",
			"make the change in the model")
		warning.Saying("sourceOverrides reach the rows, but change no asset of %s", source.File)
		job.Checker.Add(warning.AsWarning(), overrides.Position())
	}
	return s
}
