package release

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/packcook/packcook/internal/format/wording"
)

// These bounds keep a comment within GitHub's limit of 65,536 characters.
const (
	maxTableRows = 25
	maxCellRunes = 300
)

// Markdown returns a summary for a pull request.
func (g *Ruling) Markdown() []byte {
	diagnostics := g.Diagnostics()
	var checks, faults [][]string
	for _, check := range g.Checks {
		checks = append(checks, []string{cell(check.Name), badge(check.OK), check.Summary})
	}
	for _, d := range diagnostics {
		faults = append(faults, []string{cell(d.File), cell(d.Message), cell(d.Hint)})
	}

	var text strings.Builder
	fmt.Fprintf(&text, "## Asset gate: %s\n", badge(!diagnostics.Blocked()))
	writeTable(&text, checks, "Check", "Result", "Summary")
	writeTable(&text, faults, "File", "Fault", "Repair")
	if g.Diff != nil {
		writeTable(&text, changeRows(g.Diff), "Change", "Asset", "Kind", "Source", "Size", "Cause")
		writeTable(&text, sceneRows(g.Diff.Scenes), slices.Concat([]string{"Changed scene"}, SceneColumns[1:])...)
	}
	writeTable(&text, sceneRows(g.Scenes), SceneColumns...)
	return []byte(text.String())
}

func badge(ok bool) string {
	if ok {
		return "✅ passed"
	}
	return "❌ failed"
}

func changeRows(diff *Diff) (rows [][]string) {
	for _, line := range diff.Lines() {
		why := strings.Join(line.Causes, ", ")
		row := []string{line.Sort, cell(line.Name), cell(line.Kind), cell(line.Source()), Size(line.Bytes), why}
		rows = append(rows, row)
	}
	return rows
}

func sceneRows(scenes []Scene) (rows [][]string) {
	for _, scene := range scenes {
		row := scene.Cells()
		row[0] = cell(row[0])
		row[1] = cell(row[1])
		rows = append(rows, row)
	}
	return rows
}

func writeTable(text *strings.Builder, rows [][]string, header ...string) {
	if len(rows) == 0 {
		return
	}
	fmt.Fprintf(text, "\n| %s |\n|%s\n", strings.Join(header, " | "), strings.Repeat("---|", len(header)))
	for _, row := range rows[:min(len(rows), maxTableRows)] {
		fmt.Fprintf(text, "| %s |\n", strings.Join(row, " | "))
	}
	if len(rows) > maxTableRows {
		fmt.Fprintf(text, "\nAnd %d more.\n", len(rows)-maxTableRows)
	}
}

// cell makes any text a code span in a table, where nothing in it is markup, a link or a mention.
func cell(text string) string {
	runes := []rune(strings.Map(harmless, wording.Printable(text)))
	if len(runes) > maxCellRunes {
		runes = append(runes[:maxCellRunes], '…')
	}
	if strings.TrimSpace(string(runes)) == "" {
		return ""
	}
	return "`" + string(runes) + "`"
}

// harmless replaces a character that would end a code span, a cell or a row with one that looks like it.
func harmless(char rune) rune {
	switch {
	case char == '`':
		return 'ˋ'
	case char == '|':
		return '¦'
	case unicode.IsSpace(char):
		return ' '
	}
	return char
}
