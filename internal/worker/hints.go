package worker

import (
	"fmt"
	"path"
	"strings"

	"github.com/packcook/packcook/catalog"
	"github.com/packcook/packcook/pack"
)

// label names a file of the project as the rule's BUILD file would.
func (a *action) label(file string) string {
	label := path.Join(a.project, file)
	if relative, inPackage := strings.CutPrefix(label, a.rulePackage+"/"); inPackage {
		return relative
	} else if a.rulePackage != "" {
		return "//" + strings.TrimPrefix(path.Dir(label), ".") + ":" + path.Base(label)
	}
	return label
}

// undeclaredHint gives the line that would declare a file.
func (a *action) undeclaredHint(file string) string {
	if len(a.closures) == 0 && len(a.plugins) == 0 && namesake(a.declarations[0]) != "" {
		return "an undeclared read: this sidecar is named after another file, which is all that its cook is given; name it after its source"
	}
	return fmt.Sprintf("an undeclared read, unless the file is missing: add data = [%q] to the pack rule", a.label(file))
}

// explainMisses gives the line that would let a cook read an asset. If that asset's own cook failed, there may be a cycle instead.
func (a *action) explainMisses(misses []catalog.Miss) (diagnostics pack.Diagnostics) {
	var rest []catalog.Miss
	for _, miss := range misses {
		if len(miss.Owner.Bodies) == 0 {
			rest = append(rest, miss)
			continue
		}
		line := fmt.Sprintf("add reads = {%q: [%q]} to the pack rule", a.label(miss.Reader.Path), a.label(miss.Owner.Path))
		fault := pack.Fault(pack.CodeAssetNotFound, "readByGuid("+miss.GUID+")", "an asset that the rule lets this cook read", "an undeclared read of "+miss.Owner.Path, line)
		diagnostics = append(diagnostics, fault.At(miss.Reader.Path, pack.Position{Line: 1, Column: 1}))
	}
	return append(diagnostics, catalog.ContentCycles(rest)...)
}

// inFile words an error that fails a declaration's own action.
func inFile(declaration string, err error) error {
	return fmt.Errorf("%s: %w", declaration, err)
}
