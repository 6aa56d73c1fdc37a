package bundle

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"regexp"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/packcook/packcook/pack/jsondoc"
)

var loaders = map[string]api.Loader{
	".ts": api.LoaderTS, ".mts": api.LoaderTS, ".cts": api.LoaderTS, ".tsx": api.LoaderTSX, ".jsx": api.LoaderJSX, ".json": api.LoaderJSON,
	".js": api.LoaderJS, ".mjs": api.LoaderJS, ".cjs": api.LoaderJS, "?raw": api.LoaderText, "?bytes": api.LoaderBinary,
}

// esbuild can define import.meta only for a whole bundle. So it becomes metaName, which each module imports for itself.
const metaName, metaModule = "packcookMeta", "packcook:meta"

func (b *Bundle) onLoad(args api.OnLoadArgs) (api.OnLoadResult, error) {
	if args.Namespace != namespace {
		return api.OnLoadResult{Contents: new("module.exports = " + args.Path)}, nil
	}
	b.mu.Lock()
	m := b.modules[args.Path]
	b.mu.Unlock()
	name, text, loader := cmp.Or(m.name, "code"), string(m.text), loaders[cmp.Or(m.query, strings.ToLower(path.Ext(args.Path)))]
	switch loader {
	case api.LoaderNone:
		return api.OnLoadResult{}, errors.New(name + ", which is not code; import it with ?raw for its text, or ?bytes")
	case api.LoaderJSON:
		if root, err := jsondoc.Parse(m.text); err == nil { // with comments, as every other JSON input may have
			text = root.JSON()
		} else if syntax, ok := errors.AsType[*jsondoc.SyntaxError](err); ok && syntax.Cause == jsondoc.TooDeep {
			return api.OnLoadResult{}, errors.New(name + " with " + syntax.Cause)
		}
	case api.LoaderText, api.LoaderBinary:
	default:
		if tooDeep(text) && tooDeep(literals.ReplaceAllLiteralString(text, "")) { // the first test is far quicker
			return api.OnLoadResult{}, fmt.Errorf("%s with brackets past the limit of %d levels", name, maxBrackets)
		}
		if strings.Contains(text, "import.meta") {
			text += "\n;import " + metaName + " from '" + metaModule + "'" // at the end, it moves no position
		}
	}
	return api.OnLoadResult{Contents: &text, Loader: loader, PluginData: m}, nil
}

// maxBrackets bounds nesting. esbuild has no limit of its own, and would overflow the process's stack.
const maxBrackets = 1024

// literals matches strings and comments, whose brackets need not pair.
var literals = regexp.MustCompile(`(?s)"(\\.|[^"\\\n])*"|'(\\.|[^'\\\n])*'|\x60(\\.|[^\x60\\])*\x60|//[^\n]*|/\*.*?\*/`)

func tooDeep(code string) bool {
	depth := 0
	for i := 0; i < len(code) && depth <= maxBrackets; i++ {
		switch code[i] {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth = max(depth-1, 0)
		}
	}
	return depth > maxBrackets
}
