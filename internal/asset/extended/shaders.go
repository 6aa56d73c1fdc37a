package extended

import (
	"errors"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/authored"
)

var (
	shaderImport = regexp.MustCompile(`(?m)^[ \t]*#import[ \t]+([\w.:-]+)(\{[^}]*\})?`)
	shaderName   = regexp.MustCompile(`[\w.-]+(::[\w.-]+)*`)
)

// shadersOf returns the modules that the passes of a material, or the emitters of an effect, name.
func shadersOf(source *authored.Object) (names []string) {
	for _, list := range []string{"passes", "emitters"} {
		for _, item := range source.Objects(list) {
			names = append(names, item.Object("program").Text("module"))
			for _, slot := range item.Object("program").Object("moduleSlots").All() {
				names = append(names, authored.As[string](slot))
			}
		}
	}
	return append(names, source.Object("surface").Text("module"))
}

// readShaders adds to the key the project's WGSL modules of these ids or file names, and all that they import.
// A name that the project lacks may be the engine's own, so it is no fault.
func (j Job) readShaders(names []string) error {
	seen := map[string]bool{"": true}
	for ; len(names) > 0; names = names[1:] {
		if seen[names[0]] {
			continue
		}
		seen[names[0]] = true
		at, text, err := j.ReadShader(names[0])
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if fault := pack.SpoiledText(diag.SourceInvalid, path.Base(at), text); fault != nil {
			return fault
		}
		names = append(names, shaderImports(text)...)
	}
	return nil
}

// shaderImports returns every id that a module's imports could name, whatever
// its conditionals say. An import may end in an item, so each of its prefixes counts.
func shaderImports(text []byte) (ids []string) {
	for _, match := range shaderImport.FindAllSubmatch(text, -1) {
		names := []string{strings.TrimRight(string(match[1]), ":")}
		for _, item := range shaderName.FindAll(match[2], -1) {
			names = append(names, names[0]+"::"+string(item))
		}
		for _, name := range names {
			for end := len(name); end > 0; end = strings.LastIndex(name[:end], "::") {
				ids = append(ids, name[:end])
			}
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}
