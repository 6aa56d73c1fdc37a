package inspector

import (
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/packcook/packcook/cook/config"
	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/cook/standard"
	"github.com/packcook/packcook/internal/asset/texture"
	"github.com/packcook/packcook/internal/engine/action"
	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/internal/engine/link"
	"github.com/packcook/packcook/internal/engine/policy"
	"github.com/packcook/packcook/internal/engine/source"
	"github.com/packcook/packcook/internal/release/preview"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/authored"
	"github.com/packcook/packcook/pack/jsondoc"
)

// openProject returns a new view of the project's files.
func (st *State) openProject() (config.Options, *source.Project, error) {
	options, err := st.Project().WithDefaults()
	if err != nil {
		return options, nil, err
	}
	project, err := source.Open(options.Project, options.Roots, options.Aliases, new(source.Index))
	return options, project, err
}

// original returns a texture as its source has it. The image may lie inside a model, or be converted from others, so
// only its importer can find it. That is run once more, with no setting that loses anything, and nothing is stored.
func (st *State) original(ctx context.Context, row *link.Row) (*preview.Texture, error) {
	builtIn := standard.Producers()
	found := slices.IndexFunc(builtIn, func(p producer.Producer) bool { return p.Name() == row.Declaration.Producer })
	if found < 0 || !row.Source.Imported() {
		return nil, errors.New("only an image that a built-in importer has read has a source to compare with")
	}
	options, project, err := st.openProject()
	if err != nil {
		return nil, err
	}
	rules, err := policy.New(options)
	if err != nil {
		return nil, err
	}
	importer := &losslessImporter{Producer: builtIn[found], wanted: row}
	pipeline := action.NewPipeline(project.Tree, action.Settings{
		Loader:    cooked.NewLoader(options.Target, options.LoaderFeatures),
		Producers: []producer.Producer{importer},
		Offer:     rules.Offer,
		Memory:    action.NewBudget(options.MemoryBudget),
		Memo:      action.NewMemo(0, nil),
	})
	product, err := pipeline.NewReader(pipeline.Declare(row.Source.Path, nil), nil).Cook(ctx)
	if err != nil {
		return nil, err
	}
	product.Release()
	if importer.texture != nil || importer.err != nil {
		return importer.texture, importer.err
	}
	if fault := product.Diagnostics.FirstBlocking(); fault != nil {
		return nil, errors.New(fault.Message)
	}
	return nil, errors.New("its source no longer has it")
}

// A losslessImporter runs another without compression or shrinking, and keeps one texture of what that makes.
type losslessImporter struct {
	producer.Producer
	wanted  *link.Row
	texture *preview.Texture
	err     error
}

// Produce returns no assets, which spares the cook its checks and its files.
func (l *losslessImporter) Produce(ctx context.Context, job *producer.Job) ([]pack.Asset, error) {
	lossless := *job
	lossless.Document = pack.ParseDeclaration(path.Base(l.wanted.Source.Path), withoutLosses(job.Document.Root))
	assets, err := l.Producer.Produce(ctx, &lossless)
	for i := range assets {
		if assets[i].GUID == l.wanted.GUID {
			l.texture, l.err = preview.TextureOf(l.wanted.Kind, &assets[i])
		}
	}
	return nil, err
}

// withoutLosses returns the text of a sidecar whose settings change no texel.
func withoutLosses(sidecar jsondoc.Value) []byte {
	fields := authored.As[*authored.Object](authored.From(sidecar))
	// The mode must be named, since studio-0.3 compresses by default.
	settings := authored.NewObject("compressionMode", texture.ModeNone)
	for name, value := range fields.Object("importSettings").All() {
		if !slices.Contains([]string{"compressionmode", "quality", "downscalemaxdimension"}, strings.ToLower(name)) {
			settings.Set(name, value)
		}
	}
	fields.Set("importSettings", settings)
	return authored.JSON(fields)
}
