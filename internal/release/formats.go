package release

import (
	"encoding/xml"
	"fmt"
	"strings"
	"unicode"

	"github.com/packcook/packcook/pack"
)

// A Line is one change, with its sort as a word.
type Line struct {
	Change
	Sort string
}

// Lines returns every change, the largest of each sort first.
func (d *Diff) Lines() (lines []Line) {
	for i, changes := range [][]Change{d.Removed, d.Retyped, d.Added, d.Changed} {
		for _, change := range changes {
			lines = append(lines, Line{change, []string{"removed", "retyped", "added", "changed"}[i]})
		}
	}
	return lines
}

// JUnit returns a test suite with a case for each check.
func (g *Ruling) JUnit() []byte {
	type failure struct {
		Message string `xml:"message,attr"`
		Text    string `xml:",chardata"`
	}
	type testCase struct {
		Name    string   `xml:"name,attr"`
		Class   string   `xml:"classname,attr"`
		Failure *failure `xml:"failure"`
		Summary string   `xml:"system-out"`
	}
	var report struct {
		XMLName xml.Name `xml:"testsuites"`
		Suite   struct {
			Name     string     `xml:"name,attr"`
			Tests    int        `xml:"tests,attr"`
			Failures int        `xml:"failures,attr"`
			Cases    []testCase `xml:"testcase"`
		} `xml:"testsuite"`
	}
	suite := &report.Suite
	suite.Name, suite.Tests = "packcook gate", len(g.Checks)
	for _, check := range g.Checks {
		c := testCase{Name: check.Name, Class: "packcook.gate", Summary: check.Summary}
		if !check.OK {
			c.Failure, suite.Failures = &failure{check.diagnostics[0].Message, check.diagnostics.Text()}, suite.Failures+1
		}
		suite.Cases = append(suite.Cases, c)
	}
	text, _ := xml.MarshalIndent(report, "", "  ") // plain data always marshals
	return []byte(xml.Header + string(text) + "\n")
}

// markdownRows keeps a comment within GitHub's limit of 65,536 characters.
const markdownRows, markdownCell = 25, 300

// cell makes any text a code span in a table, where nothing in it is markup, a link or a mention.
func cell(text string) string {
	runes := []rune(strings.Map(func(char rune) rune {
		if replacement, special := map[rune]rune{'`': 'ˋ', '|': '¦'}[char]; special {
			return replacement
		} else if unicode.IsSpace(char) {
			return ' '
		}
		return char
	}, pack.Printable(text)))
	if len(runes) > markdownCell {
		runes = append(runes[:markdownCell], '…')
	}
	if strings.TrimSpace(string(runes)) == "" {
		return ""
	}
	return "`" + string(runes) + "`"
}

func markdownTable(text *strings.Builder, rows [][]string, header ...string) {
	if len(rows) == 0 {
		return
	}
	fmt.Fprintf(text, "\n| %s |\n|%s\n", strings.Join(header, " | "), strings.Repeat("---|", len(header)))
	for _, row := range rows[:min(len(rows), markdownRows)] {
		fmt.Fprintf(text, "| %s |\n", strings.Join(row, " | "))
	}
	if len(rows) > markdownRows {
		fmt.Fprintf(text, "\nAnd %d more.\n", len(rows)-markdownRows)
	}
}

// Markdown returns a summary for a pull request.
func (g *Ruling) Markdown() []byte {
	var text strings.Builder
	outcome, diagnostics := map[bool]string{true: "✅ passed", false: "❌ failed"}, g.Diagnostics()
	fmt.Fprintf(&text, "## Asset gate: %s\n", outcome[len(diagnostics) == 0])
	var checks, faults, changes [][]string
	for _, check := range g.Checks {
		checks = append(checks, []string{cell(check.Name), outcome[check.OK], check.Summary})
	}
	for _, d := range diagnostics {
		faults = append(faults, []string{cell(d.File), cell(d.Message), cell(d.Hint)})
	}
	if g.Diff != nil {
		for _, line := range g.Diff.Lines() {
			changes = append(changes, []string{line.Sort, cell(line.Name), cell(line.Kind), cell(line.SourcePath), Size(line.Bytes), strings.Join(line.Causes, ", ")})
		}
	}
	markdownTable(&text, checks, "Check", "Result", "Summary")
	markdownTable(&text, faults, "File", "Fault", "Repair")
	markdownTable(&text, changes, "Change", "Asset", "Kind", "Source", "Size", "Cause")
	return []byte(text.String())
}
