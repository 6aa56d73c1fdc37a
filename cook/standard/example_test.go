package standard_test

import (
	"context"
	"fmt"
	"os"
	"testing/fstest"
	"time"

	"github.com/packcook/packcook/cook"
	"github.com/packcook/packcook/cook/standard"
)

// Open is for a host that has plugins, or its own limits for scripts. Any other can call Producers.
func ExampleOpen() {
	game, err := os.MkdirTemp("", "game")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(game)
	const script = `import { definePack, definePackageId } from '@forgeax/engine/pack/source';
		import { ok } from '@forgeax/engine/types';
		export default definePack({
			schemaVersion: '2.0.0',
			packageId: definePackageId('0190a000-0000-7000-8000-000000000001'),
			build: () => ok({ smooth: { kind: 'sampler', magFilter: 'linear' } }),
		});`
	if err := os.CopyFS(game, fstest.MapFS{"assets/samplers.pack.ts": {Data: []byte(script)}}); err != nil {
		panic(err)
	}

	ctx := context.Background()
	registry, err := standard.Open(ctx, game, standard.Options{ScriptTimeout: 5 * time.Minute})
	if err != nil {
		panic(err)
	}
	defer registry.Close()
	options := cook.Options{Project: game, Producers: registry.Producers, Cookers: registry.Cookers}
	result, err := cook.Build(ctx, options)
	if err != nil {
		panic(err)
	}
	for _, row := range result.Entries {
		fmt.Println(row.SourceKey, row.Kind, row.Lifecycle)
	}
	// Output:
	// smooth sampler current
}
