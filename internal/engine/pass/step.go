package pass

import (
	"github.com/packcook/packcook/internal/engine/action"
	"github.com/packcook/packcook/internal/engine/link"
	"github.com/packcook/packcook/pack"
)

// A Step is one declaration's way through a pass.
type Step[P any] struct {
	Subject *action.Subject
	// Earlier is the driver's last result for the declaration, or zero.
	Earlier Record[P]

	// The driver may set these three between Declare and Evaluate.

	// Deferred leaves the declaration alone, unless another reads it.
	Deferred bool
	// Forced runs its producer, whatever a cache has.
	Forced bool
	// Urgent starts it before the others.
	Urgent bool

	Outcome[P]
	counted bool
	// hostsSourcePath is what the host calls the source, if it has a say.
	hostsSourcePath string
}

// An Outcome is the result of a step's latest evaluation. Before any, it has the declaration as the inventory found it.
type Outcome[P any] struct {
	link.Declaration
	Evaluated bool
	// Record is for the next pass. It has a placement if the files were placed, and a manifest if the result can be
	// taken up again.
	Record Record[P]
	// Changed says that Record is not the earlier one.
	Changed bool
	// Keyed says that a cook ran, and that its manifest's inputs describe it in full, even if it failed.
	Keyed bool

	// cause says why the declaration was cooked. It is "" if it was not.
	cause   string
	fetched bool
	notices pack.Diagnostics
	derived map[pack.GUID]pack.GUID
}

const lastRank = 3

// rank orders the steps. Scripts start early, since nobody knows what they make or how long they take until they have
// run. Instances start last, since each would only wait for its parent.
func (s *Step[P]) rank() int {
	switch {
	case s.Urgent:
		return 0
	case !s.Subject.Scripted():
		return 2
	case pack.SuffixOf(s.Subject.Stored) == pack.SuffixScript:
		return 1
	default:
		return lastRank
	}
}

// Latest returns the record to keep for the next pass. A step that failed, or did not run, keeps its earlier one,
// because a repair often restores it.
func (s *Step[P]) Latest() Record[P] {
	if s.Record.Manifest != nil {
		return s.Record
	}
	return s.Earlier
}
