package worker

import (
	"context"
	"runtime"
	"slices"

	"github.com/packcook/packcook/internal/codec/wire"
	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/internal/engine/link"
	"github.com/packcook/packcook/internal/sys/parallel"
)

// A manifestFile is what a cook hands to the later steps: its manifest, and what they need to know of its rule.
type manifestFile struct {
	link.Declaration
	// rule, label and base are the cook's arguments of those names.
	rule, label, base string
	// failedReadable has the labels of the declarations that the cook was allowed to read, but that had failed.
	failedReadable []string
	// encoded is the Declaration's Manifest.
	encoded []byte
	// position is that of the file among those that were read together. It is not stored.
	position int
}

func describeManifestFile(c *wire.Codec, m *manifestFile) {
	for _, text := range []*string{&m.Path, &m.SourcePath, &m.rule, &m.label, &m.base} {
		wire.String(c, text)
	}
	wire.Slice(c, &m.failedReadable, wire.String)
	wire.Bytes(c, &m.encoded)
}

func (t *task) writeManifest(m *manifestFile) (err error) {
	m.encoded, err = m.AppendBinary(nil)
	if err != nil {
		return err
	}
	return t.disk.write(t.args.manifest, wire.Append(nil, m, describeManifestFile))
}

// readManifests leaves out the declarations that were skipped.
func (t *task) readManifests(ctx context.Context, files []string) ([]manifestFile, error) {
	manifests := make([]manifestFile, len(files))
	err := parallel.Each(ctx, runtime.GOMAXPROCS(0), len(files), func(i int) error {
		manifests[i].position = i
		if err := t.readManifest(files[i], &manifests[i]); err != nil {
			return inFile(files[i], err)
		}
		return nil
	})
	return slices.DeleteFunc(manifests, func(m manifestFile) bool { return m.Manifest == nil }), err
}

func (t *task) readManifest(file string, m *manifestFile) error {
	data, err := t.disk.read(file)
	if err != nil || len(data) == 0 {
		return err
	}
	if err := wire.Decode(data, m, describeManifestFile); err != nil {
		return err
	}
	m.Manifest = new(cooked.Manifest)
	return m.UnmarshalBinary(m.encoded)
}
