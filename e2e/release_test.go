package e2e

import (
	"encoding/xml"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "github.com/packcook/packcook/internal/testkit/fixture"
)

// markupName is an asset's name that would be markup in XML and in Markdown, if a report did not escape it.
const markupName = "x`|<img src=x>]]>\n# @all"

func TestDiffAndGate(t *testing.T) {
	for _, target := range []string{"current", "studio-0.3"} {
		files := releasable()
		files["assets/gone.pack.json"] = Pack(Asset(6, "prop", Object{}), Asset(7, "prop", Object{}))
		s := newStudio(t, files, "--target", target)
		old := s.keepBaselines()
		s.gives("diff --baseline baseline.json", Object{"patchBytes": 0, "changed": []any{}})

		retyped := Asset(7, "sampler", Object{})
		retyped["name"] = markupName
		s.edit(Files{
			"assets/a.png":           PNG(16, 1),
			"assets/b.png.meta.json": srgbSidecar(2),
			"assets/help.ts":         "export const n = 2",
			"assets/gone.pack.json":  Pack(retyped, Asset(8, "prop", Object{})),
		})
		s.fails("gate", "asset-stale", "asset-not-cooked", "asset-source-unknown")
		s.passes("gate", "--no-source")
		s.passes("build", "--target", target)

		patch := patchBytes(old, Read(s.path("dist"), false))
		for _, baseline := range []string{"old", "old.tar.zst", "baseline.json", "saved.json", "index/pack-index.json"} {
			s.wantDiff(baseline, patch)
		}
		s.wantBudgetsHeld()
		s.wantEscapedReports()
	}
}

// keepBaselines saves the output in every form that a baseline can have, and returns its files.
func (s studio) keepBaselines() Files {
	s.passes("gate", "--write-baseline", "baseline.json")
	s.passes("archive", "--out", "old.tar.zst")
	old := Read(s.path("dist"), false)
	old.Write(s.path("old"))
	baseline := string(Must(os.ReadFile(s.path("baseline.json"))))
	s.edit(Files{
		"index/pack-index.json": old["pack-index.json"],
		"saved.json":            "\uFEFF" + strings.ReplaceAll(baseline, "\n", "\r\n"),
	})
	return old
}

// patchBytes is what a returning player downloads. No loader fetches a receipt.
func patchBytes(old, now Files) (total int) {
	for name, content := range now {
		if old[name] != content && !strings.Contains(name, ".receipt.") {
			total += len(content)
		}
	}
	return total
}

// wantDiff expects the changes of TestDiffAndGate. An index alone does not say which artifacts a player has.
func (s studio) wantDiff(baseline string, patch int) {
	isUpperBound := strings.HasSuffix(baseline, "pack-index.json")
	got := s.gives("diff --baseline "+baseline, Object{
		"added":             []Object{{"guid": GUID(8)}},
		"removed":           []Object{{"guid": GUID(6)}},
		"retyped":           []Object{{"guid": GUID(7), "was": "prop", "kind": "sampler"}},
		"patchIsUpperBound": isUpperBound,
	})
	var causes []string
	for _, change := range got["changed"].([]any) {
		causes = append(causes, At(change, "sourcePath").(string)+" "+At(change, "causes", 0).(string))
	}
	slices.Sort(causes)
	if !slices.Equal(causes, []string{"assets/a.png source", "assets/b.png settings", "assets/s.pack.ts dependency"}) {
		s.t.Errorf("%s: the causes are %q", baseline, causes)
	}
	if bytes := int(got["patchBytes"].(float64)); bytes < patch || bytes > patch && !isUpperBound {
		s.t.Errorf("%s: the patch has %d bytes, want %d", baseline, bytes, patch)
	}
}

// wantBudgetsHeld passes the gate with wide budgets, and fails it with narrow ones, which writes its reports into out.
func (s studio) wantBudgetsHeld() {
	const wide = "--max-total-bytes 1MB --max-patch-bytes 1MB --max-asset-bytes 2kB --max-kind-bytes texture=3kB"
	const narrow = "--max-total-bytes 1kB --max-patch-bytes 1kB --max-asset-bytes 1kB --max-kind-bytes texture=1kB"
	const reports = "--junit out/j.xml --markdown out/m.md"
	allowRemoved := "--allow-lost " + GUID(6)
	allowRetyped := "--allow-lost " + GUID(7)
	s.passes(strings.Fields("gate --baseline old " + wide + " " + allowRemoved + " " + allowRetyped)...)
	s.fails("gate --baseline baseline.json --write-baseline baseline.json "+narrow+" "+reports,
		"its budget of 1.0 kB", "returning player", "assets/a.png: error", "kind texture", allowRemoved, allowRetyped)
	s.fails("gate --baseline baseline.json", GUID(6)) // The gate that failed has not replaced its baseline.
}

func (s studio) wantEscapedReports() {
	written := Read(s.path("out"), false)
	var junit struct {
		Failures []string `xml:"testsuite>testcase>failure"`
	}
	Check(xml.Unmarshal([]byte(written["j.xml"]), &junit))
	if len(junit.Failures) != 5 || !strings.Contains(junit.Failures[4], "<img src=x>]]>") {
		s.t.Errorf("got %s", written["j.xml"])
	}
	for line := range strings.Lines(written["m.md"]) {
		for i, part := range strings.Split(line, "`") {
			forbidden := "<@"
			if i%2 == 1 { // This part is code.
				forbidden = "|\n"
			}
			if strings.ContainsAny(part, forbidden) {
				s.t.Errorf("a name became markup in %q", line)
			}
		}
	}
	if !strings.Contains(written["m.md"], "<img src=x>") {
		s.t.Errorf("got %s", written["m.md"])
	}
}

func TestArchive(t *testing.T) {
	var archives []string
	for _, cores := range []string{"1", "8"} {
		t.Setenv("GOMAXPROCS", cores)
		s := newStudio(t, releasable())
		want := Read(s.path("dist"), false)
		s.edit(Files{"dist/index.html": "not ours", "extracted/.keep": ""})
		Check(os.Symlink("linked.tar.zst", s.path("pack.tar.zst")))
		s.passes("archive")
		Must(os.Readlink(s.path("pack.tar.zst"))) // It is still a link, so it was written through.
		s.passes("gate", "--catalog", "pack.tar.zst")
		PutProgramsOnPath(t)
		Run(t, s.dir, "tar", "-xf", "pack.tar.zst", "-C", "extracted")
		Same(t, "the archive", Read(s.path("extracted"), false), want)
		archive := string(Must(os.ReadFile(s.path("pack.tar.zst"))))
		archives = append(archives, archive)
		s.edit(Files{"pack.tar.zst": archive[:len(archive)-2]})
		s.fails("verify --catalog pack.tar.zst", "pack.tar.zst", "catalog-invalid")
	}
	if archives[0] != archives[1] {
		t.Error("two archives of one release differ")
	}
}

func TestTheRecipeIsAValidWorkflow(t *testing.T) {
	_, recipe, _ := strings.Cut(string(Must(os.ReadFile("../docs/releases.md"))), "```yaml\n")
	recipe, _, _ = strings.Cut(recipe, "```")
	dir := t.TempDir()
	Files{"assets.yml": recipe}.Write(dir)
	Run(t, dir, filepath.Join(Installed(t, "actionlint"), "actionlint"), "assets.yml")
}
