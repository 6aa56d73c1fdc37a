package bundle

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/pack"
)

// engineFallbacks are the engine's modules that the harness provides where the engine is not installed.
var engineFallbacks = []string{"pack/source", "pack/guid", "types"}

// nodeBuiltins are the modules of Node that code may import without the node: prefix.
var nodeBuiltins = []string{
	"assert", "buffer", "child_process", "crypto", "events", "fs", "fs/promises", "http", "https", "module", "net",
	"os", "path", "process", "stream", "url", "util", "worker_threads", "zlib",
}

// A resolution is what an import names: a module, or else a JavaScript expression that gives its exports.
type resolution struct {
	module     *module
	expression string
}

// resolve finds what an import names. required says that it is a call of require.
func (b *Bundle) resolve(importer *module, specifier string, required bool) (resolution, error) {
	name, query := splitQuery(specifier)
	if name == metaModule {
		return resolution{expression: "{url: " + strconv.Quote(importer.url()) + "}"}, nil
	}
	builtin, hasPrefix := strings.CutPrefix(name, "node:")
	if hasPrefix || slices.Contains(nodeBuiltins, name) {
		return resolution{expression: "packcook.builtin(" + strconv.Quote(builtin) + ")"}, nil
	}

	found, err := b.find(importer, name, required)
	if err != nil {
		return resolution{}, err
	}
	if found != nil {
		found.query = query
		return resolution{module: found}, nil
	}
	if fallback, ok := engineFallback(name); ok {
		return resolution{expression: "packcook.engine(" + strconv.Quote(fallback) + ")"}, nil
	}
	return resolution{}, b.missing(importer, specifier, name)
}

// splitQuery parts a specifier into a name with forward slashes, and a query such as "?raw".
func splitQuery(specifier string) (name, query string) {
	name = specifier
	if i := strings.LastIndexByte(specifier, '?'); i >= 0 {
		name = specifier[:i]
		query = specifier[i:]
	}
	return strings.ReplaceAll(name, `\`, "/"), query
}

func isRelative(name string) bool {
	first, _, _ := strings.Cut(name, "/")
	return first == "." || first == ".."
}

// find returns the module of a name, or nil if there is none.
func (b *Bundle) find(importer *module, name string, required bool) (*module, error) {
	switch {
	case isRelative(name):
		return b.probe(importer.owner, path.Join(path.Dir(importer.name), name))
	case path.IsAbs(name):
		return nil, nil
	}
	found, err := b.fromAlias(importer, name, required)
	if found != nil || err != nil {
		return found, err
	}
	return b.fromPackage(importer, name, required)
}

// engineFallback returns the harness's name for one of the engine's modules, which has two spellings.
func engineFallback(name string) (string, bool) {
	for _, prefix := range []string{"@forgeax/engine/", "@forgeax/engine-"} {
		if rest, ok := strings.CutPrefix(name, prefix); ok {
			return rest, slices.Contains(engineFallbacks, rest)
		}
	}
	return "", false
}

func (b *Bundle) missing(importer *module, specifier, name string) *pack.Diagnostic {
	var hint string
	switch {
	case isRelative(name):
		hint = "correct the path, or restore the file"
	case path.IsAbs(name):
		hint = "import it by a relative path"
	default:
		hint = b.tsconfigFor(importer).hintFor(name)
	}
	return pack.Fault(diag.ModuleMissing, "the import "+strconv.Quote(specifier), "a module", "none", hint).
		Saying("there is no module for the import %q", specifier)
}

// probe returns the first file that exists among those that a path may stand for, or nil.
func (b *Bundle) probe(owner *npmPackage, name string) (*module, error) {
	for _, spelling := range spellings(name, owner != nil) {
		text, err := b.read(owner, spelling)
		if err == nil {
			return &module{owner: owner, name: spelling, text: text}, nil
		}
		if !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	return nil, nil
}

var (
	// typeScriptFor gives the sources that TypeScript code means when it imports a JavaScript file.
	typeScriptFor  = map[string][]string{".js": {".ts", ".tsx"}, ".mjs": {".mts"}, ".cjs": {".cts"}}
	codeExtensions = []string{".ts", ".tsx", ".mts", ".cts", ".js", ".mjs", ".cjs"}
)

// spellings returns the files that a path may stand for, in the order in which the engine tries them.
func spellings(name string, inPackage bool) (files []string) {
	add := func(stem string, extensions ...string) {
		for _, extension := range extensions {
			files = append(files, stem+extension)
		}
	}
	stem := strings.TrimSuffix(name, path.Ext(name))
	sources, isJavaScript := typeScriptFor[path.Ext(name)]
	if !inPackage { // An npm package's own JavaScript comes before any sources that it ships.
		add(stem, sources...)
	}
	add(name, "")
	add(name, codeExtensions...)
	add(path.Join(name, "index"), codeExtensions...)
	if isJavaScript {
		add(stem, codeExtensions...)
	}
	if inPackage {
		add(name, ".json") // Node's require tries this too.
	}
	return files
}
