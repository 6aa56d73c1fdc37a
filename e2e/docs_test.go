package e2e

import (
	"os"
	"regexp"
	"slices"
	"testing"

	. "github.com/packcook/packcook/internal/fixture"
)

func matches(name, pattern string) (found []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllSubmatch(Must(os.ReadFile(name)), -1) {
		found = append(found, string(match[1]))
	}
	return slices.Sorted(slices.Values(found))
}

func TestEveryErrorCodeIsDocumented(t *testing.T) {
	defined := slices.Concat(matches("../pack/codes.go", `Code = "(.+)"`), matches("../ddc/errors.go", `Code = "(.+)"`))
	slices.Sort(defined)
	documented := matches("../docs/errors.md", "(?m)^\\| `([a-z-]+)` \\|")
	if len(defined) == 0 || !slices.Equal(defined, documented) {
		t.Errorf("the code has\n%v\nand docs/errors.md has\n%v", defined, documented)
	}
}
