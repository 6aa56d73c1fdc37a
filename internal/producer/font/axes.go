package font

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/packcook/packcook/internal/codec/typeface"
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// readAxes checks the form of the setting. Only the font can say whether its tags and values are right.
func (r *settingsReader) readAxes(v jsondoc.Value) {
	if !r.need(v.Type() == jsondoc.Object, v, `an object of axes and their values, such as {"wght": 700}`) {
		return
	}
	for _, value := range v.Members() {
		_, isNumber := value.Float()
		r.need(isNumber, value, "a number")
	}
	r.axes = v
}

// chooseInstance moves the face to the axis values of the settings, and reports those that the font lacks.
func (b *bake) chooseInstance() error {
	if b.axes.Len() == 0 {
		return nil
	}
	b.axisValues = map[string]float64{}
	for tag, v := range b.axes.Members() {
		position := slices.IndexFunc(b.face.Axes, func(axis typeface.Axis) bool { return axis.Tag == tag })
		if position < 0 {
			b.reportUnknownAxis(tag, v)
			continue
		}
		axis := b.face.Axes[position]
		value, _ := v.Float()
		// A font stores its limits as fractions of 65536, so one such as 0.1 is a little off.
		const slack = 1.0 / (1 << 16)
		if value < axis.Min-slack || value > axis.Max+slack {
			expected := fmt.Sprintf("a number from %.5g to %.5g, as in %s", axis.Min, axis.Max, b.Document.Source)
			b.Checker.Report(pack.Blocking, diag.ImportSettings, v, expected, v.Describe(), settingHint)
		}
		b.axisValues[tag] = value
	}
	face, err := b.face.At(b.axisValues)
	if err != nil {
		return unreadable(b.Document.Source, err, damageHint)
	}
	b.face = face
	return nil
}

// axisTags gives the tags of the standard axes, by the names that a person may write for them.
var axisTags = map[string]string{
	"weight": "wght", "width": "wdth", "slant": "slnt", "italic": "ital", "opticalsize": "opsz",
}

func (b *bake) reportUnknownAxis(tag string, v jsondoc.Value) {
	name := b.Document.Source
	if len(b.face.Axes) == 0 {
		const hint = "remove axes, or use the variable file of the family"
		fault := pack.Fault(diag.ImportSettings, v.Path(), "no axes", strconv.Quote(tag), hint)
		b.Checker.Add(fault.Saying("%s has no axis %q, since it is not a variable font", name, tag), v.Position())
		return
	}
	hint := settingHint
	var ranges []string
	for _, axis := range b.face.Axes {
		ranges = append(ranges, fmt.Sprintf("%q from %.5g to %.5g", axis.Tag, axis.Min, axis.Max))
		if strings.EqualFold(axis.Tag, tag) || axis.Tag == axisTags[strings.ToLower(tag)] {
			hint = fmt.Sprintf("rename it to %q", axis.Tag)
		}
	}
	known := strings.Join(ranges, ", ")
	fault := pack.Fault(diag.ImportSettings, v.Path(), "one of the axes "+known, strconv.Quote(tag), hint)
	b.Checker.Add(fault.Saying("%s has no axis %q; it has %s", name, tag, known), v.Position())
}
