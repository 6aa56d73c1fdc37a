// Package bundle joins a script and all that it imports into one program, with esbuild.
//
// Every file comes through the job's recording reader, and esbuild itself reads none, so the cache key has each file
// that was imported or looked for. The program holds no path of this machine: a module is known by its place relative
// to the script, or by its npm package and its place in that.
package bundle

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/go-sourcemap/sourcemap"

	"github.com/packcook/packcook/internal/asset/extended"
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// A module is one file of a bundle: the script itself, a helper, or a file of an npm package.
type module struct {
	// owner is nil for a file of the project.
	owner *npmPackage
	// name is relative to the owner, or else to the script's folder. It is empty for the script.
	name string
	// query is "?raw" or "?bytes" for a file that is imported as data.
	query string
	text  []byte
}

// id names a module to esbuild. It can show in the program, so it is the same on every machine.
func (m *module) id() string {
	if m.owner != nil {
		return m.owner.id() + "/" + m.name + m.query
	}
	return scriptPrefix + cmp.Or(m.name, scriptName) + m.query
}

const (
	// scriptName stands for the script's own file name, which is not in the key.
	scriptName   = ".pack.ts"
	scriptPrefix = "script/"

	// A path in esbuild's moduleNamespace is a module's id. One in providedNamespace is an expression for the exports.
	moduleNamespace   = "module"
	providedNamespace = "provided"
)

// The entry hands the script's default export to the function that the banner and the footer put around all modules.
// That function is async, so that a module may await at its top level.
const (
	entry  = `import definition from "` + scriptPrefix + scriptName + `"; packcookResolve(definition);`
	banner = `packcook.run(async () => { "use strict"; let packcookDefinition; ` +
		`const packcookResolve = value => { packcookDefinition = value; };`
	footer = `return packcookDefinition; });`
)

// A Bundle is a program that hands the script's default export to the harness. Its methods are for one goroutine.
type Bundle struct {
	Code string

	// ctx is that of the cook. esbuild's callbacks have no other way to get it.
	ctx    context.Context
	folder extended.Folder
	script []byte
	// sourceMap is made only when a stack trace needs it.
	sourceMap *sourcemap.Consumer

	// mu guards the rest while esbuild runs, since it resolves and loads on many goroutines.
	mu        sync.Mutex
	modules   map[string]*module     // by id
	packages  map[string]*npmPackage // by extended.Module.Path
	tsconfigs map[string]*tsconfig   // by path in the project
	// aliased has a line for each import that a tsconfig.json has resolved.
	aliased map[string]bool
	// failure is the first error that is no fault of the code, such as a read that was interrupted.
	failure error
}

// Make bundles a script that lies in a folder. If the code has faults, they go to report, placed relative to that
// folder, and Make returns neither a bundle nor an error.
func (bundler *Bundler) Make(
	ctx context.Context, folder extended.Folder, script []byte, report func(*pack.Diagnostic),
) (*Bundle, error) {
	b := &Bundle{
		ctx:       ctx,
		folder:    folder,
		script:    script,
		modules:   map[string]*module{},
		packages:  map[string]*npmPackage{},
		tsconfigs: map[string]*tsconfig{},
		aliased:   map[string]bool{},
	}
	result := bundler.build(b)
	if b.numberCopies() {
		clear(b.modules)
		clear(b.aliased)
		result = bundler.build(b)
	}
	if err := cmp.Or(b.failure, context.Cause(ctx)); err != nil {
		return nil, err
	}
	faults := b.faults(result)
	for _, fault := range faults {
		report(fault)
	}
	if len(faults) > 0 {
		return nil, nil
	}
	b.Code = string(result.OutputFiles[0].Contents)
	return b, nil
}

func buildOptions(
	onResolve func(api.OnResolveArgs) (api.OnResolveResult, error), onLoad func(api.OnLoadArgs) (api.OnLoadResult, error),
) api.BuildOptions {
	setUp := func(build api.PluginBuild) {
		build.OnResolve(api.OnResolveOptions{Filter: ".*"}, onResolve)
		build.OnLoad(api.OnLoadOptions{Filter: ".*"}, onLoad)
	}
	return api.BuildOptions{
		Stdin:          &api.StdinOptions{Contents: entry},
		Banner:         map[string]string{"js": banner},
		Footer:         map[string]string{"js": footer},
		Plugins:        []api.Plugin{{Name: "packcook", Setup: setUp}},
		Bundle:         true,
		Format:         api.FormatESModule,
		Platform:       api.PlatformNeutral,
		Target:         api.ES2022,
		TsconfigRaw:    "{}",
		Outfile:        "bundle.js",
		SourcesContent: api.SourcesContentExclude,
		LegalComments:  api.LegalCommentsNone,
		Define:         map[string]string{"import.meta": metaName, "process.env.NODE_ENV": `"production"`},
		// The ** operator would bypass the harness's Math.pow, so esbuild turns it into a call of that.
		Supported: map[string]bool{"exponent-operator": false},
	}
}

// onResolve tells esbuild what an import names.
func (b *Bundle) onResolve(args api.OnResolveArgs) (api.OnResolveResult, error) {
	importer, _ := args.PluginData.(*module)
	if importer == nil { // Only the entry has no module, and it imports the script.
		return b.register(&module{text: b.script}), nil
	}
	found, err := b.resolve(importer, args.Path, args.Kind == api.ResolveJSRequireCall)
	fault, isFault := errors.AsType[*pack.Diagnostic](err)
	// An npm package may try an optional dependency, with require or import(), and do without it.
	isOptional := importer.owner != nil && args.Kind != api.ResolveJSImportStatement
	// A script may hold game code, which imports what only Vite can give. That is no fault unless it runs in a cook.
	isLazy := args.Kind == api.ResolveJSDynamicImport
	switch {
	case isFault && fault.Code == diag.ModuleMissing && (isOptional || isLazy && !isRelative(args.Path)):
		return throwing(fault.Message), nil
	case isFault:
		return api.OnResolveResult{Errors: []api.Message{{Text: fault.Message, Detail: fault}}}, nil
	case err != nil:
		b.fail(err)
		return api.OnResolveResult{}, err
	case found.module == nil:
		return api.OnResolveResult{Path: found.expression, Namespace: providedNamespace}, nil
	case isLazy && found.module.loader() == api.LoaderNone:
		return throwing(args.Path + " " + notCode), nil
	}
	return b.register(found.module), nil
}

// throwing returns a module that throws an error if it is ever loaded.
func throwing(message string) api.OnResolveResult {
	expression := "(() => { throw new Error(" + jsondoc.Quote(message) + "); })()"
	return api.OnResolveResult{Path: expression, Namespace: providedNamespace}
}

// register keeps a module for onLoad, and returns esbuild's name for it.
func (b *Bundle) register(m *module) api.OnResolveResult {
	result := api.OnResolveResult{Path: m.id(), Namespace: moduleNamespace}
	if m.owner != nil && m.owner.isPure() {
		result.SideEffects = api.SideEffectsFalse
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.modules[result.Path] == nil {
		b.modules[result.Path] = m
	}
	return result
}

// registered returns the module of an id that register has given.
func (b *Bundle) registered(id string) *module {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.modules[id]
}

func (b *Bundle) fail(err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.failure = cmp.Or(b.failure, err)
}

// Summary returns a text for the inputFingerprint. It stands for the reads that depend on how a machine is laid out: it
// changes with the content of any module from an npm package, and with what an alias of a tsconfig.json leads to.
func (b *Bundle) Summary() string {
	var text []byte
	for _, m := range b.sortedModules() {
		if m.owner != nil {
			text = append(text, m.id()...)
			text = pack.DigestOf(m.text).AppendJSON(text)
		}
	}
	return string(text) + strings.Join(slices.Sorted(maps.Keys(b.aliased)), "")
}

func (b *Bundle) sortedModules() (modules []*module) {
	for _, id := range slices.Sorted(maps.Keys(b.modules)) {
		modules = append(modules, b.modules[id])
	}
	return modules
}
