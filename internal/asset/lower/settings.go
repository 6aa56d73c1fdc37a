package lower

import (
	"strings"

	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/asset/model"
	"github.com/packcook/packcook/internal/asset/setting"
	"github.com/packcook/packcook/internal/asset/texture"
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/authored"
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
	// collision asks for each mesh's surface as physics needs it.
	collision bool
	// skinBounds has the boxes that the sidecar gives some skins.
	skinBounds map[int][]float32
}

const (
	collisionSetting  = "meshCollision"
	skinBoundsSetting = "conservativeAnimatedBounds"
)

func readSettings(job *producer.Job) settings {
	given := job.Document.Root.Get("importSettings")
	s := settings{images: texture.Settings{Mipmap: true}}
	s.images.Read(job.Checker, given)
	s.savings = readSavings(job.Checker, given)
	if parent := member(given, "standardMaterialGuid"); parent.Exists() {
		s.parent, _ = job.Checker.GUID(parent)
	}
	s.extraJoints = readLoss(job.Checker, given, "dropExtraJoints")
	s.extraInfluences = readLoss(job.Checker, given, "dropExtraInfluences")
	s.extraMorphTargets = readLoss(job.Checker, given, "dropExtraMorphTargets")
	setting.CheckNames(job.Checker, given,
		s.extraJoints.Setting, s.extraInfluences.Setting, s.extraMorphTargets.Setting, skinBoundsSetting)
	s.collision = readFlag(job.Checker, given, collisionSetting)
	s.skinBounds = readSkinBounds(job.Checker, member(given, skinBoundsSetting))
	return s
}

// readSkinBounds takes a list with a box, or a null, for each skin.
func readSkinBounds(checker *pack.Checker, list jsondoc.Value) map[int][]float32 {
	if list.Exists() && list.Type() != jsondoc.Array {
		refuseSetting(checker, list, "a list with a box for each skin")
	}
	boxes := map[int][]float32{}
	for skin, item := range list.Items() {
		if box := authored.Numbers[float32](authored.From(item)); model.IsBox(box) {
			boxes[skin] = box
		} else if item.Type() != jsondoc.Null {
			refuseSetting(checker, item, "the least x, y and z and then the greatest")
		}
	}
	return boxes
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

// Flag returns a setting of a job that is true or false, and whether the sidecar gives it.
func Flag(job *producer.Job, name string) (value, given bool) {
	importSettings := job.Document.Root.Get("importSettings")
	return readFlag(job.Checker, importSettings, name), member(importSettings, name).Exists()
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
