package action

import (
	"cmp"
	"runtime"

	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/asset/extended"
	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/internal/engine/policy"
	"github.com/packcook/packcook/internal/engine/source"
)

// Settings are what all the cooks of one pass have in common.
type Settings struct {
	cooked.Loader
	// Base starts every URL.
	Base string
	// Of two producers with one name, or two cookers of one kind, the later holds.
	Producers []producer.Producer
	Cookers   []producer.Cooker
	// Offer returns the import settings that rules give the source at a path. It may be nil.
	Offer func(sourcePath string) []policy.Setting
	// Jobs is how many declarations may cook at once. The default is one for each core.
	Jobs int
	// Memory and Memo may outlast the pass, and be shared with others.
	Memory *Budget
	Memo   *Memo
	// ConfirmAbsent answers extended.Project's method of that name. Only a driver that sees part of a project sets it.
	ConfirmAbsent func(path string) error
}

// A Pipeline declares and cooks the declarations of one view of a project. Its methods are safe for concurrent use.
type Pipeline struct {
	settings  Settings
	sources   *source.Tree
	producers map[string]producer.Producer
	standbys  map[string]extended.Standby
	cookers   map[string]producer.Cooker
	cores     *cores
	// digesting has a value for each crowded look-up that is reading a file.
	digesting chan struct{}
	witness   witness
	memories  memories
}

// NewPipeline returns a pipeline over one view of a project.
func NewPipeline(sources *source.Tree, settings Settings) *Pipeline {
	settings.Jobs = cmp.Or(settings.Jobs, runtime.GOMAXPROCS(0))
	p := &Pipeline{
		settings:  settings,
		sources:   sources,
		producers: map[string]producer.Producer{},
		standbys:  map[string]extended.Standby{},
		cookers:   map[string]producer.Cooker{},
		cores:     newCores(settings.Jobs),
		digesting: make(chan struct{}, settings.Jobs),
	}
	p.register(settings.Producers)
	for _, cooker := range settings.Cookers {
		p.cookers[cooker.Kind()] = cooker
	}
	return p
}

// Jobs returns how many declarations may cook at once.
func (p *Pipeline) Jobs() int { return p.settings.Jobs }
