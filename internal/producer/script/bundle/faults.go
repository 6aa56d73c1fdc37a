package bundle

import (
	"bytes"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/go-sourcemap/sourcemap"

	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// A place is a position in one of a bundle's modules. The zero place is nowhere.
type place struct {
	module   *module
	position pack.Position
}

// mark puts a diagnostic at the place. The user cannot edit an npm package, so a diagnostic from inside one stays
// with the script, and names the package's file in its message.
func (p place) mark(d *pack.Diagnostic) *pack.Diagnostic {
	switch {
	case p.module == nil:
		return d
	case p.module.owner == nil:
		return d.At(p.module.name, p.position)
	}
	d.Message += fmt.Sprintf(" (at %s/%s:%d:%d)", p.module.owner.name, p.module.name, p.position.Line, p.position.Column)
	return d
}

// moduleNamed returns the module that esbuild calls by a name in a message or a source map, or nil.
func (b *Bundle) moduleNamed(name string) *module {
	return b.modules[strings.TrimPrefix(name, moduleNamespace+":")]
}

// placeOf converts a location of esbuild's, whose columns count bytes from zero.
func (b *Bundle) placeOf(at *api.Location) place {
	if at == nil {
		return place{}
	}
	before := at.LineText[:min(at.Column, len(at.LineText))]
	position := pack.Position{Line: at.Line, Column: utf8.RuneCountInString(before) + 1}
	return place{module: b.moduleNamed(at.File), position: position}
}

// faults returns what is wrong with the code. A file that was saved badly explains any other error, so it stands alone.
func (b *Bundle) faults(result api.BuildResult) (faults []*pack.Diagnostic) {
	if len(result.Errors) == 0 {
		return b.lostCharacters(result.OutputFiles[0].Contents)
	}
	for _, message := range result.Errors {
		at := b.placeOf(message.Location)
		if at.module != nil {
			if spoiled := jsondoc.Spoiled(at.module.text); spoiled != nil {
				return badlySaved(place{module: at.module, position: spoiled.Position}, spoiled.Cause)
			}
		}
		faults = append(faults, at.mark(describe(message)))
	}
	return faults
}

// describe words one of esbuild's errors.
func describe(message api.Message) *pack.Diagnostic {
	if own, isOwn := message.Detail.(*pack.Diagnostic); isOwn {
		return new(*own)
	}
	if strings.Contains(message.Text, `for import "default"`) && message.Location.File == "<stdin>" {
		const hint = "write export default definePack({ … })"
		return pack.Fault(diag.Definition, "the script", "a default export", "none", hint).
			Saying("the script needs a default export")
	}
	const hint = "correct the code at this position"
	return pack.Fault(diag.ScriptFailed, "the script", "valid TypeScript", message.Text, hint).
		Saying("the script does not compile: %s", message.Text)
}

// lostCharacters finds a file of the project that is in a code page, if esbuild has replaced one of its characters.
// Such a character in a comment does no harm, and does not reach the program.
func (b *Bundle) lostCharacters(program []byte) []*pack.Diagnostic {
	if !bytes.Contains(program, []byte(`\uFFFD`)) {
		return nil
	}
	for _, m := range b.sortedModules() {
		if m.owner != nil || m.query == "?bytes" {
			continue
		}
		for i, line := range bytes.Split(m.text, []byte("\n")) {
			if !utf8.Valid(line) {
				at := place{module: m, position: pack.Position{Line: i + 1, Column: 1}}
				return badlySaved(at, "a character of a code page, such as Latin-1")
			}
		}
	}
	return nil
}

func badlySaved(at place, cause string) []*pack.Diagnostic {
	const hint = "repair the text, and save it as UTF-8"
	fault := pack.Fault(diag.ScriptFailed, "the script", "code in UTF-8", cause, hint)
	return []*pack.Diagnostic{at.mark(fault)}
}

// stackFrame matches a position in the bundle. Node calls the bundle by its name, and QuickJS calls all code <eval>.
var stackFrame = regexp.MustCompile(`(?:bundle\.js|<eval>):(\d+):(\d+)`)

// PlaceByStack puts a diagnostic at the innermost frame of a stack trace that is in the project's own code, or failing
// that, in an npm package.
func (b *Bundle) PlaceByStack(d *pack.Diagnostic, stack string) *pack.Diagnostic {
	var inPackage place
	for _, frame := range stackFrame.FindAllStringSubmatch(stack, -1) {
		line, _ := strconv.Atoi(frame[1]) // The pattern matches only digits.
		column, _ := strconv.Atoi(frame[2])
		at := b.original(line, column)
		if at.module != nil && at.module.owner == nil {
			return at.mark(d)
		}
		if inPackage.module == nil {
			inPackage = at
		}
	}
	return inPackage.mark(d)
}

// original returns the place that a position in the program came from.
func (b *Bundle) original(line, column int) place {
	if b.sourceMap == nil {
		// The same modules have been bundled once already, so this fails only if the cook has been cancelled.
		options := buildOptions(b.onResolve, b.onLoad)
		options.Sourcemap = api.SourceMapExternal
		outputs := api.Build(options).OutputFiles
		if len(outputs) == 0 {
			return place{}
		}
		b.sourceMap, _ = sourcemap.Parse("", outputs[0].Contents)
	}
	name, _, line, column, _ := b.sourceMap.Source(line, column-1)
	return place{module: b.moduleNamed(name), position: pack.Position{Line: line, Column: column + 1}}
}
