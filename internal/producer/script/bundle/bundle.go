// Package bundle joins a script and all that it imports into one program. Every
// file comes through the job's recording reader; esbuild itself reads none.
package bundle

import (
	"bytes"
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/packcook/packcook/internal/asset/extended"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// A module is one file of a bundle: the script itself, a helper, or a file of a package.
type module struct {
	owner *installed // nil outside packages
	name  string     // relative to the script's folder or to its package; "" for the script
	query string     // "?raw" or "?bytes"
	text  []byte
}

// A Bundle is a program that hands the script's default export to the harness.
type Bundle struct {
	Code string

	folder extended.Folder
	script []byte

	mu       sync.Mutex
	modules  map[string]*module // by id
	packages map[string]*installed
	failure  error // the first that is not about the text
}

// Make bundles a script that lies in a folder. Its faults go to report, placed relative to that folder.
func Make(folder extended.Folder, script []byte, report func(*pack.Diagnostic)) (*Bundle, error) {
	b := &Bundle{folder: folder, script: script, modules: map[string]*module{}, packages: map[string]*installed{}}
	result := b.build(api.SourceMapNone)
	if b.failure != nil {
		return nil, b.failure
	}
	if fault := b.badlySaved(result); fault != nil {
		report(fault)
		return nil, nil
	}
	for _, message := range result.Errors {
		fault := pack.Fault(pack.CodeScriptFailed, "the script", "valid TypeScript", message.Text, "correct the code at this position")
		if found, ok := message.Detail.(*pack.Diagnostic); ok {
			fault = new(*found)
		} else if strings.Contains(message.Text, `for import "default"`) && message.Location.File == "<stdin>" {
			fault = pack.Fault(pack.CodeDefinition, "the script", "a default export", "none", "write export default definePack({ … })")
		}
		if at := message.Location; at != nil && at.File != "<stdin>" {
			column := len([]rune(at.LineText[:min(at.Column, len(at.LineText))])) + 1
			fault = b.Place(fault, Place{b.moduleAt(at), pack.Position{Line: at.Line, Column: column}})
		}
		report(fault)
	}
	if len(result.Errors) > 0 {
		return nil, nil
	}
	b.Code = string(result.OutputFiles[0].Contents)
	return b, nil
}

// badlySaved blames the way that a file was saved, where esbuild has failed on it or lost one of its characters.
func (b *Bundle) badlySaved(result api.BuildResult) *pack.Diagnostic {
	fault := func(m *module, at pack.Position, cause string) *pack.Diagnostic {
		return b.Place(pack.Fault(pack.CodeScriptFailed, "the script", "code in UTF-8", cause, "repair the text, and save it as UTF-8"), Place{m, at})
	}
	for _, message := range result.Errors {
		if m := b.moduleAt(message.Location); m != nil {
			if spoiled := jsondoc.Spoiled(m.text); spoiled != nil {
				return fault(m, spoiled.Position, spoiled.Cause)
			}
		}
	}
	if len(result.Errors) > 0 || !bytes.Contains(result.OutputFiles[0].Contents, []byte(`\uFFFD`)) {
		return nil
	}
	for _, id := range slices.Sorted(maps.Keys(b.modules)) {
		m, line := b.modules[id], 0
		for text := range bytes.Lines(m.text) {
			if line++; m.owner == nil && m.query != "?bytes" && !utf8.Valid(text) {
				return fault(m, pack.Position{Line: line, Column: 1}, "a character of a code page, such as Latin-1")
			}
		}
	}
	return nil
}

func (b *Bundle) moduleAt(at *api.Location) *module {
	if at == nil {
		return nil
	}
	return b.modules[strings.TrimPrefix(at.File, namespace+":")]
}

const (
	namespace = "module"
	scriptID  = "script/.pack.ts"
)

func (b *Bundle) build(sourceMap api.SourceMap) api.BuildResult {
	return api.Build(api.BuildOptions{
		Stdin:  &api.StdinOptions{Contents: `import definition from "` + scriptID + `"; packcookResolve(definition);`},
		Bundle: true, Format: api.FormatESModule, Platform: api.PlatformNeutral, Target: api.ES2022, TsconfigRaw: "{}",
		Outfile: "bundle.js", Sourcemap: sourceMap, SourcesContent: api.SourcesContentExclude, LegalComments: api.LegalCommentsNone,
		// The function around the module allows await at its top level.
		Banner:    map[string]string{"js": `packcook.run(async () => { "use strict"; let packcookDefinition; const packcookResolve = value => { packcookDefinition = value; };`},
		Footer:    map[string]string{"js": `return packcookDefinition; });`},
		Supported: map[string]bool{"exponent-operator": false}, // ** would bypass the harness's Math.pow
		Define:    map[string]string{"import.meta": metaName, "process.env.NODE_ENV": `"production"`},
		Plugins: []api.Plugin{{Name: "packcook", Setup: func(build api.PluginBuild) {
			build.OnResolve(api.OnResolveOptions{Filter: ".*"}, b.onResolve)
			build.OnLoad(api.OnLoadOptions{Filter: ".*"}, b.onLoad)
		}}},
	})
}

func (b *Bundle) onResolve(args api.OnResolveArgs) (api.OnResolveResult, error) {
	importer, _ := args.PluginData.(*module)
	found, provided, err := &module{text: b.script}, "", error(nil)
	if importer != nil {
		found, provided, err = b.resolve(importer, args.Path, args.Kind == api.ResolveJSRequireCall)
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	switch fault, isFault := errors.AsType[*pack.Diagnostic](err); {
	case isFault && fault.Code == pack.CodeModuleMissing && importer.owner != nil && args.Kind != api.ResolveJSImportStatement:
		// A package may try an optional dependency and do without it.
		return api.OnResolveResult{Path: "(() => { throw new Error(" + jsondoc.Quote(fault.Message) + "); })()", Namespace: "provided"}, nil
	case isFault:
		return api.OnResolveResult{Errors: []api.Message{{Text: fault.Message, Detail: fault}}}, nil
	case err != nil:
		b.failure = cmp.Or(b.failure, err)
		return api.OnResolveResult{}, err
	case provided != "":
		return api.OnResolveResult{Path: provided, Namespace: "provided"}, nil
	}
	result := api.OnResolveResult{Path: found.id(), Namespace: namespace}
	if b.modules[result.Path] == nil {
		b.modules[result.Path] = found
	}
	if found.owner != nil && found.owner.pure {
		result.SideEffects = api.SideEffectsFalse
	}
	return result, nil
}

// id is the same on every machine, since it can show in the program.
func (m *module) id() string {
	if m.owner != nil {
		return m.owner.id + "/" + m.name + m.query
	}
	return "script/" + cmp.Or(m.name, ".pack.ts") + m.query
}

// Installed returns a text that changes with the content of any file from a package.
func (b *Bundle) Installed() string {
	var text []byte
	for _, id := range slices.Sorted(maps.Keys(b.modules)) {
		if m := b.modules[id]; m.owner != nil {
			text = pack.DigestOf(m.text).AppendJSON(append(text, id...))
		}
	}
	return string(text)
}
