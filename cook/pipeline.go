package cook

import (
	"cmp"
	"runtime"

	"github.com/packcook/packcook/cook/config"
	"github.com/packcook/packcook/internal/engine/source"
	"github.com/packcook/packcook/pack"
)

// A Pipeline is what the inventory and cook steps share. Its methods are safe for concurrent use.
type Pipeline struct {
	// Library is what cooks can read of each other.
	Library Library
	// Base is as in Options.
	Base string

	sources   *source.Tree
	target    pack.Target
	producers *Producers
}

// NewPipeline returns a pipeline over one view of a project.
func NewPipeline(sources *source.Tree, target pack.Target, producers *Producers) *Pipeline {
	return &Pipeline{sources: sources, target: target, producers: producers}
}

// Producers is the producers and cookers of a build, and the memory and cores that their cooks share.
type Producers struct {
	Jobs    int
	byName  map[string]Producer
	cookers map[string]Cooker
	memory  *budget
}

// NewProducers takes Producers, Cookers, MemoryBudget and Jobs from options. Of two with one name, the later holds.
func NewProducers(options Options) *Producers {
	return (&Producers{Jobs: cmp.Or(options.Jobs, runtime.GOMAXPROCS(0)), memory: newBudget(cmp.Or(options.MemoryBudget, config.DefaultMemoryBudget))}).With(options.Producers, options.Cookers)
}

// With returns other producers and cookers that share this memory.
func (p *Producers) With(producers []Producer, cookers []Cooker) *Producers {
	other := &Producers{p.Jobs, map[string]Producer{}, map[string]Cooker{}, p.memory}
	for _, producer := range producers {
		other.byName[producer.Name()] = producer
	}
	for _, cooker := range cookers {
		other.cookers[cooker.Kind()] = cooker
	}
	return other
}

func (p *Producers) withOwnBudget() *Producers {
	return &Producers{p.Jobs, p.byName, p.cookers, newBudget(p.memory.total)}
}
