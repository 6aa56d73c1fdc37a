package font

import (
	"fmt"
	"image"
	"strings"

	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// settings are a sidecar's importSettings, with their defaults.
type settings struct {
	// fontSize is the texels to the em, and fieldRange the span of distances that the atlas holds, in texels.
	fontSize, fieldRange float64
	faceIndex            int
	// textureSize is zero for the smallest atlas that fits.
	textureSize image.Point
	charset     charset
	// hasCharset says that the sidecar chooses the characters, even if it chooses none.
	hasCharset bool
}

// defaults are those of the engine's own importer.
var defaults = settings{fontSize: 48, fieldRange: 4, textureSize: image.Pt(1024, 1024)}

// A settingsReader reports to the job's checker.
type settingsReader struct {
	*producer.Job
	settings
}

// readSettings matches names in any letter case, and takes null for the default.
func readSettings(job *producer.Job) settings {
	r := &settingsReader{Job: job, settings: defaults}
	for name, v := range job.Document.Root.Get("importSettings").Members() {
		if v.Type() != jsondoc.Null {
			r.read(strings.ToLower(name), v)
		}
	}
	return r.settings
}

func (r *settingsReader) read(lowercaseName string, v jsondoc.Value) {
	switch lowercaseName {
	case "fontsize":
		r.fontSize = r.number(v, 8, 256)
	case "fieldrange":
		r.fieldRange = r.number(v, 1, 64)
	case "faceindex":
		index, ok := v.Int()
		r.need(ok && index >= 0, v, "an integer of at least 0")
		r.faceIndex = index
	case "texturesize":
		r.textureSize = r.size(v)
	case "charset":
		r.need(v.Text() != "", v, "a string of the characters to include")
		r.charset.addText(v.Text())
		r.hasCharset = true
	case "charsetranges":
		r.eachText(v, r.readRanges)
		r.hasCharset = true
	case "charsetfiles":
		r.eachText(v, r.readFile)
		r.hasCharset = true
	}
}

func (r *settingsReader) need(holds bool, v jsondoc.Value, expected string) bool {
	if !holds {
		const hint = "correct the setting, or remove it for the default"
		r.Checker.Report(pack.Blocking, pack.CodeImportSettings, v, expected, v.Describe(), hint)
	}
	return holds
}

func (r *settingsReader) number(v jsondoc.Value, low, high float64) float64 {
	value, _ := v.Float()
	r.need(low <= value && value <= high, v, fmt.Sprintf("a number from %g to %g", low, high))
	return value
}

// size reads "auto" as zero.
func (r *settingsReader) size(v jsondoc.Value) image.Point {
	if strings.EqualFold(v.Text(), "auto") {
		return image.Point{}
	}
	side, _ := v.Int()
	sides := [2]int{side, side}
	if v.Len() == len(sides) {
		for i, item := range v.Items() {
			sides[i], _ = item.Int()
		}
	}
	isValid := min(sides[0], sides[1]) >= 1 && max(sides[0], sides[1]) <= kind.MaxTextureSide
	r.need(isValid, v, fmt.Sprintf(`"auto", a side or [width, height], from 1 to %d`, kind.MaxTextureSide))
	return image.Pt(sides[0], sides[1])
}

// eachText reads a setting that is one string or an array of them.
func (r *settingsReader) eachText(v jsondoc.Value, read func(jsondoc.Value)) {
	for _, item := range v.Items() {
		r.eachText(item, read)
	}
	if v.Type() != jsondoc.Array && r.need(v.Text() != "", v, "a non-empty string, or an array of them") {
		read(v)
	}
}
