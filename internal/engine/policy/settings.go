package policy

import (
	"slices"
	"strconv"
	"strings"

	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// sizeLimit is the one setting of which the smallest value holds, wherever it is written.
const sizeLimit = "downscaleMaxDimension"

// FromSidecar is the From of a setting that the source's sidecar has.
const FromSidecar = "the sidecar"

// A Setting is one import setting, with the place where it was written.
type Setting struct {
	Name string
	// Value is JSON.
	Value string
	From  string
}

func settingsOf(object jsondoc.Value, from string) (settings []Setting) {
	for name, value := range object.Members() {
		settings = append(settings, Setting{Name: name, Value: value.JSON(), From: from})
	}
	return settings
}

// override lays later settings over earlier ones, and returns them sorted by name. Importers ignore the letter case of
// a name, so it does not count here either.
func override(earlier, later []Setting) []Setting {
	merged := slices.Clone(earlier)
	for _, next := range later {
		isSame := func(other Setting) bool { return strings.EqualFold(other.Name, next.Name) }
		if i := slices.IndexFunc(merged, isSame); i >= 0 && isSmallerLimit(merged[i], next) {
			continue
		}
		merged = slices.DeleteFunc(merged, isSame)
		if next.Value != "null" || next.From == FromSidecar {
			merged = append(merged, next)
		}
	}
	slices.SortFunc(merged, func(a, b Setting) int { return strings.Compare(a.Name, b.Name) })
	return merged
}

// isSmallerLimit is false if either value is no limit, so that an importer gets to see a mistake and to report it.
func isSmallerLimit(one, other Setting) bool {
	if !strings.EqualFold(one.Name, sizeLimit) {
		return false
	}
	limit, err := strconv.Atoi(one.Value)
	otherLimit, otherErr := strconv.Atoi(other.Value)
	return err == nil && otherErr == nil && limit < otherLimit
}

// Effective returns the settings that a source is imported with, given an offer and the JSON of its sidecar's own.
func Effective(offered []Setting, own string) []Setting {
	object, _ := jsondoc.Generated([]byte(own)) // It is valid JSON, or else empty.
	return override(offered, settingsOf(object, FromSidecar))
}

// Applied returns, as a JSON object, the part of an offer that a sidecar's own settings leave. It is "" if that is
// none.
func Applied(offered []Setting, own string) string {
	if len(offered) == 0 {
		return ""
	}
	var members []string
	for _, setting := range Effective(offered, own) {
		if setting.From != FromSidecar {
			members = append(members, jsondoc.Quote(setting.Name)+":"+setting.Value)
		}
	}
	if len(members) == 0 {
		return ""
	}
	return "{" + strings.Join(members, ",") + "}"
}

// Apply gives a parsed sidecar what Applied returned, as though its author had written that. So an importer needs to
// know nothing of rules. The additions take no new line, and a diagnostic about the rest keeps its place.
func Apply(sidecar *pack.Document, applied string) {
	additions, _ := jsondoc.Generated([]byte(applied)) // Applied gives valid JSON.
	text := string(sidecar.Text)
	own := sidecar.Root.Get("importSettings")
	if !own.Exists() {
		end := sidecar.Root.Span().End - len("}")
		text = text[:end] + `,"importSettings":` + applied + text[end:]
	} else {
		text = withMembers(text, own, additions)
	}
	if root, err := jsondoc.Parse([]byte(text)); err == nil {
		sidecar.Root = root
	}
}

// withMembers edits a text so that one of its objects has some members.
func withMembers(text string, object, members jsondoc.Value) string {
	end := object.Span().End - len("}")
	before, after := text[:end], text[end:]
	count := object.Len()
	for name, value := range members.Members() {
		// Only a size limit can replace the sidecar's own value, so at most one edit moves the text before the end.
		if written := memberNamed(object, name); written.Exists() {
			before = before[:written.Span().Start] + value.JSON() + before[written.Span().End:]
			continue
		}
		if count > 0 {
			before += ","
		}
		before += jsondoc.Quote(name) + ":" + value.JSON()
		count++
	}
	return before + after
}

func memberNamed(object jsondoc.Value, name string) jsondoc.Value {
	for written, value := range object.Members() {
		if strings.EqualFold(written, name) {
			return value
		}
	}
	return jsondoc.Value{}
}

// Blame adds a note to each fault that is about one of the applied settings, since the sidecar does not show those.
func Blame(diagnostics pack.Diagnostics, applied string) {
	if applied == "" {
		return
	}
	settings, _ := jsondoc.Generated([]byte(applied)) // Applied gives valid JSON.
	for name := range settings.Members() {
		for _, d := range diagnostics {
			if strings.Contains(d.Message, "importSettings."+name) {
				d.Hint = "a rule or the profile sets " + name + ", so correct it in packcook.json"
			}
		}
	}
}
