package font

import (
	"fmt"
	"image"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

type settings struct {
	fontSize, fieldRange float64 // in texels
	faceIndex            int
	textureSize          image.Point // zero for the smallest that fits
	charset              charset
}

// A demand is how much a character is wanted.
type demand uint8

const (
	unwanted demand = iota
	ifPresent
	needed
)

// A charset has the demand for each code point, up to the last that is wanted.
type charset []demand

func (set *charset) add(first, last rune, level demand) {
	*set = append(*set, make(charset, max(int(last)+1-len(*set), 0))...)
	for char := first; char <= last; char++ {
		if !unicode.IsControl(char) && char != '\ufeff' {
			(*set)[char] = max((*set)[char], level)
		}
	}
}

func (set *charset) addText(text string) {
	for _, char := range text {
		set.add(char, char, needed)
	}
}

// A settingsReader reports to the job's checker.
type settingsReader struct {
	*producer.Job
	settings
}

// readSettings matches names in any letter case, and ignores those that it does not know, as the image importer does.
func readSettings(job *producer.Job) settings {
	r := &settingsReader{job, settings{fontSize: 48, fieldRange: 4, textureSize: image.Pt(1024, 1024)}}
	chosen := false // whether the default characters are replaced, even by none
	for name, v := range job.Document.Root.Get("importSettings").Members() {
		if v.Type() == jsondoc.Null {
			continue
		}
		switch strings.ToLower(name) {
		case "fontsize":
			r.fontSize = r.number(v, 8, 256)
		case "fieldrange":
			r.fieldRange = r.number(v, 1, 64)
		case "faceindex":
			index, ok := v.Int()
			r.faceIndex = index
			r.need(ok && index >= 0, v, "an integer of at least 0")
		case "texturesize":
			r.readTextureSize(v)
		case "charset":
			r.need(v.Text() != "", v, "a string of the characters to include")
			r.charset.addText(v.Text())
			chosen = true
		case "charsetranges":
			r.eachText(v, r.readRange)
			chosen = true
		case "charsetfiles":
			r.eachText(v, r.readFile)
			chosen = true
		}
	}
	if !chosen {
		r.charset.add(' ', '~', needed)
	}
	return r.settings
}

func (r *settingsReader) need(holds bool, v jsondoc.Value, expected string) bool {
	if !holds {
		r.Checker.Report(pack.Blocking, pack.CodeImportSettings, v, expected, v.Describe(), "correct the setting, or remove it for the default")
	}
	return holds
}

func (r *settingsReader) number(v jsondoc.Value, low, high float64) float64 {
	value, _ := v.Float()
	r.need(low <= value && value <= high, v, fmt.Sprintf("a number from %g to %g", low, high))
	return value
}

func (r *settingsReader) readTextureSize(v jsondoc.Value) {
	if r.textureSize = (image.Point{}); strings.EqualFold(v.Text(), "auto") {
		return
	}
	side, _ := v.Int()
	sides := []int{side, side}
	if v.Len() == len(sides) {
		for i, item := range v.Items() {
			sides[i], _ = item.Int()
		}
	}
	r.textureSize = image.Pt(sides[0], sides[1])
	r.need(min(sides[0], sides[1]) >= 1 && max(sides[0], sides[1]) <= kind.MaxTextureSide, v, fmt.Sprintf(`"auto", a side or [width, height], from 1 to %d`, kind.MaxTextureSide))
}

// eachText reads a setting that is one string or an array of them.
func (r *settingsReader) eachText(v jsondoc.Value, read func(jsondoc.Value)) {
	if v.Type() == jsondoc.Array {
		for _, item := range v.Items() {
			r.eachText(item, read)
		}
	} else if r.need(v.Text() != "", v, "a non-empty string, or an array of them") {
		read(v)
	}
}

var codePointRange = regexp.MustCompile(`(?i)^\s*U\+([0-9a-f]{1,6})(?:\s*-\s*(?:U\+)?([0-9a-f]{1,6}))?\s*$`)

// readRange takes ranges as CSS's unicode-range spells them, without wildcards.
func (r *settingsReader) readRange(v jsondoc.Value) {
	for spelled := range strings.SplitSeq(v.Text(), ",") {
		first, last := int64(1), int64(0)
		if match := codePointRange.FindStringSubmatch(spelled); match != nil {
			first, _ = strconv.ParseInt(match[1], 16, 32)
			if last = first; match[2] != "" {
				last, _ = strconv.ParseInt(match[2], 16, 32)
			}
		}
		if r.need(first <= last && last <= unicode.MaxRune, v, `code points such as "U+20AC" or "U+400-4FF"`) {
			r.charset.add(rune(first), rune(last), ifPresent)
		}
	}
}

func (r *settingsReader) readFile(v jsondoc.Value) {
	text, err := r.Read(v.Text())
	switch spoiled := pack.SpoiledText(pack.CodeSourceInvalid, v.Text(), text); {
	case err != nil:
		r.Checker.Add(pack.Diagnose(err), v.Position())
	case !utf8.Valid(text):
		r.Checker.Report(pack.Blocking, pack.CodeSourceInvalid, v, "text in UTF-8", "UTF-16 or a code page in "+v.Text(), "save the file as UTF-8")
	case spoiled != nil:
		r.Checker.Add(spoiled, v.Position())
	default:
		r.charset.addText(string(text))
	}
}
