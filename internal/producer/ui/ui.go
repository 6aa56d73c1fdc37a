// Package ui is the `ui` importer. It ships x.ui.html and x.ui.css as they are, with the images and fonts that they
// name, which the engine calls companions.
//
// It refuses what would fail to load or to mount. It does not hold the markup to the engine's authoring profile, which
// says what is portable to hosts other than a browser.
package ui

import (
	"context"
	"path"
	"strings"

	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/asset/extended"
	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/authored"
	"github.com/packcook/packcook/pack/jsondoc"
)

const htmlSuffix, cssSuffix = ".ui.html", ".ui.css"

// Producer handles sidecars whose importer is "ui".
type Producer struct{}

// Name implements producer.Producer.
func (Producer) Name() string { return "ui" }

// Version implements producer.Producer.
func (Producer) Version() string { return "ui/1" }

// Quick implements producer.Quick. The cook is little more than copying.
func (Producer) Quick(jsondoc.Value, int) bool { return true }

// Extensions implements producer.Importer.
func (Producer) Extensions() []string { return []string{htmlSuffix} }

// Outline implements producer.Importer. The style sheet and the settings name files too, so it asks to be explored.
func (Producer) Outline(string, []byte) (producer.Outline, error) {
	return producer.Outline{SubAssets: []producer.SubAsset{{Kind: kind.UI}}, Explore: true}, nil
}

// Survey implements extended.Surveyor, so that `packcook import` makes no texture or font of a companion.
func (p Producer) Survey(name string, source []byte, files extended.Seeker) (extended.Survey, error) {
	// The cook reports a file that is missing.
	css, _ := files.Seek(name, sheetOf(path.Base(name)))
	for _, found := range append(htmlLinks(source), cssLinks(string(css))...) {
		if key := kind.CompanionKey(found.url); key != "" {
			_, _ = files.Seek(name, key)
		}
	}
	outline, err := p.Outline(name, source)
	return extended.Survey{Outline: outline, Sign: func() []pack.Digest { return nil }}, err
}

// sheetOf returns the name of an HTML file's style sheet, or "" if the file is not named as a UI must be.
func sheetOf(name string) string {
	if !strings.HasSuffix(strings.ToLower(name), htmlSuffix) {
		return ""
	}
	return name[:len(name)-len(htmlSuffix)] + cssSuffix
}

// Produce implements producer.Producer.
func (Producer) Produce(_ context.Context, job *producer.Job) ([]pack.Asset, error) {
	folder, name := path.Split(strings.ReplaceAll(job.Document.Source, `\`, "/"))
	sheet := sheetOf(name)
	if sheet == "" {
		return nil, pack.Fault(diag.SourceInvalid, "source", "a name that ends in "+htmlSuffix, name, "rename the file")
	}
	css, err := job.Read(folder + sheet)
	if err != nil {
		return nil, err
	}
	settings := readSettings(job, folder)
	files := &companions{job: job, folder: folder, streamed: settings.streamed, seen: map[string]bool{}}
	files.addLinked(name, job.Source, htmlLinks(job.Source))
	files.addLinked(sheet, css, cssLinks(string(css)))
	for _, resource := range settings.resources.Items() {
		files.addListed(resource)
	}
	if job.Target == pack.Studio && (len(files.artifacts) > 0 || settings.localization != nil) {
		const hint = "name the engine's own ui importer under plugins in packcook.json, or build with --target current"
		fault := pack.Fault(diag.NotBuiltIn, name, "a UI with no companions and no localization", "one with some", hint)
		return nil, fault.Saying("for studio-0.3, the built-in importer takes no UI with companions or localization")
	}

	var assets []pack.Asset
	for _, declared := range job.Document.Assets {
		if declared.Kind != kind.UI {
			continue
		}
		fields := authored.NewObject("guid", declared.GUID.String(), "html", string(job.Source), "css", string(css))
		if len(files.artifacts) > 0 {
			fields.Set("sourcePath", name)
		}
		settings.addTo(fields)
		payload, err := jsondoc.Generated(authored.JSON(fields))
		if err != nil {
			return nil, err
		}
		assets = append(assets, pack.Asset{GUID: declared.GUID, Payload: payload, Artifacts: files.artifacts})
	}
	return assets, nil
}
