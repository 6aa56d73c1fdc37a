package worker

import (
	"context"
	"fmt"
	"runtime"

	"github.com/packcook/packcook/internal/codec/wire"
	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/internal/engine/link"
	"github.com/packcook/packcook/internal/sys/parallel"
)

// A manifestFile is what PackCook hands to the later steps.
type manifestFile struct {
	link.Declaration
	rule, label, base string // as the cook was given them
	encoded           []byte
}

func describeManifestFile(c *wire.Codec, m *manifestFile) {
	for _, text := range []*string{&m.Path, &m.SourcePath, &m.Folder, &m.rule, &m.label, &m.base} {
		wire.String(c, text)
	}
	wire.Bytes(c, &m.encoded)
}

func (a *action) readManifests(ctx context.Context, files []string) ([]manifestFile, error) {
	manifests := make([]manifestFile, len(files))
	return manifests, parallel.Each(ctx, runtime.GOMAXPROCS(0), len(files), func(i int) error {
		m := &manifests[i]
		data, err := a.read(files[i])
		if err == nil {
			err = wire.Decode(data, m, describeManifestFile)
		}
		if m.Manifest = new(cooked.Manifest); err == nil {
			err = m.UnmarshalBinary(m.encoded)
		}
		if err != nil {
			return inFile(files[i], err)
		}
		return nil
	})
}

// inFile words an error that fails an action.
func inFile(name string, err error) error { return fmt.Errorf("%s: %w", name, err) }
