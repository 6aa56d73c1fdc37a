package worker

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/internal/engine/graph"
	"github.com/packcook/packcook/internal/engine/link"
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/pack"
)

// A read that the rule does not allow fails with the line to add to the BUILD file. This file words those lines.

// ruleName drops what Bazel puts before a label of the main repository.
func ruleName(rule string) string {
	short := strings.TrimLeft(rule, "@")
	if strings.HasPrefix(short, "//") {
		return short
	}
	return rule
}

// folderOf returns the folder of the BUILD file that has a rule.
func folderOf(rule string) string {
	_, label, _ := strings.Cut(rule, "//")
	folder, _, _ := strings.Cut(label, ":")
	return folder
}

// shorten writes a file's label as the BUILD file of a rule would.
func shorten(label, rule string) string { return strings.TrimPrefix(label, "//"+folderOf(rule)+":") }

// labelOf returns the label that the cook's rule would use for a path in the project. For a file outside the rule's
// folder, it can only guess that the file's own folder has the BUILD file.
func (t *task) labelOf(projectPath string) string {
	file := path.Join(t.args.project, projectPath)
	folder := folderOf(t.args.rule)
	if folder == "" {
		return file
	}
	if relative, isInside := strings.CutPrefix(file, folder+"/"); isInside {
		return relative
	}
	parent, name := path.Split(file)
	return "//" + strings.TrimSuffix(parent, "/") + ":" + name
}

// readsLine tells how to let a declaration read something. Both are given as the rule would write them.
func readsLine(rule, reader, read string) string {
	return fmt.Sprintf("add reads = {%q: [%q]} to %s", reader, read, ruleName(rule))
}

// undeclaredHint is the hint for a file that a declaration names, and that its cook was not given.
func (t *task) undeclaredHint(file string) string {
	const hint = "an undeclared read, unless the file is missing: add data = [%q] to %s"
	return fmt.Sprintf(hint, t.labelOf(file), ruleName(t.args.rule))
}

// confirmAbsent lets a script do without a file only if the rule says that there is none. A cook sees few of the
// project's files, so it cannot tell that for itself, and a wrong guess would ship other bytes than the command does.
func (t *task) confirmAbsent(file string) error {
	if slices.Contains(t.args.absent, file) {
		return nil
	}
	label := t.labelOf(file)
	hint := readsLine(t.args.rule, shorten(t.args.label, t.args.rule), label) +
		fmt.Sprintf(", with the file among its srcs or data; write %q if it may be missing", label+"?")
	const expected = "a file that the rule lets this cook read"
	return pack.Fault(diag.SourceUnreadable, strconv.Quote(file), expected, "an undeclared read", hint).
		Saying("the script looks for %s with node:fs, which is an undeclared read", file)
}

// explainMisses gives, for each asset that a cook did not find, the line that would let it. Scripts that all failed
// for want of each other's assets may form a cycle instead, which no line can mend, so it says that too.
func explainMisses(manifests []manifestFile, misses []link.Miss) (diagnostics pack.Diagnostics) {
	if len(misses) == 0 {
		return nil
	}
	files := map[*cooked.Manifest]*manifestFile{}
	for i := range manifests {
		files[manifests[i].Manifest] = &manifests[i]
	}
	var stalled []*graph.Failure
	isStalled := map[*manifestFile]bool{}
	for _, miss := range misses {
		reader := files[miss.Reader.Manifest]
		owner := files[miss.Owner.Manifest]
		if reader == owner || slices.Contains(reader.failedReadable, owner.label) {
			continue // The rule is right, and the owner's own error tells the rest.
		}
		diagnostics = append(diagnostics, undeclaredAsset(miss, reader, owner))
		if reader.Diagnostics.Blocked() && owner.Diagnostics.Blocked() && !isStalled[reader] {
			isStalled[reader] = true
			stalled = append(stalled, &graph.Failure{Path: miss.Reader.Path, Manifest: reader.Manifest})
		}
	}
	return append(diagnostics, graph.ExplainStalls(stalled)...)
}

func undeclaredAsset(miss link.Miss, reader, owner *manifestFile) *pack.Diagnostic {
	hint := readsLine(reader.rule, shorten(reader.label, reader.rule), shorten(owner.label, reader.rule))
	if owner.rule != reader.rule {
		hint += ", with " + ruleName(owner.rule) + " among its deps"
	}
	subject := "readByGuid(" + miss.GUID + ")"
	actual := "an undeclared read of " + miss.Owner.Path
	fault := pack.Fault(diag.AssetNotFound, subject, "an asset that the rule lets this cook read", actual, hint)
	return fault.Saying("%s is %s", subject, actual).At(miss.Reader.Path, pack.Position{Line: 1, Column: 1})
}
