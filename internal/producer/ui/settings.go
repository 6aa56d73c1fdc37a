package ui

import (
	"fmt"
	"slices"

	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/asset/setting"
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/authored"
	"github.com/packcook/packcook/pack/jsondoc"
)

const maxLocalizationBytes = 1 << 20

// settings are a sidecar's importSettings. What it does not set is zero.
type settings struct {
	// resources lists the companions that only the game's code names.
	resources         jsondoc.Value
	streamed          bool
	browserExtensions []any
	// localization is the content of the file that the setting names.
	localization any
}

func readSettings(job *producer.Job, folder string) (s settings) {
	c := job.Checker
	defer func(code pack.Code) { c.Code = code }(c.Code)
	c.Code = diag.ImportSettings

	given := job.Document.Root.Get("importSettings")
	setting.CheckNames(c, given, "localization", "resources", "browserExtensions", "delivery")
	if resources := given.Get("resources"); resources.Exists() && c.Array(resources) {
		s.resources = resources
	}
	if delivery := given.Get("delivery"); delivery.Exists() {
		s.streamed = c.OneOf(delivery, "inline", "stream") == "stream"
	}
	if extensions := given.Get("browserExtensions"); extensions.Exists() && c.Array(extensions) {
		for _, item := range extensions.Items() {
			name := c.OneOf(item, "css", "backdrop-filter")
			if !slices.Contains(s.browserExtensions, any(name)) {
				s.browserExtensions = append(s.browserExtensions, name)
			}
		}
	}
	if file := given.Get("localization"); file.Exists() && c.Text(file) != "" {
		s.localization = readLocalization(job, folder+file.Text(), file.Position())
	}
	return s
}

// readLocalization reads a file of translations, which the sidecar names at a position.
func readLocalization(job *producer.Job, ref string, namedAt pack.Position) any {
	text, err := job.Read(ref)
	if err == nil && len(text) > maxLocalizationBytes {
		err = pack.Fault(diag.SourceInvalid, ref, "at most 1 MiB", fmt.Sprintf("%d bytes", len(text)), "split the UI")
	}
	if err != nil {
		job.Checker.Add(pack.Diagnose(err), namedAt)
		return nil
	}
	c := &pack.Checker{Code: diag.SourceInvalid, Hint: "correct the translations; docs/sdk.md describes them"}
	root, ok := c.Parse(text)
	if ok {
		kind.CheckLocalization(c, root)
	}
	for _, fault := range c.Diagnostics {
		job.Checker.Add(fault.At(ref, fault.Position), fault.Position)
	}
	if len(c.Diagnostics) > 0 {
		return nil
	}
	return authored.From(root)
}

// addTo adds the members of a payload that come from the settings.
func (s settings) addTo(payload *authored.Object) {
	if s.browserExtensions != nil {
		payload.Set("browserExtensions", s.browserExtensions)
	}
	if s.localization != nil {
		payload.Set("localization", s.localization)
	}
}
