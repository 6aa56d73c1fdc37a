package bundle

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"regexp"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/packcook/packcook/internal/js/depth"
	"github.com/packcook/packcook/pack/jsondoc"
)

// loaders gives the loader for a module's query, or else for its extension.
var loaders = map[string]api.Loader{
	"?raw":   api.LoaderText,
	"?bytes": api.LoaderBinary,
	".json":  api.LoaderJSON,
	".ts":    api.LoaderTS,
	".mts":   api.LoaderTS,
	".cts":   api.LoaderTS,
	".tsx":   api.LoaderTSX,
	".js":    api.LoaderJS,
	".mjs":   api.LoaderJS,
	".cjs":   api.LoaderJS,
	".jsx":   api.LoaderJSX,
}

func (m *module) loader() api.Loader {
	return loaders[cmp.Or(m.query, strings.ToLower(path.Ext(m.id())))]
}

// notCode follows the name of a file that has no loader.
const notCode = "is not code; import it with ?raw for its text, or ?bytes"

// esbuild can define import.meta only for a whole bundle. So it becomes metaName, which each module imports for itself
// from metaModule.
const (
	metaName   = "packcookMeta"
	metaModule = "packcook:meta"
)

// onLoad gives esbuild the text of what onResolve has named.
func (b *Bundle) onLoad(args api.OnLoadArgs) (api.OnLoadResult, error) {
	if args.Namespace == providedNamespace {
		return api.OnLoadResult{Contents: new("module.exports = " + args.Path)}, nil
	}
	m := b.registered(args.Path)
	loader := m.loader()
	text, err := prepare(m.text, loader)
	if err == nil && loader != api.LoaderText && loader != api.LoaderBinary {
		err = b.checkDepth(text, loader)
	}
	if err != nil {
		return api.OnLoadResult{}, fmt.Errorf("%s %w", cmp.Or(m.name, "its code"), err)
	}
	return api.OnLoadResult{Contents: &text, Loader: loader, PluginData: m}, nil
}

// prepare returns a file's text as esbuild should see it. An error is worded to follow the file's name.
func prepare(file []byte, loader api.Loader) (string, error) {
	switch loader {
	case api.LoaderNone:
		return "", errors.New(notCode)
	case api.LoaderText, api.LoaderBinary:
		return string(file), nil
	case api.LoaderJSON:
		return prepareJSON(file)
	}
	code := string(file)
	if tooDeep(code) && tooDeep(literals.ReplaceAllLiteralString(code, "")) { // The first test is far quicker.
		return "", fmt.Errorf("has brackets past the limit of %d levels", maxBrackets)
	}
	if strings.Contains(code, "import.meta") {
		code += "\n;import " + metaName + " from '" + metaModule + "'" // At the end, it moves no position.
	}
	return code, nil
}

// prepareJSON drops the comments that every JSON input may have. It leaves a syntax error for esbuild to place.
func prepareJSON(file []byte) (string, error) {
	root, err := jsondoc.Parse(file)
	if err == nil {
		return root.JSON(), nil
	}
	if syntax, ok := errors.AsType[*jsondoc.SyntaxError](err); ok && syntax.Cause == jsondoc.TooDeep {
		return "", errors.New("has " + syntax.Cause)
	}
	return string(file), nil
}

// checkDepth refuses code that would overflow the process's stack inside esbuild.
func (b *Bundle) checkDepth(code string, loader api.Loader) error {
	if depth.Excessive(b.ctx, code, loader) {
		return fmt.Errorf("is nested past the limit of %d MiB of the compiler's stack", depth.StackMiB)
	}
	return b.ctx.Err() // A cancelled trial has proved nothing.
}

// maxBrackets bounds the commonest sort of nesting, with a limit that a person can count and every machine agrees on.
const maxBrackets = 1024

// literals matches strings and comments, whose brackets need not pair.
var literals = regexp.MustCompile(`(?s)"(\\.|[^"\\\n])*"|'(\\.|[^'\\\n])*'|\x60(\\.|[^\x60\\])*\x60|//[^\n]*|/\*.*?\*/`)

func tooDeep(code string) bool {
	open := 0
	for i := 0; i < len(code) && open <= maxBrackets; i++ {
		switch code[i] {
		case '(', '[', '{':
			open++
		case ')', ']', '}':
			open = max(open-1, 0)
		}
	}
	return open > maxBrackets
}
