package server

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/packcook/packcook/internal/sys/paths"
	"github.com/packcook/packcook/pack"
)

// absolutePath matches what comes before a path, its first name, and the rest of it.
var absolutePath = regexp.MustCompile(`(^|[^\w./\\:…-]|file://)(/[^\s/"'():]+|[A-Za-z]:)((?:[/\\]+[^\s/\\"'():]+)+)`)

// forBrowser returns a diagnostic with no host path. A plugin or the system may have put one in any of its texts.
func (s *session) forBrowser(d *pack.Diagnostic) *pack.Diagnostic {
	scrubbed := *d
	texts := []*string{&scrubbed.File, &scrubbed.Message, &scrubbed.Expected, &scrubbed.Actual, &scrubbed.Hint}
	for _, text := range texts {
		if strings.ContainsAny(*text, `/\`) {
			*text = s.withoutPaths(*text)
		}
	}
	return &scrubbed
}

func (s *session) withoutPaths(text string) string {
	home, _ := os.UserHomeDir()
	// The folders that are known come first, since they may have spaces in them.
	known := []struct{ folder, shown string }{{s.ddcRoot, "…"}, {s.buildCacheRoot, "…"}, {s.dir, "."}, {home, "…"}}
	for _, place := range known {
		if strings.Count(filepath.ToSlash(place.folder), "/") <= 1 {
			continue
		}
		for _, spelling := range []string{"file://" + place.folder, place.folder, paths.Real(place.folder)} {
			text = strings.ReplaceAll(text, spelling, place.shown)
		}
	}
	return absolutePath.ReplaceAllStringFunc(text, func(match string) string {
		parts := absolutePath.FindStringSubmatch(match)
		if _, err := os.Lstat(parts[2]); err != nil && parts[2][0] == '/' {
			return match // It is a URL, or a place in a document.
		}
		return strings.TrimSuffix(parts[1], "file://") + "…/" + parts[3][strings.LastIndexAny(parts[3], `/\`)+1:]
	})
}
