package worker

import (
	"context"

	"github.com/packcook/packcook/catalog"
	"github.com/packcook/packcook/cook"
	"github.com/packcook/packcook/internal/wire"
	"github.com/packcook/packcook/pack"
)

// A manifestFile is what PackCook hands to PackFinalize.
type manifestFile struct {
	catalog.Package
	encoded []byte
}

func describeManifestFile(c *wire.Codec, m *manifestFile) {
	wire.String(c, &m.Path)
	wire.String(c, &m.SourcePath)
	wire.String(c, &m.Folder)
	wire.Bytes(c, &m.encoded)
}

// cook is PackCook. A fault of the content travels in the manifest, so that one run reports them all.
func (a *action) cook(ctx context.Context, target pack.Target) error {
	sources, err := a.sources()
	if err != nil {
		return err
	}
	pipeline := cook.NewPipeline(sources, target, a.producers)
	product, err := pipeline.Cook(ctx, pipeline.Declare(a.declaration, nil))
	if err != nil {
		return err
	}
	defer product.Release()
	if err := a.unread.Load(); err != nil {
		return *err
	}
	if err := a.writeTree(product.Files); err != nil {
		return err
	}
	manifest := manifestFile{Package: product.Package}
	if manifest.encoded, err = product.AppendBinary(nil); err != nil {
		return err
	}
	return a.write(a.manifest, wire.Append(nil, &manifest, describeManifestFile))
}
