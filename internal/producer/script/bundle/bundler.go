package bundle

import (
	"bytes"
	"sync"

	"github.com/evanw/esbuild/pkg/api"
)

// A Bundler makes bundles, and keeps the modules that it has parsed. Most of a game's scripts import the same large
// modules of the engine, and parsing those costs far more than all else in a cook.
//
// Each bundle still reads every file for itself, and a parsed module serves only for the very same text.
// The zero Bundler is ready, and is safe for concurrent use.
type Bundler struct {
	mu   sync.Mutex
	idle []*compiler
}

// A compiler is one context of esbuild, which makes one bundle at a time and remembers what it has parsed.
type compiler struct {
	context api.BuildContext
	bundle  *Bundle
	// loaded has the last loadedModule of each id.
	loaded sync.Map
}

type loadedModule struct {
	text   []byte
	result api.OnLoadResult
}

// build runs esbuild for a bundle, on the compiler that was used last, since that knows the most.
func (bundler *Bundler) build(b *Bundle) api.BuildResult {
	c := bundler.take()
	c.bundle = b
	result := c.context.Rebuild()
	c.bundle = nil

	bundler.mu.Lock()
	defer bundler.mu.Unlock()
	bundler.idle = append(bundler.idle, c)
	return result
}

func (bundler *Bundler) take() *compiler {
	bundler.mu.Lock()
	defer bundler.mu.Unlock()
	if last := len(bundler.idle) - 1; last >= 0 {
		c := bundler.idle[last]
		bundler.idle = bundler.idle[:last]
		return c
	}
	c := new(compiler)
	onResolve := func(args api.OnResolveArgs) (api.OnResolveResult, error) { return c.bundle.onResolve(args) }
	c.context, _ = api.Context(buildOptions(onResolve, c.onLoad)) // The options are always the same, and valid.
	return c
}

// onLoad spares the checks of a module whose text has passed them before.
func (c *compiler) onLoad(args api.OnLoadArgs) (api.OnLoadResult, error) {
	if args.Namespace != moduleNamespace {
		return c.bundle.onLoad(args)
	}
	m := c.bundle.registered(args.Path)
	if earlier, known := c.loaded.Load(args.Path); known && bytes.Equal(earlier.(loadedModule).text, m.text) {
		result := earlier.(loadedModule).result
		result.PluginData = m
		return result, nil
	}
	result, err := c.bundle.onLoad(args)
	if err == nil {
		c.loaded.Store(args.Path, loadedModule{
			text:   m.text,
			result: api.OnLoadResult{Contents: result.Contents, Loader: result.Loader},
		})
	}
	return result, err
}
