package bundle

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/packcook/packcook/pack"
)

// engineFallbacks are the modules that the harness provides where the engine is not installed.
var engineFallbacks = []string{"pack/source", "pack/guid", "types"}

var nodeBuiltins = strings.Fields("assert buffer child_process crypto events fs fs/promises http https module net os path process stream url util worker_threads zlib")

// resolve finds what an import names: a module, or else the expression that provides it.
func (b *Bundle) resolve(importer *module, specifier string, required bool) (found *module, provided string, err error) {
	name, query := specifier, ""
	if i := strings.LastIndexByte(name, '?'); i >= 0 {
		name, query = name[:i], name[i:]
	}
	name = strings.ReplaceAll(name, `\`, "/")
	hint := "correct the path, or restore the file"
	switch builtin, isNode := strings.CutPrefix(name, "node:"); {
	case name == metaModule:
		return nil, "{url: " + strconv.Quote(importer.url()) + "}", nil
	case isNode || slices.Contains(nodeBuiltins, name):
		return nil, "packcook.builtin(" + strconv.Quote(builtin) + ")", nil
	case name == "." || name == ".." || strings.HasPrefix(name, "./") || strings.HasPrefix(name, "../"):
		found, err = b.probe(importer.owner, path.Join(path.Dir(importer.name), name))
	case strings.HasPrefix(name, "/"):
		hint = "import it by a relative path"
	default:
		found, err = b.fromPackage(importer, name, required)
		engineName, isEngine := strings.CutPrefix(strings.Replace(name, "@forgeax/engine-", "@forgeax/engine/", 1), "@forgeax/engine/")
		if found == nil && err == nil && isEngine && slices.Contains(engineFallbacks, engineName) {
			return nil, "packcook.engine(" + strconv.Quote(engineName) + ")", nil
		}
		hint = "install the package in node_modules; under Bazel, also add its files to data"
	}
	if found != nil {
		found.query = query
	} else if err == nil {
		err = pack.Fault(pack.CodeModuleMissing, "the import "+strconv.Quote(specifier), "a module", "none", hint)
	}
	return found, "", err
}

var (
	sourcesOf  = map[string][]string{".js": {".ts", ".tsx"}, ".mjs": {".mts"}, ".cjs": {".cts"}}
	extensions = []string{".ts", ".tsx", ".mts", ".cts", ".js", ".mjs", ".cjs"}
)

// probe tries the files that a path may stand for, in the engine's order.
func (b *Bundle) probe(owner *installed, name string) (*module, error) {
	var candidates []string
	if extension := path.Ext(name); owner == nil { // a package's own JavaScript comes first
		for _, source := range sourcesOf[extension] {
			candidates = append(candidates, strings.TrimSuffix(name, extension)+source)
		}
	}
	candidates = append(candidates, name)
	for _, stem := range []string{name, path.Join(name, "index"), strings.TrimSuffix(name, path.Ext(name))} {
		for _, extension := range extensions {
			candidates = append(candidates, stem+extension)
		}
	}
	if _, isCode := sourcesOf[path.Ext(name)]; !isCode {
		candidates = candidates[:len(candidates)-len(extensions)]
	}
	if owner != nil {
		candidates = append(candidates, name+".json") // as Node's require does
	}
	for _, candidate := range candidates {
		if text, err := b.read(owner, candidate); err == nil {
			return &module{owner: owner, name: candidate, text: text}, nil
		} else if !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	return nil, nil
}

func (b *Bundle) read(owner *installed, name string) ([]byte, error) {
	if owner == nil && strings.HasPrefix(name, "@") {
		name = "./" + name // an import knows no aliases
	}
	if owner == nil {
		return b.folder.Read(name)
	} else if !fs.ValidPath(name) {
		return nil, pack.Fault(pack.CodePathRefused, strconv.Quote(name), "a file inside the package "+owner.name, "a path that leaves it", "import the other package by its name")
	}
	return owner.Read(name)
}
