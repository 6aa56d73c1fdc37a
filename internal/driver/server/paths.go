package server

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/packcook/packcook/internal/engine/source"
	"github.com/packcook/packcook/pack"
)

var absolutePath = regexp.MustCompile(`(^|[^\w./\\:…-]|file://)(/[^\s/"'():]+|[A-Za-z]:)((?:[/\\]+[^\s/\\"'():]+)+)`)

// forBrowser returns a diagnostic with no host path. A plugin or the system may have put one in any of its texts.
func (s *session) forBrowser(d *pack.Diagnostic) *pack.Diagnostic {
	scrubbed := *d
	for _, text := range []*string{&scrubbed.File, &scrubbed.Message, &scrubbed.Expected, &scrubbed.Actual, &scrubbed.Hint} {
		if strings.ContainsAny(*text, `/\`) {
			*text = s.withoutPaths(*text)
		}
	}
	return &scrubbed
}

func (s *session) withoutPaths(text string) string {
	home, _ := os.UserHomeDir()
	// These come first, since they may have spaces in them.
	for _, known := range [][2]string{{s.ddcRoot, "…"}, {s.buildCacheRoot, "…"}, {s.dir, "."}, {home, "…"}} {
		if strings.Count(filepath.ToSlash(known[0]), "/") > 1 {
			text = strings.NewReplacer("file://"+known[0], known[1], known[0], known[1], source.Real(known[0]), known[1]).Replace(text)
		}
	}
	return absolutePath.ReplaceAllStringFunc(text, func(match string) string {
		parts := absolutePath.FindStringSubmatch(match)
		if _, err := os.Lstat(parts[2]); err != nil && parts[2][0] == '/' {
			return match // a URL, or a place in a document
		}
		return strings.TrimSuffix(parts[1], "file://") + "…/" + parts[3][strings.LastIndexAny(parts[3], `/\`)+1:]
	})
}
