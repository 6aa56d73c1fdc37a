package e2e

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "github.com/packcook/packcook/internal/testkit/fixture"
)

// matches returns the first group of each match of a pattern in a file, sorted.
func matches(name, pattern string) (found []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllSubmatch(Must(os.ReadFile(name)), -1) {
		found = append(found, string(match[1]))
	}
	return slices.Sorted(slices.Values(found))
}

func TestEveryErrorCodeIsDocumented(t *testing.T) {
	var defined []string
	files := []string{"../pack/codes.go", "../internal/format/diag/diag.go", "../ddc/errors.go", "../ddc/store/errors.go"}
	for _, name := range files {
		defined = append(defined, matches(name, `Code = "(.+)"`)...)
	}
	slices.Sort(defined)
	documented := matches("../docs/errors.md", "(?m)^\\| `([a-z-]+)` \\|")
	if len(defined) == 0 || !slices.Equal(defined, documented) {
		t.Errorf("the code has\n%v\nand docs/errors.md has\n%v", defined, documented)
	}
}

func TestEveryTestThatTheDocsNameExists(t *testing.T) {
	var defined []string
	Check(fs.WalkDir(os.DirFS(".."), ".", func(name string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(name, "_test.go") {
			defined = append(defined, matches("../"+name, `(?m)^func (?:\(.*?\) )?([Tt]est\w+)\(`)...)
		}
		return err
	}))
	for _, page := range []string{"../docs/testing.md", "../docs/limits.md"} {
		named := matches(page, "`([Tt]est[A-Z]\\w*)`")
		if len(named) == 0 {
			t.Errorf("%s names no test", page)
		}
		for _, name := range named {
			if !slices.Contains(defined, name) {
				t.Errorf("%s names %s, which does not exist", page, name)
			}
		}
	}
}

func TestDocsLinkOnlyToWhatExists(t *testing.T) {
	for _, page := range slices.Concat(Must(filepath.Glob("../*.md")), Must(filepath.Glob("../docs/*.md"))) {
		for _, link := range matches(page, `\]\(([^):]+)\)`) {
			name, anchor, _ := strings.Cut(link, "#")
			target := filepath.Join(filepath.Dir(page), cmp.Or(name, filepath.Base(page)))
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s links to %s", page, link)
				continue
			}
			if anchor != "" && !slices.Contains(anchorsOf(target), anchor) {
				t.Errorf("%s links to %s, which has no such heading", page, link)
			}
		}
	}
}

// anchorsOf returns the anchors that GitHub gives to the headings of a page.
func anchorsOf(page string) (anchors []string) {
	punctuation := regexp.MustCompile(`[^\w -]`)
	for _, heading := range matches(page, "(?m)^#+ (.+)") {
		words := punctuation.ReplaceAllString(strings.ToLower(heading), "")
		anchors = append(anchors, strings.ReplaceAll(words, " ", "-"))
	}
	return anchors
}
