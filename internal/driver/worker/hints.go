package worker

import (
	"fmt"
	"path"
	"strings"

	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/internal/engine/link"
	"github.com/packcook/packcook/pack"
)

// ruleName drops what Bazel puts before a label of the main repository.
func ruleName(rule string) string {
	if short := strings.TrimLeft(rule, "@"); strings.HasPrefix(short, "//") {
		return short
	}
	return rule
}

func packageOf(label string) string {
	_, label, _ = strings.Cut(label, "//")
	folder, _, _ := strings.Cut(label, ":")
	return folder
}

// shorten writes a file's label as the BUILD file of a rule would.
func shorten(label, rule string) string { return strings.TrimPrefix(label, "//"+packageOf(rule)+":") }

// undeclaredHint gives the line that would declare a file.
func (a *action) undeclaredHint(file string) string {
	if len(a.closures) == 0 && len(a.plugins) == 0 && namesake(a.declarations[0]) != "" {
		return "an undeclared read: this sidecar is named after another file, which is all that its cook is given; name it after its source"
	}
	label, folder := path.Join(a.project, file), packageOf(a.rule)
	if relative, inPackage := strings.CutPrefix(label, folder+"/"); inPackage {
		label = relative
	} else if folder != "" {
		label = "//" + strings.TrimPrefix(path.Dir(label), ".") + ":" + path.Base(label)
	}
	return fmt.Sprintf("an undeclared read, unless the file is missing: add data = [%q] to %s", label, ruleName(a.rule))
}

// explainMisses gives the line that would let a cook read an asset. If that asset's own cook failed, there may be a cycle instead.
func explainMisses(manifests []manifestFile, misses []link.Miss) (diagnostics pack.Diagnostics) {
	if len(misses) == 0 {
		return nil
	}
	files := map[*cooked.Manifest]*manifestFile{}
	for i := range manifests {
		files[manifests[i].Manifest] = &manifests[i]
	}
	var rest []link.Miss
	for _, miss := range misses {
		if len(miss.Owner.Bodies) == 0 {
			rest = append(rest, miss)
			continue
		}
		reader, owner := files[miss.Reader.Manifest], files[miss.Owner.Manifest]
		line := fmt.Sprintf("add reads = {%q: [%q]} to %s", shorten(reader.label, reader.rule), shorten(owner.label, reader.rule), ruleName(reader.rule))
		if owner.rule != reader.rule {
			line += ", with " + ruleName(owner.rule) + " among its deps"
		}
		fault := pack.Fault(pack.CodeAssetNotFound, "readByGuid("+miss.GUID+")", "an asset that the rule lets this cook read", "an undeclared read of "+miss.Owner.Path, line)
		diagnostics = append(diagnostics, fault.At(miss.Reader.Path, pack.Position{Line: 1, Column: 1}))
	}
	return append(diagnostics, link.ContentCycles(rest)...)
}
