package cook

import (
	"github.com/packcook/packcook/cook/source"
	"github.com/packcook/packcook/pack"
)

// DefaultMemoryBudget is the memory that concurrent cooks may reserve together.
const DefaultMemoryBudget = 1 << 30

// A Pipeline is what the inventory and cook steps share: the files, the
// producers and the target. It is safe for concurrent use.
type Pipeline struct {
	sources   *source.Tree
	target    pack.Target
	producers *Producers
}

// Producers is a set of producers, and the memory that their cooks share.
type Producers struct {
	byName map[string]Producer
	memory *budget
	jobs   int // the goroutines that one cook may use
}

// NewProducers indexes producers. Of two with one name, the later holds.
func NewProducers(list []Producer, memoryBudget int64, jobs int) *Producers {
	producers := &Producers{map[string]Producer{}, newBudget(memoryBudget), jobs}
	for _, producer := range list {
		producers.byName[producer.Name()] = producer
	}
	return producers
}

// NewPipeline returns a pipeline over one view of a project.
func NewPipeline(sources *source.Tree, target pack.Target, producers *Producers) *Pipeline {
	return &Pipeline{sources, target, producers}
}
