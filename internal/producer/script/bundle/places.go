package bundle

import (
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"regexp"
	"strconv"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/go-sourcemap/sourcemap"

	"github.com/packcook/packcook/pack"
)

// A Place is a position in one of a bundle's modules.
type Place struct {
	module *module
	pack.Position
}

// Place puts a diagnostic there. One inside a package stays with the script, and names that file in its message.
func (b *Bundle) Place(d *pack.Diagnostic, at Place) *pack.Diagnostic {
	switch {
	case at.module == nil:
	case at.module.owner == nil:
		return d.At(at.module.name, at.Position)
	default:
		d.Message += fmt.Sprintf(" (at %s/%s:%d:%d)", at.module.owner.name, at.module.name, at.Line, at.Column)
	}
	return d
}

var framePattern = regexp.MustCompile(`bundle\.js:(\d+):(\d+)|<eval>:(\d+):(\d+)`)

// Tracer returns a function that finds, in a stack trace, the innermost place
// in the project's own code. It needs a source map, which is made only then.
func (b *Bundle) Tracer() func(stack string) Place {
	var mapping *sourcemap.Consumer
	return func(stack string) (innermost Place) {
		if mapping == nil {
			mapping, _ = sourcemap.Parse("", b.build(api.SourceMapExternal).OutputFiles[0].Contents)
		}
		for _, frame := range framePattern.FindAllStringSubmatch(stack, -1) {
			line, _ := strconv.Atoi(frame[1] + frame[3])
			column, _ := strconv.Atoi(frame[2] + frame[4])
			id, _, line, column, _ := mapping.Source(line, column-1)
			at := Place{b.modules[strings.TrimPrefix(id, namespace+":")], pack.Position{Line: line, Column: column + 1}}
			if at.module != nil && at.module.owner == nil {
				return at
			} else if innermost.module == nil {
				innermost = at
			}
		}
		return innermost
	}
}

// scriptFolder is where a script seems to lie, deep enough for its helpers to lie above it.
const scriptFolder = "/_/_/_/_/_/_/_/_/script"

// url is a module's import.meta.url, which tells nothing about this machine.
func (m *module) url() string {
	if m.owner != nil {
		return (&url.URL{Scheme: "file", Path: "/" + m.id()}).String()
	}
	return (&url.URL{Scheme: "file", Path: path.Join(scriptFolder, strings.TrimPrefix(m.id(), "script/"))}).String()
}

// ReadFile returns the file at a path or URL that a script made from import.meta.url, or at a path relative to the script.
func (b *Bundle) ReadFile(name string) ([]byte, error) {
	if parsed, err := url.Parse(name); err == nil && parsed.Scheme == "file" {
		name = parsed.Path
	}
	if !path.IsAbs(name) {
		return b.read(nil, path.Clean(name))
	}
	for _, m := range b.modules {
		if inside, ok := strings.CutPrefix(path.Clean(name), "/"+m.packageID()+"/"); ok && m.owner != nil {
			return b.read(m.owner, inside)
		}
	}
	for folder, up := scriptFolder, ""; folder != "/"; folder, up = path.Dir(folder), up+"../" {
		if inside, ok := strings.CutPrefix(path.Clean(name), folder+"/"); ok {
			return b.read(nil, up+inside)
		}
	}
	return nil, fs.ErrNotExist
}

func (m *module) packageID() string {
	if m.owner == nil {
		return ""
	}
	return m.owner.id
}
