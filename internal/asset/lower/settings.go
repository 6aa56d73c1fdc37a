package lower

import (
	"strings"

	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/asset/model"
	"github.com/packcook/packcook/internal/asset/setting"
	"github.com/packcook/packcook/internal/asset/texture"
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// settings are a model's importSettings.
type settings struct {
	// images are those of every image, before its use is known.
	images texture.Settings
	// parent is that of ordinary materials, or zero.
	parent pack.GUID
	// These accept what a limit of the engine does to the model.
	extraJoints, extraInfluences, extraMorphTargets model.Loss
	savings
}

func readSettings(job *producer.Job, source *model.Model) settings {
	sidecar := job.Document.Root
	given := sidecar.Get("importSettings")
	s := settings{images: texture.Settings{Mipmap: true}}
	s.images.Read(job.Checker, given)
	s.savings = readSavings(job.Checker, given)
	if parent := member(given, "standardMaterialGuid"); parent.Exists() {
		s.parent, _ = job.Checker.GUID(parent)
	}
	s.extraJoints = readLoss(job.Checker, given, "dropExtraJoints")
	s.extraInfluences = readLoss(job.Checker, given, "dropExtraInfluences")
	s.extraMorphTargets = readLoss(job.Checker, given, "dropExtraMorphTargets")
	setting.CheckNames(job.Checker, given, s.extraJoints.Setting, s.extraInfluences.Setting, s.extraMorphTargets.Setting)
	if overrides := sidecar.Get("sourceOverrides"); overrides.Len() > 0 {
		warning := pack.Fault(source.Format.Dropped, overrides.Path(), "no overrides", "some",
			"make the change in the model")
		warning = warning.Saying("sourceOverrides reach the rows, but change no asset of %s", source.File)
		job.Checker.Add(warning.AsWarning(), overrides.Position())
	}
	return s
}

// member finds a setting in any letter case, as those of textures are found. A null counts as absent.
func member(importSettings jsondoc.Value, name string) jsondoc.Value {
	for written, value := range importSettings.Members() {
		if strings.EqualFold(written, name) && value.Type() != jsondoc.Null {
			return value
		}
	}
	return jsondoc.Value{}
}

func readLoss(checker *pack.Checker, importSettings jsondoc.Value, name string) model.Loss {
	return model.Loss{Setting: name, Accepted: readFlag(checker, importSettings, name)}
}

// readFlag returns false for a setting that is absent.
func readFlag(checker *pack.Checker, importSettings jsondoc.Value, name string) bool {
	value := member(importSettings, name)
	if value.Exists() && value.Type() != jsondoc.Bool {
		refuseSetting(checker, value, "true or false")
	}
	return value.True()
}

func refuseSetting(checker *pack.Checker, value jsondoc.Value, expected string) {
	fault := pack.Fault(diag.ImportSettings, value.Path(), expected, value.Describe(),
		"correct the setting, or remove it for the default")
	checker.Add(fault.Saying("%s must be %s, not %s", value.Path(), expected, value.Describe()), value.Position())
}
