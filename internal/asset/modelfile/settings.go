package modelfile

import (
	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/asset/lower"
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/pack"
)

// A Configurable Reader has settings of its own. They must not change which sub-assets a model has.
type Configurable interface {
	// NewSettings returns those of a new sidecar.
	NewSettings() map[string]any
}

func (i Importer[R]) newSettings() map[string]any {
	if reader, ok := any(i.reader).(Configurable); ok {
		return reader.NewSettings()
	}
	return map[string]any{}
}

// settings are those of the job, or those of a new sidecar if the job is nil.
type settings struct {
	job      *producer.Job
	defaults map[string]any
}

// Flag returns a setting that is true or false, and whether the sidecar gives it.
func (s settings) Flag(name string) (value, given bool) {
	if s.job == nil {
		value, given = s.defaults[name].(bool)
		return value, given
	}
	return lower.Flag(s.job, name)
}

// WarnOfSetting tells of a setting that the sidecar had better give.
func (f *File) WarnOfSetting(name, message, advice string) {
	subject := "importSettings." + name
	warning := pack.Fault(diag.ImportSettings, subject, "true or false", "none", subject+" is absent; "+advice)
	f.Warnings = append(f.Warnings, warning.Saying("%s", message).AsWarning())
}
