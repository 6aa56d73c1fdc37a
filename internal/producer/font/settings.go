package font

import (
	"fmt"
	"image"
	"slices"
	"strings"

	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/asset/setting"
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// settings are a sidecar's importSettings, with their defaults.
type settings struct {
	// fontSize is the texels to the em, and fieldRange the span of distances that the atlas holds, in texels.
	fontSize, fieldRange float64
	faceIndex            int
	// axes is an object of numbers by tag, or absent.
	axes jsondoc.Value
	// textureSize is zero for the smallest atlas that fits.
	textureSize image.Point
	// trimAtlas cuts off the rows of the atlas that no glyph uses, and zstd asks for a wrapper around it.
	trimAtlas, zstd bool
	charset         charset

	// These say what the sidecar chooses itself. What it leaves to the defaults can be fitted to the font.
	hasFontSize, hasTextureSize, hasCharset bool
}

// defaults are those of the engine's own importer.
var defaults = settings{fontSize: 48, fieldRange: 4, textureSize: image.Pt(1024, 1024)}

var settingNames = []string{
	"fontSize", "fieldRange", "faceIndex", "axes", "textureSize", "charset", "charsetRanges", "charsetFiles",
	"trimAtlas",
}

// namesForAxes are what a person may write for "axes", which is too short for setting.CheckNames to see a slip in.
var namesForAxes = []string{"axis", "axe", "variations", "weight", "wght"}

const settingHint = "correct the setting, or remove it for the default"

// A settingsReader reports to the job's checker.
type settingsReader struct {
	*producer.Job
	settings
}

// readSettings matches names in any letter case, and takes null for the default.
func readSettings(job *producer.Job) settings {
	r := &settingsReader{Job: job, settings: defaults}
	written := job.Document.Root.Get("importSettings")
	setting.CheckNames(job.Checker, written, settingNames...)
	for name, v := range written.Members() {
		if slices.Contains(namesForAxes, strings.ToLower(name)) {
			setting.ReportMiss(job.Checker, name, v, "axes")
		}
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
		r.hasFontSize = true
	case "fieldrange":
		r.fieldRange = r.number(v, 1, 64)
	case "faceindex":
		index, ok := v.Int()
		r.need(ok && index >= 0, v, "an integer of at least 0")
		r.faceIndex = index
	case "texturesize":
		r.textureSize = r.size(v)
		r.hasTextureSize = true
	case "trimatlas":
		r.trimAtlas = v.JSON() == "true"
		r.need(r.trimAtlas || v.JSON() == "false", v, "true or false")
	case "compression":
		r.zstd = strings.EqualFold(v.Text(), "zstd")
		r.need(r.zstd || strings.EqualFold(v.Text(), "none"), v, `"none" or "zstd"`)
	case "axes":
		r.readAxes(v)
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
		r.Checker.Report(pack.Blocking, diag.ImportSettings, v, expected, v.Describe(), settingHint)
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
